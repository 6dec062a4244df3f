/* The card table (GC Handbook, 11.8): a byte for every 512 bytes of the heap, dirtied by each reference store, and
 * above those a byte for every 64 cards, so that a search follows the dirty cards and not the size of the heap.
 * A card holds 128 words that could be slots. They are filtered with vector compares first, and only a card with a word
 * that looks like a young reference has its objects parsed. */
#ifndef COMMON_CARDS_H
#define COMMON_CARDS_H

#include "common/module.h"

/* Bit i stands for the four bytes at offset 4 * i of a card. */
typedef unsigned __int128 card_mask;

extern __attribute__((visibility("hidden"))) struct card_table card_table;

/* Gives the table to the barriers. The caller declares the kind that uses it. */
void cards_initialize(struct barriers *barriers);

ALWAYS_INLINE size_t card_index(const void *address) {
    return (uintptr_t)address >> CARD_SHIFT;
}

ALWAYS_INLINE char *card_start(size_t index) {
    return (char *)(index << CARD_SHIFT);
}

/* Under -XX:+VerifyGC: whether `cards_take_dirty` would find the address's card. */
ALWAYS_INLINE bool card_is_remembered(const void *address) {
    return card_table.cards[card_index(address)] != CARD_CLEAN &&
           card_table.groups[(uintptr_t)address >> CARD_GROUP_SHIFT] != CARD_CLEAN;
}

/* Sets every card that the extent touches, and for CARD_DIRTY their groups. */
void cards_fill(struct extent extent, uint8_t value);

/* With the world stopped: the first card of the first dirty group from `card`'s on, or `end` if none starts before. */
size_t cards_next_dirty_group(size_t card, size_t end);

/* With the world stopped: cleans the extent's dirty cards and lists their indices in order. Returns how many.
 * The extent starts a group. The cards that follow it in its last group are cleaned too. */
size_t cards_take_dirty(struct extent extent, uint32_t *indices);

/* The card's words whose values, as references, point into `target`. */
card_mask card_words_into(const char *card, struct extent target);

/* The object's slots that lie on the card, a Reference's referent included. */
card_mask card_slots_of(const char *card, struct object *object);

/* A crossing map finds the objects on a card of a space that is parsable. It is biased. Its entry for a card is an
 * object that starts before the card, and nearly always the last; the first card of a space has none. */
ALWAYS_INLINE narrow_ref *crossing_map_new(void) {
    return heap_table_new(CARD_SHIFT, sizeof(narrow_ref));
}

/* For each object or filler placed in the space. Relaxed: racing threads each store a true answer. */
ALWAYS_INLINE void crossing_map_record(narrow_ref *map, const void *start, size_t size_bytes) {
    size_t card = card_index(start) + 1;
    __atomic_store_n(&map[card], ref_encode(start), __ATOMIC_RELAXED);
    if (UNLIKELY(size_bytes > CARD_BYTES))
        while (card < card_index((const char *)start + size_bytes))
            __atomic_store_n(&map[++card], ref_encode(start), __ATOMIC_RELAXED);
}

/* With the line before it, where its first object probably starts, and its entry in the crossing map, if any. */
ALWAYS_INLINE void card_prefetch(const narrow_ref *map, size_t index) {
    for (ptrdiff_t offset_bytes = -CACHE_LINE_BYTES; offset_bytes < CARD_BYTES; offset_bytes += CACHE_LINE_BYTES)
        __builtin_prefetch(card_start(index) + offset_bytes);
    if (map != NULL)
        __builtin_prefetch(&map[index]);
}

/* Which of a card's `candidates` are slots. `objects` is the parsable part of the space. `is_live` may be NULL. */
card_mask crossing_map_slots(const narrow_ref *map, struct extent objects, const char *card, card_mask candidates,
                             bool (*is_live)(const struct object *object));

void crossing_map_verify(const narrow_ref *map, struct extent objects);

#endif
