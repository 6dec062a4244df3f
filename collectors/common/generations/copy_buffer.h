/* The memory that one worker copies into. It takes a buffer at a time, so that workers seldom contend for a space
 * (HotSpot calls these promotion-local allocation buffers; GC Handbook, 14.6). */
#ifndef COMMON_GENERATIONS_COPY_BUFFER_H
#define COMMON_GENERATIONS_COPY_BUFFER_H

#include "common/module.h"

/* In a team, a large object gets a buffer to itself, so that the rest of the usual one is not wasted. */
enum copy_buffer_kind { COPY_TO_SURVIVOR = 0, COPY_TO_OLD = 1, COPY_ONE_OBJECT = 2, COPY_BUFFER_KINDS = 4 };

/* Copies lie end to end from `start` to `top`. All zero if the worker has no buffer of this kind. */
struct copy_buffer {
    char *top, *limit, *start;
};

/* Where buffers come from. */
struct copy_source {
    /* `min_bytes` or more, at best `wanted_bytes`; or none. */
    struct extent (*take)(bool is_old, size_t min_bytes, size_t wanted_bytes);
    /* Ends the use of what `take` gave. */
    void (*give_back)(bool is_old, struct extent used, struct extent unused);
};

ALWAYS_INLINE bool copy_buffer_has_room(const struct copy_buffer *buffer, size_t size_bytes) {
    return (uintptr_t)buffer->top + size_bytes <= (uintptr_t)buffer->limit;
}

/* The next atomic operation would wait for a store that missed the cache, so the buffer is fetched ahead. */
ALWAYS_INLINE void copy_buffer_prefetch(const void *top) {
    prefetch_exclusive((const char *)top + 8 * CACHE_LINE_BYTES);
}

struct copier;

/* Replaces a buffer with one that has room for the object, and may change `*kind` to say which. False if the space is
 * full. */
bool copy_buffer_refill(struct copier *self, enum copy_buffer_kind *kind, size_t size_bytes);
void copy_buffer_retire(struct copier *self, enum copy_buffer_kind kind);

#endif
