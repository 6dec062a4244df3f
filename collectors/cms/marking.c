/* As in common/marker.c, an object's first bit is set when it is found, and the rest when it is scanned. */
#include "marking.h"

#include "old_space.h"

#include "common/tracer.h"
#include "common/young.h"

/* Not clean, so young collections still scan the card; not dirty, so a store shows. */
enum { CARD_PRECLEANED = 2 };
enum { BATCH_BYTES = 128 * KB, PREFETCH_CARDS = 4 };
enum { STEP_ITEMS = 512, STEP_BYTES = 16 * KB, RESET_STEP_BYTES = 8 * MB, WORD_CARDS = sizeof(uint64_t) };
static const uint64_t WORD_DIRTY = 0x0101010101010101 * CARD_DIRTY;

uint64_t marking_precleaned_cards, marking_remarked_cards, marking_remarked_bytes;

static struct tracer tracer;
static struct bitmap marks;
static uint8_t *mod_union;
static narrow_ref old_first, old_count; /* the old generation, as a range of references */
static bool is_active;
static size_t marked_bytes, promoted_bytes;
static struct extent unscanned_survivors;
static char *marks_end; /* the spare bitmap is clear from here on */

void marking_initialize(void) {
    mod_union = heap_table_new(CARD_SHIFT, 1);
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
    if (is_old(ref) && !bitmap_test(marks, ref_decode(ref))) {
        bitmap_set(marks, ref_decode(ref));
        worklist_push(&tracer.grey, ref_decode(ref));
    }
}

ALWAYS_INLINE bool blacken(struct tracer *unused, struct object *object, size_t size_bytes) {
    (void)unused;
    marked_bytes += size_bytes;
    size_t words = size_bytes / OBJECT_ALIGN_BYTES;
    if (LIKELY(bitmap_bit_index(object) + words < 64))
        *bitmap_word(marks, object) |= ((1ULL << words) - 1) << bitmap_bit_index(object);
    else
        bitmap_set_range(marks, (char *)object, (char *)object + size_bytes);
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
    for (char *stop = objects->start + MIN(budget_bytes, extent_bytes(*objects)); objects->start < stop;)
        objects->start += tracer_scan(&tracer, (struct object *)objects->start, shade);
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

/* A bit in each byte whose card needs scanning. Relaxed: a card that is missed now stays dirty for the remark. */
static uint64_t changed_in_word(size_t first_card) {
    uint64_t dirty = __atomic_load_n((uint64_t *)&card_table.cards[first_card], __ATOMIC_RELAXED);
    return (dirty | *(uint64_t *)&mod_union[first_card]) & WORD_DIRTY;
}

/* The extent is at most a batch. Its changed cards are listed first, so that they can be fetched ahead. */
static size_t rescan_batch(const char *start, const char *end) {
    uint32_t listed[BATCH_BYTES / CARD_BYTES];
    size_t count = 0;
    for (size_t first = card_index(start); card_start(first) < end; first += WORD_CARDS) {
        for (uint64_t changed = changed_in_word(first); changed != 0; changed &= changed - 1) {
            size_t card = listed[count++] = first + __builtin_ctzll(changed) / 8;
            mod_union[card] = CARD_CLEAN;
            /* Cleaned before the scan, with a full fence, so a store that races with us dirties the card again. */
            if (__atomic_load_n(&card_table.cards[card], __ATOMIC_RELAXED) == CARD_DIRTY)
                (void)__atomic_exchange_n(&card_table.cards[card], CARD_PRECLEANED, __ATOMIC_SEQ_CST);
            __builtin_prefetch(bitmap_word(marks, card_start(card)));
        }
    }
    for (size_t i = 0; i < count + PREFETCH_CARDS; i++) {
        if (i < count)
            card_prefetch(old_generation.crossing_map, listed[i]);
        if (i >= PREFETCH_CARDS)
            rescan_card(card_start(listed[i - PREFETCH_CARDS]));
    }
    return count;
}

static void note_survivors(void) {
    struct extent young[YOUNG_SPACE_COUNT];
    young_objects(young);
    unscanned_survivors = extent_bytes(young[1]) != 0 ? young[1] : young[2];
}

/* Turns dirty cards into precleaned ones. With `are_stores`, the mod-union table keeps them. */
static void settle_cards(bool are_stores) {
    uint64_t *words = (uint64_t *)card_table.cards, *unions = (uint64_t *)mod_union;
    size_t card = card_index(old_space.start), end = card_index(old_space.fresh + CARD_BYTES - 1);
    for (; (card = cards_next_dirty_group(card, end)) < end; card += GROUP_CARDS) {
        for (size_t i = card / WORD_CARDS; i * WORD_CARDS < MIN(card + GROUP_CARDS, end); i++) {
            uint64_t dirty = words[i] & WORD_DIRTY;
            words[i] += dirty * (CARD_PRECLEANED - CARD_DIRTY);
            if (are_stores)
                unions[i] |= dirty;
        }
    }
}

/* The cards that it dirties itself lead only to young objects, so they are not scanned again for marking. */
bool marking_collect_young(void) {
    if (!is_active)
        return young_collect();
    gc_host->phase("Cards");
    settle_cards(true);
    bool has_succeeded = young_collect();
    gc_host->phase("Cards");
    settle_cards(false);
    note_survivors();
    return has_succeeded;
}

void marking_start(void) {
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
    for (size_t card = card_index(promoted.start); card_start(card) < promoted.end; card++)
        __atomic_store_n(&mod_union[card], CARD_DIRTY, __ATOMIC_RELAXED);
}

static bool yield(void) {
    gc_host->work_yield();
    return is_active;
}

/* The survivor space stands still between young collections. Its References will move, so they are not kept. */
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

/* A young object is promoted marked. */
static bool is_live(const struct object *object) {
    return !is_old(ref_encode(object)) || bitmap_test(marks, object);
}

size_t marking_preclean(void) {
    size_t count = 0;
    for (char *next = old_space.start; yield() && next < old_space.start + free_list_capacity_bytes(&old_space);
         next += BATCH_BYTES) {
        count += rescan_batch(next, MIN(next + BATCH_BYTES, old_space.end));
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
    is_active = false;
    unscanned_survivors = (struct extent){NULL, NULL};
    marks_end = old_space.fresh;
    gc_host->work->marked_bytes += marked_bytes;
}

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
    for (char *next = old_space.start; next < old_space.fresh; next += BATCH_BYTES)
        marking_remarked_cards += rescan_batch(next, MIN(next + BATCH_BYTES, old_space.fresh));
    gc_host->phase("Mark");
    drain(NULL);
    gc_host->phase("References");
    tracer_process_references(&tracer, (struct liveness){NULL, survivor, shade, drain});
    marking_remarked_bytes += marked_bytes - before_bytes;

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
    return card_table.cards[card_index(slot)] == CARD_DIRTY || mod_union[card_index(slot)] == CARD_DIRTY
               ? NULL
               : "a scanned object points to an unmarked one from a card that will not be scanned again";
}
