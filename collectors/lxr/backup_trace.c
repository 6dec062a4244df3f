#include "backup_trace.h"

#include "counting.h"
#include "evacuation.h"

#include "common/marker.h"

enum { STEP_OBJECTS = 512 };

struct backup_trace backup_trace;

static struct barriers *barriers;
static struct tracer tracer;
static size_t marked_bytes;

/* The objects that mutators have read weakly during this marking, as a list and as a set. Mutators leave the marks
 * alone, so the trace needs no atomic operation for each object. The lock guards the list. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static object_list loaded;
static struct bitmap loaded_bits;
static size_t taken_count; /* of that list: those that the trace has shaded */

/* A mutator has read a referent or a weak root, and so may now hold an object that the snapshot did not. */
static void note_loaded(struct mutator *mutator, struct object *object) {
    (void)mutator;
    if (!bitmap_set_atomic(loaded_bits, object))
        return;
    pthread_mutex_lock(&lock);
    ARRAY_PUSH(&loaded, ref_encode(object));
    pthread_mutex_unlock(&lock);
}

static bool take_loaded(void) {
    pthread_mutex_lock(&lock);
    bool has_any = taken_count < loaded.count;
    while (taken_count < loaded.count)
        backup_trace_shade(ref_decode(loaded.items[taken_count++]));
    pthread_mutex_unlock(&lock);
    return has_any;
}

/* In a pause. */
static void forget_loaded(void) {
    while (loaded.count > 0)
        bitmap_clear(loaded_bits, ref_decode(loaded.items[--loaded.count]));
    taken_count = 0;
}

static void become_idle(void) {
    backup_trace.phase = TRACE_IDLE;
    backup_trace.unswept = immix.end;
}

void backup_trace_initialize(struct barriers *vm_barriers) {
    backup_trace.marks = bitmap_new();
    loaded_bits = bitmap_new();
    become_idle();
    tracer_initialize(&tracer, true);
    barriers = vm_barriers;
    barriers->kinds |= BARRIER_WEAK_LOAD;
    barriers->shade = note_loaded;
}

/* Mark */

/* The same as `is_mature`, from a table that is a quarter of the size. */
ALWAYS_INLINE bool is_traced(const struct object *object) {
    return bitmap_test(immix.marks, object);
}

void backup_trace_shade(struct object *object) {
    marker_set_grey(backup_trace.marks, &tracer.grey, object);
}

/* Relaxed: a mutator may be storing into the slot, but only mature objects are read, and they are older than a pause.
 */
ALWAYS_INLINE void shade(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
    if (object == NULL || !is_traced(object))
        return;
    evacuation_note_slot(slot, object);
    marker_set_grey(backup_trace.marks, &tracer.grey, object);
}

ALWAYS_INLINE bool before_scan(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    marked_bytes += size_bytes;
    if (UNLIKELY(object_layout(object)->traits & LAYOUT_REFERENCE)) {
        struct object *referent = ref_decode(__atomic_load_n(referent_slot(object), __ATOMIC_RELAXED));
        if (referent != NULL && is_traced(referent))
            evacuation_note_slot(referent_slot(object), referent);
    }
    return true;
}

/* For `midden-lab watch`: `mark_step` without prefetching, and with its steps reported. */
static bool mark_some_and_record(void) {
    for (size_t i = 0; i < STEP_OBJECTS; i++) {
        if (tracer.grey.top == tracer.grey.bottom && !worklist_refill(&tracer.grey))
            return take_loaded();
        struct object *object = work_item_object(*--tracer.grey.top);
        if (is_traced(object) && before_scan(&tracer, object, object_bytes(object)))
            steps_scan(&tracer, object, shade);
    }
    return true;
}

/* False once nothing is grey. An entry on the work list may be young, or may have been freed by counting since. */
static bool mark_step(void) {
    if (steps_are_recorded())
        return mark_some_and_record();
    PREFETCH_QUEUE(queue);
    for (work_item item; (item = prefetch_queue_pop_within(&queue, &tracer.grey, STEP_OBJECTS)) != 0;)
        if (is_traced(work_item_object(item)))
            tracer_scan_grey(&tracer, gc_host->layouts, item, shade, before_scan);
    return !prefetch_queue_within(&queue, STEP_OBJECTS) || take_loaded();
}

/* An object that dies grey is scanned first, or the snapshot would lose what it points to. One that dies white was
 * garbage in the snapshot already. The trace comes back to a Reference, and to a long array, so those must stay. */
