/* A large object space for the free list (GC Handbook, 8.1).
 *
 * Objects never move, so the free pages may add up to a large object and yet lie apart. Pages, unlike objects, are
 * interchangeable: the space gives free ones to the system, and commits as many, side by side, at spare addresses past
 * its end. Its capacity is the same afterwards. When small objects run out of holes, they take back the pages of dead
 * large ones in the same way. They never go to the spare addresses, so no small survivor is in the way there.
 *
 * The caller holds the space's lock, or the world is stopped. */
#ifndef COMMON_SPACES_LARGE_OBJECTS_H
#define COMMON_SPACES_LARGE_OBJECTS_H

#include "common/free_list.h"

void large_objects_initialize(struct free_list *space);

/* For a request that no hole fits, after the sweep has finished. The first makes a hole for it by exchanging pages,
 * or gives NO_HOLE. The second says what capacity that needs: SIZE_MAX if none would do. */
struct extent large_objects_exchange(struct free_list *space, size_t size_bytes);
size_t large_objects_capacity_to_exchange(const struct free_list *space, size_t size_bytes);

/* Frees the pages of one or more objects whose bits have been cleared; or of all such objects, after a trace. */
void large_objects_free(struct free_list *space, struct extent objects);
void large_objects_sweep(struct free_list *space);

/* Gives up to `size_bytes` of the pages that hold no object to the system. Returns how much. */
size_t large_objects_release(struct free_list *space, size_t size_bytes);

/* After a collection: sets aside the free pages that small objects must leave for large ones. */
void large_objects_plan_reserve(struct free_list *space);
size_t large_objects_reserve_bytes(const struct free_list *space);
/* True until the program has allocated enough since then for another collection to be of use. */
bool large_objects_reserve_is_waived(const struct free_list *space);

#endif
