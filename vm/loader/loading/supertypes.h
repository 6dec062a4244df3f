/* The rules on what a class may extend, implement and override (JVMS 5.3.5). False means that it has thrown. */
#ifndef VM_LOADER_LOADING_SUPERTYPES_H
#define VM_LOADER_LOADING_SUPERTYPES_H

#include "vm/loader/loading/construct.h"
#include "vm/thread/thread.h"

/* Fills `plan->super`, and `interfaces` with one class for each that the file names. */
MUST_CHECK bool supertypes_load(struct thread *self, struct class_plan *plan, struct class **interfaces);
MUST_CHECK bool supertypes_check(struct thread *self, struct class *class);

#endif
