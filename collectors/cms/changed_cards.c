#include "changed_cards.h"

/* Not clean, so young collections still scan the card; not dirty, so a store shows. */
enum { CARD_PRECLEANED = 2 };
enum { PREFETCH_CARDS = 4, WORD_CARDS = sizeof(uint64_t) };
static const uint64_t WORD_DIRTY = 0x0101010101010101 * CARD_DIRTY;

static uint8_t *mod_union; /* biased, by card */

void changed_cards_initialize(void) {
    mod_union = heap_table_new(CARD_SHIFT, 1);
}

bool changed_cards_contain(const void *address) {
    return card_table.cards[card_index(address)] == CARD_DIRTY || mod_union[card_index(address)] == CARD_DIRTY;
}

/* Relaxed: the table is read after the workers have finished. */
void changed_cards_add(struct extent extent) {
    for (size_t card = card_index(extent.start); card_start(card) < extent.end; card++)
        __atomic_store_n(&mod_union[card], CARD_DIRTY, __ATOMIC_RELAXED);
}

/* Turns dirty cards into precleaned ones. */
static void preclean_all(struct extent old, bool adds_to_union) {
    uint64_t *words = (uint64_t *)card_table.cards, *unions = (uint64_t *)mod_union;
    size_t card = card_index(old.start), end = card_index(old.end + CARD_BYTES - 1);
    for (; (card = cards_next_dirty_group(card, end)) < end; card += GROUP_CARDS) {
        for (size_t i = card / WORD_CARDS; i * WORD_CARDS < MIN(card + GROUP_CARDS, end); i++) {
            uint64_t dirty = words[i] & WORD_DIRTY;
            words[i] += dirty * (CARD_PRECLEANED - CARD_DIRTY);
            if (adds_to_union)
                unions[i] |= dirty;
        }
    }
}

void changed_cards_before_young(struct extent old) {
    preclean_all(old, true);
}

void changed_cards_after_young(struct extent old) {
    preclean_all(old, false);
}

/* A bit in each byte whose card has changed. Relaxed: a card that is missed now stays dirty for the remark. */
static uint64_t changed_in_word(size_t first_card) {
    uint64_t dirty = __atomic_load_n((uint64_t *)&card_table.cards[first_card], __ATOMIC_RELAXED);
    return (dirty | *(uint64_t *)&mod_union[first_card]) & WORD_DIRTY;
}

/* The cards are listed first, so that they can be fetched ahead. */
size_t changed_cards_take(struct extent batch, void (*rescan)(const char *card), struct bitmap marks,
                          const narrow_ref *crossing_map) {
    uint32_t listed[CHANGED_CARDS_BATCH_BYTES / CARD_BYTES];
    size_t count = 0;
    for (size_t first = card_index(batch.start); card_start(first) < batch.end; first += WORD_CARDS) {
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
            card_prefetch(crossing_map, listed[i]);
        if (i >= PREFETCH_CARDS)
            rescan(card_start(listed[i - PREFETCH_CARDS]));
    }
    return count;
}
