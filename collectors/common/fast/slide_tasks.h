/* Shares a compaction out to the team (GC Handbook, 14.8). A task is consecutive chunks that one worker slides. It may
 * update its slots at any time, but move its objects only once earlier tasks have vacated the memory that they go to.
 */
#ifndef COMMON_FAST_SLIDE_TASKS_H
#define COMMON_FAST_SLIDE_TASKS_H

#include "common/module.h"

enum slide_steps { SLIDE_UPDATE = 1 << 0, SLIDE_MOVE = 1 << 1 };

/* While locations are computed, in address order. No task spans two ranges. A chunk is given from its first object to
 * its end, and `destination_end` is where its objects will end, or NULL if they stay. */
void slide_tasks_begin_range(void);
void slide_tasks_add_chunk(struct extent chunk, size_t live_bytes, char *destination_end);

/* Has each task's chunks updated and moved, in one call or two. Then calls `finish` for each, and forgets them. */
void slide_tasks_run(void (*slide)(struct extent chunks, enum slide_steps steps), void (*finish)(struct extent chunks));

#endif
