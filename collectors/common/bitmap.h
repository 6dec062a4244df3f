/* A side bitmap with a bit for every 8 bytes of the heap. */
#ifndef COMMON_BITMAP_H
#define COMMON_BITMAP_H

#include "common/module.h"

enum { BITMAP_WORD_SHIFT = 9, BITMAP_WORD_SPAN_BYTES = 1 << BITMAP_WORD_SHIFT };

struct bitmap {
    uint64_t *words; /* biased: bit `ref % 64` of words[ref / 64] */
};

struct bitmap bitmap_new(void);

ALWAYS_INLINE uint64_t *bitmap_word(struct bitmap bitmap, const void *address) {
    return &bitmap.words[(uintptr_t)address >> BITMAP_WORD_SHIFT];
}

ALWAYS_INLINE unsigned bitmap_bit_index(const void *address) {
    return ((uintptr_t)address >> OBJECT_ALIGN_SHIFT) % 64;
}

ALWAYS_INLINE uint64_t bitmap_bit(const void *address) {
    return 1ULL << bitmap_bit_index(address);
}

/* Relaxed, as are the `_atomic` functions: a bit elects a thread or records a fact, and publishes no data. */
ALWAYS_INLINE bool bitmap_test(struct bitmap bitmap, const void *address) {
    return __atomic_load_n(bitmap_word(bitmap, address), __ATOMIC_RELAXED) >> bitmap_bit_index(address) & 1;
}

/* True if the bit was clear. */
ALWAYS_INLINE bool bitmap_set(struct bitmap bitmap, const void *address) {
    uint64_t *word = bitmap_word(bitmap, address), old = *word;
    *word = old | bitmap_bit(address);
    return !(old & bitmap_bit(address));
}

ALWAYS_INLINE bool bitmap_set_atomic(struct bitmap bitmap, const void *address) {
    uint64_t bit = bitmap_bit(address);
    return !bitmap_test(bitmap, address) &&
           !(__atomic_fetch_or(bitmap_word(bitmap, address), bit, __ATOMIC_RELAXED) & bit);
}

ALWAYS_INLINE void bitmap_clear(struct bitmap bitmap, const void *address) {
    *bitmap_word(bitmap, address) &= ~bitmap_bit(address);
}

void bitmap_set_range(struct bitmap bitmap, const char *start, const char *end);
void bitmap_set_range_atomic(struct bitmap bitmap, const char *start, const char *end);
void bitmap_clear_range(struct bitmap bitmap, const char *start, const char *end);
void bitmap_clear_range_atomic(struct bitmap bitmap, const char *start, const char *end);

/* Of the bits for `size_bytes` from `start`, those that share a word of the bitmap with the first. */
ALWAYS_INLINE uint64_t bitmap_first_word_mask(const void *start, size_t size_bytes) {
    return UINT64_MAX >> (64 - MIN(size_bytes / OBJECT_ALIGN_BYTES, 64)) << bitmap_bit_index(start);
}

ALWAYS_INLINE const char *bitmap_word_end(const void *address) {
    return (const char *)align_down((uintptr_t)address, BITMAP_WORD_SPAN_BYTES) + BITMAP_WORD_SPAN_BYTES;
}

/* `bitmap_set_range` for one object, whose bits are nearly always in one word of the bitmap. The size is not 0. */
ALWAYS_INLINE void bitmap_set_words(struct bitmap bitmap, const void *start, size_t size_bytes) {
    *bitmap_word(bitmap, start) |= bitmap_first_word_mask(start, size_bytes);
    if (UNLIKELY((const char *)start + size_bytes > bitmap_word_end(start)))
        bitmap_set_range(bitmap, bitmap_word_end(start), (const char *)start + size_bytes);
}

/* The same among racing threads. True for the one that finds the bits clear, and sets them. */
ALWAYS_INLINE bool bitmap_claim_words(struct bitmap bitmap, const void *start, size_t size_bytes) {
    uint64_t *word = bitmap_word(bitmap, start), bits = __atomic_load_n(word, __ATOMIC_RELAXED);
    uint64_t mask = bitmap_first_word_mask(start, size_bytes);
    do {
        if (bits & mask)
            return false;
    } while (!__atomic_compare_exchange_n(word, &bits, bits | mask, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    if (UNLIKELY((const char *)start + size_bytes > bitmap_word_end(start)))
        bitmap_set_range_atomic(bitmap, bitmap_word_end(start), (const char *)start + size_bytes);
    return true;
}

/* Searches a word at a time. `flip` is all ones to look for a clear bit, and 0 for a set one. */
ALWAYS_INLINE char *bitmap_find(struct bitmap bitmap, char *start, char *end, uint64_t flip) {
    if (start >= end)
        return end;
    const uint64_t *word = bitmap_word(bitmap, start), *last = bitmap_word(bitmap, end - 1);
    uint64_t bits = (__atomic_load_n(word, __ATOMIC_RELAXED) ^ flip) & -bitmap_bit(start);
    while (bits == 0) {
        if (word == last)
            return end;
        bits = __atomic_load_n(++word, __ATOMIC_RELAXED) ^ flip;
    }
    char *found = (char *)(((uintptr_t)(word - bitmap.words) * 64 + __builtin_ctzll(bits)) << OBJECT_ALIGN_SHIFT);
    return MIN(found, end);
}

/* The first address from `start` whose bit is set, or `end`. */
ALWAYS_INLINE char *bitmap_next_set(struct bitmap bitmap, char *start, char *end) {
    return bitmap_find(bitmap, start, end, 0);
}

ALWAYS_INLINE char *bitmap_next_clear(struct bitmap bitmap, char *start, char *end) {
    return bitmap_find(bitmap, start, end, UINT64_MAX);
}

#endif
