/* All the bodies, for the files that make steps and functions of them. */
#ifndef VM_INTRINSICS_BODIES_H
#define VM_INTRINSICS_BODIES_H

#include "vm/intrinsics/arrays.h"
#include "vm/intrinsics/big_integers.h"
#include "vm/intrinsics/builders.h"
#include "vm/intrinsics/checksums.h"
#include "vm/intrinsics/classes.h"
#include "vm/intrinsics/clocks.h"
#include "vm/intrinsics/codings.h"
#include "vm/intrinsics/cryptography.h"
#include "vm/intrinsics/hashes.h"
#include "vm/intrinsics/numbers.h"
#include "vm/intrinsics/objects.h"
#include "vm/intrinsics/strings.h"
#include "vm/intrinsics/threads.h"
#include "vm/intrinsics/unsafe.h"

#endif
