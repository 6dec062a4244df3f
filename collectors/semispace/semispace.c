/* Semispace copying with Cheney's scan (GC Handbook, chapter 4).
 *
 * The heap has two halves. Mutators bump-allocate in tospace, and there is no barrier. When it is full, `collect` flips
 * the halves and copies what the roots reach from fromspace to tospace, leaving a forwarding address in each original.
 * What remains in fromspace is garbage, and is freed all at once without being read.
 *
 * Invariants: between collections fromspace is empty, and no smaller than tospace. During one, the copies below `scan`
 * are black, but for a few slots that are `waiting`, and those from there to `copy_top` are grey: their slots may still
 * point into fromspace. */
#include "common/assertions.h"
#include "common/bump_space.h"
#include "common/fast/slot_queue.h"
#include "common/sizer.h"
#include "common/tracer.h"

static struct bump_space halves[2];
static struct bump_space *tospace = &halves[0], *fromspace = &halves[1];
static char *scan, *copy_top;
static size_t survived_bytes;
static struct tracer tracer;      /* finds an object's slots, and sets weak references aside */
static struct slot_queue waiting; /* the few slots that have been scanned, and are not processed yet */
static struct sizer sizer;

static void initialize(const struct host *host, struct barriers *barriers) {
    (void)barriers;
    module_initialize(host);
    size_t half_bytes = align_down(host->max_bytes / 2, PAGE_BYTES);
    size_t capacity_bytes = sizer_initialize(&sizer, host->initial_bytes / 2, half_bytes);
    bump_space_initialize(&halves[0], "Semispace A", host->heap_base, half_bytes, capacity_bytes);
    bump_space_initialize(&halves[1], "Semispace B", host->heap_base + half_bytes, half_bytes, capacity_bytes);
    tracer = (struct tracer){.unloads_classes = true}; /* Tospace is the work list. */
    slot_queue_initialize(&waiting);
}

/* A thread bump-allocates inline in a buffer of its own, and comes here for another. NULL asks for a collection. */
static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (bump_space_turns_nearly_full(tospace)) /* Touch the pages that the next pause will copy into. */
        bump_space_prefault(fromspace, 2 * survived_bytes);
    return bump_space_allocate(tospace, mutator, size_bytes);
}

ALWAYS_INLINE struct object *evacuate(struct object *object) {
    size_t size_bytes = object_bytes(object);
    struct object *copy = (struct object *)copy_top;
    copy_top += size_bytes;
    ASSERT(copy_top <= tospace->limit);
    object_copy(copy, object, size_bytes);
    object_forward(object, copy);
    return copy;
}

ALWAYS_INLINE void process(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(*slot);
    if (bump_space_contains(fromspace, object))
        *slot = ref_encode(object_is_forwarded(object) ? object_forwardee(object) : evacuate(object));
}

/* `process`, after a short wait in which the slot's target is fetched into the cache. */
ALWAYS_INLINE void process_soon(void *context, narrow_ref *slot) {
    if (bump_space_contains(fromspace, ref_decode(*slot)))
        slot_queue_add(&waiting, slot, process, context);
}

/* Cheney's scan. Processing a slot may copy an object, which adds it to the grey ones. */
static void scan_grey_objects(void *context) {
    if (steps_are_recorded()) /* For `midden-lab watch`: no slot waits, and each step is reported. */
        while (scan < copy_top)
            scan += steps_scan(context, (struct object *)scan, process);
    do {
        while (scan < copy_top)
            scan += tracer_scan_unwatched(context, (struct object *)scan, process_soon);
    } while (slot_queue_process_one(&waiting, process, context));
}

/* For the VM, which handles weak references: where the object is now, or NULL if it is dead. */
static struct object *survivor(void *context, struct object *object) {
    (void)context;
    if (!bump_space_contains(fromspace, object))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void flip(void) {
    ASSERT(bump_space_free_bytes(fromspace) >= bump_space_capacity_bytes(tospace));
    ASSERT(bump_space_used_bytes(fromspace) == 0);
    struct bump_space *full = tospace;
    bump_space_retire_buffers(full);
    tospace = fromspace;
    fromspace = full;
    scan = copy_top = tospace->start;
}

static void resize(size_t needed_bytes) {
    size_t demand_bytes = sizer_demand_bytes(&sizer, survived_bytes, needed_bytes);
    size_t capacity_bytes = sizer_decide(&sizer, demand_bytes, bump_space_capacity_bytes(tospace));
    if (bump_space_resize(fromspace, capacity_bytes))
        bump_space_resize(tospace, capacity_bytes);
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    sizer_begin(&sizer);
    flip();
    gc_host->phase("Roots");
    tracer_scan_roots(&tracer, process);
    gc_host->phase("Copy");
    scan_grey_objects(&tracer);
    gc_host->phase("References");
    tracer_process_references(
        &tracer, (struct liveness){.survivor = survivor, .keep_alive = process, .complete = scan_grey_objects});
    ASSERT(scan == copy_top); /* Nothing is grey, so no slot points into fromspace. */

    gc_host->phase("Resize");
    bump_space_set_top(tospace, copy_top);
    bump_space_set_top(fromspace, fromspace->start); /* Frees all the garbage. */
    survived_bytes = bump_space_used_bytes(tospace);
    gc_host->work->copied_bytes += survived_bytes;
    resize(request->needed_bytes);
    report->name = "Full";
    report->is_complete = true;
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    /* One pool, since the halves swap their parts. */
    struct space_usage a = bump_space_usage(&halves[0]), b = bump_space_usage(&halves[1]);
    usage[0] = (struct space_usage){"Heap", MAX(a.used_bytes, b.used_bytes), a.committed_bytes + b.committed_bytes,
                                    a.max_bytes + b.max_bytes, MAX(a.committed_bytes, b.committed_bytes)};
    return 1;
}

static void walk(extent_visitor *visit, void *context) {
    bump_space_walk(tospace, false, visit, context);
    bump_space_walk(fromspace, true, visit, context);
}

static void verify(void) {
    bump_space_verify(tospace);
    if (bump_space_free_bytes(fromspace) < bump_space_capacity_bytes(tospace))
        gc_host->fatal("the copy reserve is smaller than the space that it must be able to take");
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "semispace",
    .summary = "copies the live objects between two halves, with Cheney's scan",
    .flag_tables = (const struct flag *const[]){sizing_flags, NULL},
    .moves_objects = true,
    .initialize = initialize,
    .detach = bump_buffer_retire,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
};
