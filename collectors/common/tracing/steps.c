/* The plain loops of a watched trace. They learn what a collector's step did by looking before and after it, so a
 * collector that is built on the tracer needs no code of its own for this. */
#include "common/steps.h"

#include "common/tracer.h"

/* The step that `visit_and_record` stands in for. One thread scans at a time: a pause waits for a background thread. */
static slot_visitor *real_visit;

void steps_note_grey(const struct tracer *tracer, const work_item *old_top, const narrow_ref *slot) {
    for (const work_item *item = old_top; item < tracer->grey.top; item++)
        if (!work_item_is_slot(*item))
            RECORD_GC_STEP(GC_STEP_GREY, .object = work_item_object(*item), .slot = slot);
}

/* Acquire: pairs with the barrier's store. A mutator may change the slot meanwhile, which is no step of the trace. */
void steps_visit(struct tracer *tracer, narrow_ref *slot, slot_visitor *visit) {
    const struct object *target = ref_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
    bool was_forwarded = target != NULL && object_is_forwarded(target);
    const work_item *old_top = tracer->grey.top;
    visit(tracer, slot);
    const struct object *now = ref_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
    if (target != NULL && now != target && object_is_forwarded(target) && object_forwardee(target) == now) {
        if (was_forwarded)
            RECORD_GC_STEP(GC_STEP_FORWARDED, .object = now, .slot = slot);
        else
            RECORD_GC_STEP(GC_STEP_COPIED, .object = target, .to = now, .slot = slot);
    } else {
        steps_note_grey(tracer, old_top, slot);
    }
}

static void visit_and_record(void *tracer, narrow_ref *slot) {
    steps_visit(tracer, slot, real_visit);
}

size_t steps_scan(struct tracer *tracer, struct object *object, slot_visitor *visit) {
    real_visit = visit;
    size_t size_bytes = tracer_scan_unwatched(tracer, object, visit_and_record);
    RECORD_GC_STEP(GC_STEP_BLACK, .object = object);
    return size_bytes;
}

/* A long array is scanned whole, and not in slices. */
bool steps_drain_some(struct tracer *tracer, size_t budget, slot_visitor *visit, scan_hook *before_scan) {
    struct worklist *grey = &tracer->grey;
    for (; budget > 0; budget--) {
        if (grey->top == grey->bottom && !worklist_refill(grey))
            return true;
        struct object *object = work_item_object(*--grey->top);
        if (before_scan == NULL || before_scan(tracer, object, object_bytes(object)))
            steps_scan(tracer, object, visit);
    }
    return false;
}
