/* Searching a string. A vector of positions is tried at once, for the first and the last character of what is wanted;
 * only a position that has both is compared in full (Mula, "SIMD-friendly algorithms for substring searching"). */
#include "vm/intrinsics/strings.h"

/* A search may take time in proportion to both lengths. After this many characters of false matches, and one more for
 * each position, it leaves the search to the library, which can be stopped for a pause. */
enum { FALSE_MATCH_LIMIT = 1 << 20 };

struct text {
    const uint8_t *start;
    unsigned shift;
    ptrdiff_t length;
};

/* A bit for each byte of the vector at `index`, set if the byte is the first of a character that equals `wanted`. */
ALWAYS_INLINE unsigned matches_at(struct text text, ptrdiff_t index, uint16_t wanted) {
    __m128i vector = vector_at(text.start + index * (1 << text.shift));
    return text.shift ? _mm_movemask_epi8(_mm_cmpeq_epi16(vector, _mm_set1_epi16((short)wanted))) & 0x5555
                      : _mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_set1_epi8((char)wanted)));
}

ALWAYS_INLINE struct intrinsic_result search(struct text text, struct text wanted, ptrdiff_t index) {
    ptrdiff_t last_offset = wanted.length - 1, end = text.length - last_offset, wasted = 0;
    uint16_t first = char_at(wanted.start, wanted.shift, 0), last = char_at(wanted.start, wanted.shift, last_offset);
    const ptrdiff_t lanes = VECTOR_BYTES >> text.shift;
    for (; index < end; index += lanes) {
        unsigned candidates = 0;
        while (index + lanes <= end &&
               (candidates = matches_at(text, index, first) & matches_at(text, index + last_offset, last)) == 0)
            index += lanes;
        if (index + lanes > end) { /* The last vector starts earlier, at worst in the array's header. */
            ptrdiff_t back = end - lanes;
            candidates = (matches_at(text, back, first) & matches_at(text, back + last_offset, last)) >>
                         ((index - back) << text.shift);
        }
        for (; candidates != 0; candidates &= candidates - 1) {
            ptrdiff_t position = index + (__builtin_ctz(candidates) >> text.shift);
            ptrdiff_t same = (ptrdiff_t)chars_mismatch(text.start + (position << text.shift), text.shift, wanted.start,
                                                       wanted.shift, last_offset);
            if (same == last_offset)
                return give_i(position);
            if ((wasted += same) > FALSE_MATCH_LIMIT + position)
                return DECLINED;
        }
    }
    return give_i(-1);
}

ALWAYS_INLINE struct intrinsic_result find_string(struct intrinsic_call call, unsigned shift, unsigned wanted_shift) {
    struct object *array = OBJECT_ARGUMENT(0), *wanted = OBJECT_ARGUMENT(2);
    int32_t length = ARGUMENT(1).i, wanted_length = ARGUMENT(3).i, start = ARGUMENT(4).i;
    if (!text_has_range(array, shift, 0, length) || !text_has_range(wanted, wanted_shift, 0, wanted_length) ||
        UNLIKELY(wanted_length == 0 || start < 0))
        return DECLINED;
    if (wanted_length > length)
        return give_i(-1);
    return search((struct text){bytes_of(array), shift, length},
                  (struct text){bytes_of(wanted), wanted_shift, wanted_length}, start);
}

LONG_BODY(latin1_find) {
    return find_string(call, 0, 0);
}

LONG_BODY(utf16_find) {
    return find_string(call, 1, 1);
}

LONG_BODY(utf16_find_latin1) {
    return find_string(call, 1, 0);
}

LONG_BODY(utf16_find_char) {
    struct object *array = OBJECT_ARGUMENT(0);
    uint16_t character = (uint16_t)ARGUMENT(1).i;
    int32_t start = ARGUMENT(2).i, end = ARGUMENT(3).i;
    if (!text_has_range(array, 1, 0, end) || UNLIKELY(character != ARGUMENT(1).i || start < 0 || start > end))
        return DECLINED;
    return search((struct text){bytes_of(array), 1, end}, (struct text){(uint8_t *)&character, 1, 1}, start);
}
