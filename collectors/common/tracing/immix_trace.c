/* An object gets its mark bit when it is reached, and its lines are marked when it is scanned. Its size is at hand
 * then, so it marks exactly the lines that it covers. A copy is marked and its original is not. */
#include "common/immix_trace.h"

#include "common/assertions.h"
#include "common/fast/slot_queue.h"
#include "common/immix_defrag.h"
#include "common/immix_large.h"
#include "common/marker.h"

uint64_t immix_defrag_traces, immix_candidate_blocks;

static struct tracer tracer;
static struct immix_allocator copier;
static size_t live_bytes;
static struct slot_queue waiting;
static const struct immix_neighbours *neighbours;

void immix_trace_initialize(const struct immix_neighbours *other_spaces) {
    neighbours = other_spaces;
    tracer_initialize(&tracer, true);
    slot_queue_initialize(&waiting);
}

ALWAYS_INLINE void shade(struct object *object) {
    marker_set_grey(immix.marks, &tracer.grey, object);
}

ALWAYS_INLINE void mark(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot != 0)
        shade(ref_decode(*slot));
}

ALWAYS_INLINE void mark_or_evacuate(void *context, narrow_ref *slot) {
    if (*slot != 0 && block_of(ref_decode(*slot))->is_candidate)
        *slot =
            ref_encode(immix_evacuate(&copier, ref_decode(*slot), neighbours != NULL ? neighbours->note_copy : NULL));
    mark(context, slot);
}

/* Evacuation reads the object at once, so a slot in the heap waits a little while that is fetched. */
ALWAYS_INLINE void mark_or_evacuate_soon(void *context, narrow_ref *slot) {
    struct object *object = ref_decode(*slot);
    if (object == NULL)
        return;
    if (LIKELY(!block_of(object)->is_candidate))
        shade(object);
    else
        slot_queue_add(&waiting, slot, mark_or_evacuate, context);
}

ALWAYS_INLINE bool mark_lines(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    live_bytes += size_bytes;
    if (LIKELY(size_bytes != 0))
        immix_mark_lines(object, size_bytes);
    return true;
}

static void drain_marking(void *context) {
    (void)context;
    tracer_drain(&tracer, mark, mark_lines);
}

static void drain_evacuating(void *context) {
    if (steps_are_recorded()) /* No slot may wait: a step is reported when its slot is visited. */
        steps_drain_some(&tracer, SIZE_MAX, mark_or_evacuate, mark_lines);
    for (;;) {
        tracer_drain(&tracer, mark_or_evacuate_soon, mark_lines);
        if (!slot_queue_process_one(&waiting, mark_or_evacuate, context))
            return;
        while (slot_queue_process_one(&waiting, mark_or_evacuate, context))
            continue;
    }
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    if (bitmap_test(immix.marks, object))
        return object;
    return block_of(object)->is_candidate && object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void trace(bool has_candidates) {
    void (*drain)(void *) = has_candidates ? drain_evacuating : drain_marking;
    uint64_t copied_before_bytes = gc_host->work->copied_bytes;
    copier = (struct immix_allocator){.is_evacuating = true};
    live_bytes = 0;

    gc_host->phase("Roots");
    tracer_scan_roots(&tracer, mark_or_evacuate);
    gc_host->phase(has_candidates ? "Mark and Evacuate" : "Mark");
    drain(&tracer);
    gc_host->phase("References");
    tracer_process_references(
        &tracer, (struct liveness){.survivor = survivor, .keep_alive = mark_or_evacuate, .complete = drain});
    ASSERT(worklist_is_empty(&tracer.grey)); /* Nothing is grey, so what is unmarked is garbage. */
    gc_host->work->marked_bytes += live_bytes - (gc_host->work->copied_bytes - copied_before_bytes);
}

void immix_trace_and_sweep(size_t candidate_count) {
    gc_host->phase("Prepare");
    immix_defrag_traces += candidate_count > 0;
    immix_candidate_blocks += candidate_count;
    immix_prepare();
    immix_large_prepare();
    trace(candidate_count > 0);
    gc_host->phase("Sweep");
    immix_sweep(immix_large_sweep());
    if (neighbours != NULL)
        neighbours->clear_marks();
}
