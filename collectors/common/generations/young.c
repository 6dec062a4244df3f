#include "common/young.h"

#include "common/assertions.h"
#include "common/estimate.h"
#include "common/sizer.h"

enum { YOUNG_MIN_BYTES = 64 * KB, SHRUNK_MIN_BYTES = MB };

static uint64_t new_bytes, max_new_bytes, new_ratio = 2, survivor_ratio = 8;
static uint64_t pretenure_bytes, failure_interval = 5;
static bool forces_failure;

const struct flag young_flags[] = {
    {"NewSize", FLAG_SIZE, &new_bytes, "the young generation's first and least size; 0 follows NewRatio"},
    {"MaxNewSize", FLAG_SIZE, &max_new_bytes, "the young generation's greatest size; 0 follows NewRatio"},
    {"NewRatio", FLAG_NUMBER, &new_ratio, "the old generation's size over the young one's", 1, 1 << 20},
    {"SurvivorRatio", FLAG_NUMBER, &survivor_ratio, "Eden's size over one survivor space's", 1, 1 << 20},
    AGES_FLAG,
    {"PretenureSizeThreshold", FLAG_SIZE, &pretenure_bytes, "objects this large start old; 0 for no such limit"},
    {"PromotionFailureALot", FLAG_BOOL, &forces_failure, "for testing: make promotion fail part of the way through"},
    {"PromotionFailureALotInterval", FLAG_NUMBER, &failure_interval, "in every Nth young collection", 1},
    {NULL},
};

uint64_t young_failure_count;

static struct bump_space eden, survivors[2];
static struct bump_space *const all_spaces[YOUNG_SPACE_COUNT] = {&eden, &survivors[0], &survivors[1]};
static struct bump_space *fromspace = &survivors[0], *tospace = &survivors[1];
static struct extent reserved;
static const struct old_generation *old_generation;

static struct sizer sizer;
static size_t initial_bytes;
static uint64_t collection_count;
static bool holds_overflow;
static struct estimate promoted_bytes;

static size_t survivor_share_bytes(size_t young_bytes) {
    return MAX(align_down(young_bytes / (survivor_ratio + 2), PAGE_BYTES), PAGE_BYTES);
}

static size_t capacity_bytes(void) {
    return bump_space_capacity_bytes(&eden) + bump_space_capacity_bytes(fromspace) + bump_space_capacity_bytes(tospace);
}

static size_t used_bytes(void) {
    return bump_space_used_bytes(&eden) + bump_space_used_bytes(fromspace) + bump_space_used_bytes(tospace);
}

static void resize(size_t young_bytes) {
    size_t survivor_bytes = survivor_share_bytes(young_bytes);
    bump_space_resize(&eden, young_bytes - 2 * survivor_bytes);
    bump_space_resize(fromspace, survivor_bytes);
    bump_space_resize(tospace, survivor_bytes);
}

static size_t by_new_ratio(size_t flag_bytes, size_t heap_bytes) {
    return align_down(MAX(flag_bytes != 0 ? flag_bytes : heap_bytes / (new_ratio + 1), YOUNG_MIN_BYTES), PAGE_BYTES);
}

struct old_bounds young_initialize(const struct old_generation *old, struct barriers *barriers) {
    size_t max_bytes = MAX(by_new_ratio(max_new_bytes, gc_host->max_bytes), align_down(new_bytes, PAGE_BYTES));
    sizer_check_young(new_bytes, max_new_bytes, max_bytes);
    size_t old_max_bytes = gc_host->max_bytes - max_bytes;
    initial_bytes = MIN(by_new_ratio(new_bytes, gc_host->initial_bytes), max_bytes);
    if (gc_host->initial_bytes > old_max_bytes)
        initial_bytes = MAX(initial_bytes, gc_host->initial_bytes - old_max_bytes);

