/* Intrinsics that read, compare and search strings. Like those for arrays, they do not poll. */
#ifndef VM_INTRINSICS_STRINGS_H
#define VM_INTRINSICS_STRINGS_H

#include "vm/intrinsics/arrays.h"

/* As `array_has_range`, for a byte[] that holds characters of `1 << shift` bytes. */
ALWAYS_INLINE bool text_has_range(const struct object *bytes, unsigned shift, int32_t start, int32_t count) {
    return LIKELY(bytes != NULL && (start | count) >= 0 &&
                  (uint32_t)start + (uint32_t)count <= array_length(bytes) >> shift);
}

/* 0 for Latin-1 and 1 for UTF-16: log2 of a character's size. */
ALWAYS_INLINE unsigned string_coder(const struct object *string) {
    return FIELD_AT(uint8_t, string, known.string_coder_offset);
}

/* NULL for null, for a string whose constructor has not run, and for bytes that may be moving. */
ALWAYS_INLINE struct object *string_bytes(const struct object *string) {
    return UNLIKELY(string == NULL) ? NULL : unless_stale(HEAP_LOAD(narrow_ref, string, known.string_value_offset));
}

/* NULL also if the string is not Latin-1. */
ALWAYS_INLINE struct object *latin1_bytes(const struct object *string) {
    struct object *bytes = string_bytes(string);
    return UNLIKELY(bytes == NULL || string_coder(string) != 0) ? NULL : bytes;
}

INTRINSIC(string_length) {
    struct object *bytes = string_bytes(OBJECT_ARGUMENT(0));
    return UNLIKELY(bytes == NULL) ? DECLINED : give_i(array_length(bytes) >> string_coder(OBJECT_ARGUMENT(0)));
}

INTRINSIC(string_char_at) {
    struct object *bytes = string_bytes(OBJECT_ARGUMENT(0));
    uint32_t index = ARGUMENT(1).i;
    if (UNLIKELY(bytes == NULL))
        return DECLINED;
    if (LIKELY(string_coder(OBJECT_ARGUMENT(0)) == 0))
        return LIKELY(index < array_length(bytes)) ? give_i(bytes_of(bytes)[index]) : DECLINED;
    return LIKELY(index < array_length(bytes) / 2) ? give_i(((uint16_t *)bytes_of(bytes))[index]) : DECLINED;
}

INTRINSIC(string_equals) {
    struct object *string = OBJECT_ARGUMENT(0), *other = OBJECT_ARGUMENT(1);
    if (UNLIKELY(string == NULL))
        return DECLINED;
    if (string == other)
        return give_i(true);
    if (other == NULL || object_class_index(other) != object_class_index(string) ||
        string_coder(other) != string_coder(string))
        return give_i(false);
    return give_equality(string_bytes(string), string_bytes(other), 0);
}

INTRINSIC(string_starts_with) {
    struct object *bytes = latin1_bytes(OBJECT_ARGUMENT(0)), *wanted = latin1_bytes(OBJECT_ARGUMENT(1));
    if (UNLIKELY(bytes == NULL || wanted == NULL))
        return DECLINED;
    int32_t start = ARGUMENT(2).i, length = (int32_t)array_length(wanted);
    return give_i(array_has_range(bytes, start, length) &&
                  elements_mismatch(bytes_of(bytes) + start, bytes_of(wanted), length) == (size_t)length);
}

/* Apart, so that the usual comparison needs no frame. `surplus` is the result if the first `count` are equal. */
struct intrinsic_result order_long_texts(const uint8_t *left, unsigned left_shift, const uint8_t *right,
                                         unsigned right_shift, size_t count, int32_t surplus);

