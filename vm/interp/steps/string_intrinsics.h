/* Intrinsics for strings and their builders. Like those for arrays, they do not poll. */
#ifndef VM_INTERP_STEPS_STRING_INTRINSICS_H
#define VM_INTERP_STEPS_STRING_INTRINSICS_H

#include "vm/interp/steps/array_intrinsics.h"

ALWAYS_INLINE bool byte_arrays_equal(struct object *left, struct object *right) {
    size_t length = array_length(left);
    return length == array_length(right) && first_difference(bytes_of(left), bytes_of(right), length) == length;
}

STEP(bytes_equal) {
    OBJECT_ARGUMENT(left, 0);
    OBJECT_ARGUMENT(right, 1);
    return give_i(m, byte_arrays_equal(left, right));
}

/* 0 for Latin-1 and 1 for UTF-16: log2 of a character's size. */
ALWAYS_INLINE unsigned string_coder(const struct object *string) {
    return FIELD_AT(uint8_t, string, known.string_coder_offset);
}

/* Under a read barrier the translator uses no intrinsics, so these loads need none. */
#define STRING_BYTES(name, string)                                                              \
    struct object *name = ref_decode(HEAP_LOAD(narrow_ref, string, known.string_value_offset)); \
    REQUIRE(name != NULL)

STEP(string_length) {
    OBJECT_ARGUMENT(string, 0);
    STRING_BYTES(bytes, string);
    return give_i(m, array_length(bytes) >> string_coder(string));
}

STEP(string_char_at) {
    OBJECT_ARGUMENT(string, 0);
    STRING_BYTES(bytes, string);
    uint32_t index = ARGUMENT(1).i;
    if (LIKELY(string_coder(string) == 0)) {
        REQUIRE(index < array_length(bytes));
        return give_i(m, bytes_of(bytes)[index]);
    }
    REQUIRE(index < array_length(bytes) / 2);
    return give_i(m, ((uint16_t *)bytes_of(bytes))[index]);
}

STEP(string_equals) {
    OBJECT_ARGUMENT(string, 0);
    struct object *other = ref_decode(ARGUMENT(1).ref);
    if (string == other)
        return give_i(m, true);
    if (other == NULL || object_class_index(other) != object_class_index(string) ||
        string_coder(other) != string_coder(string))
        return give_i(m, false);
    STRING_BYTES(left, string);
    STRING_BYTES(right, other);
    return give_i(m, byte_arrays_equal(left, right));
}

STEP(string_starts_with) {
    OBJECT_ARGUMENT(string, 0);
    OBJECT_ARGUMENT(prefix, 1);
    REQUIRE((string_coder(string) | string_coder(prefix)) == 0);
    STRING_BYTES(bytes, string);
    STRING_BYTES(wanted, prefix);
    int32_t start = ARGUMENT(2).i, length = (int32_t)array_length(wanted);
    return give_i(m, array_has_range(bytes, start, length) &&
                         first_difference(bytes_of(bytes) + start, bytes_of(wanted), length) == (size_t)length);
}

/* Declares `room` for that many more characters in a Latin-1 builder, and counts them; or leaves the step. */
#define BUILDER_ROOM(length)                                                                        \
    OBJECT_ARGUMENT(builder, 0);                                                                    \
    struct object *buffer = ref_decode(HEAP_LOAD(narrow_ref, builder, known.builder_value_offset)); \
    int32_t count = HEAP_LOAD(int32_t, builder, known.builder_count_offset);                        \
    REQUIRE(buffer != NULL && FIELD_AT(uint8_t, builder, known.builder_coder_offset) == 0 &&        \
            array_has_range(buffer, count, length));                                                \
    FIELD_AT(int32_t, builder, known.builder_count_offset) = count + (length);                      \
    uint8_t *room = bytes_of(buffer) + count

STEP(builder_append_char) {
    uint32_t character = ARGUMENT(1).i;
    REQUIRE(character <= UINT8_MAX);
    BUILDER_ROOM(1);
    *room = (uint8_t)character;
    return give_i(m, ref_encode(builder));
}

STEP(builder_append_string) {
    OBJECT_ARGUMENT(string, 1);
    REQUIRE(string_coder(string) == 0);
    STRING_BYTES(bytes, string);
    int32_t length = (int32_t)array_length(bytes);
    BUILDER_ROOM(length);
    memcpy(room, bytes_of(bytes), length);
    return give_i(m, ref_encode(builder));
}

STEP(latin1_hash) {
    OBJECT_ARGUMENT(array, 0);
    uint32_t hash = 0;
    for (const uint8_t *byte = bytes_of(array), *end = byte + array_length(array); byte < end; byte++)
        hash = 31 * hash + *byte;
    return give_i(m, hash);
}

