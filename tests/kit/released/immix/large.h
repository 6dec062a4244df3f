/* Large objects have whole pages, are marked in place and never move. They take pages from the top of the heap down,
 * while lines take blocks from the bottom up, so that long runs of free pages stay between them. */
#ifndef IMMIX_LARGE_H
#define IMMIX_LARGE_H

#include "space.h"

/* Zeroed. NULL if no run of pages is long enough, or if it would take from the headroom. */
struct object *large_allocate(size_t size_bytes);

/* In a pause: whether `large_allocate` would succeed. */
bool large_has_room(size_t size_bytes);

/* Around a trace. The sweep frees the unmarked objects, and returns the bytes in the pages of the others. */
void large_prepare(void);
size_t large_sweep(void);

void large_walk(extent_visitor *visit, void *context);

#endif
