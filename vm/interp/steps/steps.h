/* All the steps, for the two files that make handlers of them. */
#ifndef VM_INTERP_STEPS_STEPS_H
#define VM_INTERP_STEPS_STEPS_H

#include "vm/interp/steps/arithmetic.h"
#include "vm/interp/steps/calls.h"
#include "vm/interp/steps/control.h"
#include "vm/interp/steps/counting.h"
#include "vm/interp/steps/intrinsics.h"
#include "vm/interp/steps/memory.h"
#include "vm/interp/steps/objects.h"

#endif
