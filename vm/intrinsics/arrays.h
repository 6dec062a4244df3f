/* Intrinsics for arrays. They do not poll, so each is at most one pass over its arrays. */
#ifndef VM_INTRINSICS_ARRAYS_H
#define VM_INTRINSICS_ARRAYS_H

#include "vm/intrinsics/body.h"

#include <string.h>

ALWAYS_INLINE uint8_t *bytes_of(struct object *array) {
    return &FIELD_AT(uint8_t, array, ARRAY_WIDE_BASE_OFFSET);
}

ALWAYS_INLINE uint16_t *chars_of(struct object *array) {
    return &FIELD_AT(uint16_t, array, ARRAY_BASE_OFFSET);
}

/* False for null. */
ALWAYS_INLINE bool array_has_range(const struct object *array, int32_t start, int32_t count) {
    return LIKELY(array != NULL && (start | count) >= 0 && (uint32_t)start + (uint32_t)count <= array_length(array));
}

INTRINSIC(array_copy) {
    struct object *from = OBJECT_ARGUMENT(0), *to = OBJECT_ARGUMENT(2);
    int32_t from_index = ARGUMENT(1).i, to_index = ARGUMENT(3).i, count = ARGUMENT(4).i;
    if (UNLIKELY(from == NULL || to == NULL))
        return DECLINED;
    const struct layout *layout = layout_of(layout_table, from);
    bool fits = object_class_index(from) == object_class_index(to) ||
                ((layout->traits & LAYOUT_REF_ARRAY) && object_class(to) == known.arrays[TYPE_REF]);
    if (UNLIKELY(!fits || !(layout->traits & LAYOUT_ARRAY)) || !array_has_range(from, from_index, count) ||
        !array_has_range(to, to_index, count))
        return DECLINED;
    if (layout->traits & LAYOUT_REF_ARRAY)
        array_copy_refs(&call.self->mutator, from, from_index, to, to_index, count);
    else
        memmove((char *)array_elements(layout, to) + ((size_t)to_index << layout->element_shift),
                (char *)array_elements(layout, from) + ((size_t)from_index << layout->element_shift),
                (size_t)count << layout->element_shift);
    return give_nothing();
}

#define FILL_INTRINSICS(name, type)                                                                                 \
    ALWAYS_INLINE struct intrinsic_result fill_##name(struct object *array, size_t start, size_t end, type value) { \
        for (size_t index = start; index < end; index++)                                                            \
            FIELD_AT(type, array, array_element_offset(sizeof(type), index)) = value;                               \
        return give_nothing();                                                                                      \
    }                                                                                                               \
    INTRINSIC(fill_##name) {                                                                                        \
        struct object *array = OBJECT_ARGUMENT(0);                                                                  \
        return UNLIKELY(array == NULL) ? DECLINED                                                                   \
                                       : fill_##name(array, 0, array_length(array), (type)ARGUMENT(1).bits);        \
    }                                                                                                               \
    INTRINSIC(fill_range_##name) {                                                                                  \
        struct object *array = OBJECT_ARGUMENT(0);                                                                  \
        int32_t start = ARGUMENT(1).i, end = ARGUMENT(2).i;                                                         \
        bool is_legal = start >= 0 && start <= end && array_has_range(array, 0, end);                               \
        return is_legal ? fill_##name(array, start, end, (type)ARGUMENT(3).bits) : DECLINED;                        \
    }

FILL_INTRINSICS(bytes, uint8_t)
FILL_INTRINSICS(chars, uint16_t)
FILL_INTRINSICS(ints, uint32_t)
FILL_INTRINSICS(longs, uint64_t)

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
INTRINSIC(mismatch) {
    const uint8_t *left = (uint8_t *)((uintptr_t)OBJECT_ARGUMENT(0) + ARGUMENT(1).j);
    const uint8_t *right = (uint8_t *)((uintptr_t)OBJECT_ARGUMENT(2) + ARGUMENT(3).j);
    if (UNLIKELY(ARGUMENT(4).i < 0))
        return DECLINED;
    size_t size_bytes = (size_t)ARGUMENT(4).i << ARGUMENT(5).i, position = first_difference(left, right, size_bytes);
    return give_i(position == size_bytes ? ~0U : position >> ARGUMENT(5).i);
}

#endif
