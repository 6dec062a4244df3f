/* The decisions around a trace of the Immix space: whether it defragments, and how large the space is afterwards.
 * All are taken in a pause. `needed_bytes` is the allocation that waits for room in this space, or 0. */
#ifndef COMMON_IMMIX_CONTROL_H
#define COMMON_IMMIX_CONTROL_H

#include "common/immix_defrag.h"
#include "common/immix_trace.h"
#include "common/sizer.h"

/* The module lists these three. */
extern const struct flag immix_defrag_flags[];

#define IMMIX_COUNTERS                                                                                          \
    {"defrag_traces", "traces that had blocks to evacuate", &immix_defrag_traces},                              \
        {"candidate_blocks", "blocks chosen for evacuation", &immix_candidate_blocks},                          \
        {"failed_evacuations", "objects left in those blocks for lack of room", &immix_failed_evacuations}, {   \
        "overflow_blocks", "free blocks taken for objects that missed a hole", &immix_allocator_overflow_blocks \
    }

#define IMMIX_EVENT \
    { "immix_blocks", "the state of the blocks after a collection" }

/* False under -XX:ImmixDefrag=never. */
bool immix_may_defragment(void);

/* Before a collection's first trace: chooses candidates if the space seems fragmented. Returns how many. */
size_t immix_guess_candidates(void);

/* After a sweep: takes the capacity that the sizing policy asks for. */
void immix_follow_sizer(struct sizer *sizer, size_t needed_bytes);

/* After a sweep: grows until the object has room in one piece, if it can. */
void immix_grow_for(size_t needed_bytes);

/* Once the space has its new size: while memory is scarce, traces again for as long as that frees blocks. */
void immix_defragment_for(size_t needed_bytes);

/* Ends a collection: notes how full the space is for the next guess, and writes the event. */
void immix_end_collection(void);

#endif
