#include "common/cards.h"

#include <immintrin.h>
#include <string.h>

enum { CARD_WORDS = CARD_BYTES / sizeof(narrow_ref) };

struct card_table card_table;

void cards_initialize(struct barriers *barriers) {
    card_table = (struct card_table){heap_table_new(CARD_SHIFT, 1), heap_table_new(CARD_GROUP_SHIFT, 1)};
    barriers->card_table = card_table;
}

void cards_fill(struct extent extent, uint8_t value) {
    heap_table_fill(card_table.cards, CARD_SHIFT, extent, value);
    if (value == CARD_DIRTY)
        heap_table_fill(card_table.groups, CARD_GROUP_SHIFT, extent, value);
}

size_t cards_next_dirty_group(size_t card, size_t end) {
    if (card >= end)
        return end;
    size_t first = card / GROUP_CARDS, last = (end - 1) / GROUP_CARDS;
    const uint8_t *found = memchr(&card_table.groups[first], CARD_DIRTY, last + 1 - first);
    return found != NULL ? (size_t)(found - card_table.groups) * GROUP_CARDS : end;
}

/* A bit for each of a group's cards that is not clean. */
static uint64_t dirty_bits(const uint8_t *cards) {
    const __m128i *vectors = (const __m128i *)cards;
    uint64_t clean = 0;
    for (unsigned i = 0; i < 4; i++)
        clean |= (uint64_t)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128(vectors + i), _mm_setzero_si128()))
                 << 16 * i;
    return ~clean;
}

size_t cards_take_dirty(struct extent extent, uint32_t *indices) {
    size_t count = 0, end = card_index(extent.end + CARD_BYTES - 1);
    for (size_t card = card_index(extent.start); (card = cards_next_dirty_group(card, end)) < end;
         card += GROUP_CARDS) {
        size_t width = MIN(end - card, GROUP_CARDS);
        uint64_t bits = dirty_bits(&card_table.cards[card]) & ~0ULL >> (GROUP_CARDS - width);
        memset(&card_table.cards[card], CARD_CLEAN, GROUP_CARDS);
        card_table.groups[card / GROUP_CARDS] = CARD_CLEAN;
        for (; bits != 0; bits &= bits - 1)
            indices[count++] = card + __builtin_ctzll(bits);
    }
    return count;
}

/* Each takes 64 words, and tests `word - first <= span` without sign. */
static uint64_t words_within_sse(const char *words, narrow_ref first, narrow_ref span) {
    uint64_t bits = 0;
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        __m128i offsets = _mm_sub_epi32(_mm_load_si128((const __m128i *)words + i), _mm_set1_epi32(first));
        __m128i within = _mm_cmpeq_epi32(_mm_min_epu32(offsets, _mm_set1_epi32(span)), offsets);
        bits |= (uint64_t)_mm_movemask_ps(_mm_castsi128_ps(within)) << 4 * i;
    }
    return bits;
}

__attribute__((target("avx2"))) static uint64_t words_within_avx2(const char *words, narrow_ref first,
                                                                  narrow_ref span) {
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++) {
        __m256i offsets = _mm256_sub_epi32(_mm256_load_si256((const __m256i *)words + i), _mm256_set1_epi32(first));
        __m256i within = _mm256_cmpeq_epi32(_mm256_min_epu32(offsets, _mm256_set1_epi32(span)), offsets);
        bits |= (uint64_t)_mm256_movemask_ps(_mm256_castsi256_ps(within)) << 8 * i;
    }
    return bits;
}

card_mask card_words_into(const char *card, struct extent target) {
    narrow_ref first = ref_encode((struct object *)target.start), span = extent_bytes(target) / OBJECT_ALIGN_BYTES - 1;
    __auto_type within = __builtin_cpu_supports("avx2") ? words_within_avx2 : words_within_sse;
    return within(card, first, span) | (card_mask)within(card + CARD_BYTES / 2, first, span) << 64;
}

/* `mask` describes words from `offset` words past the start of the card, which may be negative. */
static card_mask place(uint64_t mask, ptrdiff_t offset) {
    if (offset < 0)
        return offset > -64 ? mask >> -offset : 0;
    return offset < CARD_WORDS ? (card_mask)mask << offset : 0;
}

static card_mask words_below(ptrdiff_t offset) {
    return offset >= CARD_WORDS ? ~(card_mask)0 : ((card_mask)1 << MAX(offset, 0)) - 1;
}

ALWAYS_INLINE card_mask slots_of(const char *card, const struct layout *layout, struct object *object) {
    ptrdiff_t offset = (narrow_ref *)object - (const narrow_ref *)card;
    if (layout->traits & LAYOUT_REF_ARRAY) {
        ptrdiff_t first = array_slots(object) - (const narrow_ref *)card;
        return words_below(first + array_length(object)) & ~words_below(first);
    }
    uint64_t referent = layout->traits & LAYOUT_REFERENCE ? 1 << REFERENT_OFFSET / sizeof(narrow_ref) : 0;
    card_mask slots = place(layout->ref_mask | referent, offset);
    if (UNLIKELY(layout->traits & LAYOUT_FAR_REFS))
        for (ptrdiff_t i = 1; i * 256 < layout->base_bytes; i++)
            slots |= place(layout->far_masks[i - 1], offset + i * 64);
    return slots;
}

card_mask card_slots_of(const char *card, struct object *object) {
    return slots_of(card, object_layout(object), object);
}

/* Walks from the object at `next` to the one that covers `address`, and gives its end too. Neighbours are often of one
 * class; stepping over those by the size in hand spares each step the wait for a header and a layout. */
ALWAYS_INLINE struct object *object_at(const struct layout *layouts, char *next, const char *address, char **end) {
    for (;;) {
        uint32_t class_index = object_class_index((struct object *)next);
        const struct layout *layout = &layouts[class_index];
        size_t size_bytes = layout_object_bytes(layout, (struct object *)next);
        uint32_t like_index = layout->traits & LAYOUT_ARRAY ? 0 : class_index;
        do {
            next += size_bytes;
            if (next > address) {
                *end = next;
                return (struct object *)(next - size_bytes);
            }
        } while (object_class_index((struct object *)next) == like_index);
    }
}

card_mask crossing_map_slots(const narrow_ref *map, struct extent objects, const char *card, card_mask candidates,
                             bool (*is_live)(const struct object *object)) {
    const struct layout *layouts = gc_host->layouts;
    char *next = card == objects.start ? objects.start : (char *)ref_decode(map[card_index(card)]);
    card_mask slots = 0;
    for (card_mask rest = candidates; rest != 0; rest &= ~words_below((narrow_ref *)next - (const narrow_ref *)card)) {
        unsigned word = (uint64_t)rest != 0 ? __builtin_ctzll(rest) : 64 + __builtin_ctzll(rest >> 64);
        const char *candidate = card + word * sizeof(narrow_ref);
        if (candidate >= objects.end)
            break;
        struct object *object = object_at(layouts, next, candidate, &next);
        if (is_live == NULL || is_live(object))
            slots |= slots_of(card, layout_of(layouts, object), object);
    }
    return slots & candidates;
}

void crossing_map_verify(const narrow_ref *map, struct extent objects) {
    char *next = objects.start;
    for (size_t card = card_index(objects.start) + 1; card_start(card) < objects.end; card++) {
        char *entry = (char *)ref_decode(map[card]);
        while (next < MIN(entry, objects.end))
            next += object_bytes((struct object *)next);
        if (next != entry || entry >= card_start(card))
            gc_host->fatal("the crossing map gives %p, which is no object, for the card at %p", (void *)entry,
                           (void *)card_start(card));
    }
}
