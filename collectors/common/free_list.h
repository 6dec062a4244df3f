/* A space whose objects stay where they are, with the holes between them on a free list (GC Handbook, 2.5 and 7.2).
 *
 *     start                     swept                    limit            end
 *       | ##..####...##.######## | ###.....##..#.......... | not committed  |   | ####..|#######.|     large objects
 *         holes are in the index   holes are not, yet
 *
 * `occupied` has a bit set for each word that is in use, so a hole is a run of clear bits and dead memory is never
 * read. A finished mark bitmap is such a map. The sweep is lazy: it gives the holes to the fit policy's index in order
 * of address, when an allocation needs more. Neighbours coalesce because they are one run.
 *
 * One small survivor keeps a whole page from a large object, so three rules keep the free pages together.
 *  - Small objects take small holes first, and split free pages only when the sweep finds them nothing else.
 *  - They leave the last free pages alone, and ask for a collection instead: see `struct free_list_large_reserve`.
 *  - A large object that fits no hole gets pages of its own, in exchange for free pages anywhere in the space, if the
 *    module `wants_spare_addresses`: see spaces/large_objects.h.
 *
 * Invariants. A hole in the index is committed, has no bit of `occupied`, and lies below `swept`. `used_bytes` counts
 * the bits of `occupied`. The committed pages, large objects' included, are at most `end - start` bytes. */
#ifndef COMMON_FREE_LIST_H
#define COMMON_FREE_LIST_H

#include "common/bitmap.h"
#include "common/sizer.h"
#include "common/spaces/pages.h"

#include <pthread.h>

enum { FREE_LIST_ROOMY_BYTES = 256 };     /* a hole of this size takes several objects; a smaller one is tiny */
enum { FREE_LIST_LARGE_BYTES = 32 * KB }; /* an object of this size is large */

/* The addresses where large objects get pages of their own. Each starts on a page, and shares none. */
struct free_list_large_area {
    char *start, *end;  /* equal if there are no spare addresses */
    char *fresh;        /* what is above this is free, and still zero */
    char *rover;        /* where the next search starts */
    size_t spare_bytes; /* of the spare pages: those that are committed, and hold no object */
    size_t freed_bytes; /* of the objects that have been freed one by one since the area was last swept */
};

/* The free pages that are kept for large objects. It is worked out afresh after each collection. */
struct free_list_large_reserve {
    /* The bytes in use: the space's `used_bytes`, or the owner's count if it takes whole pages and divides them among
     * objects itself, as malloc does. Relaxed. */
    const size_t *used_bytes;
    size_t base_bytes;           /* the reserve's least size */
    size_t fragment_bytes;       /* free memory that the sweep has found outside whole pages */
    size_t owner_fragment_bytes; /* free memory inside what the owner has taken */
    size_t waived_bytes;         /* until this much is in use, small objects may take reserved pages too */
    size_t peak_bytes;           /* the most that any collection has left in use */
    uint64_t collections_since_peak;
};

struct free_list;

/* Finds the holes that start from `scan` to `end`, and calls `free_list_reclaim` for each. Returns where it stopped,
 * which is past `end` if the last hole is. */
typedef char *free_list_sweeper(struct free_list *space, char *scan, char *end);

struct free_list {
    const char *name;
    char *start, *end;
    struct sizer sizer;
    const struct fit_operations *fit;
    free_list_sweeper *sweep; /* the owner may replace it with its own */

    pthread_mutex_t lock; /* guards the rest, unless the world is stopped */
    char *limit;          /* a page below it is committed, unless it was free and has been given to the system */
    struct heap_pages pages;
    size_t used_bytes; /* also read without the lock, relaxed */
    char *fresh;       /* what is above this is free, and still zero */
    char *swept;
    struct bitmap occupied;
    void *index;
    size_t indexed_page_bytes; /* of the whole pages in the index's holes */
    size_t indexed_tiny_bytes; /* of those that are not roomy */
    struct free_list_large_area large;
    struct free_list_large_reserve reserve;

    bool may_sweep_again;     /* a search that fails may sweep afresh, which coalesces holes, and try once more */
    size_t taken_bytes;       /* a running total of what has been allocated */
    size_t sweep_paid_bytes;  /* once `taken_bytes` reaches this, another sweep is cheap beside the allocation since */
    size_t shrink_paid_bytes; /* the same for the last search for pages to give to the system */
};

