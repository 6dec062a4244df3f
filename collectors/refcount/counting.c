/* Deferred, coalescing reference counting (GC Handbook, 5.3 and 5.4).
 * Invariant, at the end of a pause: an object's count is the number of strong slots in the heap that point to it, plus
 * its entries in `held`, and is not 0. All of a pause's increments come before its decrements, so a count that reaches
 * 0 is final, but for Java's references: a dead object is left whole until the VM has had its chance to revive it. */
#include "counting.h"

#include "counts.h"
#include "journal.h"

#include "common/tracer.h"

enum { PREFETCH_DISTANCE = 8, BATCH_TARGETS = 256 };

typedef ARRAY(narrow_ref) object_list;

uint64_t counting_increments, counting_decrements, counting_deaths;

static object_list held, released;     /* counted for a root in this pause, and in the last */
static object_list references;         /* every Reference that has not been freed */
static object_list dying, dead_elders; /* a stack whose slots are still counted; the dead that earlier pauses saw */
static object_list reviving, undecided;
static size_t examined_count;

struct newborn {
    narrow_ref object;
    uint32_t size_words;
};

static ARRAY(struct newborn) newborns; /* so that the births are parsed only once */

typedef void object_visitor(struct object *object, const struct layout *layout, size_t size_bytes, void *context);

/* Fillers too. */
ALWAYS_INLINE void for_each_birth(const struct journal *journal, object_visitor *visit, void *context) {
    const struct layout *layouts = gc_host->layouts;
    for (size_t i = 0; i < journal->births.count; i++) {
        __builtin_prefetch(journal->births.items[MIN(i + PREFETCH_DISTANCE, journal->births.count - 1)].start);
        for (char *next = journal->births.items[i].start, *end = journal->births.items[i].end; next < end;) {
            /* Neighbours are often of one class. Stepping over those needs no wait for a layout. */
            uint32_t class_index = object_class_index((struct object *)next);
            const struct layout *layout = &layouts[class_index];
            size_t size_bytes = layout_object_bytes(layout, (struct object *)next);
            uint32_t like_index = layout->traits & LAYOUT_ARRAY ? 0 : class_index;
            do {
                visit((struct object *)next, layout, size_bytes, context);
                next += size_bytes;
            } while (next < end && object_class_index((struct object *)next) == like_index);
        }
    }
}

static void increment_all(const narrow_ref *targets, size_t count) {
    for (size_t i = 0; i < count; i++)
        count_increment(ref_decode(targets[i]));
    counting_increments += count;
}

static void decrement_all(const narrow_ref *targets, size_t count) {
    ARRAY_RESERVE(&dying, count);
    narrow_ref *top = dying.items + dying.count;
    for (size_t i = 0; i < count; i++) {
        *top = targets[i];
        top += count_decrement(ref_decode(targets[i]));
    }
    dying.count = (size_t)(top - dying.items);
    counting_decrements += count;
}

/* Slots' targets are gathered, then counted. Neither loop branches on what it loads, so their cache misses overlap. */
struct batch {
    void (*apply)(const narrow_ref *targets, size_t count);
    narrow_ref *targets; /* room for BATCH_TARGETS */
    size_t count;
};

ALWAYS_INLINE void apply(struct batch *batch) {
    batch->apply(batch->targets, batch->count);
    batch->count = 0;
}

ALWAYS_INLINE void gather(void *context, narrow_ref *slot) {
    struct batch *batch = context;
    narrow_ref target = *slot;
    batch->targets[batch->count] = target;
    batch->count += target != 0;
    if (UNLIKELY(batch->count == BATCH_TARGETS))
        apply(batch);
}

static void increment(const narrow_ref *slot) {
    increment_all(slot, *slot != 0);
}

/* Counts the object until the next pause. */
static void hold(void *context, narrow_ref *slot) {
    (void)context;
    increment(slot);
    ARRAY_PUSH(&held, *slot);
}

ALWAYS_INLINE void count_slots(struct object *object, const struct layout *layout, size_t size_bytes, void *batch) {
    (void)size_bytes;
    layout_scan(layout, object, gather, batch);
    if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
        ARRAY_PUSH(&references, ref_encode(object));
}

