/* Bump allocation through the holes of recyclable blocks, in address order, and then through free blocks. An object
 * longer than a line that misses the current hole goes to an overflow block, so that it makes the allocator skip none.
 * Each mutator has an allocator, and so has evacuation. */
#ifndef COMMON_IMMIX_ALLOCATOR_H
#define COMMON_IMMIX_ALLOCATOR_H

#include "common/immix_space.h"

struct immix_cursor {
    struct extent hole; /* its unused part */
    struct extent rest; /* the lines of the block that follow it */
};

struct immix_allocator {
    struct immix_cursor usual, overflow;
    bool is_evacuating; /* it may use the headroom, and what it leaves unused stays free */
};

extern uint64_t immix_allocator_overflow_blocks;
extern bool immix_allocator_lacked_overflow_block; /* mutators set it, relaxed: it is read in a pause */

/* The cursor whose hole now has room for the object, or NULL. */
struct immix_cursor *immix_allocator_refill(struct immix_allocator *allocator, size_t size_bytes);

/* Not zeroed. NULL if there is no room. */
ALWAYS_INLINE struct object *immix_allocator_take(struct immix_allocator *allocator, size_t size_bytes) {
    struct immix_cursor *cursor = &allocator->usual;
    if (UNLIKELY(size_bytes > extent_bytes(cursor->hole)) &&
        (cursor = immix_allocator_refill(allocator, size_bytes)) == NULL)
        return NULL;
    cursor->hole.start += size_bytes;
    return (struct object *)(cursor->hole.start - size_bytes);
}

/* The collector's `attach` and `detach`, and its `allocate` for objects that are not large. */
void immix_allocator_attach(struct mutator *mutator);
void immix_allocator_detach(struct mutator *mutator);
struct object *immix_allocate(struct mutator *mutator, size_t size_bytes);

/* At the start of a collection: every mutator gives up its blocks. */
void immix_allocator_retire_all(void);

#endif
