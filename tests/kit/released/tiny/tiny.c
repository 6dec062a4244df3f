/* The smallest useful collector: two halves and Cheney's scan. docs/writing-a-collector.md builds it in three steps. */
#include "common/bump_space.h"
#include "common/tracer.h"

static struct bump_space halves[2];
static struct bump_space *tospace = &halves[0], *fromspace = &halves[1];

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers; /* It needs none. */
    module_initialize(host);
    size_t half_bytes = align_down(host->max_bytes / 2, PAGE_BYTES);
    for (size_t i = 0; i < 2; i++)
        bump_space_initialize(&halves[i], "Half", host->heap_base + i * half_bytes, half_bytes, half_bytes);
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    return bump_space_allocate(tospace, mutator, size_bytes);
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    size_t half_bytes = bump_space_capacity_bytes(&halves[0]);
    size_t used_bytes = MAX(bump_space_used_bytes(&halves[0]), bump_space_used_bytes(&halves[1]));
    usage[0] = (struct space_usage){"Heap", used_bytes, 2 * half_bytes, 2 * half_bytes, .reserve_bytes = half_bytes};
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    bump_space_walk(tospace, false, visit, context);
    bump_space_walk(fromspace, true, visit, context);
}

static struct tracer tracer = {.unloads_classes = true};
static char *scan, *copy_top; /* In tospace, objects below `scan` are black, and the rest up to `copy_top` are grey. */

ALWAYS_INLINE void process(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(*slot);
    if (!bump_space_contains(fromspace, object))
        return;
    if (!object_is_forwarded(object)) {
        size_t size_bytes = object_bytes(object);
        object_copy(copy_top, object, size_bytes);
        object_forward(object, (struct object *)copy_top);
        copy_top += size_bytes;
    }
    *slot = ref_encode(object_forwardee(object));
}

static void scan_grey_objects(void *context) {
    while (scan < copy_top)
        scan += tracer_scan(context, (struct object *)scan, process);
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    if (!bump_space_contains(fromspace, object))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    (void)request; /* Every collection is the best that it can do. */
    bump_space_retire_buffers(tospace);
    struct bump_space *empty = fromspace;
    fromspace = tospace;
    tospace = empty;
    scan = copy_top = tospace->start;

    tracer_scan_roots(&tracer, process);
    scan_grey_objects(&tracer);
    tracer_process_references(&tracer, (struct liveness){NULL, survivor, process, scan_grey_objects});

    bump_space_set_top(tospace, copy_top);
    bump_space_set_top(fromspace, fromspace->start);
    gc_host->work->copied_bytes += bump_space_used_bytes(tospace);
    report->name = "Full";
    report->is_complete = true;
}

static uint64_t crowded_percent = 50, crowded_count;

static const struct flag flags[] = {
    {"TinyCrowdedPercent", FLAG_NUMBER, &crowded_percent, "a half is crowded when survivors fill this much", 0, 100},
    {NULL},
};
static const struct counter counters[] = {{"crowded", "collections that left a crowded half", &crowded_count}, {NULL}};
static const struct event_type events[] = {{"survivors", "how much of a half a collection filled"}, {NULL}};

static void collect_and_report(const struct collection_request *request, struct pause_report *report) {
    collect(request, report);
    uint64_t percent = 100 * bump_space_used_bytes(tospace) / bump_space_capacity_bytes(tospace);
    crowded_count += percent >= crowded_percent;
    gc_host->event("survivors", &(struct event_field){"percent", percent}, 1);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "tiny",
    .summary = "copies the live objects from one half to the other",
    .initialize = initialize,
    .allocate = allocate,
    .detach = bump_buffer_retire,
    .spaces = spaces,
    .walk = walk,
    .moves_objects = true,
    .collect = collect_and_report,
    .flag_tables = (const struct flag *const[]){flags, NULL},
    .counters = counters,
    .events = events,
};
