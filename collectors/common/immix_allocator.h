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
    bool is_evacuating;       /* it may use the headroom, and what it leaves unused stays free */
    bool spares_headroom;     /* it evacuates, but not to defragment, and so leaves the headroom alone */
    bool prefers_free_blocks; /* it takes them before the recyclable ones */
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

/* A collector's `allocate`, for an object of any size. The allocator is this mutator's own. */
struct object *immix_allocate(struct immix_allocator *allocator, struct mutator *mutator, size_t size_bytes);

/* In a pause: whether that would succeed. */
bool immix_can_allocate(size_t size_bytes);

/* The mutator gives up its blocks: when it ends, and at the start of each collection. */
void immix_allocator_retire(struct immix_allocator *allocator, struct mutator *mutator);

/* For a heap that is this space alone: a collector's `spaces` and `walk`, and a step for the end of each collection. */
size_t immix_heap_spaces(struct space_usage usage[SPACES_MAX]);
void immix_heap_walk(extent_visitor *visit, void *context);
void immix_heap_note_collection(void);

#endif
