#include "marking.h"

#include "pacing.h"

#include "common/assertions.h"
#include "common/marker.h"
#include "common/snapshot_log.h"

#include <pthread.h>

enum { STEP_ITEMS = 512 };

struct bitmap marking_bits;

static struct barriers *barriers;
static struct tracer tracer;
static struct bitmap logged_bits; /* the objects that wait in the snapshot log; all clear between markings */
static size_t step_bytes;
static bool has_classes_to_unload;

/* `is_finished` is guarded by the stopped world. `references_are_undecided` is set in a pause, and cleared under the
 * lock. */
static bool is_finished;
static _Atomic bool references_are_undecided;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t decided = PTHREAD_COND_INITIALIZER;

/* Only the thread that traces sets marks, so that takes no locked instruction. Other threads read them. */
ALWAYS_INLINE void set_grey(struct object *object) {
    uint64_t *word = bitmap_word(marking_bits, object), old = __atomic_load_n(word, __ATOMIC_RELAXED);
    __atomic_store_n(word, old | bitmap_bit(object), __ATOMIC_RELAXED);
    worklist_push_if(&tracer.grey, object, !(old & bitmap_bit(object)));
}

/* Any other thread logs an unmarked object instead, for the trace to mark. True for the one that is to do so. One that
 * is late may log an object that has been marked since, which does no harm. */
ALWAYS_INLINE bool claim_for_log(const struct object *object) {
    return object != NULL && !marking_is_live(object) && bitmap_set_atomic(logged_bits, object);
}

static void take_from_log(struct object *object) {
    set_grey(object);
    bitmap_clear_range_atomic(logged_bits, (char *)object, (char *)object + OBJECT_ALIGN_BYTES);
}

/* The thread that decides needs no pause to finish, so a running mutator may wait for it. */
static void await_references(void) {
    pthread_mutex_lock(&lock);
    while (references_are_undecided)
        pthread_cond_wait(&decided, &lock);
    pthread_mutex_unlock(&lock);
}

/* The barrier, for a reference that is being overwritten and for a weak one that has been read. If it is a finalizer
 * that has kept the object, the weak references were cleared before it was marked, and the caller reads its own again.
 */
static void shade_for_mutator(struct mutator *mutator, struct object *object) {
    if (!is_finished) {
        if (claim_for_log(object))
            snapshot_log_add(mutator, object);
    } else if (!marking_is_live(object)) {
        await_references();
    }
}

/* On any thread, so the objects go through the log too. */
static void shade_roots(void *context, narrow_ref *const *slots, size_t count) {
    (void)context;
    struct snapshot_buffer *buffer = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct object *object = ref_decode(__atomic_load_n(slots[i], __ATOMIC_RELAXED));
        if (claim_for_log(object)) {
            RECORD_GC_STEP(GC_STEP_GREY, .object = object, .slot = slots[i]);
            buffer = snapshot_buffer_add(buffer, object);
        }
    }
    snapshot_buffer_close(buffer);
}

/* Relaxed: only objects from before the snapshot are read. */
ALWAYS_INLINE void shade(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
    if (object != NULL && (char *)object < region_of(object)->marked_top)
        set_grey(object);
}

ALWAYS_INLINE bool count_bytes(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    region_of(object)->marked_bytes += size_bytes;
    step_bytes += size_bytes;
    return true;
}

void marking_initialize(struct barriers *vm_barriers) {
    marking_bits = bitmap_new();
    logged_bits = bitmap_new();
    tracer_initialize(&tracer, true);
    barriers = vm_barriers;
    barriers->kinds |= BARRIER_SNAPSHOT | BARRIER_WEAK_LOAD;
    barriers->skipped_when_fresh = BARRIER_SNAPSHOT; /* What a new object holds was not taken from the snapshot. */
    barriers->shade = shade_for_mutator;
}

void marking_start(unsigned scan_mode) {
    ASSERT(!barriers->marking && !barriers->healing && worklist_is_empty(&tracer.grey) && tracer.reference_count == 0);
    FOR_EACH_REGION (region) {
        ASSERT(bitmap_next_set(marking_bits, region->space.start, region->space.end) == region->space.end);
        ASSERT(bitmap_next_set(logged_bits, region->space.start, region->space.end) == region->space.end);
        region->marked_top = region->space.top;
        region->marked_bytes = 0;
    }
    is_finished = false;
    barriers->marking = true;
    gc_host->scan_roots(ROOTS_STRONG | scan_mode, shade_roots, NULL);
}

bool marking_step(void) {
    step_bytes = 0;
    bool has_more =
        !tracer_drain_some(&tracer, STEP_ITEMS, shade, count_bytes) || snapshot_log_take(take_from_log, STEP_ITEMS) > 0;
    __atomic_fetch_add(&gc_host->work->marked_bytes, step_bytes, __ATOMIC_RELAXED);
    pacing_note_work(step_bytes);
    return has_more;
}

/* False if a pause has taken the marking over. */
static bool mark_and_yield(void) {
    do
        gc_host->work_yield();
    while (!is_finished && marking_step());
    return !is_finished;
}

void marking_run(void) {
    if (mark_and_yield())
        tracer_preclean_references(&tracer, marking_is_live, shade, mark_and_yield);
}

static void complete(void *context) {
    (void)context;
    while (marking_step())
        continue;
}

void marking_finish(void) {
    complete(NULL);
    references_are_undecided = true;
    is_finished = true;
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    return marking_is_live(object) ? object : NULL;
}

void marking_clear_references(bool is_concurrent) {
    ASSERT(references_are_undecided);
    tracer_process_references(
        &tracer, (struct liveness){
                     .survivor = survivor, .keep_alive = shade, .complete = complete, .is_concurrent = is_concurrent});
    has_classes_to_unload = is_concurrent;
    pthread_mutex_lock(&lock);
    references_are_undecided = false;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&decided);
}

void marking_stop(void) {
    ASSERT(is_finished && !references_are_undecided && worklist_is_empty(&tracer.grey));
    if (has_classes_to_unload)
        gc_host->unload_classes(&(struct liveness){.survivor = survivor, .unloads_classes = true});
    barriers->marking = false;
}

void marking_abandon(void) {
    snapshot_log_take(take_from_log, SIZE_MAX);
    worklist_clear(&tracer.grey);
    tracer.reference_count = 0;
    is_finished = true;
    barriers->marking = false;
}

/* A page of the bitmap that was never touched is left so. */
void marking_erase(const struct region *region) {
    char *end = region->space.end;
    bitmap_clear_range(marking_bits, bitmap_next_set(marking_bits, region->space.start, end), end);
}
