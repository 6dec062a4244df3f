/* Bump allocation through the holes of recyclable blocks, in address order, and then through free blocks. An object
 * longer than a line that misses the current hole goes to an overflow block, so that it makes the allocator skip none.
 * Each mutator has an allocator, and so has evacuation. */
#ifndef IMMIX_ALLOCATOR_H
#define IMMIX_ALLOCATOR_H

#include "space.h"

struct cursor {
    struct extent hole; /* its unused part */
    struct extent rest; /* the lines of the block that follow it */
};

struct allocator {
    struct cursor usual, overflow;
    bool is_evacuating; /* it may use the headroom, and what it leaves unused stays free */
};

extern uint64_t allocator_overflow_blocks;
extern bool allocator_lacked_overflow_block; /* mutators set it, relaxed: it is read in a pause */

/* The cursor whose hole now has room for the object, or NULL. */
struct cursor *allocator_refill(struct allocator *allocator, size_t size_bytes);

/* Not zeroed. NULL if there is no room. */
ALWAYS_INLINE struct object *allocator_take(struct allocator *allocator, size_t size_bytes) {
    struct cursor *cursor = &allocator->usual;
    if (UNLIKELY(size_bytes > extent_bytes(cursor->hole)) && (cursor = allocator_refill(allocator, size_bytes)) == NULL)
        return NULL;
    cursor->hole.start += size_bytes;
    return (struct object *)(cursor->hole.start - size_bytes);
}

/* The collector's `attach` and `detach`, and its `allocate` for objects that are not large. */
void allocator_attach(struct mutator *mutator);
void allocator_detach(struct mutator *mutator);
struct object *allocator_allocate(struct mutator *mutator, size_t size_bytes);

/* At the start of a collection: every mutator gives up its blocks. */
void allocator_retire_all(void);

#endif
