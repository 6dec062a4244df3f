/* Intrinsics for arrays. They do not poll, so each is at most one pass over its arrays. */
#ifndef VM_INTERP_STEPS_ARRAY_INTRINSICS_H
#define VM_INTERP_STEPS_ARRAY_INTRINSICS_H

#include "vm/interp/steps/intrinsics.h"

#include <string.h>

ALWAYS_INLINE uint8_t *bytes_of(struct object *array) {
    return &FIELD_AT(uint8_t, array, ARRAY_WIDE_BASE_OFFSET);
}

ALWAYS_INLINE uint16_t *chars_of(struct object *array) {
    return &FIELD_AT(uint16_t, array, ARRAY_BASE_OFFSET);
}

ALWAYS_INLINE bool array_has_range(const struct object *array, int32_t start, int32_t count) {
    return (start | count) >= 0 && (uint32_t)start + (uint32_t)count <= array_length(array);
}

STEP(array_copy) {
    OBJECT_ARGUMENT(from, 0);
    OBJECT_ARGUMENT(to, 2);
    int32_t from_index = ARGUMENT(1).i, to_index = ARGUMENT(3).i, count = ARGUMENT(4).i;
    const struct layout *layout = layout_of(layout_table, from);
    REQUIRE(object_class_index(from) == object_class_index(to) ||
            ((layout->traits & LAYOUT_REF_ARRAY) && object_class(to) == known.arrays[TYPE_REF]));
    REQUIRE((layout->traits & LAYOUT_ARRAY) && array_has_range(from, from_index, count) &&
            array_has_range(to, to_index, count));
    if (layout->traits & LAYOUT_REF_ARRAY)
        array_copy_refs(&m->self->mutator, from, from_index, to, to_index, count);
    else
        memmove((char *)array_elements(layout, to) + ((size_t)to_index << layout->element_shift),
                (char *)array_elements(layout, from) + ((size_t)from_index << layout->element_shift),
                (size_t)count << layout->element_shift);
    return NULL;
}

#define FILL_STEPS(name, type)                                                                       \
    ALWAYS_INLINE handler *fill_##name(struct object *array, size_t start, size_t end, type value) { \
        for (size_t index = start; index < end; index++)                                             \
            FIELD_AT(type, array, ELEMENT_OFFSET(type)) = value;                                     \
        return NULL;                                                                                 \
    }                                                                                                \
    STEP(fill_##name) {                                                                              \
        OBJECT_ARGUMENT(array, 0);                                                                   \
        return fill_##name(array, 0, array_length(array), (type)ARGUMENT(1).bits);                   \
    }                                                                                                \
    STEP(fill_range_##name) {                                                                        \
        OBJECT_ARGUMENT(array, 0);                                                                   \
        int32_t start = ARGUMENT(1).i, end = ARGUMENT(2).i;                                          \
        REQUIRE(start >= 0 && start <= end && (uint32_t)end <= array_length(array));                 \
        return fill_##name(array, start, end, (type)ARGUMENT(3).bits);                               \
    }

FILL_STEPS(bytes, uint8_t)
FILL_STEPS(chars, uint16_t)
FILL_STEPS(ints, uint32_t)
FILL_STEPS(longs, uint64_t)

/* The position of the first byte that differs, or `size_bytes`. */
ALWAYS_INLINE size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
    size_t position = 0;
    for (; position + sizeof(uint64_t) <= size_bytes; position += sizeof(uint64_t)) {
        uint64_t difference = FIELD_AT(uint64_t, left, position) ^ FIELD_AT(uint64_t, right, position);
        if (difference != 0)
            return position + __builtin_ctzll(difference) / 8;
    }
    while (position < size_bytes && left[position] == right[position])
        position++;
    return position;
}

/* With no mismatch, the result is the complement of how many elements are left to check: none. */
STEP(mismatch) {
    const uint8_t *left = (uint8_t *)((uintptr_t)ref_decode(ARGUMENT(0).ref) + ARGUMENT(1).j);
    const uint8_t *right = (uint8_t *)((uintptr_t)ref_decode(ARGUMENT(2).ref) + ARGUMENT(3).j);
    REQUIRE(ARGUMENT(4).i >= 0);
    size_t size_bytes = (size_t)ARGUMENT(4).i << ARGUMENT(5).i, position = first_difference(left, right, size_bytes);
    return give_i(m, position == size_bytes ? ~0U : position >> ARGUMENT(5).i);
}

#endif
