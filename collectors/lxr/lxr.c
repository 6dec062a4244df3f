/* LXR: reference counting on Immix, with a little copying and a concurrent backup trace (Zhao, Blackburn and McKinley,
 * "Low-Latency, High-Throughput Garbage Collection", PLDI 2022).
 *
 * Mutators bump-allocate in Immix's blocks, and change no count. As under `refcount`, the write barrier logs the value
 * that a slot of a mature object had at the last pause, once, and roots are counted afresh in each pause. A mature
 * object is one that has survived a pause; the others are young, and have no count. Pauses are frequent and short:
 *
 *     increment   the roots, and what each logged slot holds now. A young object's first increment promotes it, often
 *                 by copying, and its own slots are then incremented in turn.
 *     sweep       the blocks that were allocated in. A line with no mature object on it is free. So a young object that
 *                 had no increment dies without being touched.
 *
 * The rest is done by a background thread while the program runs:
 *
 *     decrement   the last pause's roots, what each logged slot held, and the slots of each object that reaches 0,
 *                 which is freed
 *     trace       now and then, to free dead cycles, and to evacuate the emptiest blocks
 *
 * If memory runs short a pause finishes that work itself, and if that is not enough it collects as `immix` does.
 *
 * Read on in counting.c, for increments and decrements, and in backup_trace.c. */
#include "background.h"
#include "backup_trace.h"
#include "counting.h"
#include "evacuation.h"
#include "inspection.h"
#include "pacing.h"

#include "common/immix_control.h"

enum { MANAGER_COUNTS, MANAGER_FULL };

/* Memory is short with less than this part of the heap to allocate in. */
enum { SHORT_DIVISOR = 24 };
/* A pause marks this many objects in the hope of finishing the trace, before it leaves them to the background. */
enum { REMARK_BUDGET_OBJECTS = 8 * KB };
/* The background thread has fallen behind when it has left this many decrements undone. */
enum { BACKLOG_DECREMENTS = MB };
enum { REPORT_BYTES = 8 * KB };

struct thread_state {
    struct update_log log; /* first: see common/update_log.h */
    struct immix_allocator allocator;
    size_t unreported_bytes; /* allocated, but not yet counted towards the next pause */
};

static struct sizer sizer;
static bool is_tracing; /* from a trace's start until the first pause after its sweep */
static uint64_t degenerated_count;

static struct immix_allocator *allocator_of(struct mutator *mutator) {
    return &((struct thread_state *)mutator->collector_state)->allocator;
}

/* Holes can be small, and threads that reported each one would fight over the counter. */
static void note_allocation(struct thread_state *state, size_t size_bytes) {
    if ((state->unreported_bytes += size_bytes) < REPORT_BYTES)
        return;
    pacing_note_allocation(state->unreported_bytes);
    state->unreported_bytes = 0;
}

/* Called when the object does not fit in the thread's present hole. NULL asks for a pause. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (pacing_is_pause_due())
        return NULL;
    const char *old_limit = mutator->limit;
    struct object *object = immix_allocate(allocator_of(mutator), mutator, size_bytes);
    if (object != NULL)
        note_allocation(mutator->collector_state,
                        size_bytes + (mutator->limit != old_limit ? (size_t)(mutator->limit - mutator->top) : 0));
    return object;
}

static void retire_allocators(void) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        immix_allocator_retire(allocator_of(mutators[i]), mutators[i]);
}

/* During a trace the heap only grows. */
static void resize(size_t needed_bytes) {
    if (is_tracing && backup_trace.phase == TRACE_IDLE) {
        is_tracing = false;
        evacuation_forget();
        immix_follow_sizer(&sizer, needed_bytes);
        pacing_note_trace_end(true);
        return;
    }
    size_t least_bytes = sizer.input.min_bytes;
    if (is_tracing)
        sizer.input.min_bytes = MAX(least_bytes, immix_capacity_bytes());
    immix_follow_sizer(&sizer, needed_bytes);
    sizer.input.min_bytes = least_bytes;
}

static bool is_short_of_memory(size_t needed_bytes) {
    return !immix_can_allocate(needed_bytes) ||
           !immix_has_room(MIN(needed_bytes, LARGE_BYTES), immix_capacity_bytes() / SHORT_DIVISOR);
}

/* Does now all the freeing that waits for the background thread. */
static void free_without_delay(size_t needed_bytes) {
    gc_host->phase("Decrement");
    while (counting_decrement_step() || backup_trace_sweep_step() || blocks_sweep_step())
        continue;
    blocks_sweep_taken();
    resize(needed_bytes);
}

