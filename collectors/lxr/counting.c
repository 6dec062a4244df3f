#include "counting.h"

#include "backup_trace.h"
#include "evacuation.h"

#include "common/fast/slot_queue.h"
#include "common/immix_allocator.h"

enum { STEP_DECREMENTS = 128, PREFETCH_DISTANCE = 16 };

uint64_t counting_increments, counting_decrements, counting_freed_objects;

static object_list held;       /* an entry for each hold */
static object_list decrements; /* waiting */
static object_list postponed;  /* decrements that wait until the backup trace has finished marking */

static struct tracer promoted; /* its work list has the promoted objects whose slots have yet to be counted */
static struct slot_queue waiting_slots;
static struct immix_allocator copier;
static bool may_copy;
static size_t promoted_bytes, copied_bytes;

void counting_initialize(void) {
    tracer_initialize(&promoted, false);
    slot_queue_initialize(&waiting_slots);
}

/* Increment */

/* For a young object's first increment. If its block holds only young objects, it is copied out, so that the block
 * becomes free. Among mature objects, or when there is no room, it stays where it is. */
ALWAYS_INLINE struct object *promote(struct object *object) {
    const struct layout *layout = object_layout(object);
    size_t size_bytes = layout_object_bytes(layout, object);
    if (block_of(object)->was_free && may_copy) {
        struct object *copy = immix_allocator_take(&copier, size_bytes);
        may_copy = copy != NULL;
        if (LIKELY(copy != NULL)) {
            object_copy(copy, object, size_bytes);
            object_forward(object, copy);
            copied_bytes += size_bytes;
            object = copy;
        }
    }
    promoted_bytes += size_bytes;
    mature_add(object, size_bytes);
    backup_trace_note_new(object);
    worklist_push_if(&promoted.grey, object, has_counted_slots(layout));
    if (UNLIKELY(layout->traits & LAYOUT_REFERENCE)) /* Its constructor may not have stored the referent yet. */
        log_bit_set(referent_slot(object));
    return object;
}

/* The slot is not null. */
ALWAYS_INLINE void increment(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(*slot);
    if (is_mature(object)) {
        evacuation_note_slot(slot, object);
    } else {
        object = object_is_forwarded(object) ? object_forwardee(object) : promote(object);
        *slot = ref_encode(object);
    }
    count_increment(object);
    counting_increments++;
}

/* For `midden-lab watch`: the same, and it reports what that did. */
static void increment_and_record(void *context, narrow_ref *slot) {
    const struct object *target = ref_decode(*slot);
    bool was_copied = !is_mature(target) && object_is_forwarded(target);
    unsigned old_count = count_of(was_copied ? object_forwardee(target) : target);
    increment(context, slot);
    const struct object *object = ref_decode(*slot);
    if (was_copied)
        RECORD_GC_STEP(GC_STEP_FORWARDED, .object = object, .slot = slot);
    else if (object != target)
        RECORD_GC_STEP(GC_STEP_COPIED, .object = target, .to = object, .slot = slot);
    RECORD_GC_STEP(GC_STEP_COUNTED, .object = object, .slot = slot, .old_count = old_count, .count = count_of(object));
}

static void increment_at_once(void *context, narrow_ref *slot) {
    if (steps_are_recorded())
        increment_and_record(context, slot);
    else
        increment(context, slot);
}

static void count_slot_at_once(void *context, narrow_ref *slot) {
    log_bit_set(slot);
    if (*slot != 0)
        increment_at_once(context, slot);
}

/* For a slot of a mature object. From now on the barrier watches it. The increment waits a little, while the target
 * and its count are fetched. */
ALWAYS_INLINE void count_slot(void *context, narrow_ref *slot) {
    log_bit_set(slot);
    if (*slot == 0)
        return;
    __builtin_prefetch(count_byte(ref_decode(*slot)), 1);
    slot_queue_add(&waiting_slots, slot, increment, context);
}

/* A promoted object's slots have never been counted, and counting them may promote more. */
static void count_promoted_objects(void *context) {
    struct worklist *list = &promoted.grey;
    while (steps_are_recorded() && (list->top != list->bottom || worklist_refill(list)))
        tracer_scan_unwatched(&promoted, work_item_object(*--list->top), count_slot_at_once);
    do {
        while (list->top != list->bottom) {
            work_item item = *--list->top;
            tracer_scan_item(&promoted, object_layout(work_item_object(item)), item, count_slot);
        }
    } while (slot_queue_process_one(&waiting_slots, increment, context) || worklist_refill(list));
}

static void hold(void *context, narrow_ref *root) {
    increment_at_once(context, root);
    if (count_of(ref_decode(*root)) != COUNT_STUCK)
        ARRAY_PUSH(&held, *root);
}

/* However often a slot was written, only its first and last values matter. */
static void count_logged_slots(struct update_log *log) {
    const struct logged_store *stores = log->stores.items;
    bool is_watched = steps_are_recorded();
    for (size_t i = 0, count = log->stores.count; i < count; i++) {
        const narrow_ref *later_slot = stores[MIN(i + PREFETCH_DISTANCE, count - 1)].slot;
        __builtin_prefetch(later_slot, 1);
        log_bit_prefetch(later_slot);
        ASSERT(!log_bit_test(stores[i].slot));
        if (is_watched)
            count_slot_at_once(NULL, stores[i].slot);
        else
            count_slot(NULL, stores[i].slot);
        if (stores[i].old_value != 0) {
            ARRAY_PUSH(&decrements, stores[i].old_value);
            backup_trace_note_overwritten(ref_decode(stores[i].old_value));
        }
    }
    log->stores.count = 0;
}

