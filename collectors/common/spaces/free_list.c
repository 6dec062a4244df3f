/* The free list's algorithm: sweep, search, split and free (GC Handbook, Algorithms 2.5 and 7.2).
 *
 * A hole is a run of clear bits in `occupied`. The sweep has put those below `swept` in an index, from which the fit
 * policy chooses. Memory from `fresh` up has never been used, so it needs no sweeping or zeroing. Small objects must
 * leave some whole free pages, the reserve, for large ones. An object that fits no hole may get new pages in exchange
 * for free ones (large_objects.h). free_list.h has the picture and the invariants. */
#include "common/free_list.h"

#include "common/assertions.h"
#include "common/marker.h"
#include "common/spaces/holes.h"
#include "common/spaces/large_objects.h"
#include "common/steps.h"

#include <string.h>

enum {
    SWEEP_STEP_BYTES = 16 * KB,
    SWEEP_AHEAD_STEPS = 8, /* how far a small object looks for a small hole before it splits free pages */
};

/* An owner that frees objects one by one sweeps only to coalesce them, and only once allocation has outweighed the last
 * sweep: see `sweep_paid_bytes`. These turn a sweep's work into bytes of allocation. */
enum {
    HOLE_COST_BYTES = 64,     /* indexing a hole takes about as long as allocating this much */
    BITMAP_COST_DIVISOR = 64, /* and reading the bitmap, as allocating this part of what it covers */
};

/* Sweeping */

/* For a hole of a page or more, some of whose pages may have been given to the system. */
static __attribute__((noinline)) void reclaim_committed_parts(struct free_list *space, struct extent rest) {
    space->reserve.fragment_bytes += extent_bytes(rest) - hole_page_bytes(rest);
    for (struct extent hole; heap_pages_next_committed(&space->pages, &rest, &hole);) {
        poison(hole.start, MIN(hole.end, space->fresh));
        holes_add(space, hole);
    }
}

void free_list_reclaim(struct free_list *space, char *start, char *end) {
    ASSERT(start < end && !bitmap_test(space->occupied, start));
    RECORD_GC_STEP(GC_STEP_FREED, .range = {start, end});
    struct extent hole = {start, end};
    space->sweep_paid_bytes += HOLE_COST_BYTES;
    if (UNLIKELY(extent_bytes(hole) >= PAGE_BYTES || gc_host->verifying)) {
        reclaim_committed_parts(space, hole);
        return;
    }
    space->reserve.fragment_bytes += extent_bytes(hole);
    holes_add(space, hole);
}

/* The sweep of an owner that brings none. marksweep shows the same loop, step by step, in its own file. */
static char *sweep_occupied(struct free_list *space, char *scan, char *end) {
    while (scan < end && (scan = bitmap_next_clear(space->occupied, scan, end)) < end) {
        char *hole = scan;
        free_list_reclaim(space, hole, scan = free_list_next_occupied(space, hole));
    }
    return scan;
}

/* False if the sweep had finished. */
static bool sweep_step(struct free_list *space) {
    char *start = space->swept;
    if (start == space->limit)
        return false;
    space->swept = space->sweep(space, start, start + MIN(SWEEP_STEP_BYTES, space->limit - start));
    ASSERT(start < space->swept && space->swept <= space->limit);
    size_t swept_bytes = (size_t)(MIN(space->swept, MAX(space->fresh, start)) - start);
    space->sweep_paid_bytes += swept_bytes / BITMAP_COST_DIVISOR;
    __atomic_fetch_add(&gc_host->work->swept_bytes, swept_bytes, __ATOMIC_RELAXED);
    return true;
}

static void sweep_steps(struct free_list *space, size_t count) {
    while (count-- > 0 && sweep_step(space))
        continue;
}

bool free_list_sweep_some(struct free_list *space) {
    pthread_mutex_lock(&space->lock);
    bool has_swept = sweep_step(space);
    pthread_mutex_unlock(&space->lock);
    return has_swept;
}

/* Searching */

static bool can_exchange(const struct free_list *space, size_t size_bytes) {
    return large_objects_capacity_to_exchange(space, size_bytes) <= free_list_capacity_bytes(space);
}

/* The lazy sweep: it goes on only until the fit policy has a hole to choose. A second sweep, to coalesce what was freed
 * piece by piece, reads the whole bitmap, so it is not made if exchanging pages will do. */
static struct extent sweep_until_fit(struct free_list *space, size_t size_bytes) {
    for (;;) {
        if (space->fit->needs_every_hole)
            sweep_steps(space, SIZE_MAX);
        struct extent hole = holes_remove(space, size_bytes);
        if (LIKELY(hole.start != NULL))
            return hole;
        if (sweep_step(space))
            continue;
        if (!space->may_sweep_again || can_exchange(space, size_bytes))
            return hole;
        holes_forget(space);
    }
}

/* True if the free pages, with those of a hole that is out of the index, are down to the large objects' reserve. */
static bool is_down_to_reserve(const struct free_list *space, struct extent hole) {
    return holes_free_page_bytes(space) + hole_page_bytes(hole) <= large_objects_reserve_bytes(space) &&
           !large_objects_reserve_is_waived(space);
}

/* A small object is about to split free pages, and the sweep may yet find it a smaller hole. Before the object is
 * refused for the sake of the reserve, the sweep must finish. */
static struct extent choose_again(struct free_list *space, struct extent hole, size_t size_bytes) {
    holes_add(space, hole);
    sweep_steps(space, SWEEP_AHEAD_STEPS);
    while (is_down_to_reserve(space, NO_HOLE) && sweep_step(space))
        continue;
    return holes_remove(space, size_bytes);
}

