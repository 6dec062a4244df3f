#include "common/bitmap.h"

#include <string.h>

enum range_change { RANGE_SET, RANGE_SET_ATOMIC, RANGE_CLEAR, RANGE_CLEAR_ATOMIC };

struct bitmap bitmap_new(void) {
    return (struct bitmap){heap_table_new(BITMAP_WORD_SHIFT, sizeof(uint64_t))};
}

ALWAYS_INLINE void change_word(uint64_t *word, uint64_t mask, enum range_change change) {
    if (change == RANGE_SET_ATOMIC)
        __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
    else if (change == RANGE_CLEAR_ATOMIC)
        __atomic_fetch_and(word, ~mask, __ATOMIC_RELAXED);
    else
        *word = change == RANGE_SET ? *word | mask : *word & ~mask;
}

ALWAYS_INLINE void change_range(struct bitmap bitmap, const char *start, const char *end, enum range_change change) {
    if (start >= end)
        return;
    const char *final = end - OBJECT_ALIGN_BYTES;
    uint64_t *first = bitmap_word(bitmap, start), *last = bitmap_word(bitmap, final);
    uint64_t first_mask = -bitmap_bit(start), last_mask = bitmap_bit(final) * 2 - 1;
    if (first == last) {
        change_word(first, first_mask & last_mask, change);
        return;
    }
    change_word(first, first_mask, change);
    change_word(last, last_mask, change);
    if (change == RANGE_SET_ATOMIC || change == RANGE_CLEAR_ATOMIC) {
        for (uint64_t *word = first + 1; word < last; word++)
            __atomic_store_n(word, change == RANGE_SET_ATOMIC ? UINT64_MAX : 0, __ATOMIC_RELAXED);
    } else if (last - first > 1) {
        memset(first + 1, change == RANGE_SET ? 0xff : 0, (size_t)(last - first - 1) * sizeof *first);
    }
}

void bitmap_set_range(struct bitmap bitmap, const char *start, const char *end) {
    change_range(bitmap, start, end, RANGE_SET);
}

void bitmap_set_range_atomic(struct bitmap bitmap, const char *start, const char *end) {
    change_range(bitmap, start, end, RANGE_SET_ATOMIC);
}

void bitmap_clear_range(struct bitmap bitmap, const char *start, const char *end) {
    change_range(bitmap, start, end, RANGE_CLEAR);
}

void bitmap_clear_range_atomic(struct bitmap bitmap, const char *start, const char *end) {
    change_range(bitmap, start, end, RANGE_CLEAR_ATOMIC);
}
