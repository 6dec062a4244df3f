/* Intrinsics for arrays. They do not poll, so each is at most one pass over its arrays. */
#ifndef VM_INTRINSICS_ARRAYS_H
#define VM_INTRINSICS_ARRAYS_H

#include "vm/base/bytes.h"
#include "vm/intrinsics/body.h"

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

ALWAYS_INLINE uint32_t *ints_of(struct object *array) {
    return &FIELD_AT(uint32_t, array, ARRAY_BASE_OFFSET);
}

ALWAYS_INLINE uint64_t *longs_of(struct object *array) {
    return &FIELD_AT(uint64_t, array, ARRAY_WIDE_BASE_OFFSET);
}

/* From the argument before to the one at `position`. It is negative, or out of any bounds, if they are wrong. */
ALWAYS_INLINE int32_t count_up_to(struct intrinsic_call call, unsigned position) {
    return ARGUMENT(position).i < 0 ? -1 : (int32_t)((uint32_t)ARGUMENT(position).i - ARGUMENT(position - 1).i);
}

/* These are apart so that the usual copy, of a few numbers, needs no frame. The ranges have been checked. */
struct intrinsic_result copy_references(struct object *from, size_t from_index, struct object *to, size_t to_index,
                                        size_t count, struct thread *thread);
struct intrinsic_result copy_long_run(void *to, const void *from, size_t size_bytes);
/* Without the C library. Declines if that would be faster, or if the target starts inside the source. */
struct intrinsic_result copy_by_short_moves(char *to, const char *from, size_t size_bytes);
struct intrinsic_result compare_long_runs(const void *left, const void *right, size_t size_bytes);

INTRINSIC(array_copy) {
    struct object *from = OBJECT_ARGUMENT(0), *to = OBJECT_ARGUMENT(2);
    size_t from_index = (uint32_t)ARGUMENT(1).i, to_index = (uint32_t)ARGUMENT(3).i, count = (uint32_t)ARGUMENT(4).i;
    if (UNLIKELY(from == NULL || to == NULL))
        return DECLINED;
    const struct layout *layout = layout_of(layout_table, from);
    bool fits = object_class_index(from) == object_class_index(to)
                    ? layout->traits & LAYOUT_ARRAY
                    : layout->traits & layout_of(layout_table, to)->traits & LAYOUT_REF_ARRAY;
    /* A negative number has become too large. */
    if (UNLIKELY(!fits || from_index + count > array_length(from) || to_index + count > array_length(to)))
        return DECLINED;
    if (layout->traits & LAYOUT_REF_ARRAY)
        return copy_references(from, from_index, to, to_index, count, call.self);
    char *source = (char *)array_elements(layout, from) + (from_index << layout->element_shift);
    char *target = (char *)array_elements(layout, to) + (to_index << layout->element_shift);
    size_t size_bytes = count << layout->element_shift;
    if (size_bytes > SHORT_MOVE_BYTES)
        return copy_long_run(target, source, size_bytes);
    bytes_move_short(target, source, size_bytes);
    return give_nothing();
}

/* Repeats eight bytes over a run of at least VECTOR_BYTES, which is a whole number of the pattern's elements. */
void fill_long_run(char *start, size_t size_bytes, uint64_t pattern);

#define FILL_INTRINSICS(name, type)                                                                                 \
    ALWAYS_INLINE struct intrinsic_result fill_##name(struct object *array, size_t start, size_t end, type value) { \
        type *elements = &FIELD_AT(type, array, array_element_offset(sizeof(type), start));                         \
        if (end - start >= VECTOR_BYTES / sizeof(type))                                                             \
            fill_long_run((char *)elements, (end - start) * sizeof(type), UINT64_MAX / (type)~0ULL * value);        \
        else                                                                                                        \
            for (size_t index = 0; index < end - start; index++)                                                    \
                elements[index] = value;                                                                            \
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

/* Declines if the value may not be stored there. */
struct intrinsic_result fill_references(struct object *array, size_t start, size_t end, struct object *value,
                                        struct thread *thread);

