/* Who waits for whom, for thread dumps and ThreadMXBean. */
#ifndef VM_RUNTIME_DEADLOCKS_H
#define VM_RUNTIME_DEADLOCKS_H

#include "vm/base/vector.h"
#include "vm/thread/thread.h"

/* What a stopped or held thread is entering, waiting on or parked for, or NULL. */
struct object *thread_blocker(struct mutator *mutator, const struct thread *thread);
/* Who holds that, as a monitor or as a java.util.concurrent lock, or NULL. With the world stopped, or under
 * `threads_lock`. */
struct thread *thread_blocker_owner(struct mutator *mutator, const struct thread *thread);

typedef VECTOR(struct thread *) thread_list;

/* With the world stopped. Adds each cycle of threads that wait for one another, and after each a NULL. */
void deadlocks_find(struct mutator *mutator, bool with_synchronizers, thread_list *cycles);

#endif