struct extent holes_find(struct free_list *space, size_t size_bytes) {
    struct extent hole = sweep_until_fit(space, size_bytes);
    if (size_bytes < FREE_LIST_LARGE_BYTES) {
        if (hole_page_bytes(hole) != 0 && space->swept < space->limit)
            hole = choose_again(space, hole, size_bytes);
        bool needs_pages = hole.start == NULL || hole_page_bytes(hole) != 0;
        if (needs_pages && is_down_to_reserve(space, hole)) {
            holes_add(space, hole);
            return NO_HOLE;
        }
    }
    return hole.start != NULL ? hole : large_objects_exchange(space, size_bytes);
}

bool free_list_has_hole(struct free_list *space, size_t size_bytes) {
    struct extent hole = sweep_until_fit(space, size_bytes);
    holes_add(space, hole);
    return hole.start != NULL || can_exchange(space, size_bytes);
}

/* Allocating */

static void set_used_bytes(struct free_list *space, size_t used_bytes) {
    __atomic_store_n(&space->used_bytes, used_bytes, __ATOMIC_RELAXED);
}

struct extent holes_split(struct free_list *space, struct extent hole, size_t size_bytes) {
    if (hole.start == NULL)
        return hole;
    struct extent taken = {hole.start, hole.start + MIN(size_bytes, extent_bytes(hole))};
    ASSERT(bitmap_next_set(space->occupied, taken.start, taken.end) == taken.end);
    holes_add(space, (struct extent){taken.end, hole.end});
    bitmap_set_range(space->occupied, taken.start, taken.end);
    set_used_bytes(space, space->used_bytes + extent_bytes(taken));
    space->taken_bytes += extent_bytes(taken);
    char **fresh = taken.start < space->end ? &space->fresh : &space->large.fresh;
    *fresh = MAX(*fresh, taken.end);
    return taken;
}

struct object *free_list_allocate(struct free_list *space, size_t size_bytes) {
    pthread_mutex_lock(&space->lock);
    struct extent hole = holes_find(space, size_bytes);
    char *fresh = hole.start < space->end ? space->fresh : space->large.fresh;
    struct extent taken = holes_split(space, hole, size_bytes);
    pthread_mutex_unlock(&space->lock);
    if (taken.start != NULL && taken.start < fresh)
        memset(taken.start, 0, (size_t)(MIN(taken.end, fresh) - taken.start));
    holes_prefetch_rest(hole, taken);
    return (struct object *)taken.start;
}

/* Freeing piece by piece */

void free_list_flush(struct free_run *run) {
    struct free_list *space = run->space;
    struct extent freed = run->extent;
    run->extent = (struct extent){NULL, NULL};
    if (freed.start == freed.end)
        return;
    ASSERT(bitmap_next_clear(space->occupied, freed.start, freed.end) == freed.end);
    RECORD_GC_STEP(GC_STEP_FREED, .range = {freed.start, freed.end});
    poison(freed.start, freed.end);
    bitmap_clear_range(space->occupied, freed.start, freed.end);
    set_used_bytes(space, space->used_bytes - extent_bytes(freed));
    if (freed.start < space->end) /* The sweep will find what is above `swept`. */
        holes_add(space, (struct extent){freed.start, MIN(freed.end, space->swept)});
    else
        large_objects_free(space, freed);
}

void free_list_give_back(struct free_list *space, const struct extent *pieces, size_t count) {
    pthread_mutex_lock(&space->lock);
    for (size_t i = 0; i < count; i++)
        free_list_flush(&(struct free_run){.space = space, .extent = pieces[i]});
    pthread_mutex_unlock(&space->lock);
}

void free_list_plan_coalescing(struct free_list *space) {
    if (space->taken_bytes >= space->sweep_paid_bytes)
        holes_forget(space);
    else
        space->may_sweep_again = true;
}

/* Freeing by a trace */

void free_list_clear_marks(struct free_list *space) {
    for (unsigned i = 0; i < FREE_LIST_RANGES; i++)
        bitmap_clear_range(space->occupied, free_list_range(space, i).start, free_list_range(space, i).end);
}

void holes_forget(struct free_list *space) {
    space->fit->clear(space->index);
    space->indexed_page_bytes = space->indexed_tiny_bytes = space->reserve.fragment_bytes = 0;
    space->swept = space->start;
    space->may_sweep_again = false;
    space->sweep_paid_bytes = space->taken_bytes;
}

void free_list_restart(struct free_list *space, size_t used_bytes) {
    ASSERT(used_bytes <= free_list_capacity_bytes(space) && space->fresh <= space->limit);
    RECORD_GC_STEP(GC_STEP_SWEEP_DUE, .range = {space->start, space->limit});
    set_used_bytes(space, used_bytes);
    holes_forget(space);
    large_objects_sweep(space);
}

void free_list_mark(struct free_list *space) {
    gc_host->phase("Clear Marks");
    free_list_clear_marks(space);
    free_list_restart(space, marker_mark_heap(space->occupied, NULL));
}

void free_list_initialize(struct free_list *space, const char *name, char *start, size_t min_bytes, size_t max_bytes) {
    *space = (struct free_list){
        .name = name,
        .start = start,
        .end = start + max_bytes,
        .fit = &policy_choose(&fit_policies, gc_host->refuse)->fit,
        .sweep = sweep_occupied,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .limit = start,
        .pages = heap_pages_none(),
        .fresh = start,
        .swept = start,
        .occupied = bitmap_new(),
    };
    large_objects_initialize(space);
    space->index = space->fit->create();
    size_t capacity_bytes = sizer_initialize(&space->sizer, min_bytes, max_bytes);
    if (space->index == NULL || !holes_commit(space, capacity_bytes))
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", capacity_bytes);
}
