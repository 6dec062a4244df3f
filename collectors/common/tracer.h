/* Tracing without recursion (GC Handbook, chapters 2 and 4). A collector supplies `visit`, which is given the tracer
 * and a slot that may be null. Callers pass a constant, so each gets its own specialised loop. The tracer knows the
 * edges that are not plain slots: referents, which it sets aside, and class holders. */
#ifndef COMMON_TRACER_H
#define COMMON_TRACER_H

#include "common/fast/prefetch_queue.h"
#include "common/steps.h"
#include "common/worklist.h"

enum { SLICE_SLOTS = 256 }; /* a longer array is scanned in slices of this many */

struct tracer {
    struct worklist grey;
    bool unloads_classes;   /* follow each instance's edge to its class's holder, and leave out ROOTS_CLASSES */
    narrow_ref *references; /* the Reference objects whose referents were skipped */
    size_t reference_count, reference_capacity;
};

void tracer_initialize(struct tracer *tracer, bool unloads_classes);

/* Visits the strong roots, and the classes unless this trace unloads them. */
void tracer_scan_roots(struct tracer *tracer, slot_visitor *visit);

/* Visits any roots, with any context. */
void roots_scan(unsigned root_sets, slot_visitor *visit, void *context);

/* Sets a Reference aside for `tracer_process_references`. */
void tracer_discover(struct tracer *tracer, struct object *reference);

/* Moves the References that another thread's tracer has set aside to this one. */
void tracer_adopt_references(struct tracer *tracer, struct tracer *other);

/* For a concurrent trace that has run out of work: keeps References whose referents are live, and all that soft ones
 * lead to, out of its last pause. `trace` marks on from what `shade` greyed, and may yield; it returns false if the
 * trace was abandoned. */
void tracer_preclean_references(struct tracer *tracer, bool (*is_live)(const struct object *object),
                                slot_visitor *shade, bool (*trace)(void));

/* Ends a trace. The caller gives `survivor`, `keep_alive`, `complete` and perhaps `is_mature`; their context is the
 * tracer. */
void tracer_process_references(struct tracer *tracer, struct liveness liveness);

ALWAYS_INLINE void tracer_scan_special_edges(struct tracer *tracer, const struct layout *layout, struct object *object,
                                             slot_visitor *visit) {
    if (LIKELY(!(layout->traits & (LAYOUT_REFERENCE | LAYOUT_UNLOADABLE))))
        return;
    if ((layout->traits & LAYOUT_REFERENCE) && __atomic_load_n(referent_slot(object), __ATOMIC_RELAXED) != 0)
        tracer_discover(tracer, object);
    if ((layout->traits & LAYOUT_UNLOADABLE) && tracer->unloads_classes) {
        narrow_ref holder = __atomic_load_n(layout->holder, __ATOMIC_RELAXED); /* The VM updates the slot itself. */
        visit(tracer, &holder);
    }
}

/* Visits all of an object's edges, and returns its size. */
ALWAYS_INLINE size_t tracer_scan_unwatched(struct tracer *tracer, struct object *object, slot_visitor *visit) {
    const struct layout *layout = object_layout(object);
    tracer_scan_special_edges(tracer, layout, object, visit);
    layout_scan(layout, object, visit, tracer);
    return layout_object_bytes(layout, object);
}

/* The same, and in a watched run it also reports the steps (steps.h). */
ALWAYS_INLINE size_t tracer_scan(struct tracer *tracer, struct object *object, slot_visitor *visit) {
    return steps_are_recorded() ? steps_scan(tracer, object, visit) : tracer_scan_unwatched(tracer, object, visit);
}

/* Scans an object, or one slice of a long array, whose rest goes back on the stack. So an array neither floods the work
 * list nor holds up a thread that should yield or share. */
ALWAYS_INLINE void tracer_scan_item(struct tracer *tracer, const struct layout *layout, work_item item,
                                    slot_visitor *visit) {
    struct object *object = work_item_object(item);
    uint32_t index = (uint32_t)item;
    if (index == 0)
        tracer_scan_special_edges(tracer, layout, object, visit);
    if (!(layout->traits & LAYOUT_REF_ARRAY)) {
        layout_scan(layout, object, visit, tracer);
        return;
    }
    uint32_t end = array_length(object);
    if (end - index > SLICE_SLOTS) {
        end = index + SLICE_SLOTS;
        *tracer->grey.top++ = work_item_of(object, end);
    }
    for (narrow_ref *slots = array_slots(object); index < end; index++)
        visit(tracer, &slots[index]);
}

/* Called before each scan, which it can call off. `size_bytes` is 0 for an array's slices after the first. */
typedef bool scan_hook(struct tracer *tracer, struct object *object, size_t size_bytes);

/* One turn of a trace: scans a grey object that has been popped. `before_scan` may be NULL. */
ALWAYS_INLINE void tracer_scan_grey(struct tracer *tracer, const struct layout *layouts, work_item item,
                                    slot_visitor *visit, scan_hook *before_scan) {
    struct object *object = work_item_object(item);
    const struct layout *layout = layout_of(layouts, object);
    bool is_later_slice = (uint32_t)item != 0;
    if (before_scan == NULL || before_scan(tracer, object, is_later_slice ? 0 : layout_object_bytes(layout, object)))
        tracer_scan_item(tracer, layout, item, visit);
}

/* Scans grey objects until none is left (true), or `budget` of them have been scanned (false). */
ALWAYS_INLINE bool tracer_drain_some(struct tracer *tracer, size_t budget, slot_visitor *visit,
                                     scan_hook *before_scan) {
    if (steps_are_recorded())
        return steps_drain_some(tracer, budget, visit, before_scan);
    const struct layout *layouts = gc_host->layouts;
    PREFETCH_QUEUE(queue);
    for (work_item item; (item = prefetch_queue_pop_within(&queue, &tracer->grey, budget)) != 0;)
        tracer_scan_grey(tracer, layouts, item, visit, before_scan);
    return prefetch_queue_within(&queue, budget);
}

ALWAYS_INLINE void tracer_drain(struct tracer *tracer, slot_visitor *visit, scan_hook *before_scan) {
    tracer_drain_some(tracer, SIZE_MAX, visit, before_scan);
}

#endif
