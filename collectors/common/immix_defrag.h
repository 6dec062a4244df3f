/* Chooses the candidates: the blocks that the next trace will try to empty, as many as the free blocks can take. It
 * goes by what the last trace found. If mutators have run since, it may choose too many; then the trace marks the rest
 * in place. Each function returns how many blocks it chose. */
#ifndef COMMON_IMMIX_DEFRAG_H
#define COMMON_IMMIX_DEFRAG_H

#include "common/immix_allocator.h"

/* The paper's rule: the blocks with the most holes. */
size_t immix_choose_by_holes(void);

/* The blocks with the fewest live bytes. This also finds those where a few bytes hold each line. */
size_t immix_choose_by_bytes(void);

/* The same, but only blocks that are at least half empty, and only up to a total of live bytes. */
size_t immix_choose_half_empty(size_t max_live_bytes);

/* For a large object: the run of blocks that is long enough and cheapest to empty. */
size_t immix_choose_run(size_t size_bytes);

/* For an object in a candidate block, when a trace reaches it: copies it unless that has been done or there is no room,
 * and returns where it is to stay. The caller marks it there. `note_copy` may be NULL. */
struct object *immix_evacuate(struct immix_allocator *allocator, struct object *object,
                              void (*note_copy)(struct extent copy));

extern uint64_t immix_failed_evacuations;

#endif
