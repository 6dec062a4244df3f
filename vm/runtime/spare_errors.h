/* The OutOfMemoryErrors for a full heap, which must be made before they are needed. */
#ifndef VM_RUNTIME_SPARE_ERRORS_H
#define VM_RUNTIME_SPARE_ERRORS_H

#include "vm/thread/thread.h"

/* The last step of start-up. Until then, running out of memory is refused. */
void spare_errors_initialize(struct thread *self);

/* Throws "Java heap space" or "GC overhead limit exceeded", after `heap_allocate` has failed. Runs no Java code. */
void throw_heap_exhausted(struct thread *self);

/* How many have been thrown and not yet replaced. Read it relaxed. */
extern unsigned spare_errors_missing __attribute__((visibility("hidden")));
/* Replaces them, if the heap has room again. Never throws, and starts no collection for them. */
void spare_errors_replenish(struct thread *self);

#endif
