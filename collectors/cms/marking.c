/* Marking the old generation while the program runs, by incremental update (GC Handbook, 15.1 and 16.4).
 *
 * An object is grey once its first word is marked and it is on the work list, and black once it has been scanned and
 * all its words are marked. A mutator may store a white object into a black one. The barrier only dirties the card, and
 * the marked objects on such changed cards are scanned again: by precleaning, and at last in the remark. Young
 * collections clean the card table, so a second one, the mod-union table, keeps the cards that were dirty before each.
 *
 * There are two bitmaps. While one is being marked, the free list uses the other as its map of what is occupied. The
 * remark swaps them, which frees every unmarked object at once; the sweep only finds the holes.
 *
 * Invariant, while marking: a black object points to a white one only from a changed card. Roots and young objects have
 * no such barrier, so the remark scans them all again. A promoted object is marked at once, and its cards count as
 * changed. An object that a mutator puts straight into the old generation starts white. */
#include "marking.h"

#include "changed_cards.h"
#include "old_space.h"

#include "common/assertions.h"
#include "common/marker.h"
#include "common/young.h"

/* How much the background thread does before it lets a pause in. */
enum { STEP_ITEMS = 512, STEP_BYTES = 16 * KB, RESET_STEP_BYTES = 8 * MB };

uint64_t marking_precleaned_cards, marking_remarked_cards, marking_remarked_bytes;

static struct tracer tracer;
static struct bitmap marks;
static narrow_ref old_first, old_count; /* the old generation, as a range of references */
static bool is_active;
static size_t marked_bytes, promoted_bytes;
static struct extent unscanned_survivors;
static char *marks_end; /* after a cycle, `marks` has stale bits up to here, until `marking_reset` */

void marking_initialize(void) {
    changed_cards_initialize();
    marks = bitmap_new();
    tracer_initialize(&tracer, true);
    old_first = ref_encode((struct object *)old_space.start);
    old_count = (narrow_ref)((old_space.end - old_space.start) / OBJECT_ALIGN_BYTES);
}

bool marking_is_active(void) {
    return is_active;
}

ALWAYS_INLINE bool is_old(narrow_ref ref) {
    return ref - old_first < old_count;
}

/* Acquire: pairs with the barrier's store, so the header of an object that a mutator has just made is there. */
ALWAYS_INLINE void shade(void *context, narrow_ref *slot) {
    (void)context;
    narrow_ref ref = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (is_old(ref))
        marker_set_grey(marks, &tracer.grey, ref_decode(ref));
}

ALWAYS_INLINE bool blacken(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    marked_bytes += size_bytes;
    if (LIKELY(size_bytes != 0)) /* It is 0 for the later slices of a long array. */
        marker_set_black(marks, object, size_bytes);
    return true;
}

static bool drain_some(size_t budget) {
    return tracer_drain_some(&tracer, budget, shade, blacken);
}

static void drain(void *context) {
    (void)context;
    drain_some(PTRDIFF_MAX);
}

/* Scans objects from the start of the extent, until `budget_bytes` of it are done. */
static void scan_young(struct extent *objects, size_t budget_bytes) {
    const work_item *old_top = tracer.grey.top;
    for (char *stop = objects->start + MIN(budget_bytes, extent_bytes(*objects)); objects->start < stop;)
        objects->start += tracer_scan_unwatched(&tracer, (struct object *)objects->start, shade);
    if (steps_are_recorded())
        steps_note_grey(&tracer, old_top, NULL);
}

/* A card of a long array is scanned alone; any other object is scanned whole. */
static void rescan_card(const char *card) {
    char *end = (char *)card + CARD_BYTES;
    if (*bitmap_word(marks, card) == 0)
        return;
    for (char *next = bitmap_test(marks, card) ? old_object_before(marks, card) : (char *)card;
         (next = bitmap_next_set(marks, next, end)) < end;) {
        struct object *object = (struct object *)next;
        const struct layout *layout = object_layout(object);
        next += layout_object_bytes(layout, object);
        if (next <= card)
            continue;
        tracer_scan_special_edges(&tracer, layout, object, shade);
        if (!(layout->traits & LAYOUT_REF_ARRAY)) {
            layout_scan(layout, object, shade, NULL);
            continue;
        }
        narrow_ref *last = MIN(array_slots(object) + array_length(object), (narrow_ref *)end);
        for (narrow_ref *slot = MAX(array_slots(object), (narrow_ref *)card); slot < last; slot++)
            shade(NULL, slot);
    }
}

static void rescan_and_record(const char *card) {
    const work_item *old_top = tracer.grey.top;
    RECORD_GC_STEP(GC_STEP_RESCANNED, .range = {card, card + CARD_BYTES});
    rescan_card(card);
    steps_note_grey(&tracer, old_top, NULL);
}

/* Returns how many changed cards there were from `start`, in one batch that goes no further than `end`. */
static size_t rescan_batch(char *start, char *end) {
    struct extent batch = {start, MIN(start + CHANGED_CARDS_BATCH_BYTES, end)};
    return changed_cards_take(batch, steps_are_recorded() ? rescan_and_record : rescan_card, marks,
                              old_generation.crossing_map);
}

static void note_survivors(void) {
    struct extent young[YOUNG_SPACE_COUNT];
    young_objects(young);
    unscanned_survivors = extent_bytes(young[1]) != 0 ? young[1] : young[2];
}

