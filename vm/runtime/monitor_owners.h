/* Who holds which monitor, for thread dumps and the search for deadlocks. */
#ifndef VM_RUNTIME_MONITOR_OWNERS_H
#define VM_RUNTIME_MONITOR_OWNERS_H

#include "vm/thread/thread.h"

/* The system thread of the Java thread that holds an object which a stopped or held thread is entering or waiting on.
 * NULL if it is free, or if the holder is an unmounted virtual thread. With the world stopped, or under `threads_lock`.
 */
struct thread *monitor_owner(struct object *object);
/* The locks are the caller's, a copy, or those of a thread that is stopped or held. */
void monitors_visit_held(const struct lock_stack *locks, void (*visit)(void *context, struct object *object),
                         void *context);

#endif