bool backup_trace_scan_dying(struct object *object) {
    if (!backup_trace_has_marked(object))
        return true;
    unsigned traits = object_layout(object)->traits;
    if ((traits & LAYOUT_REFERENCE) || ((traits & LAYOUT_REF_ARRAY) && array_length(object) > SLICE_SLOTS))
        return false;
    tracer_scan_unwatched(&tracer, object, shade);
    return true;
}

void backup_trace_start(void) {
    ASSERT(backup_trace.phase == TRACE_IDLE && worklist_is_empty(&tracer.grey) && tracer.reference_count == 0);
    ASSERT(bitmap_next_set(backup_trace.marks, immix.start, immix.limit) == immix.limit);
    gc_host->phase("Start Marking");
    backup_trace.phase = TRACE_MARKING;
    backup_trace.is_drained = false;
    backup_trace.unswept = immix.start;
    backup_trace.started_count++;
    barriers->marking = true;
    tracer_scan_roots(&tracer, shade);
}

/* The background thread's own: which trace it is marking for, and how it yields. */
static uint64_t served_trace;
static void (*yield_to_pauses)(void);

/* False if a pause has ended the marking. */
static bool mark_concurrently(void) {
    do {
        yield_to_pauses();
        if (backup_trace.phase != TRACE_MARKING || backup_trace.started_count != served_trace)
            return false;
    } while (mark_step());
    return true;
}

void backup_trace_mark(void (*yield)(void)) {
    served_trace = backup_trace.started_count;
    yield_to_pauses = yield;
    if (!mark_concurrently())
        return;
    tracer_preclean_references(&tracer, backup_trace_has_marked, shade, mark_concurrently);
    if (mark_concurrently())
        backup_trace.is_drained = true;
}

/* Remark */

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    return backup_trace_has_marked(object) ? object : NULL;
}

/* The VM makes a root of a referent that is to be finalized. */
static void keep_referent(void *context, narrow_ref *slot) {
    evacuation_pin(ref_decode(*slot));
    shade(context, slot);
}

static void complete(void *context) {
    (void)context;
    while (mark_step())
        continue;
}

static void stop_marking(void) {
    ASSERT(worklist_is_empty(&tracer.grey) && tracer.reference_count == 0 && taken_count == loaded.count);
    forget_loaded();
    barriers->marking = false;
    gc_host->work->marked_bytes += marked_bytes;
    marked_bytes = 0;
}

bool backup_trace_try_remark(size_t budget) {
    ASSERT(backup_trace.phase == TRACE_MARKING);
    gc_host->phase("Mark");
    for (size_t spent = 0; mark_step(); spent += STEP_OBJECTS)
        if (spent >= budget)
            return backup_trace.is_drained = false;
    gc_host->phase("References");
    gc_host->process_references(&(struct liveness){.context = &tracer,
                                                   .survivor = survivor,
                                                   .keep_alive = keep_referent,
                                                   .complete = complete,
                                                   .next_reference = counting_next_reference,
                                                   .unloads_classes = true});
    stop_marking();
    backup_trace.phase = TRACE_SWEEPING;
    backup_trace.remark_count++;
    counting_forget_dead();
    if (evacuation_run())
        counting_follow_evacuation();
    return true;
}

/* Sweep */

/* A page of the bitmap that was never touched is left so. */
static void clear_marks(char *start, char *end) {
    bitmap_clear_range(backup_trace.marks, bitmap_next_set(backup_trace.marks, start, end), end);
}

bool backup_trace_sweep_step(void) {
    if (backup_trace.phase != TRACE_SWEEPING)
        return false;
    char *start = backup_trace.unswept, *end = start + BLOCK_BYTES;
    for (char *span = start; span < end; span += BITMAP_WORD_SPAN_BYTES) {
        uint64_t dead = *bitmap_word(immix.marks, span) & ~*bitmap_word(backup_trace.marks, span);
        for (; dead != 0; dead &= dead - 1) {
            struct object *object = (struct object *)(span + __builtin_ctzll(dead) * OBJECT_ALIGN_BYTES);
            backup_trace.freed_objects += !object_is_forwarded(object); /* That one lives on in its copy. */
            mature_free(object);
        }
    }
    clear_marks(start, end);
    backup_trace.unswept = end;
    if (end >= immix.limit) /* The heap does not shrink during a trace, so no mark lies above. */
        become_idle();
    return true;
}

void backup_trace_abandon(void) {
    take_loaded();
    worklist_clear(&tracer.grey);
    tracer.reference_count = 0;
    stop_marking();
    clear_marks(backup_trace.unswept, immix.limit);
    become_idle();
    evacuation_forget();
}
