/* Evacuation of mature objects, which undoes the fragmentation that counting leaves. When a backup trace starts, the
 * emptiest blocks become candidates, and nothing more is allocated in them. The trace and the increments see every
 * slot that points into one, and add it to a remembered set. The remark copies the marked objects out and updates
 * those slots. It leaves the originals unmarked, for the trace's sweep to free.
 *
 * An object whose count is stuck stays where it is. So no root needs updating, and no object has many slots to update.
 */
#ifndef LXR_EVACUATION_H
#define LXR_EVACUATION_H

#include "counts.h"

/* In the pause that starts a trace. */
void evacuation_choose(size_t max_live_bytes);

void evacuation_remember(narrow_ref *slot, const struct object *target);

/* The target is mature. */
ALWAYS_INLINE void evacuation_note_slot(narrow_ref *slot, const struct object *target) {
    if (UNLIKELY(block_of(target)->is_candidate))
        evacuation_remember(slot, target);
}

/* For an object that a root points to. */
ALWAYS_INLINE void evacuation_pin(const struct object *object) {
    if (block_of(object)->is_candidate)
        count_set(object, COUNT_STUCK);
}

/* In the remark. False if nothing has moved. */
bool evacuation_run(void);

/* After that, in the same pause: a `slot_visitor` that makes the slot point to its target's copy, if it has one. */
void evacuation_update(void *context, narrow_ref *slot);

/* In a pause, once the trace has ended: the candidates become ordinary blocks again. */
void evacuation_forget(void);

extern uint64_t evacuation_bytes;

#endif
