/* Intrinsics for strings and their builders. Like those for arrays, they do not poll. */
#ifndef VM_INTRINSICS_STRINGS_H
#define VM_INTRINSICS_STRINGS_H

#include "vm/intrinsics/arrays.h"

/* Declines for null. */
ALWAYS_INLINE struct intrinsic_result give_equality(struct object *left, struct object *right) {
    if (UNLIKELY(left == NULL || right == NULL))
        return DECLINED;
    size_t length = array_length(left);
    return give_i(length == array_length(right) && first_difference(bytes_of(left), bytes_of(right), length) == length);
}

INTRINSIC(bytes_equal) {
    return give_equality(OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(1));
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
    return give_equality(string_bytes(string), string_bytes(other));
}

INTRINSIC(string_starts_with) {
    struct object *bytes = latin1_bytes(OBJECT_ARGUMENT(0)), *wanted = latin1_bytes(OBJECT_ARGUMENT(1));
    if (UNLIKELY(bytes == NULL || wanted == NULL))
        return DECLINED;
    int32_t start = ARGUMENT(2).i, length = (int32_t)array_length(wanted);
    return give_i(array_has_range(bytes, start, length) &&
                  first_difference(bytes_of(bytes) + start, bytes_of(wanted), length) == (size_t)length);
}

/* Counts that many more characters in a Latin-1 builder, and returns where they go; NULL if it has no room. */
ALWAYS_INLINE uint8_t *builder_extend(struct object *builder, int32_t length) {
    if (UNLIKELY(builder == NULL || FIELD_AT(uint8_t, builder, known.builder_coder_offset) != 0))
        return NULL;
    struct object *buffer = unless_stale(HEAP_LOAD(narrow_ref, builder, known.builder_value_offset));
    int32_t count = HEAP_LOAD(int32_t, builder, known.builder_count_offset);
    if (!array_has_range(buffer, count, length))
        return NULL;
    FIELD_AT(int32_t, builder, known.builder_count_offset) = count + length;
    return bytes_of(buffer) + count;
}

INTRINSIC(builder_append_char) {
    uint32_t character = ARGUMENT(1).i;
    uint8_t *room = LIKELY(character <= UINT8_MAX) ? builder_extend(OBJECT_ARGUMENT(0), 1) : NULL;
    if (UNLIKELY(room == NULL))
        return DECLINED;
    *room = (uint8_t)character;
    return give_i(ARGUMENT(0).ref);
}

INTRINSIC(builder_append_string) {
    struct object *bytes = latin1_bytes(OBJECT_ARGUMENT(1));
    uint8_t *room = LIKELY(bytes != NULL) ? builder_extend(OBJECT_ARGUMENT(0), (int32_t)array_length(bytes)) : NULL;
    if (UNLIKELY(room == NULL))
        return DECLINED;
    memcpy(room, bytes_of(bytes), array_length(bytes));
    return give_i(ARGUMENT(0).ref);
}

INTRINSIC(latin1_hash) {
    struct object *array = OBJECT_ARGUMENT(0);
    if (UNLIKELY(array == NULL))
        return DECLINED;
    uint32_t hash = 0;
    const uint8_t *byte = bytes_of(array), *end = byte + array_length(array);
    for (; end - byte >= 4; byte += 4) /* Four at a time, so that each need not wait for the last multiplication. */
        hash = 31 * 31 * 31 * 31 * hash + (31 * 31 * 31 * byte[0] + 31 * 31 * byte[1] + (31 * byte[2] + byte[3]));
    for (; byte < end; byte++)
        hash = 31 * hash + *byte;
    return give_i(hash);
}

INTRINSIC(latin1_compare) {
    struct object *left = OBJECT_ARGUMENT(0), *right = OBJECT_ARGUMENT(1);
    int32_t left_length = ARGUMENT(2).i, right_length = ARGUMENT(3).i;
    if (!array_has_range(left, 0, left_length) || !array_has_range(right, 0, right_length))
        return DECLINED;
    size_t common = left_length < right_length ? left_length : right_length;
    size_t position = first_difference(bytes_of(left), bytes_of(right), common);
    return give_i(position < common ? bytes_of(left)[position] - bytes_of(right)[position]
                                    : left_length - right_length);
}

