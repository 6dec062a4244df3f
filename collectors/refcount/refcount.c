/* Reference counting: an object is freed when nothing points to it, and nothing is traced. So a dead cycle is never
 * freed, unless -XX:+CollectCycles adds a backup trace. Mutators only keep a journal; a short pause, each time they
 * have allocated a little more, settles the counts. */
#include "audit.h"
#include "counting.h"
#include "counts.h"
#include "journal.h"

#include "common/cells.h"
#include "common/free_list_sizing.h"
#include "common/worklist.h"

/* The interval stretches by this much for each root and Reference, so that looking at them stays a small part. */
enum { BYTES_PER_EXAMINED = 128 };
enum { MANAGER_COUNTS, MANAGER_CYCLES };

static bool collects_cycles;
static uint64_t least_interval_bytes = MB;

static const struct flag flags[] = {
    {"CollectCycles", FLAG_BOOL, &collects_cycles, "free dead cycles too, by tracing when the heap has filled up"},
    {"CountingInterval", FLAG_SIZE, &least_interval_bytes, "allocation between pauses; more if there are many roots",
     8 * KB, 32ULL * 1024 * MB},
    {NULL},
};

static struct free_list heap;
static size_t interval_bytes, trace_threshold_bytes;
static bool should_trace;

/* When the survivors of counting have doubled, or have taken three quarters of what was free. */
static void plan_next_trace(size_t live_bytes) {
    size_t wanted_bytes = MAX(2 * live_bytes, gc_host->initial_bytes / 4 * 3);
    trace_threshold_bytes = MIN(wanted_bytes, live_bytes + (gc_host->max_bytes - live_bytes) / 4 * 3);
}

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    free_list_initialize(&heap, "Heap", host->heap_base, host->initial_bytes, host->max_bytes);
    journal_initialize(barriers);
    midden_collector.leaks_cycles = !collects_cycles;
    interval_bytes = least_interval_bytes;
    plan_next_trace(0);
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    return journal_backlog_bytes() < interval_bytes ? cells_allocate(&heap, mutator, size_bytes, journal_add_births)
                                                    : NULL;
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    bool is_ordinary = request->effort == EFFORT_ORDINARY, is_due = journal_backlog_bytes() >= interval_bytes;
    bool traces = collects_cycles && (should_trace || !is_ordinary);
    size_t stranded_bytes = free_list_begin_collection(&heap, is_due ? 0 : request->needed_bytes);
    cells_abandon_all(&heap);
    size_t examined_count = traces ? counting_restart_from_trace(&heap) : counting_update(&heap, is_ordinary);
    interval_bytes = MAX(least_interval_bytes, examined_count * BYTES_PER_EXAMINED);
    if (traces)
        plan_next_trace(heap.used_bytes);
    should_trace = heap.used_bytes > trace_threshold_bytes;
    free_list_end_collection(&heap, request->needed_bytes, stranded_bytes + interval_bytes);
    /* The same slots are likely to be stored into again, and a pause each time would leave nothing to coalesce. */
    interval_bytes += journal_gathered_store_bytes();

    report->name = traces ? "Full" : is_ordinary ? "Young (Count)" : "Full (Count)"; /* as log readers know them */
    report->manager = traces ? MANAGER_CYCLES : MANAGER_COUNTS;
    report->is_complete = traces || !is_ordinary;
    if (is_due && request->needed_bytes != 0)
        report->cause = "Counting Interval";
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
    audit_heap(&heap);
}

/* A thread's unused cells are among its births, so the next pause frees them. */
struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "refcount",
    .summary = "deferred, coalescing reference counts; leaks cycles",
    .flag_tables = (const struct flag *const[]){flags, fit_flags, sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"increments", "counts raised", &counting_increments},
            {"decrements", "counts lowered", &counting_decrements},
            {"freed_objects", "objects freed because their count was 0", &counting_deaths},
            {"count_overflows", "times that a count outgrew the header", &count_overflows},
            WORKLIST_COUNTER,
            {NULL},
        },
    .managers = (const char *const[]){[MANAGER_COUNTS] = "Reference Counts", [MANAGER_CYCLES] = "Backup Trace", NULL},
    .leaks_cycles = true,
    .wants_spare_addresses = true,
    .initialize = initialize,
    .attach = journal_attach,
    .detach = journal_detach,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
    .check_edge = audit_edge,
};
