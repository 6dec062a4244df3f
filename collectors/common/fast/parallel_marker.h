/* Marking on a team of threads, which steal work from each other (GC Handbook, 14.5). */
#ifndef COMMON_FAST_PARALLEL_MARKER_H
#define COMMON_FAST_PARALLEL_MARKER_H

#include "common/fast/summarizing_marker.h"

/* There is a marker for each worker, and each has begun. Afterwards the first has the total of the marked bytes, and
 * the References that all of them found. */
void parallel_marker_mark_from_roots(struct summarizing_marker *workers);

#endif
