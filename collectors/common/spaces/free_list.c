#include "common/free_list.h"

#include "common/marker.h"

#include <string.h>

enum {
    INDEXED_MIN_BYTES = 16, /* a lone word waits for its neighbours to die */
    SWEEP_STEP_HOLES = 128,
    SWEEP_STEP_BYTES = MB,
    HOLE_COST_BYTES = 32, /* indexing a hole takes about as long as allocating this much */
};

static void set_used_bytes(struct free_list *space, size_t used_bytes) {
    __atomic_store_n(&space->used_bytes, used_bytes, __ATOMIC_RELAXED);
}

static bool commit_to(struct free_list *space, char *limit) {
    if (!gc_host->commit(space->limit, (size_t)(limit - space->limit)))
        return false;
    __atomic_store_n(&space->limit, limit, __ATOMIC_RELAXED);
    return true;
}

void free_list_initialize(struct free_list *space, const char *name, char *start, size_t min_bytes, size_t max_bytes) {
    *space = (struct free_list){name,           start,          start + max_bytes, .lock = PTHREAD_MUTEX_INITIALIZER,
                                .limit = start, .fresh = start, .swept = start,    .occupied = bitmap_new()};
    space->fit = &policy_choose(&fit_policies, gc_host->refuse)->fit;
    space->index = space->fit->create();
    size_t capacity_bytes = sizer_initialize(&space->sizer, min_bytes, max_bytes);
    if (space->index == NULL || !commit_to(space, start + capacity_bytes))
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", capacity_bytes);
}

static void index_hole(struct free_list *space, char *start, char *end) {
    if (end - start >= INDEXED_MIN_BYTES &&
        !space->fit->add(space->index, (struct hole){(uintptr_t)start, (size_t)(end - start)}))
        gc_host->fatal("the free list could not get native memory for another hole");
}

static void put_back(struct free_list *space, struct hole hole) {
    index_hole(space, (char *)hole.start, (char *)hole.start + hole.size_bytes);
}

static char *hole_end(const struct free_list *space, char *start) {
    char *end = bitmap_next_set(space->occupied, start, space->fresh);
    return end == space->fresh ? space->limit : end;
}

static bool sweep_step(struct free_list *space) {
    char *next = space->swept, *stop = next + MIN(SWEEP_STEP_BYTES, space->limit - next);
    if (next == stop)
        return false;
    for (size_t count = 0; count < SWEEP_STEP_HOLES && next < stop; count++) {
        char *start = next = bitmap_next_clear(space->occupied, next, stop);
        if (start == stop)
            break;
        next = hole_end(space, start);
        poison(start, MIN(next, space->fresh));
        index_hole(space, start, next);
        space->sweeping_cost_bytes += HOLE_COST_BYTES;
    }
    size_t swept_bytes = (size_t)(MIN(next, MAX(space->fresh, space->swept)) - space->swept);
    space->sweeping_cost_bytes += swept_bytes / 64;
    __atomic_fetch_add(&gc_host->work->swept_bytes, swept_bytes, __ATOMIC_RELAXED);
    space->swept = next;
    return true;
}

void free_list_restart(struct free_list *space, size_t used_bytes) {
    space->fit->clear(space->index);
    space->swept = space->start;
    space->may_sweep_again = false;
    space->taken_bytes = space->sweeping_cost_bytes = 0;
    set_used_bytes(space, used_bytes);
}

void free_list_plan_coalescing(struct free_list *space) {
    if (space->taken_bytes >= space->sweeping_cost_bytes)
        free_list_restart(space, space->used_bytes);
    else
        space->may_sweep_again = true;
}

/* Takes a whole hole out of the index. Its size is 0 if there is none. */
static struct hole find_hole(struct free_list *space, size_t size_bytes) {
    for (;;) {
        while (space->fit->needs_every_hole && sweep_step(space))
            continue;
        struct hole hole = space->fit->take(space->index, size_bytes);
        if (LIKELY(hole.size_bytes != 0))
            return hole;
        if (sweep_step(space))
            continue;
        if (!space->may_sweep_again)
            return hole;
        free_list_restart(space, space->used_bytes);
    }
}

static struct extent occupy(struct free_list *space, struct hole hole, size_t size_bytes) {
    if (hole.size_bytes == 0)
        return (struct extent){NULL, NULL};
    struct extent taken = {(char *)hole.start, (char *)hole.start + MIN(size_bytes, hole.size_bytes)};
    index_hole(space, taken.end, taken.start + hole.size_bytes);
    bitmap_set_range(space->occupied, taken.start, taken.end);
    set_used_bytes(space, space->used_bytes + extent_bytes(taken));
    space->taken_bytes += extent_bytes(taken);
    space->fresh = MAX(space->fresh, taken.end);
    return taken;
}

struct object *free_list_allocate(struct free_list *space, size_t size_bytes) {
    pthread_mutex_lock(&space->lock);
    char *fresh = space->fresh;
    struct extent taken = occupy(space, find_hole(space, size_bytes), size_bytes);
    pthread_mutex_unlock(&space->lock);
    if (taken.start != NULL && taken.start < fresh)
        memset(taken.start, 0, (size_t)(MIN(taken.end, fresh) - taken.start));
    return (struct object *)taken.start;
}

