/* Immix: mark-region collection with opportunistic evacuation (Blackburn and McKinley, PLDI 2008; GC Handbook, 10.3).
 *
 * The heap is blocks of 32 KB, each of 256 lines. Mutators bump-allocate through runs of free lines. A collection marks
 * the live objects and the lines that they lie on, and the sweep frees every line that has no mark. Objects move only
 * when the heap is fragmented: then some blocks are chosen as candidates, and the same trace copies their objects out
 * for as long as there is room.
 *
 * Read on in common/tracing/immix_trace.c, which marks and evacuates, and common/immix_space.h, which has the blocks.
 */
#include "common/immix_control.h"
#include "common/worklist.h"

#include <stdlib.h>

static struct sizer sizer;

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    immix_initialize((struct extent){host->heap_base, host->heap_base + host->max_bytes},
                     sizer_initialize(&sizer, host->initial_bytes, host->max_bytes));
    immix_trace_initialize(NULL);
}

/* Each thread has an allocator of its own, which takes a block at a time. */
static void attach(struct mutator *mutator) {
    struct immix_allocator *allocator = mutator->collector_state = checked_realloc(NULL, sizeof *allocator);
    *allocator = (struct immix_allocator){0};
}

static void detach(struct mutator *mutator) {
    immix_allocator_retire(mutator->collector_state, mutator);
    free(mutator->collector_state);
}

/* Called when the object does not fit in the thread's present hole. A large one gets pages of its own. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    return immix_allocate(mutator->collector_state, mutator, size_bytes);
}

static void retire_allocators(void) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        immix_allocator_retire(mutators[i]->collector_state, mutators[i]);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    uint64_t earlier_defrag_traces = immix_defrag_traces;
    sizer_begin(&sizer);
    retire_allocators();
    /* There are candidates if memory ran out while holes were left, or if the last collection freed little. */
    size_t candidate_count = immix_guess_candidates();
    immix_trace_and_sweep(candidate_count);
    immix_follow_sizer(&sizer, request->needed_bytes);
    immix_defragment_for(request->needed_bytes); /* If memory is still scarce, it traces and evacuates again. */
    immix_end_collection();
    report->name = immix_defrag_traces != earlier_defrag_traces ? "Full (Defrag)" : "Full";
    report->is_complete = true;
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "immix",
    .summary = "marks lines in blocks, allocates into the holes, and evacuates fragmented blocks",
    .flag_tables = (const struct flag *const[]){immix_defrag_flags, immix_flags, sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){IMMIX_COUNTERS, WORKLIST_COUNTER, {NULL}},
    .events = (const struct event_type[]){IMMIX_EVENT, {NULL}},
    .moves_objects = true,
    .initialize = initialize,
    .attach = attach,
    .detach = detach,
    .allocate = allocate,
    .collect = collect,
    .spaces = immix_heap_spaces,
    .walk = immix_heap_walk,
    .verify = immix_verify,
};
