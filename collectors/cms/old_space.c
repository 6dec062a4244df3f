/* Objects by card. A card is one word of a bitmap, and a run of set bits starts at an object. So if the card before has
 * a gap, the bitmap gives an object to walk from. If it has none, the crossing map does: its entry was written by an
 * object that is still there, or was set to 0 when memory that it may have named was reused. */
#include "old_space.h"

#include "local_free_lists.h"
#include "marking.h"

#include "common/free_list_sizing.h"
#include "common/generational.h"

enum { PROMOTION_GROWTH_BYTES = MB };

_Static_assert((int)CARD_BYTES == (int)BITMAP_WORD_SPAN_BYTES, "a card is one word of a bitmap");

struct free_list old_space;

char *old_object_before(struct bitmap objects, const char *card) {
    for (; card > old_space.start; card -= CARD_BYTES) {
        uint64_t gaps = ~__atomic_load_n(bitmap_word(objects, card - CARD_BYTES), __ATOMIC_RELAXED);
        if (gaps != 0)
            return (char *)card - __builtin_clzll(gaps) * OBJECT_ALIGN_BYTES;
        narrow_ref entry = __atomic_load_n(&old_generation.crossing_map[card_index(card)], __ATOMIC_RELAXED);
        if (entry != 0)
            return (char *)ref_decode(entry);
    }
    return old_space.start;
}

static struct extent in_use(void) {
    return (struct extent){old_space.start, old_space.fresh};
}

static card_mask find_slots(const char *card, card_mask candidates) {
    uint64_t high = (uint64_t)(candidates >> 64), low = (uint64_t)candidates;
    char *first = (char *)card + (low != 0 ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high)) * sizeof(narrow_ref);
    char *end =
        (char *)card + (high != 0 ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll(low)) * sizeof(narrow_ref);
    /* A gap on the card itself is a nearer place to start. */
    uint64_t gaps = ~*bitmap_word(old_space.occupied, card) & (bitmap_bit(first) - 1);
    char *next = gaps != 0 ? (char *)card + CARD_BYTES - __builtin_clzll(gaps) * OBJECT_ALIGN_BYTES
                           : old_object_before(old_space.occupied, card);
    card_mask slots = 0;
    while (next < end) {
        if (!bitmap_test(old_space.occupied, next)) {
            next = bitmap_next_set(old_space.occupied, next, end);
            continue;
        }
        struct object *object = (struct object *)next;
        next += object_bytes(object);
        if (next > first)
            slots |= card_slots_of(card, object);
    }
    return slots & candidates;
}

/* Objects that start on the last card will write its entry again, but a long one that only ends there will not. */
static void forget_crossing(const char *end) {
    __atomic_store_n(&old_generation.crossing_map[card_index(end - 1) + 1], 0, __ATOMIC_RELAXED);
}

/* Growing is cheaper than failing. */
static struct extent take(size_t min_bytes, size_t wanted_bytes) {
    struct extent taken;
    do
        taken = local_free_lists_take(&old_space, min_bytes, wanted_bytes);
    while (taken.start == NULL && free_list_grow(&old_space, min_bytes, min_bytes + PROMOTION_GROWTH_BYTES));
    if (taken.start != NULL)
        forget_crossing(taken.end);
    return taken;
}

static void retire(struct extent promoted, struct extent unused) {
    local_free_lists_put_back(&old_space, unused);
    marking_note_promotion(promoted);
}

static void finish(void) {
    local_free_lists_give_back_all(&old_space);
}

/* Even with many holes: they may be too small, or not swept yet. */
static void prepare(size_t size_bytes) {
    pthread_mutex_lock(&old_space.lock);
    struct extent untouched = {old_space.fresh, old_space.limit};
    pthread_mutex_unlock(&old_space.lock);
    prefault(untouched.start, MIN(size_bytes, extent_bytes(untouched)));
}

struct object *old_allocate(size_t size_bytes) {
    struct object *object = free_list_allocate(&old_space, size_bytes);
    if (object != NULL) {
        forget_crossing((char *)object + size_bytes);
        crossing_map_record(old_generation.crossing_map, object, size_bytes);
    }
    return object;
}

static struct compaction_range range(void) {
    return (struct compaction_range){.start = old_space.start, .top = old_space.fresh, .limit = old_space.limit};
}

static void set_top(char *top) {
    bitmap_clear_range(old_space.occupied, top, old_space.fresh);
    bitmap_set_range(old_space.occupied, old_space.start, top);
    old_space.fresh = MAX(old_space.fresh, top);
    free_list_restart(&old_space, (size_t)(top - old_space.start));
}

static void resize(size_t capacity_bytes) {
    free_list_resize(&old_space, capacity_bytes);
}

static struct space_usage usage(void) {
    return free_list_usage(&old_space);
}

static void walk(extent_visitor *visit, void *context) {
    free_list_walk(&old_space, visit, context);
}

static void verify(void) {
    free_list_verify(&old_space);
}

struct old_generation old_generation = {
    .in_use = in_use,
    .slots = find_slots,
    .take = take,
    .retire = retire,
    .prepare = prepare,
    .finish = finish,
    .range = range,
    .set_top = set_top,
    .resize = resize,
    .sizer = &old_space.sizer,
    .spare_promotions = 3, /* A cycle must be able to finish while young collections go on. */
    .usage = usage,
    .walk = walk,
    .verify = verify,
};

void old_initialize(struct barriers *barriers) {
    old_generation.crossing_map = crossing_map_new();
    struct old_bounds bounds = generational_initialize_over(&old_generation, barriers);
    free_list_initialize(&old_space, "CMS Old Gen", gc_host->heap_base, bounds.initial_bytes, bounds.max_bytes);
}
