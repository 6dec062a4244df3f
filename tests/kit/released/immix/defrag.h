/* Chooses the candidates: the blocks that the next trace will try to empty, as many as the free blocks can take. It
 * goes by what the last trace found. If mutators have run since, it may choose too many; then the trace marks the rest
 * in place. Each function returns how many blocks it chose. */
#ifndef IMMIX_DEFRAG_H
#define IMMIX_DEFRAG_H

#include "space.h"

/* The paper's rule: the blocks with the most holes. */
size_t defrag_choose_by_holes(void);

/* The blocks with the fewest live bytes. This also finds those where a few bytes hold each line. */
size_t defrag_choose_by_bytes(void);

/* For a large object: the run of blocks that is long enough and cheapest to empty. */
size_t defrag_choose_run(size_t size_bytes);

#endif
