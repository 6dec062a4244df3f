#include "common/tracer.h"

enum { PRECLEAN_STEP = 512 };

struct root_scan {
    slot_visitor *visit;
    void *context;
};

void tracer_initialize(struct tracer *tracer, bool unloads_classes) {
    *tracer = (struct tracer){.unloads_classes = unloads_classes};
    worklist_initialize(&tracer->grey);
}

static void visit_batch(void *context, narrow_ref *const *slots, size_t count) {
    const struct root_scan *scan = context;
    for (size_t i = 0; i < count; i++)
        scan->visit(scan->context, slots[i]);
}

void roots_scan(unsigned root_sets, slot_visitor *visit, void *context) {
    gc_host->scan_roots(root_sets, visit_batch, &(struct root_scan){.visit = visit, .context = context});
}

/* In a watched pause, `visit_and_record` stands in for the collector's `real_visit`. */
static slot_visitor *real_visit;

static void visit_and_record(void *tracer, narrow_ref *slot) {
    steps_visit(tracer, slot, real_visit);
}

static slot_visitor *recorded_if_watched(slot_visitor *visit) {
    real_visit = visit;
    return steps_are_recorded() ? visit_and_record : visit;
}

void tracer_scan_roots(struct tracer *tracer, slot_visitor *visit) {
    roots_scan(tracer->unloads_classes ? ROOTS_STRONG : ROOTS_STRONG | ROOTS_CLASSES, recorded_if_watched(visit),
               tracer);
}

void tracer_discover(struct tracer *tracer, struct object *reference) {
    if (tracer->reference_count == tracer->reference_capacity) {
        tracer->reference_capacity = MAX(2 * tracer->reference_capacity, KB);
        tracer->references = checked_realloc(tracer->references, tracer->reference_capacity * sizeof(narrow_ref));
    }
    tracer->references[tracer->reference_count++] = ref_encode(reference);
}

static struct object *next_reference(void *context) {
    struct tracer *tracer = context;
    return tracer->reference_count > 0 ? ref_decode(tracer->references[--tracer->reference_count]) : NULL;
}

void tracer_adopt_references(struct tracer *tracer, struct tracer *other) {
    while (other->reference_count > 0)
        tracer_discover(tracer, next_reference(other));
}

/* Relaxed: a mutator only ever changes a referent to null. Tracing may add to the list. */
void tracer_preclean_references(struct tracer *tracer, bool (*is_live)(const struct object *object),
                                slot_visitor *shade, bool (*trace)(void)) {
    size_t kept = 0;
    for (size_t next = 0; next < tracer->reference_count;) {
        for (size_t end = MIN(next + PRECLEAN_STEP, tracer->reference_count); next < end; next++) {
            struct object *reference = ref_decode(tracer->references[next]);
            narrow_ref referent = __atomic_load_n(referent_slot(reference), __ATOMIC_RELAXED);
            if (gc_host->is_recently_used(reference))
                shade(tracer, &referent);
            if (referent != 0 && !is_live(ref_decode(referent)))
                tracer->references[kept++] = ref_encode(reference);
        }
        if (!trace())
            return;
    }
    tracer->reference_count = kept;
}

void tracer_process_references(struct tracer *tracer, struct liveness liveness) {
    liveness.context = tracer;
    liveness.next_reference = next_reference;
    liveness.keep_alive = recorded_if_watched(liveness.keep_alive);
    liveness.unloads_classes = tracer->unloads_classes;
    gc_host->process_references(&liveness);
}