/* One that has slots is listed as dying until the increments show otherwise. */
ALWAYS_INLINE void count_newborn(struct object *object, const struct layout *layout, size_t size_bytes, void *batch) {
    count_slots(object, layout, size_bytes, batch);
    ARRAY_PUSH(&newborns, (struct newborn){ref_encode(object), (uint32_t)(size_bytes / OBJECT_ALIGN_BYTES)});
    ARRAY_PUSH(&dying, ref_encode(object));
    dying.count -= !layout_has_slots(layout);
}

ALWAYS_INLINE void count_births(struct journal *journal, object_visitor *count) {
    narrow_ref targets[BATCH_TARGETS];
    struct batch batch = {increment_all, targets};
    for_each_birth(journal, count, &batch);
    apply(&batch);
    journal->births.count = 0;
}

/* However often a slot was written, only its first and last values matter. */
static void count_stores(struct journal *journal) {
    const struct store *stores = journal->stores.items;
    for (size_t i = 0, count = journal->stores.count; i < count; i++) {
        __builtin_prefetch(stores[MIN(i + 2 * PREFETCH_DISTANCE, count - 1)].slot);
        __builtin_prefetch(ref_decode(*stores[MIN(i + PREFETCH_DISTANCE, count - 1)].slot), 1);
        journal_prefetch(stores[MIN(i + PREFETCH_DISTANCE, count - 1)].slot);
        increment(stores[i].slot);
        journal_watch_slot(stores[i].slot);
        if (stores[i].old != 0)
            ARRAY_PUSH(&released, stores[i].old);
    }
    journal->stores.count = 0;
}

static void hold_soft_referents(void) {
    for (size_t i = 0; i < references.count; i++) {
        struct object *reference = ref_decode(references.items[i]);
        if (object_layout(reference)->reference_kind == REFERENCE_SOFT && *referent_slot(reference) != 0)
            hold(NULL, referent_slot(reference));
    }
}

/* Keeps the objects that have no count, or those that have one. */
static void filter(object_list *list, bool keeps_uncounted) {
    size_t kept = 0;
    for (size_t i = 0, count = list->count; i < count; i++) {
        narrow_ref object = list->items[kept] = list->items[i];
        kept += count_is_zero(ref_decode(object)) == keeps_uncounted;
    }
    list->count = kept;
}

static void cascade(void) {
    const struct layout *layouts = gc_host->layouts;
    narrow_ref targets[BATCH_TARGETS];
    struct batch batch = {decrement_all, targets};
    for (size_t i = 0; i < released.count; i++)
        gather(&batch, &released.items[i]);
    released.count = 0;
    for (apply(&batch); dying.count > 0; apply(&batch)) {
        while (dying.count > 0) {
            struct object *object = ref_decode(dying.items[--dying.count]);
            if (object->status & COUNT_IS_ELDER)
                ARRAY_PUSH(&dead_elders, ref_encode(object));
            layout_scan(layout_of(layouts, object), object, gather, &batch);
        }
    }
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    examined_count++;
    return count_is_zero(object) ? NULL : object;
}

static void revive(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot != 0 && count_is_zero(ref_decode(*slot)))
        ARRAY_PUSH(&reviving, *slot);
    increment(slot);
}

/* A referent that is alive is not held, or a weak one would never die. */
static void keep_alive(void *context, narrow_ref *slot) {
    if (!count_is_zero(ref_decode(*slot)))
        return;
    ARRAY_PUSH(&reviving, *slot);
    hold(context, slot);
}

static void complete(void *context) {
    (void)context;
    while (reviving.count > 0) {
        struct object *object = ref_decode(reviving.items[--reviving.count]);
        layout_scan(object_layout(object), object, revive, NULL);
        if (object_layout(object)->traits & LAYOUT_REFERENCE)
            ARRAY_PUSH(&undecided, ref_encode(object));
    }
}

static struct object *next_reference(void *context) {
    (void)context;
    return undecided.count > 0 ? ref_decode(undecided.items[--undecided.count]) : NULL;
}

static void process_references(void) {
    for (size_t i = 0; i < references.count; i++)
        if (!count_is_zero(ref_decode(references.items[i])))
            ARRAY_PUSH(&undecided, references.items[i]);
    gc_host->process_references(&(struct liveness){NULL, survivor, keep_alive, complete, next_reference});
    filter(&references, false);
}

