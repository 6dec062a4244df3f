/* One trace and sweep of the Immix space, with the world stopped. */
#ifndef COMMON_IMMIX_TRACE_H
#define COMMON_IMMIX_TRACE_H

#include "common/immix_space.h"

/* For a heap that has other spaces too. The trace follows their objects, and marks them in `immix.marks`. */
struct immix_neighbours {
    void (*note_copy)(struct extent copy); /* an object has been evacuated to here */
    void (*clear_marks)(void);             /* the trace has ended */
};

/* The table is NULL, or outlives the run. The module lists `worklist_flags`. */
void immix_trace_initialize(const struct immix_neighbours *other_spaces);

/* Frees all that is unreachable, and empties the candidates as far as there is room. Every allocator has been retired.
 */
void immix_trace_and_sweep(size_t candidate_count);

extern uint64_t immix_defrag_traces, immix_candidate_blocks;

#endif