bool marking_collect_young(void) {
    if (!is_active)
        return young_collect();
    gc_host->phase("Cards");
    changed_cards_before_young(old_generation.in_use());
    bool has_succeeded = young_collect();
    gc_host->phase("Cards");
    changed_cards_after_young(old_generation.in_use());
    note_survivors();
    return has_succeeded;
}

static bool nothing_is_grey(void) {
    return worklist_is_empty(&tracer.grey) && tracer.reference_count == 0;
}

/* The roots may also lead to old objects through young ones. The survivors are scanned while the program runs, and
 * Eden in the remark. */
void marking_start(void) {
    ASSERT(!is_active && nothing_is_grey());
    ASSERT(bitmap_next_set(marks, old_space.start, old_space.fresh) == old_space.fresh); /* All objects are white. */
    is_active = true;
    marked_bytes = promoted_bytes = 0;
    note_survivors();
    gc_host->phase("Roots");
    tracer_scan_roots(&tracer, shade);
}

/* Relaxed: the workers' results are read after they have finished. */
void marking_note_promotion(struct extent promoted) {
    if (!is_active || promoted.start == promoted.end)
        return;
    bitmap_set_range_atomic(marks, promoted.start, promoted.end);
    __atomic_fetch_add(&promoted_bytes, extent_bytes(promoted), __ATOMIC_RELAXED);
    changed_cards_add(promoted);
}

static bool yield(void) {
    gc_host->work_yield();
    return is_active;
}

/* The survivor space stands still between young collections. Its Reference objects will move, so they are not
 * set aside now; the remark finds them again. */
bool marking_trace(void) {
    while (yield()) {
        if (!drain_some(STEP_ITEMS))
            continue;
        if (extent_bytes(unscanned_survivors) == 0)
            return true;
        size_t reference_count = tracer.reference_count;
        scan_young(&unscanned_survivors, STEP_BYTES);
        tracer.reference_count = reference_count;
    }
    return false;
}

/* Young objects count as live: any that is promoted during the cycle is marked then. */
static bool is_live(const struct object *object) {
    return !is_old(ref_encode(object)) || bitmap_test(marks, object);
}

/* Does part of the remark's work while the program runs: scans the changed cards again, and traces from them. */
size_t marking_preclean(const atomic_bool *must_stop) {
    size_t count = 0;
    for (char *next = old_space.start;
         yield() && !*must_stop && next < old_space.start + free_list_capacity_bytes(&old_space);
         next += CHANGED_CARDS_BATCH_BYTES) {
        count += rescan_batch(next, old_space.end);
        if (tracer.grey.top - tracer.grey.bottom > STEP_ITEMS)
            marking_trace();
    }
    if (marking_trace())
        tracer_preclean_references(&tracer, is_live, shade, marking_trace);
    marking_precleaned_cards += count;
    return count;
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    return is_live(object) ? object : NULL;
}

static void stop(void) {
    ASSERT(is_active && nothing_is_grey());
    is_active = false;
    unscanned_survivors = (struct extent){NULL, NULL};
    marks_end = old_space.fresh;
    gc_host->work->marked_bytes += marked_bytes;
}

/* The remark. Once it has scanned all that may have changed unseen, every reachable old object is marked. */
void marking_finish(void) {
    size_t before_bytes = marked_bytes;
    gc_host->phase("Roots");
    tracer_scan_roots(&tracer, shade);
    gc_host->phase("Young");
    struct extent young[YOUNG_SPACE_COUNT];
    young_objects(young);
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        scan_young(&young[i], SIZE_MAX);
    gc_host->phase("Cards");
    for (char *next = old_space.start; next < old_space.fresh; next += CHANGED_CARDS_BATCH_BYTES)
        marking_remarked_cards += rescan_batch(next, old_space.fresh);
    gc_host->phase("Mark");
    drain(NULL);
    gc_host->phase("References");
    tracer_process_references(&tracer, (struct liveness){.survivor = survivor, .keep_alive = shade, .complete = drain});
    marking_remarked_bytes += marked_bytes - before_bytes;

    /* The marks become the free list's map of what is occupied. All else is garbage, and waits for the sweep. */
    struct bitmap spare = old_space.occupied;
    old_space.occupied = marks;
    marks = spare;
    free_list_restart(&old_space, marked_bytes + promoted_bytes);
    stop();
}

void marking_abandon(void) {
    worklist_clear(&tracer.grey);
    tracer.reference_count = 0;
    stop();
}

void marking_reset(void) {
    ASSERT(!is_active);
    for (char *next = old_space.start; next < marks_end; next += RESET_STEP_BYTES) {
        bitmap_clear_range(marks, next, MIN(next + RESET_STEP_BYTES, marks_end));
        gc_host->work_yield();
    }
    marks_end = NULL;
}

/* An instance is known to have been scanned once its second word is marked; an array may be only part of the way. */
const char *marking_check_edge(struct object *holder, narrow_ref *slot) {
    uint8_t traits = object_layout(holder)->traits;
    if (!is_active || !is_old(ref_encode(holder)) || !is_old(*slot) || bitmap_test(marks, ref_decode(*slot)) ||
        !bitmap_test(marks, holder + 1) || ((traits & LAYOUT_REF_ARRAY) && array_length(holder) > SLICE_SLOTS) ||
        ((traits & LAYOUT_REFERENCE) && slot == referent_slot(holder)))
        return NULL;
    return changed_cards_contain(slot)
               ? NULL
               : "a scanned object points to an unmarked one from a card that will not be scanned again";
}
