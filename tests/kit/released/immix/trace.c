/* An object gets its mark bit when it is reached, and its lines are marked when it is scanned. Its size is at hand
 * then, so it marks exactly the lines that it covers. A copy is marked and its original is not. */
#include "trace.h"

#include "allocator.h"
#include "common/tracer.h"

#include <string.h>

uint64_t trace_failed_evacuations;

static struct tracer tracer;
static struct allocator copier;
static size_t live_bytes;
static work_item waiting_slots[PREFETCH_DEPTH];
static struct prefetch_queue queue = {waiting_slots};

void trace_initialize(void) {
    tracer_initialize(&tracer, true);
}

ALWAYS_INLINE void shade(struct object *object) {
    worklist_push_if(&tracer.grey, object, bitmap_set(space.marks, object));
}

ALWAYS_INLINE void mark(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot != 0)
        shade(ref_decode(*slot));
}

/* Returns where the object is to stay. */
static struct object *evacuate(struct object *object) {
    if (bitmap_test(space.marks, object))
        return object;
    if (object_is_forwarded(object))
        return object_forwardee(object);
    size_t size_bytes = object_bytes(object);
    struct object *copy = allocator_take(&copier, size_bytes);
    if (copy == NULL) {
        trace_failed_evacuations++;
        return object;
    }
    object_copy(copy, object, size_bytes);
    object_forward(object, copy);
    gc_host->work->copied_bytes += size_bytes;
    return copy;
}

ALWAYS_INLINE void mark_or_evacuate(void *context, narrow_ref *slot) {
    if (*slot != 0 && block_of(ref_decode(*slot))->is_candidate)
        *slot = ref_encode(evacuate(ref_decode(*slot)));
    mark(context, slot);
}

/* Evacuation reads the object at once, so a slot in the heap waits a little while that is fetched. */
ALWAYS_INLINE void mark_or_evacuate_soon(void *context, narrow_ref *slot) {
    struct object *object = ref_decode(*slot);
    if (object == NULL)
        return;
    if (LIKELY(!block_of(object)->is_candidate)) {
        shade(object);
        return;
    }
    if (extent_contains((struct extent){space.start, space.end}, slot))
        slot = (narrow_ref *)prefetch_queue_exchange(&queue, (work_item)slot, object);
    if (slot != NULL)
        mark_or_evacuate(context, slot);
}

ALWAYS_INLINE bool mark_lines(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    live_bytes += size_bytes;
    struct block *block = block_of(object);
    if (UNLIKELY(size_bytes == 0 || !block->has_lines))
        return true;
    block->live_bytes += size_bytes;
    uint8_t *first = line_of(object), *last = line_of((char *)object + size_bytes - 1);
    *first = *last = LINE_MARKED;
    if (UNLIKELY(size_bytes > LINE_BYTES))
        memset(first, LINE_MARKED, (size_t)(last - first));
    return true;
}

static void drain_marking(void *context) {
    (void)context;
    tracer_drain(&tracer, mark, mark_lines);
}

static void drain_evacuating(void *context) {
    for (;;) {
        tracer_drain(&tracer, mark_or_evacuate_soon, mark_lines);
        if (queue.left == queue.entered)
            return;
        for (work_item slot; (slot = prefetch_queue_take(&queue)) != 0;)
            mark_or_evacuate(context, (narrow_ref *)slot);
    }
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    if (bitmap_test(space.marks, object))
        return object;
    return block_of(object)->is_candidate && object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

size_t trace_heap(bool has_candidates) {
    void (*drain)(void *) = has_candidates ? drain_evacuating : drain_marking;
    uint64_t copied_before_bytes = gc_host->work->copied_bytes;
    copier = (struct allocator){.is_evacuating = true};
    live_bytes = 0;

    gc_host->phase("Roots");
    tracer_scan_roots(&tracer, mark_or_evacuate);
    gc_host->phase(has_candidates ? "Mark and Evacuate" : "Mark");
    drain(&tracer);
    gc_host->phase("References");
    tracer_process_references(&tracer, (struct liveness){NULL, survivor, mark_or_evacuate, drain});
    gc_host->work->marked_bytes += live_bytes - (gc_host->work->copied_bytes - copied_before_bytes);
    return live_bytes;
}
