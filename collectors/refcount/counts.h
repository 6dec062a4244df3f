/* An object's reference count. Counts change only with the world stopped, so the low part lives in the header's age
 * bits. When that part fills, half of it moves to an overflow table, and comes back when it empties. So no count ever
 * sticks at its maximum (GC Handbook, 5.6). */
#ifndef REFCOUNT_COUNTS_H
#define REFCOUNT_COUNTS_H

#include "common/array.h"
#include "common/assertions.h"
#include "common/steps.h"

enum {
    COUNT_ONE = 1 << STATUS_AGE_SHIFT,
    COUNT_MASK = STATUS_AGE_MAX << STATUS_AGE_SHIFT,
    COUNT_HAS_MORE = STATUS_SPARE_0, /* the table has the rest; the header's part is then not 0 */
    COUNT_IS_OLD = STATUS_SPARE_1,   /* an earlier pause has counted the object's slots */
};

typedef ARRAY(narrow_ref) object_list;

extern uint64_t count_increments, count_decrements, count_overflows;

void count_spill(struct object *object);
void count_refill(struct object *object);
uint64_t count_of(const struct object *object);
/* Empties the table, for an owner that is about to clear every header's count. */
void counts_forget(void);

ALWAYS_INLINE bool count_is_zero(const struct object *object) {
    return !(object->status & COUNT_MASK);
}

ALWAYS_INLINE void count_increment(struct object *object) {
    if (UNLIKELY((object->status & COUNT_MASK) == COUNT_MASK))
        count_spill(object);
    object->status += COUNT_ONE;
}

/* True if the count is now 0. */
ALWAYS_INLINE bool count_decrement(struct object *object) {
    ASSERT(!count_is_zero(object));
    uint32_t status = object->status -= COUNT_ONE;
    if (UNLIKELY((status & (COUNT_MASK | COUNT_HAS_MORE)) == COUNT_HAS_MORE)) {
        count_refill(object);
        return false;
    }
    return !(status & COUNT_MASK);
}

/* Either of those, in a run that `midden-lab watch` records. True if the count is now 0. */
bool count_change_and_record(struct object *object, bool increments);

void counts_increment_all(const narrow_ref *targets, size_t count);

/* The slot may be null. */
ALWAYS_INLINE void counts_increment_target(const narrow_ref *slot) {
    counts_increment_all(slot, *slot != 0);
}

/* An object is held when it has a count that lasts only until the next pause, because no barrier watches the slot that
 * points to it: that is a root, or a referent that must be kept. `counts_hold` is a `slot_visitor`. */
extern object_list counts_held;
void counts_hold(void *context, narrow_ref *slot);

/* Keeps in the list only the objects whose count is 0, or only the others. */
void counts_filter(object_list *list, bool keeps_zero);

#endif
