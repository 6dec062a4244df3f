/* The pass over the old regions after a remark, while the program runs. It scrubs them: dead objects become fillers,
 * so that cards can be scanned without the marks. It also records the slots that point into candidates.
 * Slots that change meanwhile, and objects that arrive above `rebuild_top`, are recorded by the pauses. */
#ifndef G1_REBUILD_H
#define G1_REBUILD_H

#include <stdbool.h>

/* On the background thread, working. It yields to pauses; a full collection leaves it nothing to do. */
void rebuild_regions(bool has_candidates);

#endif
