/* The steps differ from marker.h's so that an object costs one atomic operation, and not two. A grey object has no bit
 * set, and so may be on several work lists. The worker that turns it black is the one that scans it. */
#include "common/fast/parallel_marker.h"

#include "common/team.h"

static void push_root(void *tracer, narrow_ref *slot) {
    worklist_push(&marker_of(tracer)->tracer.grey, ref_decode(*slot));
}

ALWAYS_INLINE void shade(void *tracer, narrow_ref *slot) {
    struct marker_state *marker = marker_of(tracer);
    struct object *object = ref_decode(*slot);
    if (object == NULL)
        return;
    summary_add_reference(summarizing_marker_of(tracer)->summary, ref_encode(object));
    worklist_push_if(&marker->tracer.grey, object, !bitmap_test(marker->marks, object));
}

/* False if another worker was first. The later slices of a long array come with no size, and are claimed already. */
ALWAYS_INLINE bool try_blacken(struct tracer *tracer, struct object *object, size_t size_bytes) {
    struct marker_state *marker = marker_of(tracer);
    if (size_bytes != 0 && !bitmap_claim_words(marker->marks, object, size_bytes))
        return false;
    summary_add_object(summarizing_marker_of(tracer), object, size_bytes);
    marker->marked_bytes += size_bytes;
    return true;
}

static void mark(void *workers, unsigned worker) {
    struct tracer *tracer = &((struct summarizing_marker *)workers)[worker].marker.tracer;
    do {
        while (!tracer_drain_some(tracer, TEAM_SHARE_INTERVAL, shade, try_blacken))
            team_share(worker, &tracer->grey);
    } while (team_steal(worker, &tracer->grey));
}

void parallel_marker_mark_from_roots(struct summarizing_marker *workers) {
    struct marker_state *leader = &workers[0].marker;
    gc_host->phase("Roots");
    tracer_scan_roots(&leader->tracer, push_root);
    gc_host->phase("Mark");
    team_run(mark, workers);
    for (unsigned i = 1; i < team_size(); i++) {
        tracer_adopt_references(&leader->tracer, &workers[i].marker.tracer);
        leader->marked_bytes += workers[i].marker.marked_bytes;
    }
}