/* For the methods that take (left, right, left_length, right_length), with lengths in characters. */
ALWAYS_INLINE struct intrinsic_result give_order(struct intrinsic_call call, unsigned left_shift,
                                                 unsigned right_shift) {
    int32_t left_length = ARGUMENT(2).i, right_length = ARGUMENT(3).i,
            surplus = (int32_t)((uint32_t)left_length - right_length);
    if (!text_has_range(OBJECT_ARGUMENT(0), left_shift, 0, left_length) ||
        !text_has_range(OBJECT_ARGUMENT(1), right_shift, 0, right_length))
        return DECLINED;
    const uint8_t *left = bytes_of(OBJECT_ARGUMENT(0)), *right = bytes_of(OBJECT_ARGUMENT(1));
    size_t common = (uint32_t)(surplus < 0 ? left_length : right_length);
    size_t position = left_shift == right_shift ? leading_mismatch(left, right, common << left_shift) : VECTOR_BYTES;
    if (position == VECTOR_BYTES)
        return order_long_texts(left, left_shift, right, right_shift, common, surplus);
    size_t index = position >> left_shift;
    return give_i(index < common ? char_at(left, left_shift, index) - char_at(right, right_shift, index) : surplus);
}

INTRINSIC(latin1_compare) {
    return give_order(call, 0, 0);
}

INTRINSIC(utf16_compare) {
    return give_order(call, 1, 1);
}

INTRINSIC(mixed_compare) {
    return give_order(call, 0, 1);
}

ALWAYS_INLINE struct intrinsic_result give_position(struct object *array, const uint8_t *found) {
    return give_i(found == NULL ? -1 : found - bytes_of(array));
}

ALWAYS_INLINE struct intrinsic_result find_char(struct object *array, uint32_t character, uint32_t start, int32_t end) {
    if (!array_has_range(array, 0, end) || UNLIKELY(character > UINT8_MAX || start > (uint32_t)end))
        return DECLINED;
    if (end - start <= VECTOR_BYTES) {
        __m128i same = _mm_cmpeq_epi8(vector_at(bytes_of(array) + end - VECTOR_BYTES), _mm_set1_epi8((char)character));
        unsigned found = last_bits(same, end - start);
        return give_i(found == 0 ? -1 : (int32_t)start + __builtin_ctz(found));
    }
    return give_position(array, memchr(bytes_of(array) + start, (int)character, end - start));
}

INTRINSIC(latin1_find_char) {
    struct object *array = OBJECT_ARGUMENT(0);
    return UNLIKELY(array == NULL) ? DECLINED
                                   : find_char(array, ARGUMENT(1).i, ARGUMENT(2).i, (int32_t)array_length(array));
}

INTRINSIC(latin1_find_char_before) {
    return find_char(OBJECT_ARGUMENT(0), ARGUMENT(1).i, ARGUMENT(2).i, ARGUMENT(3).i);
}

INTRINSIC(latin1_find_last_char) {
    struct object *array = OBJECT_ARGUMENT(0);
    uint32_t character = ARGUMENT(1).i;
    if (!array_has_range(array, ARGUMENT(2).i, 1) || UNLIKELY(character > UINT8_MAX))
        return DECLINED;
    return give_position(array, memrchr(bytes_of(array), (int)character, ARGUMENT(2).i + 1));
}

/* In search.c. The first takes (text, character, start, end); the others (text, length, wanted, its length, start). */
LONG_INTRINSIC(utf16_find_char, 4)
LONG_INTRINSIC(latin1_find, 5)
LONG_INTRINSIC(utf16_find, 5)
LONG_INTRINSIC(utf16_find_latin1, 5)

/* The character that (bytes, index) name, or NULL. */
ALWAYS_INLINE uint16_t *utf16_element(struct intrinsic_call call) {
    struct object *array = OBJECT_ARGUMENT(0);
    uint32_t index = ARGUMENT(1).i;
    return LIKELY(array != NULL && index < array_length(array) / 2) ? (uint16_t *)bytes_of(array) + index : NULL;
}

INTRINSIC(utf16_char) {
    const uint16_t *element = utf16_element(call);
    return element == NULL ? DECLINED : give_i(*element);
}

INTRINSIC(utf16_put_char) {
    uint16_t *element = utf16_element(call);
    if (element == NULL)
        return DECLINED;
    *element = (uint16_t)ARGUMENT(2).i;
    return give_nothing();
}

#endif