    reserved = (struct extent){gc_host->heap_base + old_max_bytes, gc_host->heap_base + gc_host->max_bytes};
    size_t young_bytes = sizer_initialize(&sizer, initial_bytes, max_bytes);
    size_t survivor_bytes = survivor_share_bytes(young_bytes), survivor_max_bytes = survivor_share_bytes(max_bytes);
    bump_space_initialize(&eden, "Eden Space", reserved.start, max_bytes - 2 * survivor_max_bytes,
                          young_bytes - 2 * survivor_bytes);
    bump_space_initialize(fromspace, "Survivor Space", eden.end, survivor_max_bytes, survivor_bytes);
    bump_space_initialize(tospace, "Survivor Space", fromspace->end, survivor_max_bytes, survivor_bytes);
    if (pretenure_bytes != 0) { /* What fits in a buffer is never seen by the collector. */
        eden.max_buffer_bytes = MIN(eden.max_buffer_bytes, pretenure_bytes);
        eden.buffer_bytes = align_down(MIN(eden.buffer_bytes, pretenure_bytes), OBJECT_ALIGN_BYTES);
    }
    sizer.input.is_nursery = true;
    if (new_bytes == 0) /* A pause goal may take it below its share of -Xms. */
        sizer.input.min_bytes = MIN(initial_bytes, SHRUNK_MIN_BYTES);
    new_bytes = initial_bytes; /* A program may read the flags. */
    max_new_bytes = max_bytes;

    old_generation = old;
    barriers->kinds |= BARRIER_CARD_MARK;
    cards_initialize(barriers);
    ages_initialize();
    size_t rest_bytes = gc_host->initial_bytes > initial_bytes ? gc_host->initial_bytes - initial_bytes
                                                               : align_up(gc_host->initial_bytes / 2, PAGE_BYTES);
    return (struct old_bounds){MIN(rest_bytes, old_max_bytes), old_max_bytes};
}

bool young_should_pretenure(size_t size_bytes) {
    return (pretenure_bytes != 0 && size_bytes >= pretenure_bytes) || !young_can_hold(size_bytes);
}

static void prepare_pause(void) {
    scavenger_prepare();
    /* Before the first collection nothing is known, so a full survivor space is assumed. */
    size_t survivor_bytes =
        collection_count == 0 ? bump_space_capacity_bytes(tospace) : bump_space_used_bytes(fromspace);
    bump_space_prefault(tospace, 2 * survivor_bytes);
    if (old_generation->prepare != NULL)
        old_generation->prepare(young_expected_promotion_bytes() + 2 * survivor_bytes);
}

struct object *young_allocate(struct mutator *mutator, size_t size_bytes) {
    if (bump_space_turns_nearly_full(&eden))
        prepare_pause();
    struct object *object = bump_space_allocate(&eden, mutator, size_bytes);
    return object == NULL && holds_overflow ? bump_space_allocate(fromspace, NULL, size_bytes) : object;
}

bool young_holds_overflow(void) {
    return holds_overflow;
}

bool young_can_hold(size_t size_bytes) {
    return size_bytes <= bump_space_capacity_bytes(&eden);
}

size_t young_expected_promotion_bytes(void) {
    return MIN((size_t)estimate_high(&promoted_bytes, 2), capacity_bytes());
}

size_t young_latest_promotion_bytes(void) {
    return (size_t)promoted_bytes.latest;
}

bool young_can_collect(size_t old_free_bytes) {
    return bump_space_used_bytes(tospace) == 0 && old_free_bytes >= MIN(young_expected_promotion_bytes(), used_bytes());
}

/* Originals that were copied stay forwarded; they are dead, and still parsable. */
static void clear_self_forwarding(const struct bump_space *space) {
    for (char *next = space->start; next < space->top; next += object_bytes((struct object *)next))
        ((struct object *)next)->status &= ~STATUS_SELF_FORWARDED;
}

static void swap_survivors(void) {
    struct bump_space *filled = tospace;
    __atomic_store_n(&tospace, fromspace, __ATOMIC_RELAXED); /* `young_spaces` may be reading them. */
    __atomic_store_n(&fromspace, filled, __ATOMIC_RELAXED);
}

struct scavenge young_begin_collection(void) {
    ASSERT(bump_space_used_bytes(tospace) == 0);
    sizer_begin(&sizer);
    bump_space_retire_buffers(&eden);
    holds_overflow = false;
    collection_count++;
    bool must_fail = forces_failure && collection_count % failure_interval == 0;
    return (struct scavenge){
        .old = old_generation,
        .young = reserved,
        .tospace = tospace,
        .threshold = must_fail ? 0 : ages_threshold(),
        .promotion_limit_bytes = must_fail ? bump_space_used_bytes(fromspace) / 4 : SIZE_MAX,
    };
}

