/* How large the heap and the young generation are, decided at the end of a pause.
 * The sizing policy says how many regions to commit. The young generation is the largest whose pause should meet the
 * goal and whose survivors should find room. The heap grows past the policy's answer only if the smallest does not fit.
 */
#ifndef G1_SIZES_H
#define G1_SIZES_H

#include "regions.h"

extern const struct flag sizes_flags[];
extern uint64_t sizes_within_goal_count, sizes_over_goal_count;

void sizes_set_defaults(void);
void sizes_initialize(void);

/* Around every pause. They count whether it met the goal. */
void sizes_begin(void);
void sizes_end(void);

/* At the end of a pause that knows what is live, and of one that does not; the latter never shrinks the heap.
 * `needed_bytes` is a humongous object that is waiting, or 0. */
void sizes_follow_liveness(size_t live_bytes, size_t needed_bytes);
void sizes_follow_evacuation(size_t needed_bytes);

/* In regions: the young generation when the next evacuation is due, and the most that its survivors may fill. */
size_t sizes_young_count(void);
size_t sizes_survivor_limit(void);

/* The regions that old objects should leave free, for the young generation and its evacuation. */
size_t sizes_headroom(void);

#endif
