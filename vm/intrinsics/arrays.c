/* The longer cases of the intrinsics for arrays and strings. */
#include "vm/intrinsics/strings.h"

#include <sys/param.h>

enum { FILL_BATCH_SLOTS = 128, FILL_SEED_BYTES = 512, FILL_STEP_BYTES = 8192, MAX_SHORT_MOVES = 12 };

/* If an element does not fit, the real call copies the ones before it again, and throws. */
struct intrinsic_result copy_references(struct object *from, size_t from_index, struct object *to, size_t to_index,
                                        size_t count, struct thread *thread) {
    if (object_class_index(from) != object_class_index(to) && object_class(to) != known.arrays[TYPE_REF])
        return array_copy_storable_refs(&thread->mutator, from, from_index, to, to_index, count) ? give_nothing()
                                                                                                 : DECLINED;
    array_copy_refs(&thread->mutator, from, from_index, to, to_index, count);
    return give_nothing();
}

struct intrinsic_result copy_long_run(void *to, const void *from, size_t size_bytes) {
    memmove(to, from, size_bytes);
    return give_nothing();
}

struct intrinsic_result copy_by_short_moves(char *to, const char *from, size_t size_bytes) {
    if (size_bytes > MAX_SHORT_MOVES * (size_t)SHORT_MOVE_BYTES || (uintptr_t)to - (uintptr_t)from < size_bytes)
        return DECLINED;
    for (size_t done = 0; done < size_bytes; done += SHORT_MOVE_BYTES)
        bytes_move_short(to + done, from + done, MIN(size_bytes - done, SHORT_MOVE_BYTES));
    return give_nothing();
}

struct intrinsic_result compare_long_runs(const void *left, const void *right, size_t size_bytes) {
    return give_i(memcmp(left, right, size_bytes) == 0);
}

/* The C library has the widest stores, so after a start it copies what has been filled so far. */
void fill_long_run(char *start, size_t size_bytes, uint64_t pattern) {
    if (size_bytes > SHORT_MOVE_BYTES && pattern == UINT64_MAX / UINT8_MAX * (uint8_t)pattern) {
        memset(start, (uint8_t)pattern, size_bytes);
        return;
    }
    __m128i vector = _mm_set1_epi64x((int64_t)pattern);
    size_t done = MIN(size_bytes, FILL_SEED_BYTES);
#pragma GCC unroll 4
    for (size_t position = 0; position < done - VECTOR_BYTES; position += VECTOR_BYTES)
        _mm_storeu_si128((void *)(start + position), vector);
    _mm_storeu_si128((void *)(start + done - VECTOR_BYTES), vector);
    for (size_t step; done < size_bytes; done += step) {
        step = MIN(MIN(done, FILL_STEP_BYTES), size_bytes - done);
        memcpy(start + done, start, step);
    }
}

struct intrinsic_result fill_references(struct object *array, size_t start, size_t end, struct object *value,
                                        struct thread *thread) {
    if (value != NULL && !class_is_subtype(object_class(value), object_class(array)->component))
        return DECLINED;
    narrow_ref batch[FILL_BATCH_SLOTS];
    for (size_t i = 0; i < MIN(end - start, FILL_BATCH_SLOTS); i++)
        batch[i] = ref_encode(value);
    for (; start < end; start += FILL_BATCH_SLOTS)
        array_write_refs(&thread->mutator, array, start, batch, MIN(end - start, FILL_BATCH_SLOTS));
    return give_nothing();
}

struct intrinsic_result order_long_texts(const uint8_t *left, unsigned left_shift, const uint8_t *right,
                                         unsigned right_shift, size_t count, int32_t surplus) {
    size_t index = chars_mismatch(left, left_shift, right, right_shift, count);
    return give_i(index < count ? char_at(left, left_shift, index) - char_at(right, right_shift, index) : surplus);
}