ALWAYS_INLINE struct intrinsic_result give_position(struct object *array, const uint8_t *found) {
    return give_i(found == NULL ? -1 : found - bytes_of(array));
}

ALWAYS_INLINE struct intrinsic_result find_char(struct object *array, uint32_t character, uint32_t start, int32_t end) {
    if (!array_has_range(array, 0, end) || UNLIKELY(character > UINT8_MAX || start > (uint32_t)end))
        return DECLINED;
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

INTRINSIC(latin1_find) {
    struct object *array = OBJECT_ARGUMENT(0), *wanted = OBJECT_ARGUMENT(2);
    int32_t length = ARGUMENT(1).i, wanted_length = ARGUMENT(3).i, start = ARGUMENT(4).i;
    if (!array_has_range(array, 0, length) || !array_has_range(wanted, 0, wanted_length) ||
        UNLIKELY(wanted_length == 0 || start < 0 || start > length))
        return DECLINED;
    return give_position(array, memmem(bytes_of(array) + start, length - start, bytes_of(wanted), wanted_length));
}

/* For the methods that take (from, from_index, to, to_index, count). */
ALWAYS_INLINE bool transfer_fits(struct intrinsic_call call) {
    return array_has_range(OBJECT_ARGUMENT(0), ARGUMENT(1).i, ARGUMENT(4).i) &&
           array_has_range(OBJECT_ARGUMENT(2), ARGUMENT(3).i, ARGUMENT(4).i);
}

INTRINSIC(latin1_inflate) {
    if (!transfer_fits(call))
        return DECLINED;
    const uint8_t *from = bytes_of(OBJECT_ARGUMENT(0)) + ARGUMENT(1).i;
    uint16_t *to = chars_of(OBJECT_ARGUMENT(2)) + ARGUMENT(3).i;
    for (int32_t i = 0; i < ARGUMENT(4).i; i++)
        to[i] = from[i];
    return give_nothing();
}

/* It looks before it writes, since the destination may be in use. Two plain loops can each be vectorised. */
INTRINSIC(utf16_compress) {
    if (!transfer_fits(call))
        return DECLINED;
    const uint16_t *from = chars_of(OBJECT_ARGUMENT(0)) + ARGUMENT(1).i;
    uint8_t *to = bytes_of(OBJECT_ARGUMENT(2)) + ARGUMENT(3).i;
    int32_t length = ARGUMENT(4).i;
    uint16_t all_bits = 0;
    for (int32_t i = 0; i < length; i++)
        all_bits |= from[i];
    if (UNLIKELY(all_bits > UINT8_MAX))
        return DECLINED;
    for (int32_t i = 0; i < length; i++)
        to[i] = (uint8_t)from[i];
    return give_i(length);
}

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

/* How many of (bytes, start, count) come before the first negative one. */
INTRINSIC(count_positives) {
    int32_t count = ARGUMENT(2).i, i = 0;
    if (!array_has_range(OBJECT_ARGUMENT(0), ARGUMENT(1).i, count))
        return DECLINED;
    const uint8_t *bytes = bytes_of(OBJECT_ARGUMENT(0)) + ARGUMENT(1).i;
    while (count - i >= 8 && (FIELD_AT(uint64_t, bytes, i) & 0x8080808080808080U) == 0)
        i += 8;
    while (i < count && bytes[i] <= INT8_MAX)
        i++;
    return give_i(i);
}

INTRINSIC(has_negatives) {
    struct intrinsic_result positives = intrinsic_count_positives(call);
    return positives.is_done ? give_i((int32_t)positives.bits < ARGUMENT(2).i) : DECLINED;
}

#endif
