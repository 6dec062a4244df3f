/* The heap as blocks of lines (Blackburn and McKinley, "Immix", PLDI 2008). A block is free, or holds lines of small
 * objects, or lends its pages to large ones. An object may span lines but not blocks. A hole is a run of free lines.
 *
 * Between collections, a run of new lines is objects, fillers and bump regions, end to end. In kept lines only the
 * marked objects may be read: the classes of the others may be gone. */
#ifndef COMMON_IMMIX_SPACE_H
#define COMMON_IMMIX_SPACE_H

#include "common/bitmap.h"

#include <pthread.h>

enum {
    LINE_SHIFT = 7,
    LINE_BYTES = 1 << LINE_SHIFT,
    BLOCK_SHIFT = 15,
    BLOCK_BYTES = 1 << BLOCK_SHIFT,
    BLOCK_LINES = BLOCK_BYTES / LINE_BYTES,
    LARGE_BYTES = 8 * KB, /* more than this is large, unless the VM's inline path finds it room in a hole */
};

enum line_state {
    LINE_FREE,
    LINE_KEPT,   /* the last trace found a live object on it */
    LINE_NEW,    /* allocated into since then */
    LINE_MARKED, /* the trace in progress has found a live object on it */
};

struct block {
    uint32_t live_bytes;             /* as the last trace found them */
    uint16_t free_lines, hole_count; /* as the last sweep found them */
    uint8_t large_pages;             /* a bit for each page that a large object has */
    bool has_lines;
    bool is_recyclable; /* it has holes, and no allocator has taken it since the sweep */
    bool is_taken;      /* an allocator has taken it since the sweep */
    bool was_free;      /* it was then free, so it holds only what has been allocated since */
    bool is_candidate;  /* the trace in progress is to empty it */
    bool is_dirty;      /* its free memory may not be zero; changed by a sweep */
};

_Static_assert(BLOCK_BYTES / PAGE_BYTES <= 8, "large_pages has a bit for each page");

struct immix_space {
    char *start, *limit, *end; /* committed up to `limit` */
    struct block *blocks;      /* biased, as `lines` is */
    uint8_t *lines;            /* enum line_state */
    struct bitmap marks;       /* the first word of each object that the last trace found */
    size_t headroom_blocks;    /* the headroom: free blocks that only evacuation may take */
    size_t withheld_blocks;    /* those that the trace in progress may not take either */

    pthread_mutex_t lock; /* outside a pause, guards the rest, and the blocks that no allocator has taken */
    char *next_recyclable, *next_free;
    size_t free_blocks, recyclable_blocks;
    size_t used_bytes;  /* in kept lines, large objects' pages and allocators' blocks */
    size_t large_bytes; /* in large objects' pages */
    size_t live_bytes;  /* what the last sweep left: small objects, and large objects' pages */
};

extern __attribute__((visibility("hidden"))) struct immix_space immix;
extern const struct flag immix_flags[];

ALWAYS_INLINE struct block *block_of(const void *address) {
    return &immix.blocks[(uintptr_t)address >> BLOCK_SHIFT];
}

ALWAYS_INLINE uint8_t *line_of(const void *address) {
    return &immix.lines[(uintptr_t)address >> LINE_SHIFT];
}

ALWAYS_INLINE bool block_is_free(const struct block *block) {
    return !block->has_lines && block->large_pages == 0;
}

ALWAYS_INLINE uint8_t page_bit(const char *page) {
    return 1U << (uintptr_t)page % BLOCK_BYTES / PAGE_BYTES;
}

ALWAYS_INLINE size_t immix_capacity_bytes(void) {
    return (size_t)(immix.limit - immix.start);
}

/* The free blocks beyond the first `held_blocks`. */
ALWAYS_INLINE size_t immix_spare_blocks(size_t held_blocks) {
    return immix.free_blocks - MIN(immix.free_blocks, held_blocks);
}

/* What mutators could still be given: the holes, and the free blocks beyond the headroom. In a pause. */
ALWAYS_INLINE size_t immix_free_bytes(void) {
    return immix_capacity_bytes() - immix.used_bytes - MIN(immix.free_blocks, immix.headroom_blocks) * BLOCK_BYTES;
}

/* For each live object of a trace, in this space. It marks exactly the lines that the object covers. */
ALWAYS_INLINE void immix_mark_lines(const struct object *object, size_t size_bytes) {
    struct block *block = block_of(object);
    if (UNLIKELY(!block->has_lines)) /* A large object has only its mark bit. */
        return;
    block->live_bytes += size_bytes;
    uint8_t *first = line_of(object), *last = line_of((const char *)object + size_bytes - 1);
    *first = *last = LINE_MARKED;
    if (UNLIKELY(size_bytes > LINE_BYTES))
        __builtin_memset(first, LINE_MARKED, (size_t)(last - first));
}

/* A module has one such space, which may be all of the heap or a part that starts at a block. It lists `immix_flags`.
 */
void immix_initialize(struct extent reserved, size_t capacity_bytes);

/* In a pause. Commits or returns whole blocks at the top, as far as it can. */
void immix_resize(size_t capacity_bytes);
/* In a pause. Gives the system the pages of the free blocks past this size. They come back when they are next used. */
void immix_release_above(size_t capacity_bytes);

/* The lowest block of its kind that is no candidate, or NULL. Only evacuation may use the headroom. */
char *immix_take_recyclable(void);
char *immix_take_free(bool may_use_headroom);

/* The first hole in the lines of one block; empty, at their end, if there is none. */
struct extent immix_next_hole(struct extent lines);

/* In a pause: whether `total_bytes` of objects of a size that is not large could be allocated. */
bool immix_has_room(size_t size_bytes, size_t total_bytes);

/* Around a trace. The sweep frees the unmarked lines, and comes after the large objects' sweep. */
void immix_prepare(void);
void immix_sweep(size_t large_bytes);

/* For a collector that frees objects one by one, and so sweeps only some blocks. It keeps `marks` and each block's
 * `live_bytes` up to date, and `line_objects`, a biased table with the number of live objects on each line.
 * In a pause, it sweeps every block that is taken, and then calls `immix_count_blocks`. Outside one, a block that is
 * taken is left as it is. */
void immix_sweep_counted_block(char *start, const uint8_t *line_objects);
void immix_count_blocks(size_t large_bytes);
void immix_sweep_counted_block_concurrently(char *start, const uint8_t *line_objects);

struct space_usage immix_usage(void);

/* Reports all but the pages of large objects. */
void immix_walk(extent_visitor *visit, void *context);

void immix_verify(void);

#endif
