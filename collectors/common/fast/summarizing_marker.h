/* Marking that also fills in a `struct chunk_summary` for each chunk, so that a compactor can pass over chunks that are
 * empty, or whose slots need no update. It wraps the two steps of marker.h. */
#ifndef COMMON_FAST_SUMMARIZING_MARKER_H
#define COMMON_FAST_SUMMARIZING_MARKER_H

#include "common/marker.h"

struct summarizing_marker {
    _Alignas(CACHE_LINE_BYTES) struct marker_state marker;
    struct chunk_summary *summaries;
    struct chunk_summary *summary; /* of the object being scanned */
};

ALWAYS_INLINE struct summarizing_marker *summarizing_marker_of(void *tracer) {
    return CONTAINER_OF(marker_of(tracer), struct summarizing_marker, marker);
}

/* The bound is rounded up to the end of a chunk, so that it seldom has to be written. Relaxed: workers may race here,
 * and it is read after they have stopped. */
ALWAYS_INLINE void summary_add_reference(struct chunk_summary *summary, narrow_ref ref) {
    narrow_ref reach = __atomic_load_n(&summary->reach, __ATOMIC_RELAXED);
    while (UNLIKELY(ref > reach) &&
           !__atomic_compare_exchange_n(&summary->reach, &reach, ref | (CHUNK_BYTES / OBJECT_ALIGN_BYTES - 1), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

/* Before the object is scanned. A bound of at least 1 says that the chunk is not empty. */
ALWAYS_INLINE void summary_add_object(struct summarizing_marker *self, const struct object *object, size_t size_bytes) {
    self->summary = &self->summaries[(uintptr_t)object >> CHUNK_SHIFT];
    summary_add_reference(self->summary, 1);
    if (UNLIKELY((uintptr_t)object % CHUNK_BYTES + size_bytes > CHUNK_BYTES))
        self->summary->overhang_end = ref_encode((struct object *)((const char *)object + size_bytes));
}

size_t summarizing_marker_mark_heap(struct bitmap marks, struct chunk_summary *summaries);

#endif
