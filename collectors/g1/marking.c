#include "marking.h"

#include "common/assertions.h"
#include "common/marker.h"
#include "common/snapshot_log.h"

enum { STEP_ITEMS = 512, STEP_BYTES = 16 * KB };

struct bitmap marking_bits;

static struct barriers *barriers;
static struct tracer tracer;
static ARRAY(struct extent) root_regions; /* what is left to scan of them */

ALWAYS_INLINE bool is_in_snapshot(const struct object *object) {
    return (const char *)object < region_of(object)->marked_top;
}

/* The barrier. The thread that sets an object's mark logs it, so each comes once at most. */
static void shade_for_mutator(struct mutator *mutator, struct object *object) {
    if (is_in_snapshot(object) && bitmap_set_atomic(marking_bits, object))
        snapshot_log_add(mutator, object);
}

void marking_initialize(struct barriers *vm_barriers) {
    marking_bits = bitmap_new();
    tracer_initialize(&tracer, true);
    barriers = vm_barriers;
    barriers->kinds |= BARRIER_SNAPSHOT | BARRIER_WEAK_LOAD;
    barriers->shade = shade_for_mutator;
}

bool marking_is_active(void) {
    return barriers->marking;
}

bool marking_is_live(const struct object *object) {
    return !is_in_snapshot(object) || bitmap_test(marking_bits, object);
}

/* Relaxed: only objects from before the snapshot are read. */
ALWAYS_INLINE void shade(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
    if (object != NULL && is_in_snapshot(object))
        marker_set_grey_atomic(marking_bits, &tracer.grey, object);
}

ALWAYS_INLINE bool count_bytes(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    region_of(object)->marked_bytes += size_bytes;
    return true;
}

static void push_grey(struct object *object) {
    worklist_push(&tracer.grey, object);
}

/* Each step is false once it has nothing to do. */
static bool trace_step(void) {
    return !tracer_drain_some(&tracer, STEP_ITEMS, shade, count_bytes) || snapshot_log_take(push_grey, STEP_ITEMS) > 0;
}

/* A Reference among the survivors will move, so it cannot wait for the remark: its referent is strong. */
static bool root_region_step(void) {
    if (root_regions.count == 0)
        return false;
    struct extent *rest = &root_regions.items[root_regions.count - 1];
    size_t reference_count = tracer.reference_count;
    for (char *stop = MIN(rest->start + STEP_BYTES, rest->end); rest->start < stop;)
        rest->start += tracer_scan_unwatched(&tracer, (struct object *)rest->start, shade);
    while (tracer.reference_count > reference_count)
        shade(NULL, referent_slot(ref_decode(tracer.references[--tracer.reference_count])));
    root_regions.count -= rest->start == rest->end;
    return true;
}

static bool nothing_is_grey(void) {
    return worklist_is_empty(&tracer.grey) && tracer.reference_count == 0 && root_regions.count == 0;
}

void marking_start(void) {
    ASSERT(!marking_is_active() && nothing_is_grey() && region_counts[REGION_EDEN] == 0);
    gc_host->phase("Start Marking");
    FOR_EACH_REGION (region) {
        ASSERT(bitmap_next_set(marking_bits, region->space.start, region->space.end) == region->space.end);
        region->marked_bytes = 0;
        if (region->kind == REGION_OLD || region->kind == REGION_HUMONGOUS)
            region->marked_top = region->space.top;
        else if (region->kind == REGION_SURVIVOR)
            ARRAY_PUSH(&root_regions, region_objects(region));
    }
    tracer_scan_roots(&tracer, shade);
    barriers->marking = true;
}

void marking_finish_root_regions(void) {
    if (root_regions.count > 0)
        gc_host->phase("Root Regions");
    while (root_region_step())
        continue;
}

void marking_scan_root_regions(void) {
    while (root_region_step())
        gc_host->work_yield();
}

static bool trace(void) {
    do
        gc_host->work_yield();
    while (trace_step());
    return marking_is_active();
}

void marking_trace(void) {
    trace();
    tracer_preclean_references(&tracer, marking_is_live, shade, trace);
}

static void complete(void *context) {
    (void)context;
    while (trace_step())
        continue;
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    return marking_is_live(object) ? object : NULL;
}

static void stop(void) {
    ASSERT(marking_is_active() && nothing_is_grey());
    barriers->marking = false;
    FOR_EACH_REGION (region)
        gc_host->work->marked_bytes += region->marked_bytes;
}

void marking_finish(void) {
    gc_host->phase("Mark");
    complete(NULL);
    gc_host->phase("References");
    tracer_process_references(&tracer,
                              (struct liveness){.survivor = survivor, .keep_alive = shade, .complete = complete});
    stop();
}

void marking_abandon(void) {
    snapshot_log_take(push_grey, SIZE_MAX);
    worklist_clear(&tracer.grey);
    tracer.reference_count = root_regions.count = 0;
    stop();
}

/* A bitmap page that was never touched is left so. */
void marking_clear(void) {
    FOR_EACH_REGION (region) {
        char *end = region->space.end;
        bitmap_clear_range(marking_bits, bitmap_next_set(marking_bits, region->space.start, end), end);
        gc_host->work_yield();
    }
}
