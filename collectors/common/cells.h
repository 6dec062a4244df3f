/* Per-thread allocation from a free-list space (GC Handbook, 7.7). For each small size, a thread takes a batch of
 * cells: the places that the fit policy would give to its next objects of that size, and the VM pops them inline.
 * Larger objects are placed one by one. A batch grows with what the thread has allocated so far, so a thread that does
 * little holds little. */
#ifndef COMMON_CELLS_H
#define COMMON_CELLS_H

#include "common/free_list.h"

/* Told of the memory that a mutator has been given, which from the next safepoint on is objects and fillers. */
typedef void cell_observer(struct mutator *mutator, const struct extent *pieces, size_t count);

/* A collector's `allocate`. `observe` may be NULL. */
struct object *cells_allocate(struct free_list *space, struct mutator *mutator, size_t size_bytes,
                              cell_observer *observe);

/* Gives a mutator's unused cells back to the space. */
void cells_give_back(struct free_list *space, struct mutator *mutator);

/* At the start of a pause: empties every mutator's lists, which leaves the cells as fillers for the collector to free,
 * and sizes the next batches for the number of threads. */
void cells_abandon_all(const struct free_list *space);

#endif