static void make_elder(struct object *object, const struct layout *layout, size_t size_bytes) {
    object->status |= COUNT_IS_ELDER;
    journal_watch_object(object, layout, size_bytes);
}

/* What freeing or watching the object will touch. */
ALWAYS_INLINE void prefetch_records(const struct free_list *heap, narrow_ref object) {
    __builtin_prefetch(ref_decode(object), 1);
    __builtin_prefetch(bitmap_word(heap->occupied, ref_decode(object)), 1);
    journal_prefetch(ref_decode(object));
}

static void free_dead_elders(struct free_run *run) {
    filter(&dead_elders, true);
    for (size_t i = 0; i < dead_elders.count; i++) {
        prefetch_records(run->space, dead_elders.items[MIN(i + PREFETCH_DISTANCE, dead_elders.count - 1)]);
        char *start = (char *)ref_decode(dead_elders.items[i]);
        size_t size_bytes = object_bytes((struct object *)start);
        journal_unwatch(start, start + size_bytes);
        free_list_free(run, start, size_bytes);
    }
    counting_deaths += dead_elders.count;
    dead_elders.count = 0;
}

/* Nothing points to a filler, so unused cells are freed here too. */
static void free_the_dead(struct free_list *heap) {
    struct free_run run = {heap};
    free_dead_elders(&run);
    uint64_t deaths = 0;
    for (const struct newborn *next = newborns.items, *end = next + newborns.count; next != end; next++) {
        prefetch_records(heap, next[MIN(2 * PREFETCH_DISTANCE, end - next - 1)].object);
        struct object *object = ref_decode(next->object);
        size_t size_bytes = (size_t)next->size_words * OBJECT_ALIGN_BYTES;
        if (count_is_zero(object)) {
            deaths += !object_is_filler(object);
            free_list_free(&run, (char *)object, size_bytes);
        } else {
            make_elder(object, object_layout(object), size_bytes);
        }
    }
    free_list_flush(&run);
    newborns.count = 0;
    counting_deaths += deaths;
}

size_t counting_update(struct free_list *heap, bool keeps_soft) {
    struct journal *journal = journal_gather();
    object_list empty = released;
    released = held;
    held = empty;
    examined_count = 0;

    gc_host->phase("Roots");
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES, hold, NULL);
    gc_host->phase("Increment");
    count_births(journal, count_newborn);
    count_stores(journal);
    if (keeps_soft)
        hold_soft_referents();
    gc_host->phase("Decrement");
    filter(&dying, true);
    cascade();
    gc_host->phase("References");
    process_references();
    gc_host->phase("Free");
    free_list_plan_coalescing(heap);
    free_the_dead(heap);
    return examined_count + held.count + references.count;
}

static void add_occupied(void *journal, enum extent_kind kind, char *start, char *end) {
    if (kind == EXTENT_OBJECTS)
        ARRAY_PUSH(&((struct journal *)journal)->births, (struct extent){start, end});
}

ALWAYS_INLINE void clear_count(struct object *object, const struct layout *layout, size_t size_bytes, void *context) {
    (void)context;
    object->status &= ~(uint32_t)(COUNT_MASK | COUNT_HAS_MORE);
    make_elder(object, layout, size_bytes);
}

/* Those that the trace kept although no slot points to them: soft and final referents. */
static void hold_uncounted_referents(void) {
    for (size_t i = 0; i < references.count; i++) {
        narrow_ref *slot = referent_slot(ref_decode(references.items[i]));
        if (*slot != 0 && count_is_zero(ref_decode(*slot)))
            hold(NULL, slot);
    }
}

size_t counting_restart_from_trace(struct free_list *heap) {
    struct journal *journal = journal_gather();
    journal->births.count = journal->stores.count = held.count = references.count = 0;
    free_list_mark(heap);

    gc_host->phase("Recount");
    counts_forget();
    for (unsigned i = 0; i < FREE_LIST_RANGES; i++)
        journal_unwatch(free_list_range(heap, i).start, free_list_range(heap, i).end);
    free_list_walk(heap, add_occupied, journal);
    for_each_birth(journal, clear_count, NULL);
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES, hold, NULL);
    count_births(journal, count_slots);
    hold_uncounted_referents();
    return held.count + references.count;
}

size_t counting_held_count(void) {
    return held.count;
}
