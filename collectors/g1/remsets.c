#include "remsets.h"

#include <stdlib.h>

enum { COMMON_SET_COUNT = 8 };

static uint8_t
    *set_counts; /* biased, by card: how many sets it has entered in this cycle; relaxed, as it only elects */
static struct card_set common = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void remember(struct mutator *mutator, narrow_ref *slot) {
    (void)mutator;
    card_table_dirty(&card_table, slot);
}

void remsets_initialize(struct barriers *barriers) {
    cards_initialize(barriers);
    set_counts = heap_table_new(CARD_SHIFT, sizeof *set_counts);
    barriers->kinds |= BARRIER_CROSS_REGION;
    barriers->region_shift = region_shift;
    barriers->remember = remember;
}

bool remsets_is_common(const void *address) {
    return __atomic_load_n(&set_counts[card_index(address)], __ATOMIC_RELAXED) >= COMMON_SET_COUNT;
}

size_t remsets_common_count(void) {
    return common.indices.count;
}

/* Repeats are harmless. */
void remset_add(struct region *candidate, const narrow_ref *slot) {
    if (region_of(slot) == candidate || remsets_is_common(slot))
        return;
    struct card_set *set = &candidate->remset;
    uint32_t card = card_index(slot);
    pthread_mutex_lock(&set->lock);
    bool is_new = set->indices.count == 0 || set->indices.items[set->indices.count - 1] != card;
    if (is_new)
        ARRAY_PUSH(&set->indices, card);
    pthread_mutex_unlock(&set->lock);
    if (is_new && __atomic_add_fetch(&set_counts[card], 1, __ATOMIC_RELAXED) == COMMON_SET_COUNT) {
        pthread_mutex_lock(&common.lock);
        ARRAY_PUSH(&common.indices, card);
        pthread_mutex_unlock(&common.lock);
    }
}

/* A card's region may have been freed and used again since it was added. */
static void merge(const struct card_set *set) {
    for (size_t i = 0; i < set->indices.count; i++) {
        const char *card = card_start(set->indices.items[i]);
        const struct region *source = region_of(card);
        if (source->kind >= REGION_OLD && card < source->space.top)
            card_table_dirty(&card_table, card);
    }
}

void remsets_merge(struct region *const *candidates, size_t count) {
    for (size_t i = 0; i < count; i++)
        merge(&candidates[i]->remset);
    if (count > 0)
        merge(&common);
}

void remsets_reset(void) {
    common.indices.count = common.sorted_count = 0;
    FOR_EACH_REGION (region) {
        heap_table_fill(set_counts, CARD_SHIFT, (struct extent){region->space.start, region->space.end}, 0);
        gc_host->work_yield();
    }
}

static int compare_cards(const void *left, const void *right) {
    return (int)(*(const uint32_t *)left - *(const uint32_t *)right);
}

static bool set_contains(struct card_set *set, uint32_t card) {
    if (set->sorted_count != set->indices.count)
        qsort(set->indices.items, set->indices.count, sizeof card, compare_cards);
    set->sorted_count = set->indices.count;
    return set->indices.count > 0 &&
           bsearch(&card, set->indices.items, set->indices.count, sizeof card, compare_cards) != NULL;
}

const char *remsets_check_edge(const struct object *holder, const narrow_ref *slot) {
    struct region *source = region_of(slot), *target = region_of(ref_decode(*slot));
    if (region_is_young(source) || source == target ||
        (card_table.cards[card_index(slot)] == CARD_DIRTY && card_is_remembered(slot)))
        return NULL;
    if (region_is_young(target) || region_is_young_humongous(target))
        return "an old object points to a young one from a clean card";
    if (target->is_candidate && (const char *)holder >= region_of(holder)->rebuild_top &&
        !set_contains(remsets_is_common(slot) ? &common : &target->remset, card_index(slot)))
        return "an old object points into a candidate region from a clean card that is not in its remembered set";
    return NULL;
}
