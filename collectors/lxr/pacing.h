/* When the next pause is due, and when a backup trace is.
 *
 * A pause takes as long as its increments do, so one is due when enough of them are expected: the bytes allocated,
 * times the share that has lately survived, and the stores that have been logged. That limit is small while little
 * survives in each second. It grows when much does, since an object that is given longer may die young. */
#ifndef LXR_PACING_H
#define LXR_PACING_H

#include "common/module.h"

extern const struct flag pacing_flags[];

void pacing_initialize(void);

/* From any mutator. */
void pacing_note_allocation(size_t size_bytes);
bool pacing_is_pause_due(void);
void pacing_request_trace(void); /* The next pause starts it. */

/* In a pause, after its increments. */
void pacing_note_increments(size_t promoted_bytes, size_t store_count);

/* At the end of each pause: starts to count towards the next. */
void pacing_restart(void);

/* How many bytes a pause is expected to promote, at most. */
size_t pacing_survivor_limit_bytes(void);

/* In a pause. A trace has ended once it has swept, or when a full collection has done its work. */
bool pacing_is_trace_due(void);
void pacing_note_trace_start(void);
void pacing_note_trace_end(bool has_finished);

#endif
