/* Moving objects while the program runs: the collection set, the load barrier, evacuation and the update of references.
 *
 * A reference into the collection set is stale. The load barrier heals each one that a mutator reads, and the roots are
 * healed before their thread runs. So the program sees only current copies (the to-space invariant): it never writes
 * to, locks or hashes an object that is being copied, and it never stores a stale reference. */
#ifndef SHENANDOAH_EVACUATION_H
#define SHENANDOAH_EVACUATION_H

#include "regions.h"

extern const struct flag evacuation_flags[];
extern uint64_t evacuation_failure_count;

void evacuation_initialize(struct barriers *barriers);

/* What the marking has found, and what will be done about it. */
struct evacuation_plan {
    size_t marked_bytes, live_bytes; /* the second includes what was allocated during the marking */
    size_t copied_bytes, set_count;  /* the collection set's live bytes and its regions */
    size_t needed_count;             /* free regions that the copies will take */
};

/* In a pause, after marking, with no allocation buffer in use. Frees the regions that hold nothing live, chooses the
 * collection set, and starts healing. `scan_mode` is as for `marking_start`. */
struct evacuation_plan evacuation_start(unsigned scan_mode);

/* Each does a little of its phase, and is false when that is complete. They come in this order. */
bool evacuation_step(void);
bool evacuation_update_step(void);

/* After `evacuation_step`: there was no room to copy some object, so `evacuation_finish` needs a pause. */
bool evacuation_has_failed(void);

/* Once no thread can hold a stale reference: stops healing, and frees the collection set. */
void evacuation_finish(void);

#endif