STEP(latin1_compare) {
    OBJECT_ARGUMENT(left, 0);
    OBJECT_ARGUMENT(right, 1);
    int32_t left_length = ARGUMENT(2).i, right_length = ARGUMENT(3).i;
    REQUIRE(array_has_range(left, 0, left_length) && array_has_range(right, 0, right_length));
    size_t common = left_length < right_length ? left_length : right_length;
    size_t position = first_difference(bytes_of(left), bytes_of(right), common);
    return give_i(m, position < common ? bytes_of(left)[position] - bytes_of(right)[position]
                                       : left_length - right_length);
}

ALWAYS_INLINE handler *give_position(struct machine *m, struct object *array, const uint8_t *found) {
    return give_i(m, found == NULL ? -1 : found - bytes_of(array));
}

STEP(latin1_find_char) {
    OBJECT_ARGUMENT(array, 0);
    uint32_t character = ARGUMENT(1).i, start = ARGUMENT(2).i;
    REQUIRE(character <= UINT8_MAX && start <= array_length(array));
    return give_position(m, array, memchr(bytes_of(array) + start, (int)character, array_length(array) - start));
}

STEP(latin1_find_char_before) {
    OBJECT_ARGUMENT(array, 0);
    uint32_t character = ARGUMENT(1).i, start = ARGUMENT(2).i, end = ARGUMENT(3).i;
    REQUIRE(character <= UINT8_MAX && start <= end && end <= array_length(array));
    return give_position(m, array, memchr(bytes_of(array) + start, (int)character, end - start));
}

STEP(latin1_find_last_char) {
    OBJECT_ARGUMENT(array, 0);
    uint32_t character = ARGUMENT(1).i, start = ARGUMENT(2).i;
    REQUIRE(character <= UINT8_MAX && start < array_length(array));
    return give_position(m, array, memrchr(bytes_of(array), (int)character, start + 1));
}

STEP(latin1_find) {
    OBJECT_ARGUMENT(array, 0);
    OBJECT_ARGUMENT(wanted, 2);
    int32_t length = ARGUMENT(1).i, wanted_length = ARGUMENT(3).i, start = ARGUMENT(4).i;
    REQUIRE(array_has_range(array, 0, length) && array_has_range(wanted, 0, wanted_length) && wanted_length > 0 &&
            start >= 0 && start <= length);
    return give_position(m, array, memmem(bytes_of(array) + start, length - start, bytes_of(wanted), wanted_length));
}

/* For the methods that take (from, from_index, to, to_index, count). */
#define TRANSFER_ARGUMENTS(from_elements, to_elements)                                                             \
    OBJECT_ARGUMENT(from_array, 0);                                                                                \
    OBJECT_ARGUMENT(to_array, 2);                                                                                  \
    int32_t count = ARGUMENT(4).i;                                                                                 \
    REQUIRE(array_has_range(from_array, ARGUMENT(1).i, count) && array_has_range(to_array, ARGUMENT(3).i, count)); \
    __auto_type from = from_elements(from_array) + ARGUMENT(1).i;                                                  \
    __auto_type to = to_elements(to_array) + ARGUMENT(3).i

STEP(latin1_inflate) {
    TRANSFER_ARGUMENTS(bytes_of, chars_of);
    for (int32_t i = 0; i < count; i++)
        to[i] = from[i];
    return NULL;
}

STEP(utf16_compress) {
    TRANSFER_ARGUMENTS(chars_of, bytes_of);
    for (int32_t i = 0; i < count; i++) {
        uint16_t character = from[i];
        REQUIRE(character <= UINT8_MAX);
        to[i] = (uint8_t)character;
    }
    return give_i(m, count);
}

#define UTF16_ELEMENT                                           \
    OBJECT_ARGUMENT(array, 0);                                  \
    REQUIRE((uint32_t)ARGUMENT(1).i < array_length(array) / 2); \
    uint16_t *element = (uint16_t *)bytes_of(array) + ARGUMENT(1).i

STEP(utf16_char) {
    UTF16_ELEMENT;
    return give_i(m, *element);
}

STEP(utf16_put_char) {
    UTF16_ELEMENT;
    *element = (uint16_t)ARGUMENT(2).i;
    return NULL;
}

/* How many bytes come before the first negative one. */
ALWAYS_INLINE int32_t positive_prefix(const uint8_t *bytes, int32_t count) {
    int32_t i = 0;
    while (count - i >= 8 && (FIELD_AT(uint64_t, bytes, i) & 0x8080808080808080U) == 0)
        i += 8;
    while (i < count && bytes[i] <= INT8_MAX)
        i++;
    return i;
}

STEP(has_negatives) {
    OBJECT_ARGUMENT(array, 0);
    int32_t start = ARGUMENT(1).i, count = ARGUMENT(2).i;
    REQUIRE(array_has_range(array, start, count));
    return give_i(m, positive_prefix(bytes_of(array) + start, count) < count);
}

STEP(count_positives) {
    OBJECT_ARGUMENT(array, 0);
    REQUIRE(array_has_range(array, ARGUMENT(1).i, ARGUMENT(2).i));
    return give_i(m, positive_prefix(bytes_of(array) + ARGUMENT(1).i, ARGUMENT(2).i));
}

#endif
