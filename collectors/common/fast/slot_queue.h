/* For a trace that reads a slot's target at once, as copying does: the slot waits a little while that is fetched.
 * This changes only the order in which slots are processed. */
#ifndef COMMON_FAST_SLOT_QUEUE_H
#define COMMON_FAST_SLOT_QUEUE_H

#include "common/tracer.h"

struct slot_queue {
    struct prefetch_queue queue;
    struct extent heap;
    work_item slots[PREFETCH_DEPTH];
};

static inline void slot_queue_initialize(struct slot_queue *waiting) {
    waiting->queue = (struct prefetch_queue){.items = waiting->slots};
    waiting->heap = (struct extent){gc_host->heap_base, gc_host->heap_base + gc_host->max_bytes};
}

/* `process` is called on the slot now or later. One outside the heap may be a temporary, and so cannot wait. */
ALWAYS_INLINE void slot_queue_add(struct slot_queue *waiting, narrow_ref *slot, slot_visitor *process, void *context) {
    if (extent_contains(waiting->heap, slot))
        slot = (narrow_ref *)prefetch_queue_exchange(&waiting->queue, (work_item)slot, ref_decode(*slot));
    if (slot != NULL)
        process(context, slot);
}

/* For a trace that has nothing else to do. False if no slot was waiting. */
ALWAYS_INLINE bool slot_queue_process_one(struct slot_queue *waiting, slot_visitor *process, void *context) {
    narrow_ref *slot = (narrow_ref *)prefetch_queue_take(&waiting->queue);
    if (slot != NULL)
        process(context, slot);
    return slot != NULL;
}

#endif
