/* Mark-compact: mark the live objects, then slide them to the start of the heap (GC Handbook, chapter 3).
 *
 * Mutators bump-allocate from the one free area, at the top of the heap, and there is no barrier. When that area is
 * used up, `collect` runs with the world stopped. It needs no copy reserve and leaves no holes, so it runs in the
 * smallest heap of all. Objects stay in the order in which they were allocated.
 *
 * Invariant: after a collection, the live objects lie end to end from the heap's start, and all the rest is free.
 * Read on in common/marker.h, which has the steps of marking, and common/tracing/compactor.c. */
#include "common/assertions.h"
#include "common/bump_space.h"
#include "common/compactor.h"
#include "common/sizer.h"
#include "common/worklist.h"

static struct bump_space heap;
static struct sizer sizer;

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    size_t capacity_bytes = sizer_initialize(&sizer, host->initial_bytes, host->max_bytes);
    bump_space_initialize(&heap, "Heap", host->heap_base, host->max_bytes, capacity_bytes);
}

/* A thread bump-allocates inline in a buffer of its own, and comes here for another. NULL asks for a collection. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    return bump_space_allocate(&heap, mutator, size_bytes);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    sizer_begin(&sizer);
    bump_space_retire_buffers(&heap);

    /* Traces from the roots, and marks every word of each object that it reaches, in a bitmap beside the heap. */
    size_t live_bytes = compactor_mark();
    /* Counts the marks: an object's new address is the heap's start plus the live bytes below it. */
    struct compaction_range range = {.start = heap.start, .top = heap.top, .limit = heap.limit};
    compactor_compute_locations(&range, 1);
    /* One pass in address order gives each root and slot its target's new address, and moves each live object down. */
    compactor_relocate(NULL); /* Only a generational collector has a crossing map to update. */
    /* The garbage has been overwritten or lies above the new top, so lowering the top frees all of it. */
    ASSERT(range.top == heap.start + live_bytes);
    bump_space_set_top(&heap, range.top);

    gc_host->phase("Resize");
    size_t demand_bytes = sizer_demand_bytes(&sizer, live_bytes, request->needed_bytes);
    bump_space_resize(&heap, sizer_decide(&sizer, demand_bytes, bump_space_capacity_bytes(&heap)));
    report->name = "Full";
    report->is_complete = true;
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = bump_space_usage(&heap);
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    bump_space_walk(&heap, false, visit, context);
}

static void verify(void) {
    bump_space_verify(&heap);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "markcompact",
    .summary = "marks, then slides the live objects together in order",
    .flag_tables = (const struct flag *const[]){sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){WORKLIST_COUNTER, {NULL}},
    .moves_objects = true,
    .initialize = initialize,
    .detach = bump_buffer_retire,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
};
