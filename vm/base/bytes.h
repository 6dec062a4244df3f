/* Moving, comparing, searching and converting runs of bytes and of UTF-16 characters, sixteen bytes at a time.
 *
 * Most runs are short, so these are inline, and none reads outside its run. A run that does not fill its last vector
 * ends with one that overlaps the one before. `shift` is log2 of a character's size: 0 for Latin-1, 1 for UTF-16. */
#ifndef VM_BASE_BYTES_H
#define VM_BASE_BYTES_H

#include <midden/object.h>

#include <smmintrin.h>
#include <string.h>

enum { VECTOR_BYTES = sizeof(__m128i), VECTOR_CHARS = VECTOR_BYTES / 2, SHORT_MOVE_BYTES = 8 * VECTOR_BYTES };

/* At any alignment. */
#define WORD_AT(type, bytes, position) \
    (((const struct __attribute__((packed)) { type word; } *)((bytes) + (position)))->word)

ALWAYS_INLINE __m128i vector_at(const void *address) {
    return _mm_loadu_si128(address);
}

/* Eight characters, as UTF-16. */
ALWAYS_INLINE __m128i chars_at(const void *text, unsigned shift, size_t index) {
    return shift ? vector_at((const uint16_t *)text + index)
                 : _mm_cvtepu8_epi16(_mm_loadl_epi64((const void *)((const uint8_t *)text + index)));
}

ALWAYS_INLINE uint16_t char_at(const void *text, unsigned shift, size_t index) {
    return shift ? ((const uint16_t *)text)[index] : ((const uint8_t *)text)[index];
}

/* Moves the run's two ends, which between them cover it. It reads both before it writes. */
#define MOVE_ENDS(type)                                                             \
    do {                                                                            \
        type head = *(const type *)from;                                            \
        type tail = *(const type *)((const char *)from + size_bytes - sizeof tail); \
        *(type *)to = head;                                                         \
        *(type *)((char *)to + size_bytes - sizeof tail) = tail;                    \
    } while (0)

/* As memmove, for at most SHORT_MOVE_BYTES. It splits no element whose size divides the run's. */
ALWAYS_INLINE void bytes_move_short(void *to, const void *from, size_t size_bytes) {
    typedef uint16_t two __attribute__((aligned(1)));
    typedef uint32_t four __attribute__((aligned(1)));
    typedef uint64_t eight __attribute__((aligned(1)));
    if (size_bytes <= VECTOR_BYTES) {
        if (size_bytes >= sizeof(eight))
            MOVE_ENDS(eight);
        else if (size_bytes >= sizeof(four))
            MOVE_ENDS(four);
        else if (size_bytes >= sizeof(two))
            MOVE_ENDS(two);
        else if (size_bytes != 0)
            MOVE_ENDS(uint8_t);
        return;
    }
    const __m128i_u *head = from, *tail = (const __m128i_u *)((const char *)from + size_bytes);
    __m128i_u *to_head = to, *to_tail = (__m128i_u *)((char *)to + size_bytes);
    __m128i first = head[0], last = tail[-1];
    if (size_bytes > 2 * (size_t)VECTOR_BYTES) {
        __m128i second = head[1], second_last = tail[-2];
        if (size_bytes > 4 * (size_t)VECTOR_BYTES) {
            __m128i a = head[2], b = head[3], y = tail[-4], z = tail[-3];
            to_head[2] = a, to_head[3] = b, to_tail[-4] = y, to_tail[-3] = z;
        }
        to_head[1] = second, to_tail[-2] = second_last;
    }
    to_head[0] = first, to_tail[-1] = last;
}

#undef MOVE_ENDS

ALWAYS_INLINE void bytes_move(void *to, const void *from, size_t size_bytes) {
    if (LIKELY(size_bytes <= SHORT_MOVE_BYTES))
        bytes_move_short(to, from, size_bytes);
    else
        memmove(to, from, size_bytes);
}

/* The position of the first byte that differs, or `size_bytes`. */
ALWAYS_INLINE size_t bytes_mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
#define COMPARE_WORDS(type, position)                                                     \
    do {                                                                                  \
        type difference = WORD_AT(type, left, position) ^ WORD_AT(type, right, position); \
        if (difference != 0)                                                              \
            return (position) + __builtin_ctzll(difference) / 8;                          \
    } while (0)
    if (size_bytes >= VECTOR_BYTES) {
        size_t position = 0, last = size_bytes - VECTOR_BYTES;
        for (; position + 4 * (size_t)VECTOR_BYTES <= size_bytes; position += 4 * (size_t)VECTOR_BYTES) {
            const __m128i_u *a = (const __m128i_u *)(left + position), *b = (const __m128i_u *)(right + position);
            __m128i differences = (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]);
            if (!_mm_testz_si128(differences, differences))
                break;
        }
        for (;; position += VECTOR_BYTES) {
            position = position < last ? position : last;
            uint16_t differing =
                ~_mm_movemask_epi8(_mm_cmpeq_epi8(vector_at(left + position), vector_at(right + position)));
            if (differing != 0)
                return position + __builtin_ctz(differing);
            if (position == last)
                break;
        }
    } else if (size_bytes >= sizeof(uint64_t)) {
        COMPARE_WORDS(uint64_t, 0);
        COMPARE_WORDS(uint64_t, size_bytes - sizeof(uint64_t));
    } else if (size_bytes >= sizeof(uint32_t)) {
        COMPARE_WORDS(uint32_t, 0);
        COMPARE_WORDS(uint32_t, size_bytes - sizeof(uint32_t));
    } else {
        for (size_t position = 0; position < size_bytes; position++)
            COMPARE_WORDS(uint8_t, position);
    }
    return size_bytes;
