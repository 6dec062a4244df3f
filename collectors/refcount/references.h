/* Java's soft, weak, final and phantom references under counting. A referent slot is not counted, so a referent is dead
 * when its count is 0. The VM may then revive it, to be finalized or because it is soft; so the dead are left whole
 * until `references_process` has run. All of this is in a pause. */
#ifndef REFCOUNT_REFERENCES_H
#define REFCOUNT_REFERENCES_H

#include "counts.h"

/* Every Reference that has been counted and not freed. No trace finds them, so they are listed as they are made. */
extern object_list references_all;

ALWAYS_INLINE void references_note(struct object *object, const struct layout *layout) {
    if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
        ARRAY_PUSH(&references_all, ref_encode(object));
}

/* Among the increments: keeps every soft referent until the next pause, without asking the VM's policy. */
void references_hold_soft(void);

/* After the decrements. Returns how many weak roots and referents the VM asked about. */
size_t references_process(void);

/* After a backup trace: holds the referents that it kept although no slot points to them. */
void references_hold_uncounted(void);

#endif