void young_keep_fromspace(void) {
    estimate_add(&promoted_bytes, (double)used_bytes());
    young_failure_count++;
    clear_self_forwarding(&eden);
    clear_self_forwarding(fromspace);
}

void young_flip(const struct scavenge *scavenge) {
    ASSERT(!scavenge->has_failed);
    estimate_add(&promoted_bytes, (double)scavenge->promoted_bytes);
    gc_host->phase("Resize");
    ages_decide(scavenge->bytes_by_age, bump_space_capacity_bytes(tospace),
                bump_space_used_bytes(&eden) + bump_space_used_bytes(fromspace));
    bump_space_set_top(&eden, eden.start);
    bump_space_set_top(fromspace, fromspace->start);
    swap_survivors();
    size_t young_bytes = sizer_decide(&sizer, used_bytes(), capacity_bytes());
    if (young_bytes != capacity_bytes())
        resize(young_bytes);
    ASSERT(bump_space_used_bytes(&eden) == 0 && bump_space_used_bytes(tospace) == 0);
}

bool young_collect(void) {
    struct scavenge scavenge = young_begin_collection();
    scavenger_run(&scavenge);
    if (scavenge.has_failed)
        young_keep_fromspace();
    else
        young_flip(&scavenge);
    return !scavenge.has_failed;
}

void young_compact_heap(struct compaction_range *old) {
    bump_space_retire_buffers(&eden);
    struct extent old_before = {old->start, old->top};
    struct compaction_range ranges[1 + YOUNG_SPACE_COUNT] = {*old};
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        ranges[1 + i] = (struct compaction_range){all_spaces[i]->start, all_spaces[i]->top, all_spaces[i]->limit};
    compactor_slide(ranges, 1 + YOUNG_SPACE_COUNT, old_generation->crossing_map);
    *old = ranges[0];
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        bump_space_set_top(all_spaces[i], ranges[1 + i].top);
    if (bump_space_used_bytes(tospace) != 0)
        swap_survivors();

    cards_fill(old_before, CARD_CLEAN);
    holds_overflow = used_bytes() != 0;
    if (holds_overflow)
        cards_fill((struct extent){old->start, old->top}, CARD_DIRTY);
    /* Without young collections to correct it, one bad guess would rule them out for ever. */
    promoted_bytes.mean *= 0.75;
    promoted_bytes.deviation *= 0.75;
}

void young_follow_old(size_t old_before_bytes, size_t old_after_bytes, size_t needed_bytes) {
    size_t share_bytes = MIN(MAX(old_after_bytes / new_ratio, initial_bytes), extent_bytes(reserved));
    bool grew = old_after_bytes > old_before_bytes;
    if (old_after_bytes != old_before_bytes && grew == (share_bytes > capacity_bytes()))
        resize(align_down(share_bytes, PAGE_BYTES));
    if (needed_bytes > bump_space_free_bytes(&eden) && needed_bytes <= (size_t)(eden.end - eden.top))
        resize(extent_bytes(reserved));
}

void young_objects(struct extent objects[YOUNG_SPACE_COUNT]) {
    bump_space_retire_buffers(&eden);
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        objects[i] = (struct extent){all_spaces[i]->start, all_spaces[i]->top};
}

size_t young_spaces(struct space_usage *usage) {
    struct space_usage from = bump_space_usage(__atomic_load_n(&fromspace, __ATOMIC_RELAXED));
    struct space_usage to = bump_space_usage(__atomic_load_n(&tospace, __ATOMIC_RELAXED));
    usage[0] = bump_space_usage(&eden);
    usage[1] =
        (struct space_usage){from.name, from.used_bytes + to.used_bytes, from.committed_bytes + to.committed_bytes,
                             from.max_bytes + to.max_bytes, to.committed_bytes - to.used_bytes};
    return 2;
}

void young_walk(extent_visitor *visit, void *context) {
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        bump_space_walk(all_spaces[i], all_spaces[i] == tospace, visit, context);
}

void young_verify(void) {
    for (size_t i = 0; i < YOUNG_SPACE_COUNT; i++)
        bump_space_verify(all_spaces[i]);
}

const char *young_check_edge(struct object *holder, narrow_ref *slot) {
    bool is_old_to_young = !extent_contains(reserved, holder) && extent_contains(reserved, ref_decode(*slot));
    return is_old_to_young && !card_is_remembered(slot) ? "an old object points to a young one from a clean card"
                                                        : NULL;
}