#undef COMPARE_WORDS
}

/* The same for characters, which may be of different sizes. */
ALWAYS_INLINE size_t chars_mismatch(const void *left, unsigned left_shift, const void *right, unsigned right_shift,
                                    size_t count) {
    if (left_shift == right_shift)
        return bytes_mismatch(left, right, count << left_shift) >> left_shift;
    size_t index = 0;
    while (index + VECTOR_CHARS <= count &&
           _mm_movemask_epi8(_mm_cmpeq_epi16(chars_at(left, left_shift, index), chars_at(right, right_shift, index))) ==
               UINT16_MAX)
        index += VECTOR_CHARS;
    while (index < count && char_at(left, left_shift, index) == char_at(right, right_shift, index))
        index++;
    return index;
}

/* How many bytes come before the first that is not ASCII. */
ALWAYS_INLINE size_t bytes_count_ascii(const uint8_t *bytes, size_t count) {
    const uint64_t high_bits = 0x8080808080808080U;
    size_t index = 0;
    for (; index + 4 * (size_t)VECTOR_BYTES <= count; index += 4 * (size_t)VECTOR_BYTES) {
        const __m128i_u *vectors = (const __m128i_u *)(bytes + index);
        if (_mm_movemask_epi8(vectors[0] | vectors[1] | vectors[2] | vectors[3]) != 0)
            break;
    }
    while (index + sizeof high_bits <= count && (WORD_AT(uint64_t, bytes, index) & high_bits) == 0)
        index += sizeof high_bits;
    if (count >= sizeof high_bits && count - index < sizeof high_bits &&
        (WORD_AT(uint64_t, bytes, count - sizeof high_bits) & high_bits) == 0)
        return count;
    while (index < count && bytes[index] <= INT8_MAX)
        index++;
    return index;
}

/* From Latin-1 to UTF-16. The runs do not overlap. */
ALWAYS_INLINE void chars_widen(uint16_t *to, const uint8_t *from, size_t count) {
    if (count < VECTOR_CHARS) {
        for (size_t index = 0; index < count; index++)
            to[index] = from[index];
        return;
    }
#pragma GCC unroll 2
    for (size_t index = 0; index + VECTOR_CHARS < count; index += VECTOR_CHARS)
        _mm_storeu_si128((void *)(to + index), chars_at(from, 0, index));
    _mm_storeu_si128((void *)(to + count - VECTOR_CHARS), chars_at(from, 0, count - VECTOR_CHARS));
}

/* Narrows eight characters from each of two places; false, with nothing written, if any has one of those bits. */
ALWAYS_INLINE bool try_narrowing(uint8_t *to, const uint16_t *from, size_t first, size_t second, __m128i wide_bits) {
    __m128i a = chars_at(from, 1, first), b = chars_at(from, 1, second);
    if (!_mm_testz_si128(a | b, wide_bits))
        return false;
    __m128i narrow = _mm_packus_epi16(a, b);
    if (second == first + VECTOR_CHARS) {
        _mm_storeu_si128((void *)(to + first), narrow);
    } else {
        _mm_storel_epi64((void *)(to + first), narrow);
        _mm_storel_epi64((void *)(to + second), _mm_unpackhi_epi64(narrow, narrow));
    }
    return true;
}

/* From UTF-16 to bytes, up to the first character above `max`, which is 0x7f or 0xff. Returns how many it wrote. */
ALWAYS_INLINE size_t chars_narrow(uint8_t *to, const uint16_t *from, size_t count, uint16_t max) {
    const __m128i wide_bits = _mm_set1_epi16((short)~max);
    size_t index = 0;
    while (index + 2 * (size_t)VECTOR_CHARS < count && try_narrowing(to, from, index, index + VECTOR_CHARS, wide_bits))
        index += 2 * (size_t)VECTOR_CHARS;
    if (count >= VECTOR_CHARS && count - index <= 2 * (size_t)VECTOR_CHARS) {
        size_t last = count - VECTOR_CHARS;
        if (try_narrowing(to, from, index < last ? index : last, last, wide_bits))
            return count;
    }
    for (; index < count && from[index] <= max; index++)
        to[index] = (uint8_t)from[index];
    return index;
}

#endif
