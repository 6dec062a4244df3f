#include "common/bump_space.h"
#include "common/steps.h"

#include <pthread.h>
#include <string.h>

enum {
    BUFFER_MIN_BYTES = 512,
    BUFFER_MAX_BYTES = 16 * KB, /* stays in any level 1 cache between its zeroing and its use */
    BUFFERS_PER_THREAD = 32,    /* at least: each thread leaves half a buffer unused when the space fills */
    WASTE_DIVISOR = 32,         /* a buffer is given up only when less than this part of it is left */
};

void bump_space_size_buffers(struct bump_space *space, size_t shared_bytes, size_t thread_count) {
    size_t share_bytes = shared_bytes / (MAX(thread_count, 1) * BUFFERS_PER_THREAD);
    space->buffer_bytes =
        align_down(MIN(MAX(share_bytes, BUFFER_MIN_BYTES), space->max_buffer_bytes), OBJECT_ALIGN_BYTES);
}

void bump_space_initialize(struct bump_space *space, const char *name, char *start, size_t max_bytes,
                           size_t capacity_bytes) {
    *space = (struct bump_space){name,
                                 start,
                                 start + max_bytes,
                                 .top = start,
                                 .limit = start,
                                 .fresh = start,
                                 .max_buffer_bytes = BUFFER_MAX_BYTES};
    if (!bump_space_resize(space, capacity_bytes))
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", capacity_bytes);
    bump_space_size_buffers(space, capacity_bytes, 1);
}

struct extent bump_space_take(struct bump_space *space, size_t min_bytes, size_t wanted_bytes) {
    /* Acquire and release: memory that one thread gives back, another may take. */
    char *top = __atomic_load_n(&space->top, __ATOMIC_ACQUIRE), *end;
    do {
        /* Acquire: pairs with bump_space_resize, so the pages are there. */
        size_t free_bytes = (size_t)(__atomic_load_n(&space->limit, __ATOMIC_ACQUIRE) - top);
        if (free_bytes < min_bytes)
            return (struct extent){NULL, NULL};
        end = top + MIN(wanted_bytes, free_bytes);
    } while (!__atomic_compare_exchange_n(&space->top, &top, end, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return (struct extent){top, end};
}

bool bump_space_give_back(struct bump_space *space, struct extent unused) {
    char *expected = unused.end;
    if (unused.start == unused.end ||
        __atomic_compare_exchange_n(&space->top, &expected, unused.start, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        return true;
    filler_write(unused.start, extent_bytes(unused));
    return false;
}

struct object *bump_space_allocate(struct bump_space *space, struct mutator *mutator, size_t size_bytes) {
    bool refills = mutator != NULL && gc_host->use_buffers && size_bytes < space->buffer_bytes &&
                   (size_t)(mutator->limit - mutator->top) <= space->buffer_bytes / WASTE_DIVISOR;
    struct extent taken = bump_space_take(space, size_bytes, refills ? space->buffer_bytes : size_bytes);
    if (taken.start == NULL)
        return NULL;
    if (taken.start < space->fresh)
        memset(taken.start, 0, (size_t)(MIN(taken.end, space->fresh) - taken.start));
    if (refills) {
        bump_buffer_retire(mutator);
        mutator->top = taken.start + size_bytes;
        mutator->limit = taken.end;
    }
    return (struct object *)taken.start;
}

void bump_buffer_retire(struct mutator *mutator) {
    if (mutator->top != mutator->limit)
        filler_write(mutator->top, (size_t)(mutator->limit - mutator->top));
    mutator->top = mutator->limit = NULL;
}

size_t bump_buffers_retire_all(void) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        bump_buffer_retire(mutators[i]);
    return count;
}

void bump_space_retire_buffers(struct bump_space *space) {
    bump_space_size_buffers(space, bump_space_capacity_bytes(space), bump_buffers_retire_all());
}

void bump_space_set_top(struct bump_space *space, char *top) {
    poison(top, space->top);
    space->was_nearly_full = false;
    space->fresh = MAX(space->fresh, space->top);
    __atomic_store_n(&space->top, top, __ATOMIC_RELAXED);
}

bool bump_space_resize(struct bump_space *space, size_t capacity_bytes) {
    capacity_bytes = MAX(capacity_bytes, bump_space_used_bytes(space));
    char *limit = space->start + align_up(MIN(capacity_bytes, bump_space_max_bytes(space)), PAGE_BYTES);
    if (limit > space->limit && !gc_host->commit(space->limit, (size_t)(limit - space->limit)))
        return false;
    if (limit < space->limit) {
        gc_host->uncommit(limit, (size_t)(space->limit - limit));
        space->fresh = MIN(space->fresh, limit);
    }
    __atomic_store_n(&space->limit, limit, __ATOMIC_RELEASE);
    return true;
}

bool bump_space_make_room(struct bump_space *space, size_t size_bytes, size_t extra_bytes) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    size_t demand_bytes = bump_space_used_bytes(space) + size_bytes;
    bool has_room =
        demand_bytes <= bump_space_capacity_bytes(space) ||
        (demand_bytes <= bump_space_max_bytes(space) && bump_space_resize(space, demand_bytes + extra_bytes));
    pthread_mutex_unlock(&lock);
    return has_room;
}

bool bump_space_turns_nearly_full(struct bump_space *space) {
    return bump_space_used_bytes(space) >= bump_space_capacity_bytes(space) / 4 * 3 &&
           !__atomic_load_n(&space->was_nearly_full, __ATOMIC_RELAXED) &&
           !__atomic_exchange_n(&space->was_nearly_full, true, __ATOMIC_RELAXED);
}

void bump_space_prefault(const struct bump_space *space, size_t size_bytes) {
    char *top = space->start + bump_space_used_bytes(space);
    char *start = MAX(top, space->fresh), *end = MIN(top + size_bytes, space->start + bump_space_capacity_bytes(space));
    if (start < end)
        prefault(start, (size_t)(end - start));
}

struct space_usage bump_space_usage(const struct bump_space *space) {
    size_t used_bytes = bump_space_used_bytes(space), capacity_bytes = bump_space_capacity_bytes(space);
    return (struct space_usage){space->name, MIN(used_bytes, capacity_bytes), capacity_bytes,
                                bump_space_max_bytes(space)};
}

void bump_space_walk(const struct bump_space *space, bool is_reserve, extent_visitor *visit, void *context) {
    RECORD_GC_STEP(GC_STEP_SPACE, .range = {space->start, space->limit}, .name = space->name);
    report_extent(visit, context, EXTENT_OBJECTS, space->start, space->top);
    report_extent(visit, context, is_reserve ? EXTENT_RESERVE : EXTENT_FREE, space->top, space->limit);
}

void bump_space_verify(const struct bump_space *space) {
    if (space->start > space->top || space->top > space->limit || space->limit > space->end)
        gc_host->fatal("%s is out of order: start %p, top %p, limit %p, end %p", space->name, (void *)space->start,
                       (void *)space->top, (void *)space->limit, (void *)space->end);
}
