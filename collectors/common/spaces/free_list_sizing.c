#include "common/free_list_sizing.h"

#include <sys/mman.h>

enum { RELEASED_MIN_BYTES = 64 * KB };

/* The end of the last object, or `floor` if that is higher. */
static char *occupied_end(const struct free_list *space, char *floor) {
    for (char *end = (char *)align_up((uintptr_t)space->fresh, BITMAP_WORD_SPAN_BYTES); end > floor;
         end -= BITMAP_WORD_SPAN_BYTES) {
        uint64_t bits = *bitmap_word(space->occupied, end - 1);
        if (bits != 0)
            return MAX(end - __builtin_clzll(bits) * OBJECT_ALIGN_BYTES, floor);
    }
    return floor;
}

void free_list_resize(struct free_list *space, size_t capacity_bytes) {
    char *limit = space->start + MIN(capacity_bytes, (size_t)(space->end - space->start));
    limit = (char *)align_up((uintptr_t)occupied_end(space, limit), PAGE_BYTES);
    if (limit > space->limit)
        free_list_grow(space, 0, (size_t)(limit - space->limit));
    if (limit >= space->limit)
        return;
    gc_host->uncommit(limit, (size_t)(space->limit - limit));
    __atomic_store_n(&space->limit, limit, __ATOMIC_RELAXED);
    space->fresh = MIN(space->fresh, limit);
    if (space->swept > limit)
        free_list_restart(space, space->used_bytes);
}

bool free_list_make_room(struct free_list *space, size_t size_bytes) {
    gc_host->phase("Sweep");
    if (free_list_has_hole(space, size_bytes))
        return true;
    gc_host->phase("Resize");
    size_t wanted_bytes = (size_t)(occupied_end(space, space->start) - space->start) + size_bytes;
    if (wanted_bytes > (size_t)(space->end - space->start))
        return false;
    free_list_resize(space, MAX(wanted_bytes, free_list_capacity_bytes(space) / 4 * 5));
    free_list_restart(space, space->used_bytes);
    return free_list_capacity_bytes(space) >= wanted_bytes;
}

size_t free_list_begin_collection(struct free_list *space, size_t needed_bytes) {
    sizer_begin(&space->sizer);
    size_t free_bytes = free_list_capacity_bytes(space) - space->used_bytes;
    return needed_bytes != 0 && free_bytes > needed_bytes ? (free_bytes - needed_bytes) / 2 : 0;
}

/* Gives the system the pages of the large holes. They stay committed, and come back when they are next used. */
static void release_holes(const struct free_list *space, char *next) {
    while ((next = bitmap_next_clear(space->occupied, next, space->fresh)) < space->fresh) {
        uintptr_t start = align_up((uintptr_t)next, PAGE_BYTES);
        next = bitmap_next_set(space->occupied, next, space->fresh);
        if ((uintptr_t)next >= start + RELEASED_MIN_BYTES)
            madvise((void *)start, align_down((uintptr_t)next - start, PAGE_BYTES), MADV_DONTNEED);
    }
}

void free_list_end_collection(struct free_list *space, size_t needed_bytes, size_t extra_bytes) {
    gc_host->phase("Resize");
    size_t demand_bytes = sizer_demand_bytes(&space->sizer, space->used_bytes, needed_bytes) + extra_bytes;
    size_t capacity_bytes = sizer_decide(&space->sizer, demand_bytes, free_list_capacity_bytes(space));
    free_list_resize(space, capacity_bytes);
    if (needed_bytes != 0)
        free_list_make_room(space, needed_bytes);
    else /* A program that is still allocating would soon fill them again. */
        release_holes(space, space->start + capacity_bytes);
}
