/* Intrinsics for StringBuilder. They handle a builder that is Latin-1 and has room. */
#ifndef VM_INTRINSICS_BUILDERS_H
#define VM_INTRINSICS_BUILDERS_H

#include "vm/base/decimal.h"
#include "vm/intrinsics/strings.h"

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
    bytes_move(room, bytes_of(bytes), array_length(bytes));
    return give_i(ARGUMENT(0).ref);
}

ALWAYS_INLINE struct intrinsic_result append_integer(struct intrinsic_call call, int64_t number) {
    int32_t length = (int32_t)decimal_length(number);
    uint8_t *room = builder_extend(OBJECT_ARGUMENT(0), length);
    if (UNLIKELY(room == NULL))
        return DECLINED;
    decimal_write(room + length, number);
    return give_i(ARGUMENT(0).ref);
}

INTRINSIC(builder_append_int) {
    return append_integer(call, ARGUMENT(1).i);
}

INTRINSIC(builder_append_long) {
    return append_integer(call, ARGUMENT(1).j);
}

/* (builder, characters, start, count) */
INTRINSIC(builder_append_chars) {
    struct object *builder = OBJECT_ARGUMENT(0), *chars = OBJECT_ARGUMENT(1);
    int32_t start = ARGUMENT(2).i, count = ARGUMENT(3).i;
    uint8_t *room = array_has_range(chars, start, count) ? builder_extend(builder, count) : NULL;
    if (UNLIKELY(room == NULL))
        return DECLINED;
    if (LIKELY(chars_narrow(room, chars_of(chars) + start, count, UINT8_MAX) == (size_t)count))
        return give_i(ARGUMENT(0).ref);
    FIELD_AT(int32_t, builder, known.builder_count_offset) -= count; /* What it wrote is then past the end. */
    return DECLINED;
}

INTRINSIC(builder_append_all_chars) {
    if (UNLIKELY(OBJECT_ARGUMENT(1) == NULL))
        return DECLINED;
    ARGUMENT(2).i = 0;
    ARGUMENT(3).i = (int32_t)array_length(OBJECT_ARGUMENT(1));
    return intrinsic_builder_append_chars(call);
}

#endif
