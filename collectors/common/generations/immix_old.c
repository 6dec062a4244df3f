/* Invariant: every object in the space has its mark bit, and its lines are kept. A trace gives both to those that it
 * finds, and the others get them as they arrive. So the marks lead from a dirty card to its objects. */
#include "common/immix_old.h"

#include "common/immix_large.h"
#include "common/steps.h"

#include <string.h>

enum { PROMOTION_GROWTH_BYTES = MB };

static struct sizer sizer;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the allocator between mutators */
static struct immix_allocator allocator = {.is_evacuating = true, .spares_headroom = true};

static struct extent in_use(void) {
    return (struct extent){immix.start, immix.limit};
}

/* The last object that starts at or before the address, or NULL. No object spans blocks. */
static struct object *object_from(const char *address) {
    const char *span = bitmap_word_end(address) - BITMAP_WORD_SPAN_BYTES;
    uint64_t starts = *bitmap_word(immix.marks, span) & (bitmap_bit(address) * 2 - 1);
    while (starts == 0) {
        if ((uintptr_t)span % BLOCK_BYTES == 0)
            return NULL;
        span -= BITMAP_WORD_SPAN_BYTES;
        starts = *bitmap_word(immix.marks, span);
    }
    return (struct object *)(span + (63 - __builtin_clzll(starts)) * OBJECT_ALIGN_BYTES);
}

/* From the card's last candidate down, an object at a time. */
static card_mask find_slots(const char *card, card_mask candidates) {
    card_mask slots = 0;
    for (card_mask rest = candidates; rest != 0;) {
        unsigned last = rest >> 64 != 0 ? 127 - __builtin_clzll(rest >> 64) : 63 - __builtin_clzll(rest);
        const char *address = card + last * sizeof(narrow_ref);
        struct object *object = block_of(card)->has_lines ? object_from(address) : immix_large_object_at(address);
        if (object == NULL)
            break;
        slots |= card_slots_of(card, object);
        rest &= ((card_mask)1 << MAX((narrow_ref *)object - (const narrow_ref *)card, 0)) - 1;
    }
    return slots & candidates;
}

static void keep_lines(struct extent objects) {
    block_of(objects.start)->live_bytes += extent_bytes(objects);
    heap_table_fill(immix.lines, LINE_SHIFT, objects, LINE_KEPT);
}

/* Small objects get a whole hole. A longer one that missed the last hole gets just its own size, elsewhere. */
static struct extent try_take(size_t min_bytes) {
    char *start =
        (char *)(min_bytes > LARGE_BYTES ? immix_large_take(min_bytes) : immix_allocator_take(&allocator, min_bytes));
    if (start == NULL)
        return (struct extent){NULL, NULL};
    struct extent *hole = &allocator.usual.hole, taken = {start, start + min_bytes};
    if (min_bytes <= LARGE_BYTES && taken.end == hole->start)
        taken.end = hole->start = hole->end;
    return taken;
}

/* Growing is cheaper than failing. */
static struct extent take(size_t min_bytes, size_t wanted_bytes) {
    (void)wanted_bytes;
    for (;;) {
        struct extent taken = try_take(min_bytes);
        size_t capacity_bytes = immix_capacity_bytes();
        if (taken.start == NULL)
            immix_resize(capacity_bytes + min_bytes + PROMOTION_GROWTH_BYTES);
        if (immix_capacity_bytes() == capacity_bytes)
            return taken;
    }
}

static void retire(struct extent promoted, struct extent unused) {
    for (char *at = promoted.start; at < promoted.end; at += object_bytes((struct object *)at))
        bitmap_set(immix.marks, at);
    if (block_of(promoted.start)->has_lines)
        keep_lines(promoted);
    if (unused.start != unused.end)
        allocator.usual.hole = unused;
}

/* Free blocks are taken from the bottom up, so the pages that have never been touched follow the next one. */
static void prepare(size_t size_bytes) {
    static char *touched_end; /* guarded by the space's lock */
    pthread_mutex_lock(&immix.lock);
    char *end = immix.next_free + MIN(size_bytes, (size_t)(immix.limit - MIN(immix.next_free, immix.limit)));
    char *start = MIN(MAX(immix.next_free, touched_end), end);
    touched_end = MAX(touched_end, end);
    pthread_mutex_unlock(&immix.lock);
    prefault(start, (size_t)(end - start));
}

static struct object *allocate(size_t size_bytes) {
    if (size_bytes > LARGE_BYTES)
        return immix_large_allocate(size_bytes);
    pthread_mutex_lock(&lock);
    char *start = (char *)immix_allocator_take(&allocator, size_bytes);
    if (start != NULL) {
        bitmap_set(immix.marks, start);
        keep_lines((struct extent){start, start + size_bytes});
        memset(start, 0, size_bytes);
    }
    pthread_mutex_unlock(&lock);
    return (struct object *)start;
}

static struct compaction_range range(void) {
    return (struct compaction_range){.start = immix.start, .top = immix.limit, .limit = immix.limit, .is_pinned = true};
}

/* There must be room beyond the headroom. */
static void resize(size_t capacity_bytes) {
    capacity_bytes = MAX(capacity_bytes, immix.used_bytes + 2 * immix.headroom_blocks * BLOCK_BYTES);
    immix_resize(capacity_bytes);
    if (sizer.input.was_asked_for)
        immix_release_above(capacity_bytes);
}

static struct space_usage usage(void) {
    struct space_usage space = immix_usage();
    space.name = "Immix Old Gen";
    return space;
}

static void walk(extent_visitor *visit, void *context) {
    RECORD_GC_STEP(GC_STEP_SPACE, .range = {immix.start, immix.limit}, .name = usage().name);
    immix_heap_walk(visit, context);
}

static const struct old_generation old_generation = {
    .in_use = in_use,
    .slots = find_slots,
    .take = take,
    .retire = retire,
    .prepare = prepare,
    .allocate = allocate,
    .range = range,
    .resize = resize,
    .sizer = &sizer,
    .spare_promotions = 1,
    .usage = usage,
    .walk = walk,
    .verify = immix_verify,
};

/* The copy may point to young objects. */
static void dirty_cards(struct extent copy) {
    cards_fill(copy, CARD_DIRTY);
}

/* A sweep also takes back the allocator's blocks. */
static void end_trace(void) {
    struct extent young[YOUNG_SPACE_COUNT];
    young_objects(young);
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        bitmap_clear_range(immix.marks, young[i].start, young[i].end);
    allocator.usual = allocator.overflow = (struct immix_cursor){0};
}

void immix_old_initialize(const struct host *host, struct barriers *barriers) {
    static const struct immix_neighbours young = {.note_copy = dirty_cards, .clear_marks = end_trace};
    module_initialize(host);
    struct old_bounds bounds = generational_initialize_over(&old_generation, barriers);
    barriers->skipped_when_fresh = BARRIER_CARD_MARK; /* Only old objects' cards are read. */
    barriers->cleans_cards_in_pauses = true;
    if (bounds.max_bytes < BLOCK_BYTES)
        host->refuse("the young generation leaves no block for the old one; lower -Xmn or raise -Xmx");
    immix_initialize((struct extent){host->heap_base, host->heap_base + bounds.max_bytes},
                     sizer_initialize(&sizer, bounds.initial_bytes, bounds.max_bytes));
    immix_trace_initialize(&young);
}

size_t immix_old_begin_collection(void) {
    sizer_begin(&sizer);
    return immix_capacity_bytes();
}

void immix_old_compact_young(void) {
    struct compaction_range old = range();
    compactor_mark();
    young_compact_heap(&old);
}