/* The bounds are whole pages. The module lists `sizing_flags` and, to let the user choose the policy, `fit_flags`. */
void free_list_initialize(struct free_list *space, const char *name, char *start, size_t min_bytes, size_t max_bytes);

ALWAYS_INLINE size_t free_list_used_bytes(const struct free_list *space) {
    return __atomic_load_n(&space->used_bytes, __ATOMIC_RELAXED);
}

ALWAYS_INLINE size_t free_list_capacity_bytes(const struct free_list *space) {
    return heap_pages_committed_bytes(&space->pages);
}

ALWAYS_INLINE size_t free_list_max_bytes(const struct free_list *space) {
    return (size_t)(space->end - space->start);
}

/* The steps of a sweep. The first gives the end of the hole that starts at `hole`. The second puts it in the index. */
ALWAYS_INLINE char *free_list_next_occupied(const struct free_list *space, char *hole) {
    char *end = bitmap_next_set(space->occupied, hole, space->fresh);
    return end == space->fresh ? space->limit : end;
}

void free_list_reclaim(struct free_list *space, char *start, char *end);

/* From any thread. Each sweeps as far as it must, and gives nothing if the space should be collected. */

/* Zeroed memory for one object. */
struct object *free_list_allocate(struct free_list *space, size_t size_bytes);
/* From `min_bytes` to `wanted_bytes` in one piece, not zeroed. It prefers a roomy hole while it has any. */
struct extent free_list_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes);
/* The places that the policy would give to the next objects of `cell_bytes`, up to `wanted_bytes` in all; not zeroed.
 * Returns how many pieces it filled in, each a whole number of cells. */
size_t free_list_take_cells(struct free_list *space, size_t cell_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces);
/* The same for holes of `min_bytes` or more, as they come. It does not sweep, and stops at a hole that a large object
 * may need. */
size_t free_list_take_holes(struct free_list *space, size_t min_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces);
void free_list_give_back(struct free_list *space, const struct extent *pieces, size_t count);
/* The free memory that buffers have only at a cost: tiny holes, and the free pages that are kept for large objects. */
size_t free_list_last_resort_bytes(struct free_list *space);
/* Commits `size_bytes` more, or what is left if that is `min_bytes` or more. */
bool free_list_grow(struct free_list *space, size_t min_bytes, size_t size_bytes);
/* Sweeps a little. False if there was nothing left to sweep. */
bool free_list_sweep_some(struct free_list *space);

/* With the world stopped. */

/* Frees neighbours together: call `free_list_free` for each piece, and `free_list_flush` at the end. */
struct free_run {
    struct free_list *space;
    struct extent extent;
};

void free_list_flush(struct free_run *run);

ALWAYS_INLINE void free_list_free(struct free_run *run, char *start, size_t size_bytes) {
    if (start + size_bytes == run->extent.start) {
        run->extent.start = start;
        return;
    }
    if (start != run->extent.end) {
        free_list_flush(run);
        run->extent.start = start;
    }
    run->extent.end = start + size_bytes;
}

/* The addresses that may hold objects, for an owner with side tables of its own: the space, and its large objects. */
enum { FREE_LIST_RANGES = 2 };

ALWAYS_INLINE struct extent free_list_range(const struct free_list *space, unsigned index) {
    return index == 0 ? (struct extent){space->start, space->fresh}
                      : (struct extent){space->large.start, space->large.fresh};
}

/* Clears `occupied`, so that a trace can mark in it. */
void free_list_clear_marks(struct free_list *space);
/* After the owner has rewritten or replaced `occupied`: empties the index, and starts the sweep again. */
void free_list_restart(struct free_list *space, size_t used_bytes);
/* Both of those, around a trace of the whole heap, which is this space. The module lists `worklist_flags`. */
void free_list_mark(struct free_list *space);
/* For an owner that frees piece by piece, before it does. Such pieces are indexed beside neighbours that may be free
 * too, and only a new sweep joins them. This starts one if enough has been allocated since the last to pay for it, and
 * otherwise leaves it until a search fails. */
void free_list_plan_coalescing(struct free_list *space);
/* Sweeps until there is a hole of this size, or enough free pages to exchange for one. */
bool free_list_has_hole(struct free_list *space, size_t size_bytes);

/* For a collector's `spaces`, `walk` and `verify`. */
struct space_usage free_list_usage(const struct free_list *space);
void free_list_walk(const struct free_list *space, extent_visitor *visit, void *context);
void free_list_verify(const struct free_list *space);

#endif
