/* -XX:+DeoptimizeALot: guards that hold fail all the same, every so often, and now and then all code is invalidated. */
#ifndef VM_COMPILER_RUNTIME_STRESS_H
#define VM_COMPILER_RUNTIME_STRESS_H

#include "vm/thread/thread.h"

/* Each guard that passes counts this down, and fails if it is then negative. Threads race on it. */
extern int32_t stress_countdown __attribute__((visibility("hidden")));

/* At a guard's exit: whether it was only for that reason. */
bool stress_has_struck(struct thread *self);

#endif
