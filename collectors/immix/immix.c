/* Immix: mark-region collection with opportunistic evacuation (Blackburn and McKinley, PLDI 2008; GC Handbook, 10.3).
 *
 * The heap is blocks of 32 KB, each of 256 lines. Mutators bump-allocate through runs of free lines. A collection marks
 * the live objects and the lines that they lie on (trace.c), and the sweep frees every line that has no mark. Objects
 * move only when the heap is fragmented: then some blocks are chosen as candidates, and the same trace copies their
 * objects out for as long as there is room. The space itself is in common/immix_space.h.
 *
 * This file decides when to defragment and how large the heap is, and orders the phases. */
#include "trace.h"

#include "common/immix_defrag.h"
#include "common/immix_large.h"
#include "common/sizer.h"
#include "common/worklist.h"

enum defrag_mode { DEFRAG_AUTO, DEFRAG_ALWAYS, DEFRAG_NEVER };

/* Memory is tight with less than this part of the heap free, and scarce with less than that. */
enum { TIGHT_DIVISOR = 3, SCARCE_DIVISOR = 16 };

static unsigned defrag_mode;
static uint64_t defrag_traces, candidate_blocks;
static struct sizer sizer;
static size_t live_bytes, large_bytes;
static bool is_tight;

static const struct flag flags[] = {
    {"ImmixDefrag", FLAG_CHOICE, &defrag_mode, "which collections evacuate",
     .choices = (const char *const[]){"auto", "always", "never", NULL}},
    {NULL},
};

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    immix_initialize((struct extent){host->heap_base, host->heap_base + host->max_bytes},
                     sizer_initialize(&sizer, host->initial_bytes, host->max_bytes));
    trace_initialize();
}

/* A block counts as used once a thread has taken it. Under -XX:-UseTLAB each object must show in `Runtime.freeMemory`,
 * so this is reported instead: what the last collection left, and the objects made since. Relaxed: a statistic. */
static size_t unbuffered_used_bytes;

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    struct object *object =
        size_bytes > LARGE_BYTES ? immix_large_allocate(size_bytes) : immix_allocate(mutator, size_bytes);
    if (object != NULL && !gc_host->use_buffers)
        __atomic_fetch_add(&unbuffered_used_bytes, size_bytes, __ATOMIC_RELAXED);
    return object;
}

static bool has_room(size_t size_bytes) {
    return size_bytes > LARGE_BYTES ? immix_large_has_room(size_bytes) : immix_has_room(size_bytes, size_bytes);
}

/* Memory is fragmented if it ran out while holes were left, or if the last collection freed little. A wrong guess could
 * use up the headroom and empty no block, so a third is withheld. */
static size_t guess_candidates(void) {
    bool left_holes = immix.recyclable_blocks > 0 || immix_allocator_lacked_overflow_block;
    immix_allocator_lacked_overflow_block = false;
    immix.withheld_blocks = immix.headroom_blocks / 3;
    if (defrag_mode == DEFRAG_NEVER)
        return 0;
    if (is_tight)
        return immix_choose_by_bytes();
    return left_holes || defrag_mode == DEFRAG_ALWAYS ? immix_choose_by_holes() : 0;
}

static void trace_and_sweep(size_t candidate_count) {
    gc_host->phase("Prepare");
    defrag_traces += candidate_count > 0;
    candidate_blocks += candidate_count;
    immix_prepare();
    immix_large_prepare();
    live_bytes = trace_heap(candidate_count > 0);
    gc_host->phase("Sweep");
    large_bytes = immix_large_sweep();
    immix_sweep(large_bytes);
}

static bool could_ever_fit(size_t needed_bytes) {
    return live_bytes + needed_bytes + immix.headroom_blocks * BLOCK_BYTES <= gc_host->max_bytes;
}

