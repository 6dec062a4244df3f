/* A space whose objects stay where they are, with the holes between them on a free list (GC Handbook, 2.5 and 7.2).
 *
 *     start                     swept                    limit            end
 *       | ##..####...##.######## | ###.....##..#.......... | not committed  |
 *         holes are in the index   holes are not, yet
 *
 * `occupied` has a bit set for each word that is in use, so a hole is a run of clear bits and dead memory is never
 * read. A finished mark bitmap is such a map. Sweeping gives the holes to the fit policy's index, lazily and in order
 * of address; neighbours coalesce because they are one run. */
#ifndef COMMON_FREE_LIST_H
#define COMMON_FREE_LIST_H

#include "common/bitmap.h"
#include "common/sizer.h"

#include <pthread.h>

enum { FREE_LIST_ROOMY_BYTES = 256 }; /* a smaller hole is tiny */
enum { FREE_LIST_LARGE_BYTES = 64 * KB };

struct free_list {
    const char *name;
    char *start, *end;
    struct sizer sizer;
    const struct fit_operations *fit;

    pthread_mutex_t lock; /* guards the rest, unless the world is stopped */
    char *limit;          /* this and `used_bytes` are also read without it, relaxed */
    size_t used_bytes;
    char *fresh; /* what is above this is free, and still zero */
    char *swept;
    struct bitmap occupied;
    void *index;
    bool may_sweep_again;                    /* the next search that fails is to coalesce, and try once more */
    size_t taken_bytes, sweeping_cost_bytes; /* since the last restart; the cost is in bytes of allocation */
};

/* The bounds are whole pages. The module lists `sizing_flags` and, to let the user choose the policy, `fit_flags`. */
void free_list_initialize(struct free_list *space, const char *name, char *start, size_t min_bytes, size_t max_bytes);

ALWAYS_INLINE size_t free_list_used_bytes(const struct free_list *space) {
    return __atomic_load_n(&space->used_bytes, __ATOMIC_RELAXED);
}

ALWAYS_INLINE size_t free_list_capacity_bytes(const struct free_list *space) {
    return (size_t)(__atomic_load_n(&space->limit, __ATOMIC_RELAXED) - space->start);
}

/* From any thread. Each sweeps as far as it must, and gives nothing if no hole will do. */

/* Zeroed memory for one object. */
struct object *free_list_allocate(struct free_list *space, size_t size_bytes);
/* From `min_bytes` to `wanted_bytes` in one piece, not zeroed. It passes over tiny holes while it has others. */
struct extent free_list_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes);
/* The places that the policy would give to the next objects of `cell_bytes`, up to `wanted_bytes` in all; not zeroed.
 * Returns how many pieces it filled in, each a whole number of cells. */
size_t free_list_take_cells(struct free_list *space, size_t cell_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces);
/* The same for holes of `min_bytes` or more, as they come. It does not sweep, and stops at a large hole, which a large
 * object may need. */
size_t free_list_take_holes(struct free_list *space, size_t min_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces);
void free_list_give_back(struct free_list *space, const struct extent *pieces, size_t count);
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

/* After the owner has rewritten or replaced `occupied`: forgets the index, and starts the sweep again. */
void free_list_restart(struct free_list *space, size_t used_bytes);
/* For an owner that frees piece by piece, before it does. Such pieces are indexed beside neighbours that may be free
 * too, and only a new sweep joins them. This starts one if enough has been allocated since the last to pay for it, and
 * otherwise leaves it until a search fails. */
void free_list_plan_coalescing(struct free_list *space);
/* Marks the whole heap, which is this space, straight into `occupied`, and restarts. The module lists
 * `worklist_flags`. */
void free_list_mark(struct free_list *space);
/* Sweeps until there is a hole of this size. */
bool free_list_has_hole(struct free_list *space, size_t size_bytes);

struct space_usage free_list_usage(const struct free_list *space);
void free_list_walk(const struct free_list *space, extent_visitor *visit, void *context);
void free_list_verify(const struct free_list *space);

#endif
