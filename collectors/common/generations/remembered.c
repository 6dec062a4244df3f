#include "common/remembered.h"

enum { TEAM_MIN_CARDS = 2 * KB, SEARCH_BATCH_CARDS = 256, PREFETCH_DISTANCE_CARDS = 4 };

struct search {
    struct remembered_set *set;
    const struct old_generation *old;
    struct extent young;
    size_t cursor;
};

static void find_slots(void *context, unsigned worker) {
    (void)worker;
    struct search *search = context;
    struct remembered_set *set = search->set;
    for (size_t i, end; team_claim(&search->cursor, set->count, SEARCH_BATCH_CARDS, &i, &end);) {
        for (; i < end; i++) {
            card_prefetch(search->old->crossing_map, set->cards[MIN(i + PREFETCH_DISTANCE_CARDS, end - 1)]);
            const char *card = card_start(set->cards[i]);
            card_mask candidates = card_words_into(card, search->young);
            set->slots[i] = candidates != 0 ? search->old->slots(card, candidates) : 0;
        }
    }
}

void remembered_set_initialize(struct remembered_set *set) {
    size_t card_count = gc_host->max_bytes / CARD_BYTES;
    *set = (struct remembered_set){gc_host->side_table_new(card_count * sizeof *set->cards),
                                   gc_host->side_table_new(card_count * sizeof *set->slots)};
    prefault(set->cards, sizeof *set->cards);
    prefault(set->slots, sizeof *set->slots);
}

void remembered_set_add_dirty(struct remembered_set *set, struct extent extent) {
    set->count += cards_take_dirty(extent, set->cards + set->count);
}

void remembered_set_find_slots(struct remembered_set *set, const struct old_generation *old, struct extent young) {
    set->cursor = 0;
    struct search search = {set, old, young};
    if (set->count >= TEAM_MIN_CARDS)
        team_run(find_slots, &search);
    else
        find_slots(&search, 0);
}
