#include "common/free_list_sizing.h"

#include "common/assertions.h"
#include "common/spaces/holes.h"
#include "common/spaces/large_objects.h"

enum { RELEASED_MIN_BYTES = 64 * KB }; /* a smaller hole is not worth a system call */

bool holes_commit(struct free_list *space, size_t size_bytes) {
    ASSERT(free_list_capacity_bytes(space) + size_bytes <= free_list_max_bytes(space));
    struct extent rest = {space->start, space->end}, run;
    while (size_bytes > 0 && heap_pages_next_uncommitted(&space->pages, &rest, &run)) {
        run.end = run.start + MIN(extent_bytes(run), size_bytes);
        if (!heap_pages_commit(&space->pages, run))
            return false;
        size_bytes -= extent_bytes(run);
        space->limit = MAX(space->limit, run.end);
        holes_add(space, (struct extent){run.start, MIN(run.end, space->swept)}); /* The sweep will find the rest. */
    }
    return true;
}

bool free_list_grow(struct free_list *space, size_t min_bytes, size_t size_bytes) {
    pthread_mutex_lock(&space->lock);
    size_bytes = MIN(align_up(size_bytes, PAGE_BYTES), free_list_max_bytes(space) - free_list_capacity_bytes(space));
    bool has_grown = size_bytes >= min_bytes && holes_commit(space, size_bytes);
    pthread_mutex_unlock(&space->lock);
    return has_grown;
}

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

static size_t excess_bytes(const struct free_list *space, size_t capacity_bytes) {
    return free_list_capacity_bytes(space) - MIN(capacity_bytes, free_list_capacity_bytes(space));
}

/* False if an object is in the way. */
static bool lower_limit(struct free_list *space, size_t size_bytes) {
    char *limit =
        heap_pages_round_up(occupied_end(space, space->limit - MIN(size_bytes, (size_t)(space->limit - space->start))));
    if (limit == space->limit)
        return false;
    heap_pages_uncommit(&space->pages, (struct extent){limit, space->limit});
    space->limit = limit;
    space->fresh = MIN(space->fresh, limit);
    if (space->swept > limit)
        holes_forget(space);
    return true;
}

void free_list_resize(struct free_list *space, size_t capacity_bytes) {
    capacity_bytes = align_up(MIN(capacity_bytes, free_list_max_bytes(space)), PAGE_BYTES);
    if (capacity_bytes > free_list_capacity_bytes(space)) {
        free_list_grow(space, 0, capacity_bytes - free_list_capacity_bytes(space));
        return;
    }
    while (lower_limit(space, excess_bytes(space, capacity_bytes)))
        continue;
}

/* The capacity at which there would be a hole above the last object. Growth fills the gaps below the limit first. */
static size_t capacity_to_extend(const struct free_list *space, size_t size_bytes) {
    char *limit = MAX(heap_pages_round_up(occupied_end(space, space->start) + size_bytes), space->limit);
    if (limit > space->end)
        return SIZE_MAX;
    return free_list_capacity_bytes(space) +
           heap_pages_uncommitted_bytes(&space->pages, (struct extent){space->start, limit});
}

bool free_list_make_room(struct free_list *space, size_t size_bytes) {
    gc_host->phase("Sweep");
    if (free_list_has_hole(space, size_bytes))
        return true;
    gc_host->phase("Resize");
    size_t wanted_bytes =
        MIN(large_objects_capacity_to_exchange(space, size_bytes), capacity_to_extend(space, size_bytes));
    if (wanted_bytes > free_list_max_bytes(space))
        return false;
    free_list_resize(space, MAX(wanted_bytes, free_list_capacity_bytes(space) / 4 * 5));
    holes_forget(space); /* The new pages coalesce with their neighbours. */
    return free_list_capacity_bytes(space) >= wanted_bytes;
}

size_t free_list_begin_collection(struct free_list *space, size_t needed_bytes) {
    sizer_begin(&space->sizer);
    size_t free_bytes = free_list_capacity_bytes(space) - space->used_bytes;
    return needed_bytes != 0 && free_bytes > needed_bytes ? free_bytes - needed_bytes : 0;
}

static bool is_page_free(const struct free_list *space, char *page) {
    return bitmap_next_set(space->occupied, page, page + PAGE_BYTES) == page + PAGE_BYTES;
}

/* Gives the system the pages of dead large objects, and then of large holes from the top down. */
static void release_free_pages(struct free_list *space, size_t capacity_bytes) {
    large_objects_release(space, excess_bytes(space, capacity_bytes));
    for (char *start = space->limit; start > space->start && excess_bytes(space, capacity_bytes) > 0;) {
        char *end = start;
        size_t most_bytes = MAX(excess_bytes(space, capacity_bytes), RELEASED_MIN_BYTES);
        while (start > space->start && (size_t)(end - start) < most_bytes && is_page_free(space, start - PAGE_BYTES))
            start -= PAGE_BYTES;
        if (end - start >= RELEASED_MIN_BYTES)
            heap_pages_uncommit(
                &space->pages,
                (struct extent){end - MIN((size_t)(end - start), excess_bytes(space, capacity_bytes)), end});
        else if (start > space->start)
            start -= PAGE_BYTES; /* It is in use. */
    }
    holes_forget(space);
    space->shrink_paid_bytes = space->taken_bytes + free_list_capacity_bytes(space) / 4;
}

/* The search reads the whole bitmap, and a program that is still allocating may soon want the pages again. */
static bool is_worth_releasing(const struct free_list *space, size_t capacity_bytes, bool was_asked_for) {
    size_t size_bytes = excess_bytes(space, capacity_bytes);
    return was_asked_for ? size_bytes > 0
                         : size_bytes > capacity_bytes / 2 && space->taken_bytes >= space->shrink_paid_bytes;
}

void free_list_end_collection(struct free_list *space, size_t needed_bytes, size_t extra_bytes) {
    gc_host->phase("Resize");
    size_t demand_bytes = sizer_demand_bytes(&space->sizer, space->used_bytes, needed_bytes) + extra_bytes;
    size_t capacity_bytes = sizer_decide(&space->sizer, demand_bytes, free_list_capacity_bytes(space));
    free_list_resize(space, capacity_bytes);
    if (is_worth_releasing(space, capacity_bytes, needed_bytes == 0))
        release_free_pages(space, capacity_bytes);
    large_objects_plan_reserve(space);
    if (needed_bytes != 0)
        free_list_make_room(space, needed_bytes);
    ASSERT(space->used_bytes <= free_list_capacity_bytes(space));
}
