/* The grey objects of one tracing thread, in bounded memory. They go on a stack; when that is full they spill into a
 * side bitmap, and come back in address order once it is empty. Nothing is lost or rescanned, whatever the tracer. */
#ifndef COMMON_WORKLIST_H
#define COMMON_WORKLIST_H

#include "common/bitmap.h"

/* An object's reference in the high half, and in the low half the array index at which to go on scanning it.
 * A tracer may also stack the addresses of slots, which are smaller than any such entry. */
typedef uint64_t work_item;

enum { WORKLIST_HEADROOM = 1024 }; /* items that fit past `limit`, for work that cannot spill */

struct worklist {
    work_item *top, *bottom, *limit;
    work_item *base; /* `bottom` rises above it as the oldest items are given away */
    struct bitmap spilled;
    uint64_t *spilled_words;        /* biased: a bit for each word of `spilled` that is not 0 */
    size_t spill_first, spill_last; /* the indices of `spilled_words` that may not be 0 */
};

extern const struct flag worklist_flags[];
extern uint64_t worklist_overflow_count;

#define WORKLIST_COUNTER \
    { "mark_stack_overflows", "objects that spilled from a full work list", &worklist_overflow_count }

void worklist_initialize(struct worklist *list);
void worklist_spill(struct worklist *list, struct object *object);

/* For an empty stack: takes back spilled objects. False if there are none. */
bool worklist_refill(struct worklist *list);

/* Drops all the work, as when a concurrent trace is abandoned. */
void worklist_clear(struct worklist *list);

ALWAYS_INLINE work_item work_item_of(const struct object *object, uint32_t index) {
    return (work_item)ref_encode(object) << 32 | index;
}

ALWAYS_INLINE struct object *work_item_object(work_item item) {
    return ref_decode((narrow_ref)(item >> 32));
}

ALWAYS_INLINE bool work_item_is_slot(work_item item) {
    return item >> (32 + OBJECT_ALIGN_SHIFT) == 0;
}

/* True if there is nothing on the stack, and nothing has spilled. */
ALWAYS_INLINE bool worklist_is_empty(const struct worklist *list) {
    return list->top == list->bottom && list->spill_first > list->spill_last;
}

ALWAYS_INLINE void worklist_push(struct worklist *list, struct object *object) {
    if (LIKELY(list->top < list->limit))
        *list->top++ = work_item_of(object, 0);
    else
        worklist_spill(list, object);
}

/* Pushes the object if the condition holds. It does not branch on it, as no processor could predict a mark bit. */
ALWAYS_INLINE void worklist_push_if(struct worklist *list, struct object *object, bool condition) {
    if (LIKELY(list->top < list->limit)) {
        work_item *top = list->top;
        *top = work_item_of(object, 0);
        list->top = top + condition;
    } else if (condition) {
        worklist_spill(list, object);
    }
}

#endif
