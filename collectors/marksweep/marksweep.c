/* Mark-sweep with a side bitmap and lazy sweeping (GC Handbook, 2.1, 2.4 and 2.5). Nothing ever moves, so new
 * objects go in the holes that dead ones leave. There is no barrier.
 *
 *     mark       in the pause: sets a bit for every word of every reachable object     common/marker.h has the steps
 *     sweep      later, as threads allocate: puts each run of unmarked words on the free list
 *     allocate   splits a hole from the free list, and sets its bits                   common/spaces/free_list.c
 *
 * For small objects, a thread takes a batch of cells from the free list, pieces of one size, and allocates from those
 * with no lock. An object that fits no hole can still be placed if enough whole pages are free, however scattered: they
 * are given to the system in exchange for as many side by side, at spare addresses past the heap's end.
 *
 * Invariant: a word's bit in `heap.occupied` is set if the last trace marked it, or it has been allocated since. So the
 * sweep can run at any time after the trace, and need not finish before the next. */
#include "common/assertions.h"
#include "common/cells.h"
#include "common/free_list_sizing.h"
#include "common/marker.h"

static struct free_list heap;
static struct marker_state marker;

/* The mark loop. Each turn takes a grey object from the work list, blackens it, and shades what its slots point to:
 * those that were white turn grey, and join the list. The queue only fetches objects ahead of their turn. */
static void mark(void *tracer) {
    if (steps_are_recorded()) { /* For `midden-lab watch`: the same loop, which also reports each step. */
        steps_drain_some(tracer, SIZE_MAX, marker_shade, marker_blacken);
        return;
    }
    const struct layout *layouts = gc_host->layouts;
    PREFETCH_QUEUE(queue);
    for (work_item grey; (grey = prefetch_queue_pop(&queue, &marker_of(tracer)->tracer.grey)) != 0;)
        tracer_scan_grey(tracer, layouts, grey, marker_shade, marker_blacken);
}

/* Returns the live bytes. */
static size_t mark_from_roots(void) {
    gc_host->phase("Clear Marks");
    free_list_clear_marks(&heap);
    marker_begin(&marker, heap.occupied);
    gc_host->phase("Roots");
    tracer_scan_roots(&marker.tracer, marker_shade);
    gc_host->phase("Mark");
    mark(&marker.tracer);
    return marker_end(&marker, marker_shade, mark);
}

/* The sweep loop. The free list calls it for the next stretch of the heap when it has no hole for an allocation.
 * Dead neighbours are one run of unmarked words, so they coalesce, and none of them is read. */
static char *sweep(struct free_list *space, char *scan, char *end) {
    while (scan < end) {
        char *dead = bitmap_next_clear(space->occupied, scan, end); /* past the live objects */
        if (dead == end)
            return end;
        scan = free_list_next_occupied(space, dead); /* past the dead ones */
        free_list_reclaim(space, dead, scan);
    }
    return scan;
}

/* Called when the thread's own list of cells has none of this size. NULL asks for a collection. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    return cells_allocate(&heap, mutator, size_bytes, NULL);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    /* Memory that was free, but in no hole that the waiting allocation could have. Sizing counts it as used. */
    size_t unusable_bytes = free_list_begin_collection(&heap, request->needed_bytes);
    cells_abandon_all(&heap); /* Nothing points to an unused cell, so the sweep finds it again. */
    size_t live_bytes = mark_from_roots();
    ASSERT(live_bytes <= heap.used_bytes);
    free_list_restart(&heap, live_bytes);                                   /* All of the heap is now to be swept. */
    free_list_end_collection(&heap, request->needed_bytes, unusable_bytes); /* It may grow or shrink. */
    report->name = "Full";
    report->is_complete = true;
}

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    free_list_initialize(&heap, "Heap", host->heap_base, host->initial_bytes, host->max_bytes);
    heap.sweep = sweep;
}

static void detach(struct mutator *mutator) {
    cells_give_back(&heap, mutator);
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = free_list_usage(&heap);
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    free_list_walk(&heap, visit, context);
}

static void verify(void) {
    free_list_verify(&heap);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "marksweep",
    .summary = "marks, then sweeps lazily into a free list; never moves",
    .flag_tables = (const struct flag *const[]){fit_flags, sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){WORKLIST_COUNTER, {NULL}},
    .wants_spare_addresses = true,
    .initialize = initialize,
    .detach = detach,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
};
