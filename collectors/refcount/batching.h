/* Accelerations of the counting loops. None changes what is counted. */
#ifndef REFCOUNT_BATCHING_H
#define REFCOUNT_BATCHING_H

#include "common/update_log.h"

enum { PREFETCH_DISTANCE = 8, BATCH_TARGETS = 256 };

/* The targets of many slots are gathered first, and then counted. Neither loop branches on what it loads, so their
 * cache misses overlap. */
struct batch {
    void (*apply)(const narrow_ref *targets, size_t count);
    narrow_ref *targets;
    size_t count;
};

/* An empty batch, which lasts to the end of the enclosing block. */
#define BATCH(name, function)                 \
    narrow_ref name##_targets[BATCH_TARGETS]; \
    struct batch name = {.apply = (function), .targets = name##_targets}

ALWAYS_INLINE void batch_flush(struct batch *batch) {
    batch->apply(batch->targets, batch->count);
    batch->count = 0;
}

/* A `slot_visitor`: the batch's function will be applied to the slot's target, unless that is null. */
ALWAYS_INLINE void batch_add(void *context, narrow_ref *slot) {
    struct batch *batch = context;
    narrow_ref target = *slot;
    batch->targets[batch->count] = target;
    batch->count += target != 0;
    if (UNLIKELY(batch->count == BATCH_TARGETS))
        batch_flush(batch);
}

/* The index of an item that a loop will reach soon, and should fetch now. */
ALWAYS_INLINE size_t index_ahead(size_t index, size_t distance, size_t count) {
    return MIN(index + distance, count - 1);
}

/* The slot is fetched first, and its target once the slot can be read. */
ALWAYS_INLINE void prefetch_stores_after(const struct logged_store *stores, size_t index, size_t count) {
    const narrow_ref *slot = stores[index_ahead(index, PREFETCH_DISTANCE, count)].slot;
    __builtin_prefetch(stores[index_ahead(index, 2 * PREFETCH_DISTANCE, count)].slot);
    __builtin_prefetch(ref_decode(*slot), 1);
    log_bit_prefetch(slot);
}

/* What freeing the object, or making it old, will write to. */
ALWAYS_INLINE void prefetch_object_records(struct bitmap occupied, narrow_ref object) {
    __builtin_prefetch(ref_decode(object), 1);
    __builtin_prefetch(bitmap_word(occupied, ref_decode(object)), 1);
    log_bit_prefetch(ref_decode(object));
}

typedef void object_visitor(struct object *object, const struct layout *layout, size_t size_bytes, void *context);

/* Visits each object in the extents, fillers too. Neighbours are often of one class, and stepping over those needs no
 * wait for a layout. */
ALWAYS_INLINE void for_each_object(const extent_list *extents, object_visitor *visit, void *context) {
    const struct layout *layouts = gc_host->layouts;
    for (size_t i = 0; i < extents->count; i++) {
        __builtin_prefetch(extents->items[index_ahead(i, PREFETCH_DISTANCE, extents->count)].start);
        for (char *next = extents->items[i].start, *end = extents->items[i].end; next < end;) {
            uint32_t class_index = object_class_index((struct object *)next);
            const struct layout *layout = &layouts[class_index];
            size_t size_bytes = layout_object_bytes(layout, (struct object *)next);
            uint32_t same_size_index = layout->traits & LAYOUT_ARRAY ? 0 : class_index; /* No class has index 0. */
            do {
                visit((struct object *)next, layout, size_bytes, context);
                next += size_bytes;
            } while (next < end && object_class_index((struct object *)next) == same_size_index);
        }
    }
}

#endif