/* Java's references. A young Reference is judged by the pause that promotes it. If its referent is kept, the slot is
 * counted like any other from then on, and only a trace can clear it. */

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    if (is_mature(object))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

/* The VM asks this about the objects in its tables of roots, weak ones too, and on the stacks of idle threads. Told
 * that counting will neither move nor free them, it leaves those roots out of later pauses. So their counts stick. */
static bool make_permanent(void *context, struct object *object) {
    (void)context;
    ASSERT(is_mature(object));
    RECORD_GC_STEP(GC_STEP_COUNTED, .object = object, .old_count = count_of(object), .count = COUNT_STUCK);
    count_set(object, COUNT_STUCK);
    return true;
}

struct object *counting_next_reference(void *context) {
    struct tracer *tracer = context;
    if (tracer->reference_count == 0)
        return NULL;
    narrow_ref reference = tracer->references[--tracer->reference_count];
    hold(NULL, &reference);
    return ref_decode(reference);
}

size_t counting_increment(struct update_log *log) {
    copier = (struct immix_allocator){.is_evacuating = true};
    may_copy = true;
    immix.withheld_blocks = promoted_bytes = copied_bytes = 0;

    gc_host->phase("Roots");
    while (held.count > 0)
        ARRAY_PUSH(&decrements, held.items[--held.count]);
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES | ROOTS_RECENT, hold, NULL);
    gc_host->phase("Increment");
    count_logged_slots(log);
    count_promoted_objects(NULL);
    gc_host->phase("References");
    gc_host->process_references(&(struct liveness){.context = &promoted,
                                                   .survivor = survivor,
                                                   .keep_alive = increment_at_once,
                                                   .complete = count_promoted_objects,
                                                   .next_reference = counting_next_reference,
                                                   .is_mature = make_permanent});
    ASSERT(worklist_is_empty(&promoted.grey) && promoted.reference_count == 0);
    gc_host->work->promoted_bytes += promoted_bytes;
    gc_host->work->copied_bytes += copied_bytes;
    return promoted_bytes;
}

/* Decrement */

ALWAYS_INLINE void decrement_later(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot != 0)
        ARRAY_PUSH(&decrements, *slot);
}

/* Nothing points to the object, so no mutator can reach it. */
static void release(struct object *object) {
    if (UNLIKELY(!backup_trace_lets_go(object))) {
        count_set(object, 1);
        RECORD_GC_STEP(GC_STEP_COUNTED, .object = object, .old_count = 0, .count = 1);
        ARRAY_PUSH(&postponed, ref_encode(object));
        return;
    }
    scan_counted_slots(object, decrement_later, NULL);
    RECORD_GC_STEP(GC_STEP_FREED, .range = {(char *)object, (char *)object + object_bytes(object)});
    mature_free(object);
    counting_freed_objects++;
}

/* The counts of a batch are lowered first and its dead released afterwards, so that their cache misses overlap. */
bool counting_decrement_step(void) {
    struct object *dead[STEP_DECREMENTS];
    size_t batch_count = MIN(decrements.count, STEP_DECREMENTS), dead_count = 0;
    bool is_watched = steps_are_recorded();
    for (size_t i = 0; i < batch_count; i++) {
        struct object *object = ref_decode(decrements.items[--decrements.count]);
        unsigned count = count_of(object);
        ASSERT(count != 0);
        count_set(object, count - (count != COUNT_STUCK));
        if (is_watched)
            RECORD_GC_STEP(GC_STEP_COUNTED, .object = object, .old_count = count, .count = count_of(object));
        dead[dead_count] = object;
        dead_count += count == 1;
    }
    for (size_t i = 0; i < dead_count; i++) {
        __builtin_prefetch(dead[i]);
        log_bit_prefetch(dead[i]);
    }
    for (size_t i = 0; i < dead_count; i++)
        release(dead[i]);
    counting_decrements += batch_count;
    return batch_count > 0;
}

size_t counting_waiting_decrements(void) {
    return decrements.count;
}

/* After a trace */

static void keep_marked(object_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (backup_trace_has_marked(ref_decode(list->items[i])))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

void counting_forget_dead(void) {
    while (postponed.count > 0)
        ARRAY_PUSH(&decrements, postponed.items[--postponed.count]);
    keep_marked(&decrements);
    keep_marked(&held);
    for (size_t i = 0; i < held.count; i++)
        evacuation_pin(ref_decode(held.items[i]));
}

void counting_follow_evacuation(void) {
    for (size_t i = 0; i < decrements.count; i++)
        evacuation_update(NULL, &decrements.items[i]);
    if (steps_are_recorded()) /* The weak roots of a recording do not make counts stick. */
        roots_scan(ROOTS_WEAK, evacuation_update, NULL);
}

static void hold_mature(void *context, narrow_ref *root) {
    (void)context;
    count_increment(ref_decode(*root));
    ARRAY_PUSH(&held, *root);
}

void counting_restart(void) {
    held.count = decrements.count = postponed.count = 0;
    counts_rebuild();
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES, hold_mature, NULL);
    if (steps_are_recorded())
        counts_record_all();
}
