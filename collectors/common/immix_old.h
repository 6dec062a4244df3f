/* The Immix space as an old generation, under the young one of common/generational.h. */
#ifndef COMMON_IMMIX_OLD_H
#define COMMON_IMMIX_OLD_H

#include "common/generational.h"
#include "common/immix_control.h"

/* A collector's `initialize`: lays out both generations, and asks for the card-marking barrier. */
void immix_old_initialize(const struct host *host, struct barriers *barriers);

/* Starts a full collection. Returns the old generation's capacity, for `generational_resize`. */
size_t immix_old_begin_collection(void);

/* Slides the live young objects to the start of Eden, and leaves the old ones in place. It marks the whole heap to do
 * so. Dead old objects are left with stale slots, so a trace and sweep must follow before any young collection. */
void immix_old_compact_young(void);

#endif
