/* The collector's time on the mutators: refills, lazy sweeping, zeroing, barrier slow paths and waiting. The VM times
 * the calls that mutators make into the collector, and adds them up in each thread's `account.collector_ns`. It is off,
 * and costs nothing in the barriers, unless an observer watches stalls. No safepoints. */
#ifndef VM_HEAP_MUTATOR_TIME_H
#define VM_HEAP_MUTATOR_TIME_H

#include "vm/thread/thread.h"

#include <midden/barrier.h>

extern bool mutator_time_is_on __attribute__((visibility("hidden")));

/* Once the collector has filled `barriers`. Replaces their slow paths by ones that are timed. */
void mutator_time_start(struct barriers *barriers);
/* The collector's `allocate`, timed. Only when timing is on, and outside a pause. */
struct object *mutator_time_allocate(struct mutator *mutator, size_t size_bytes);
/* On a thread that has worked or waited for the collector, other than in a pause. The times are clock_uptime_ns's. */
void mutator_time_add_work(struct thread *thread, const char *name, uint64_t start_ns, uint64_t end_ns);
void mutator_time_add_wait(struct thread *thread, const char *name, uint64_t start_ns, uint64_t end_ns);

#endif
