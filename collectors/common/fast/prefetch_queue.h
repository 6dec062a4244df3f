/* Prefetching for a trace (Cher, Hosking and Vijaykumar; GC Handbook, 2.6). An object that is popped from the work list
 * is seldom in the cache. So it waits in a short queue while it is fetched, and an earlier one is scanned meanwhile.
 * This changes only the order in which grey objects are scanned. */
#ifndef COMMON_FAST_PREFETCH_QUEUE_H
#define COMMON_FAST_PREFETCH_QUEUE_H

#include "common/worklist.h"

enum { PREFETCH_DEPTH = 64 };

struct prefetch_queue {
    work_item *items;     /* PREFETCH_DEPTH of them */
    size_t entered, left; /* running totals of the items that have come in and gone out */
};

/* An empty queue, which lasts to the end of the enclosing block. */
#define PREFETCH_QUEUE(name)                \
    work_item name##_items[PREFETCH_DEPTH]; \
    struct prefetch_queue name = {.items = name##_items}

ALWAYS_INLINE work_item prefetch_queue_oldest(struct prefetch_queue *queue) {
    work_item item = queue->items[queue->left++ % PREFETCH_DEPTH];
    if (item == 0)
        __builtin_unreachable();
    return item;
}

/* Returns the item to work on now, or 0 if the queue wants another first. */
ALWAYS_INLINE work_item prefetch_queue_enter(struct prefetch_queue *queue, work_item item) {
    queue->items[queue->entered++ % PREFETCH_DEPTH] = item;
    return queue->entered - queue->left < PREFETCH_DEPTH ? 0 : prefetch_queue_oldest(queue);
}

/* The same, and starts to fetch the item's object. */
ALWAYS_INLINE work_item prefetch_queue_exchange(struct prefetch_queue *queue, work_item item,
                                                const struct object *object) {
    __builtin_prefetch(object);
    __builtin_prefetch((const char *)object + 16); /* Its slots may be on the next line. */
    return prefetch_queue_enter(queue, item);
}

/* 0 if it is empty. */
ALWAYS_INLINE work_item prefetch_queue_take(struct prefetch_queue *queue) {
    return queue->left != queue->entered ? prefetch_queue_oldest(queue) : 0;
}

/* True until `budget` items have come in. A constant SIZE_MAX costs no test. */
ALWAYS_INLINE bool prefetch_queue_within(const struct prefetch_queue *queue, size_t budget) {
    return (__builtin_constant_p(budget) && budget == SIZE_MAX) || queue->entered < budget;
}

/* Pops the work list through the queue. 0 when both are empty, or when `budget` items have been through. */
ALWAYS_INLINE work_item prefetch_queue_pop_within(struct prefetch_queue *queue, struct worklist *list, size_t budget) {
    for (work_item item;;) {
        if (LIKELY(list->top != list->bottom && prefetch_queue_within(queue, budget))) {
            item = *--list->top;
            if ((item = prefetch_queue_exchange(queue, item, work_item_object(item))) != 0)
                return item;
        } else if ((item = prefetch_queue_take(queue)) != 0) {
            return item;
        } else if (!prefetch_queue_within(queue, budget) || !worklist_refill(list)) {
            return 0;
        }
    }
}

ALWAYS_INLINE work_item prefetch_queue_pop(struct prefetch_queue *queue, struct worklist *list) {
    return prefetch_queue_pop_within(queue, list, SIZE_MAX);
}

#endif
