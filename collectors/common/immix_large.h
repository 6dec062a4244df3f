/* Large objects have whole pages, are marked in place and never move. They take pages from the top of the heap down,
 * while lines take blocks from the bottom up, so that long runs of free pages stay between them. */
#ifndef COMMON_IMMIX_LARGE_H
#define COMMON_IMMIX_LARGE_H

#include "common/immix_space.h"

/* Zeroed. NULL if no run of pages is long enough, or if it would take from the headroom. */
struct object *immix_large_allocate(size_t size_bytes);
/* The same, but not zeroed. */
struct object *immix_large_take(size_t size_bytes);

/* In a pause: the large object that has this address's page, or NULL. */
struct object *immix_large_object_at(const char *address);

/* In a pause: whether `immix_large_allocate` would succeed. */
bool immix_large_has_room(size_t size_bytes);

/* Around a trace. The sweep frees the unmarked objects, and returns the bytes in the pages of the others. */
void immix_large_prepare(void);
size_t immix_large_sweep(void);

void immix_large_walk(extent_visitor *visit, void *context);

#endif
