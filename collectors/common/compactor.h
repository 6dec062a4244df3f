/* Sliding compaction, which keeps the objects' order: tracing/compactor.c has the algorithm.
 * Runs with the world stopped, on the team if that is enabled. */
#ifndef COMMON_COMPACTOR_H
#define COMMON_COMPACTOR_H

#include "common/module.h"

/* Memory to compact and to compact into. It need not be parsable. `start` is on a page boundary. */
struct compaction_range {
    char *start;
    char *top;   /* the end of the objects, before and after */
    char *limit; /* the end of the memory that may be filled */
    /* Before and after: the range holds the start of one large object and nothing else. The object may run on into the
     * following ranges, which are given as empty. There is no gap between any of the ranges below it. */
    bool is_alone;
    /* Only for the first range, and with no crossing map: its objects stay where they are, and it takes no others. */
    bool is_pinned;
};

/* Marks the heap, and returns the live bytes. The module lists `worklist_flags`. */
size_t compactor_mark(void);

/* Follows `compactor_mark`, and sets each range's new top. The ranges hold the whole heap and are in address order.
 * Objects slide into the first until one does not fit, and then into the next. */
void compactor_compute_locations(struct compaction_range *ranges, size_t range_count);

/* Follows that: updates every root and slot, and moves the objects. Updates `crossing_map` too, unless it is NULL. */
void compactor_relocate(narrow_ref *crossing_map);

/* Those two. */
void compactor_slide(struct compaction_range *ranges, size_t range_count, narrow_ref *crossing_map);

#endif
