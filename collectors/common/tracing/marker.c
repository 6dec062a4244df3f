/* A trace of the whole heap by one thread (GC Handbook, Algorithm 2.2). Its steps are in marker.h. */
#include "common/marker.h"

#include "common/assertions.h"
#include "common/fast/summarizing_marker.h"

void marker_begin(struct marker_state *marker, struct bitmap marks) {
    if (marker->tracer.grey.base == NULL)
        tracer_initialize(&marker->tracer, true);
    ASSERT(worklist_is_empty(&marker->tracer.grey) && marker->tracer.reference_count == 0);
    marker->marks = marks;
    marker->marked_bytes = 0;
}

static struct object *survivor(void *tracer, struct object *object) {
    return bitmap_test(marker_of(tracer)->marks, object) ? object : NULL;
}

size_t marker_end(struct marker_state *marker, slot_visitor *shade, void (*mark)(void *tracer)) {
    ASSERT(worklist_is_empty(&marker->tracer.grey));
    gc_host->phase("References");
    tracer_process_references(&marker->tracer,
                              (struct liveness){.survivor = survivor, .keep_alive = shade, .complete = mark});
    ASSERT(worklist_is_empty(&marker->tracer.grey));
    gc_host->work->marked_bytes += marker->marked_bytes;
    return marker->marked_bytes;
}

static void mark(void *tracer) {
    tracer_drain(tracer, marker_shade, marker_blacken);
}

size_t marker_mark_heap(struct bitmap marks, struct chunk_summary *summaries) {
    if (summaries != NULL)
        return summarizing_marker_mark_heap(marks, summaries);
    static struct marker_state marker;
    marker_begin(&marker, marks);
    gc_host->phase("Roots");
    tracer_scan_roots(&marker.tracer, marker_shade);
    gc_host->phase("Mark");
    mark(&marker.tracer);
    return marker_end(&marker, marker_shade, mark);
}
