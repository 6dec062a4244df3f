/* JNI critical regions. Native code in one holds the address of an array, so no object may move until it leaves.
 * A collection that finds a region open lets the world run again and waits for the region; only threads that want to
 * open another wait with it. A stop that moves nothing takes no notice of regions.
 * These are for the holder of the pause's lock. Threads open and close regions with the functions in heap.h. */
#ifndef VM_HEAP_CRITICAL_H
#define VM_HEAP_CRITICAL_H

#include "vm/thread/thread.h"

/* With the world stopped: whether any region is open. If so, no more may open until `critical_regions_admit`. */
bool critical_regions_find(void);
/* With the world running: waits, safe, until those that were found have ended. `self` is NULL if it is not attached. */
void critical_regions_await(struct thread *self);
/* After the collection. No safepoint. */
void critical_regions_admit(void);

#endif