/* The usual pause. False if it leaves memory short. */
static bool count(struct update_log *log, size_t needed_bytes, struct pause_report *report) {
    uint64_t earlier_remarks = backup_trace.remark_count;
    report->name = "Young (Count)";
    while (counting_waiting_decrements() > BACKLOG_DECREMENTS)
        counting_decrement_step();
    size_t store_count = log->stores.count;
    size_t promoted_bytes = counting_increment(log);
    pacing_note_increments(promoted_bytes, store_count);
    blocks_sweep_taken();
    if (backup_trace.phase == TRACE_MARKING && backup_trace.is_drained &&
        backup_trace_try_remark(REMARK_BUDGET_OBJECTS))
        report->name = "Young (Remark)";
    resize(needed_bytes);

    if (is_short_of_memory(needed_bytes))
        free_without_delay(needed_bytes);
    if (is_short_of_memory(needed_bytes) && backup_trace.phase == TRACE_MARKING) {
        report->name = "Young (Degenerated)";
        degenerated_count++;
        backup_trace_try_remark(SIZE_MAX);
        free_without_delay(needed_bytes);
    }
    if (is_short_of_memory(needed_bytes))
        return false;

    if (pacing_is_trace_due() && !is_tracing) {
        if (backup_trace.remark_count == earlier_remarks)
            report->name = "Young (Concurrent Start)";
        is_tracing = true;
        pacing_note_trace_start();
        evacuation_choose(pacing_survivor_limit_bytes());
        backup_trace_start();
    }
    return true;
}

/* Immix's own collection, after which every count is made again. */
static void collect_fully(struct update_log *log, size_t needed_bytes, struct pause_report *report) {
    gc_host->phase("Prepare");
    log->stores.count = 0;
    backup_trace_abandon();
    counts_forget();
    immix_trace_and_sweep(immix_guess_candidates());
    immix_follow_sizer(&sizer, needed_bytes);
    immix_defragment_for(needed_bytes);
    immix_end_collection();
    gc_host->phase("Recount");
    counting_restart();
    is_tracing = false;
    pacing_note_trace_end(false);
    *report =
        (struct pause_report){.name = "Full", .cause = report->cause, .manager = MANAGER_FULL, .is_complete = true};
}

static bool will_collect_fully(const struct collection_request *request) {
    return request->effort != EFFORT_ORDINARY;
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    sizer_begin(&sizer);
    retire_allocators();
    struct update_log *log = update_log_gather();
    if (will_collect_fully(request) || !count(log, request->needed_bytes, report))
        collect_fully(log, request->needed_bytes, report);
    immix_heap_note_collection();
    pacing_restart();
    background_wake();
}

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    immix_initialize((struct extent){host->heap_base, host->heap_base + host->max_bytes},
                     sizer_initialize(&sizer, host->initial_bytes, host->max_bytes));
    immix_trace_initialize(NULL);
    update_log_initialize(barriers);
    barriers->skipped_when_fresh = BARRIER_LOG_BIT; /* A young object's log bits are clear. */
    counts_initialize();
    counting_initialize();
    backup_trace_initialize(barriers);
    pacing_initialize();
    background_initialize();
}

static void attach(struct mutator *mutator) {
    struct thread_state *state = mutator->collector_state = checked_realloc(NULL, sizeof *state);
    *state = (struct thread_state){.allocator.prefers_free_blocks = true};
}

static void detach(struct mutator *mutator) {
    immix_allocator_retire(allocator_of(mutator), mutator);
    update_log_detach(mutator);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "lxr",
    .summary = "reference counts on Immix, with a little copying and a concurrent backup trace",
    .flag_tables = (const struct flag *const[]){pacing_flags, trigger_heap_flags, immix_defrag_flags, immix_flags,
                                                sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"increments", "counts raised", &counting_increments},
            {"decrements", "counts lowered", &counting_decrements},
            {"freed_objects", "mature objects freed because their count was 0", &counting_freed_objects},
            {"cycles", "backup traces that reached their remark", &backup_trace.remark_count},
            {"swept_objects", "mature objects freed because a backup trace did not mark them",
             &backup_trace.freed_objects},
            {"evacuated_bytes", "mature bytes that remarks have copied", &evacuation_bytes},
            {"degenerated_cycles", "backup traces that a pause had to finish", &degenerated_count},
            IMMIX_COUNTERS,
            WORKLIST_COUNTER,
            {NULL},
        },
    .events = (const struct event_type[]){IMMIX_EVENT, {NULL}},
    .managers = (const char *const[]){[MANAGER_COUNTS] = "LXR Counts", [MANAGER_FULL] = "LXR Full", NULL},
    .moves_objects = true,
    .initialize = initialize,
    .attach = attach,
    .detach = detach,
    .allocate = allocate,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .request_cycle = pacing_request_trace,
    .spaces = immix_heap_spaces,
    .walk = inspection_walk,
    .verify = inspection_verify,
    .check_edge = inspection_check_edge,
};