INTRINSIC(fill_references) {
    struct object *array = OBJECT_ARGUMENT(0);
    return UNLIKELY(array == NULL) ? DECLINED
                                   : fill_references(array, 0, array_length(array), OBJECT_ARGUMENT(1), call.self);
}

INTRINSIC(fill_range_references) {
    struct object *array = OBJECT_ARGUMENT(0);
    int32_t start = ARGUMENT(1).i, end = ARGUMENT(2).i;
    bool is_legal = start >= 0 && start <= end && array_has_range(array, 0, end);
    return is_legal ? fill_references(array, start, end, OBJECT_ARGUMENT(3), call.self) : DECLINED;
}

/* A byte[]'s header lets a vector end anywhere among its elements. So a short run needs no branch on its length: the
 * vector that ends with it is compared, and this keeps the run's part of the answer, with a bit for each byte. */
ALWAYS_INLINE unsigned last_bits(__m128i outcomes, size_t count) {
    _Static_assert((int)ARRAY_WIDE_BASE_OFFSET >= (int)VECTOR_BYTES, "a vector fits before the first element");
    return (unsigned)_mm_movemask_epi8(outcomes) >> (VECTOR_BYTES - count);
}

/* As `bytes_mismatch`, for runs that lie in a byte[]. The first looks no further than VECTOR_BYTES. */
ALWAYS_INLINE size_t leading_mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
    size_t count = size_bytes < VECTOR_BYTES ? size_bytes : VECTOR_BYTES;
    __m128i same = _mm_cmpeq_epi8(vector_at(left + count - VECTOR_BYTES), vector_at(right + count - VECTOR_BYTES));
    return __builtin_ctz(~last_bits(same, count));
}

ALWAYS_INLINE size_t elements_mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
    size_t position = leading_mismatch(left, right, size_bytes);
    return LIKELY(position < VECTOR_BYTES) ? position : bytes_mismatch(left, right, size_bytes);
}

/* Declines for null. The elements of both arrays are `1 << shift` bytes wide. */
ALWAYS_INLINE struct intrinsic_result give_equality(struct object *left, struct object *right, unsigned shift) {
    if (UNLIKELY(left == NULL || right == NULL))
        return DECLINED;
    if (array_length(left) != array_length(right))
        return give_i(false);
    size_t size_bytes = (size_t)array_length(left) << shift, offset_bytes = array_element_offset(1U << shift, 0);
    const uint8_t *a = (uint8_t *)left + offset_bytes, *b = (uint8_t *)right + offset_bytes;
    if (size_bytes > 2 * (size_t)VECTOR_BYTES)
        return compare_long_runs(a, b, size_bytes);
    if (shift != 0 || size_bytes > VECTOR_BYTES)
        return give_i(bytes_mismatch(a, b, size_bytes) == size_bytes);
    return give_i(leading_mismatch(a, b, size_bytes) == size_bytes);
}

INTRINSIC(bytes_equal) {
    return give_equality(OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(1), 0);
}

INTRINSIC(byte_arrays_equal) {
    return intrinsic_bytes_equal(call);
}

INTRINSIC(char_arrays_equal) {
    return give_equality(OBJECT_ARGUMENT(0), OBJECT_ARGUMENT(1), 1);
}

/* With no mismatch, the result is the complement of how many elements are left to check: none. */
INTRINSIC(mismatch) {
    const uint8_t *left = (uint8_t *)((uintptr_t)OBJECT_ARGUMENT(0) + ARGUMENT(1).j);
    const uint8_t *right = (uint8_t *)((uintptr_t)OBJECT_ARGUMENT(2) + ARGUMENT(3).j);
    if (UNLIKELY(ARGUMENT(4).i < 0))
        return DECLINED;
    size_t size_bytes = (size_t)ARGUMENT(4).i << ARGUMENT(5).i, position = bytes_mismatch(left, right, size_bytes);
    return give_i(position == size_bytes ? ~0U : position >> ARGUMENT(5).i);
}

#endif
