/* The longer cases of the intrinsics for arrays. */
#include "vm/intrinsics/arrays.h"

#include <sys/param.h>

enum { FILL_BATCH_SLOTS = 128, FILL_SEED_BYTES = 512, FILL_STEP_BYTES = 8192 };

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
