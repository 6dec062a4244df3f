/* JNI critical regions. Native code in one holds the address of an array, so no object may move until it leaves.
 * A collection waits for the open regions before it stops the world, and the other threads run on meanwhile; only those
 * that want to open a region wait with it. A stop that moves nothing takes no notice of regions. */
#ifndef VM_HEAP_CRITICAL_H
#define VM_HEAP_CRITICAL_H

#include "vm/thread/thread.h"

/* By the holder of the pause's lock: lets no region open, and waits, safe, until none is open. `self` is NULL on a
 * thread that is not attached. Threads open and close regions with the functions in heap.h. */
void critical_regions_exclude(struct thread *self);
/* After the collection. No safepoint. */
void critical_regions_admit(void);

#endif
