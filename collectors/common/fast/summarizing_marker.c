#include "common/fast/summarizing_marker.h"

#include "common/fast/parallel_marker.h"
#include "common/team.h"

ALWAYS_INLINE void shade(void *tracer, narrow_ref *slot) {
    narrow_ref ref = *slot;
    if (ref == 0)
        return;
    summary_add_reference(summarizing_marker_of(tracer)->summary, ref);
    marker_shade(tracer, &ref);
}

ALWAYS_INLINE bool blacken(struct tracer *tracer, struct object *object, size_t size_bytes) {
    summary_add_object(summarizing_marker_of(tracer), object, size_bytes);
    return marker_blacken(tracer, object, size_bytes);
}

static void mark(void *tracer) {
    tracer_drain(tracer, shade, blacken);
}

/* The scan of a Reference skipped this slot. It follows the header, so the Reference starts a word before it. */
static void shade_referent(void *tracer, narrow_ref *slot) {
    struct summarizing_marker *self = summarizing_marker_of(tracer);
    self->summary = &self->summaries[((uintptr_t)slot - REFERENT_OFFSET) >> CHUNK_SHIFT];
    shade(tracer, slot);
}

size_t summarizing_marker_mark_heap(struct bitmap marks, struct chunk_summary *summaries) {
    static struct summarizing_marker *workers;
    if (workers == NULL)
        workers = gc_host->side_table_new(team_size() * sizeof *workers);
    for (unsigned i = 0; i < team_size(); i++) {
        marker_begin(&workers[i].marker, marks);
        workers[i].summaries = summaries;
    }
    struct marker_state *leader = &workers[0].marker;
    if (team_size() > 1) {
        parallel_marker_mark_from_roots(workers);
    } else {
        gc_host->phase("Roots");
        tracer_scan_roots(&leader->tracer, marker_shade);
        gc_host->phase("Mark");
        mark(&leader->tracer);
    }
    return marker_end(leader, shade_referent, mark);
}
