/* A heap is thrashing when it cannot grow and collections of all of it recover almost nothing. The program then spends
 * nearly all its time in pauses, and may crawl on for hours. -XX:+UseGCOverheadLimit makes an allocation fail instead.
 * Everything here is guarded by the pause's lock. */
#ifndef VM_HEAP_OVERHEAD_LIMIT_H
#define VM_HEAP_OVERHEAD_LIMIT_H

#include "vm/heap/observer.h"

/* Around each stop of the world: when it is decided on, and when the threads have been released. */
void overhead_note_stop(void);
void overhead_note_resume(void);
/* At the end of each pause. */
void overhead_note_pause(const struct pause_record *record, bool is_for_allocation);
/* Whether the heap has been thrashing for long enough, by the flags. */
bool overhead_limit_is_exceeded(void);
/* An allocation fails, for that reason or because it does not fit. The program gets time to act on the error. */
void overhead_note_failure(bool is_over_limit);

/* Until when, on clock_monotonic_ns, the thread should put off a collection, so as to leave the processor and the last
 * free memory to the threads that serve a signal to shut down; 0 if it need not. */
uint64_t overhead_yield_deadline_ns(const struct thread *thread);

#endif