struct extent free_list_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes) {
    pthread_mutex_lock(&space->lock);
    struct hole hole = {0};
    if (min_bytes < FREE_LIST_ROOMY_BYTES && wanted_bytes >= FREE_LIST_ROOMY_BYTES)
        hole = space->fit->take(space->index, FREE_LIST_ROOMY_BYTES);
    struct extent taken = occupy(space, hole.size_bytes != 0 ? hole : find_hole(space, min_bytes), wanted_bytes);
    pthread_mutex_unlock(&space->lock);
    return taken;
}

size_t free_list_take_holes(struct free_list *space, size_t min_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces) {
    size_t count = 0;
    pthread_mutex_lock(&space->lock);
    for (struct hole hole; count < max_pieces && wanted_bytes >= min_bytes &&
                           (hole = space->fit->take(space->index, min_bytes)).size_bytes != 0;) {
        if (hole.size_bytes > FREE_LIST_LARGE_BYTES) {
            put_back(space, hole);
            break;
        }
        pieces[count] = occupy(space, hole, wanted_bytes);
        wanted_bytes -= extent_bytes(pieces[count++]);
    }
    pthread_mutex_unlock(&space->lock);
    return count;
}

size_t free_list_take_cells(struct free_list *space, size_t cell_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces) {
    size_t count = 0;
    pthread_mutex_lock(&space->lock);
    while (count < max_pieces && wanted_bytes >= cell_bytes) {
        struct hole hole = find_hole(space, cell_bytes);
        if (hole.size_bytes == 0)
            break;
        uint32_t size_bytes = (uint32_t)MIN(hole.size_bytes, wanted_bytes);
        pieces[count] = occupy(space, hole, size_bytes - size_bytes % (uint32_t)cell_bytes);
        wanted_bytes -= extent_bytes(pieces[count++]);
    }
    pthread_mutex_unlock(&space->lock);
    return count;
}

void free_list_flush(struct free_run *run) {
    struct free_list *space = run->space;
    struct extent freed = run->extent;
    run->extent = (struct extent){NULL, NULL};
    if (freed.start == freed.end)
        return;
    poison(freed.start, freed.end);
    bitmap_clear_range(space->occupied, freed.start, freed.end);
    set_used_bytes(space, space->used_bytes - extent_bytes(freed));
    index_hole(space, freed.start, MIN(freed.end, space->swept)); /* The sweep will find the rest. */
}

void free_list_give_back(struct free_list *space, const struct extent *pieces, size_t count) {
    pthread_mutex_lock(&space->lock);
    for (size_t i = 0; i < count; i++)
        free_list_flush(&(struct free_run){space, pieces[i]});
    pthread_mutex_unlock(&space->lock);
}

bool free_list_grow(struct free_list *space, size_t min_bytes, size_t size_bytes) {
    pthread_mutex_lock(&space->lock);
    size_bytes = MIN(align_up(size_bytes, PAGE_BYTES), (size_t)(space->end - space->limit));
    bool has_grown = size_bytes >= min_bytes && commit_to(space, space->limit + size_bytes);
    pthread_mutex_unlock(&space->lock);
    return has_grown;
}

bool free_list_sweep_some(struct free_list *space) {
    pthread_mutex_lock(&space->lock);
    bool has_swept = sweep_step(space);
    pthread_mutex_unlock(&space->lock);
    return has_swept;
}

void free_list_mark(struct free_list *space) {
    gc_host->phase("Clear Marks");
    bitmap_clear_range(space->occupied, space->start, space->fresh);
    free_list_restart(space, marker_mark_heap(space->occupied, NULL));
}

bool free_list_has_hole(struct free_list *space, size_t size_bytes) {
    struct hole hole = find_hole(space, size_bytes);
    put_back(space, hole);
    return hole.size_bytes != 0;
}

struct space_usage free_list_usage(const struct free_list *space) {
    size_t capacity_bytes = free_list_capacity_bytes(space), used_bytes = free_list_used_bytes(space);
    return (struct space_usage){space->name, MIN(used_bytes, capacity_bytes), capacity_bytes,
                                (size_t)(space->end - space->start)};
}

void free_list_walk(const struct free_list *space, extent_visitor *visit, void *context) {
    for (char *next = space->start; next < space->limit;) {
        char *hole = bitmap_next_clear(space->occupied, next, space->limit);
        report_extent(visit, context, EXTENT_OBJECTS, next, hole);
        next = hole_end(space, hole);
        report_extent(visit, context, EXTENT_FREE, hole, next);
    }
}

void free_list_verify(const struct free_list *space) {
    size_t occupied_bytes = 0;
    for (char *next = space->start; next < space->limit; next += BITMAP_WORD_SPAN_BYTES)
        occupied_bytes += __builtin_popcountll(*bitmap_word(space->occupied, next)) * OBJECT_ALIGN_BYTES;
    if (occupied_bytes != space->used_bytes || space->fresh > space->limit || space->swept > space->limit)
        gc_host->fatal("%s counts %zu bytes used, and its bitmap %zu; fresh %p, swept %p, limit %p", space->name,
                       space->used_bytes, occupied_bytes, (void *)space->fresh, (void *)space->swept,
                       (void *)space->limit);
}