static void resize(size_t needed_bytes) {
    gc_host->phase("Resize");
    size_t held_bytes = immix.used_bytes + immix.headroom_blocks * BLOCK_BYTES;
    size_t wanted_bytes =
        sizer_decide(&sizer, sizer_demand_bytes(&sizer, held_bytes, needed_bytes), immix_capacity_bytes());
    immix_resize(wanted_bytes);
    if (needed_bytes == 0) /* A program that is still allocating would soon fill them again. */
        immix_release_above(wanted_bytes);
    /* The policy counts free bytes, but the object needs them in one piece. */
    for (size_t tried_bytes = 0;
         tried_bytes != immix_capacity_bytes() && could_ever_fit(needed_bytes) && !has_room(needed_bytes);) {
        tried_bytes = immix_capacity_bytes();
        immix_resize(tried_bytes + needed_bytes + immix.headroom_blocks * BLOCK_BYTES);
    }
}

static bool is_scarce(size_t needed_bytes) {
    return immix.free_blocks < immix.headroom_blocks || !has_room(needed_bytes) ||
           !immix_has_room(MIN(needed_bytes, LARGE_BYTES), immix_capacity_bytes() / SCARCE_DIVISOR);
}

/* While memory is scarce, traces again for as long as that frees blocks: the figures are now exact. Once a large object
 * has enough blocks, one more trace brings them together. */
static void defragment_for(size_t needed_bytes) {
    immix.withheld_blocks = 0;
    while (could_ever_fit(needed_bytes) && is_scarce(needed_bytes)) {
        size_t free_blocks = immix.free_blocks;
        bool lacks_run =
            !has_room(needed_bytes) && immix_spare_blocks(immix.headroom_blocks) * BLOCK_BYTES >= needed_bytes;
        size_t candidate_count = lacks_run ? immix_choose_run(needed_bytes) : immix_choose_by_bytes();
        if (candidate_count > 0)
            trace_and_sweep(candidate_count);
        if (lacks_run || immix.free_blocks <= free_blocks)
            return;
    }
}

static void report_blocks(void) {
    const struct event_field fields[] = {
        {"free_blocks", immix.free_blocks},
        {"recyclable_blocks", immix.recyclable_blocks},
        {"line_bytes", immix.used_bytes - large_bytes},
        {"large_bytes", large_bytes},
    };
    gc_host->event("immix_blocks", fields, sizeof fields / sizeof *fields);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    uint64_t earlier_defrag_traces = defrag_traces;
    sizer_begin(&sizer);
    immix_allocator_retire_all();
    trace_and_sweep(guess_candidates());
    resize(request->needed_bytes);
    if (defrag_mode != DEFRAG_NEVER)
        defragment_for(request->needed_bytes);

    is_tight = immix.used_bytes + immix_capacity_bytes() / TIGHT_DIVISOR > immix_capacity_bytes();
    __atomic_store_n(&unbuffered_used_bytes, immix.used_bytes, __ATOMIC_RELAXED);
    report_blocks();
    report->name = defrag_traces != earlier_defrag_traces ? "Full (Defrag)" : "Full";
    report->is_complete = true;
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = immix_usage();
    if (!gc_host->use_buffers)
        usage[0].used_bytes = MIN(usage[0].used_bytes, __atomic_load_n(&unbuffered_used_bytes, __ATOMIC_RELAXED));
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    immix_walk(visit, context);
    immix_large_walk(visit, context);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "immix",
    .summary = "marks lines in blocks, allocates into the holes, and evacuates fragmented blocks",
    .flag_tables = (const struct flag *const[]){flags, immix_flags, sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"defrag_traces", "traces that had blocks to evacuate", &defrag_traces},
            {"candidate_blocks", "blocks chosen for evacuation", &candidate_blocks},
            {"failed_evacuations", "objects left in those blocks for lack of room", &immix_failed_evacuations},
            {"overflow_blocks", "free blocks taken for objects that missed a hole", &immix_allocator_overflow_blocks},
            WORKLIST_COUNTER,
            {NULL},
        },
    .events = (const struct event_type[]){{"immix_blocks", "the state of the blocks after a collection"}, {NULL}},
    .moves_objects = true,
    .initialize = initialize,
    .attach = immix_allocator_attach,
    .detach = immix_allocator_detach,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = immix_verify,
};
