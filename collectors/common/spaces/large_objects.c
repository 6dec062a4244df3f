#include "common/spaces/large_objects.h"

#include "common/array.h"
#include "common/assertions.h"
#include "common/spaces/holes.h"

/* Each divisor gives a share of the memory that a collection left free. */
enum {
    RESERVE_DIVISOR = 10,
    FIRST_RESERVE_DIVISOR = 4, /* before any sweep has shown how the program's survivors are scattered */
    WAIVER_DIVISOR = 4,        /* small objects may always allocate this much */
};

enum {
    TAKE_BACK_BYTES = 256 * KB,    /* pages go back to small objects in steps of this size */
    WORTH_EXCHANGING_DIVISOR = 32, /* with less than this part of the space in free pages, a collection is due anyway */
};

enum { FRAGMENT_DIVISOR = 3, GROWING_COLLECTIONS = 4 };

static size_t used_bytes_of(const struct free_list *space) {
    return __atomic_load_n(space->reserve.used_bytes, __ATOMIC_RELAXED);
}

static void set_reserve(struct free_list *space, size_t divisor) {
    struct large_object_reserve *reserve = &space->reserve;
    size_t used_bytes = used_bytes_of(space), free_bytes = free_list_max_bytes(space) - used_bytes;
    reserve->base_bytes = free_bytes / divisor;
    reserve->owner_fragment_bytes = space->used_bytes - used_bytes;
    /* Without spare addresses, free pages that lie apart are of no use, so there is no point in keeping them. */
    reserve->waived_bytes =
        space->large.start != space->large.end ? used_bytes + free_bytes / WAIVER_DIVISOR : SIZE_MAX;
    reserve->collections_since_peak = used_bytes > reserve->peak_bytes ? 0 : reserve->collections_since_peak + 1;
    reserve->peak_bytes = MAX(reserve->peak_bytes, used_bytes);
}

/* While the live data grows, so will the tables that hold it. And the more of the free memory is in fragments, the
 * fewer of the pages that small objects take will come back whole. So more are kept then. */
size_t large_objects_reserve_bytes(const struct free_list *space) {
    const struct large_object_reserve *reserve = &space->reserve;
    if (reserve->collections_since_peak >= GROWING_COLLECTIONS)
        return reserve->base_bytes;
    return reserve->base_bytes + (reserve->fragment_bytes + reserve->owner_fragment_bytes) / FRAGMENT_DIVISOR;
}

bool large_objects_reserve_is_waived(const struct free_list *space) {
    return used_bytes_of(space) <= space->reserve.waived_bytes;
}

void large_objects_plan_reserve(struct free_list *space) {
    set_reserve(space, RESERVE_DIVISOR);
}

/* A page is left out between the two parts, so that no run of objects or of free memory is in both. */
void large_objects_initialize(struct free_list *space) {
    bool is_whole_heap = free_list_max_bytes(space) == gc_host->max_bytes;
    char *end = is_whole_heap ? gc_host->heap_base + gc_host->reserved_bytes : space->end;
    char *start = MIN(space->end + PAGE_BYTES, end);
    space->large = (struct large_object_area){.start = start, .end = end, .fresh = start, .rover = start};
    space->reserve.used_bytes = &space->used_bytes;
    set_reserve(space, FIRST_RESERVE_DIVISOR);
}

/* The first run of pages that hold no object, committed or not, from a page that is free or starts an object. */
static struct extent next_free_pages(const struct free_list *space, char *from) {
    const struct large_object_area *area = &space->large;
    while (from < area->fresh && bitmap_test(space->occupied, from))
        from = pages_round_up(bitmap_next_clear(space->occupied, from, area->fresh));
    char *end = bitmap_next_set(space->occupied, from, area->fresh);
    return (struct extent){from, end == area->fresh ? area->end : end};
}

static char *first_fit_from(const struct free_list *space, char *from, size_t size_bytes) {
    for (struct extent run; from < space->large.end; from = run.end)
        if (extent_bytes(run = next_free_pages(space, from)) >= size_bytes)
            return run.start;
    return NULL;
}

/* Next fit (GC Handbook, 7.2). The rover goes back whenever an object dies, so that its pages are used again. */
static struct extent find_addresses(const struct free_list *space, size_t size_bytes) {
    size_bytes = align_up(size_bytes, PAGE_BYTES);
    char *start = first_fit_from(space, space->large.rover, size_bytes);
    if (start == NULL)
        start = first_fit_from(space, space->large.start, size_bytes);
    return (struct extent){start, start != NULL ? start + size_bytes : NULL};
}

/* Releases from the runs of free pages, but for the part that is about to be used. */
static size_t release_spare_pages(struct free_list *space, size_t size_bytes, struct extent kept) {
    size_t released_bytes = 0;
    for (char *next = space->large.start; next < space->large.fresh && released_bytes < size_bytes;) {
        struct extent rest = next_free_pages(space, next), run;
        next = rest.end;
        rest.end = MIN(rest.end, pages_round_up(space->large.fresh));
        if (extent_contains(rest, kept.start)) {
            next = kept.end;
            rest.end = kept.start;
        }
        while (released_bytes < size_bytes && pages_next_committed(&space->pages, &rest, &run)) {
            run.start = run.end - MIN(extent_bytes(run), size_bytes - released_bytes);
            released_bytes += pages_uncommit(&space->pages, run);
        }
    }
    space->large.spare_bytes -= released_bytes;
    return released_bytes;
}

size_t large_objects_release(struct free_list *space, size_t size_bytes) {
    return release_spare_pages(space, MIN(size_bytes, space->large.spare_bytes), NO_HOLE);
}

/* The fit policy chooses the holes. What is left of them is put back at the end, or it would choose that again. */
static void release_pages_of_holes(struct free_list *space, size_t size_bytes) {
    static ARRAY(struct extent) remains; /* guarded by the lock of the one space that has spare addresses */
    ASSERT(size_bytes <= space->indexed_page_bytes);
    while (size_bytes > 0) {
        struct extent hole = holes_remove(space, PAGE_BYTES), pages = pages_between(hole.start, hole.end);
        if (extent_bytes(pages) == 0) {
            ARRAY_PUSH(&remains, hole);
            continue;
        }
        pages.start = pages.end - MIN(extent_bytes(pages), size_bytes);
        size_bytes -= pages_uncommit(&space->pages, pages);
        ARRAY_PUSH(&remains, (struct extent){hole.start, pages.start});
        ARRAY_PUSH(&remains, (struct extent){pages.end, hole.end});
    }
    while (remains.count > 0)
        holes_add(space, remains.items[--remains.count]);
}

static struct extent exchange_for_large(struct free_list *space, size_t size_bytes) {
    size_t free_page_bytes = space->indexed_page_bytes + space->large.spare_bytes;
    struct extent place = size_bytes <= free_page_bytes ? find_addresses(space, size_bytes) : NO_HOLE;
    if (place.start == NULL)
        return NO_HOLE;
    size_t missing_bytes = pages_uncommitted_bytes(&space->pages, place);
    if (missing_bytes != 0) {
        if (!large_objects_reserve_is_waived(space) &&
            free_page_bytes < free_list_capacity_bytes(space) / WORTH_EXCHANGING_DIVISOR)
            return NO_HOLE;
        size_t elsewhere_bytes = space->large.spare_bytes - (extent_bytes(place) - missing_bytes);
        release_pages_of_holes(space,
                               missing_bytes - release_spare_pages(space, MIN(missing_bytes, elsewhere_bytes), place));
        bool is_committed = pages_commit(&space->pages, place);
        space->large.spare_bytes += missing_bytes - pages_uncommitted_bytes(&space->pages, place);
        if (!is_committed) {
            space->large.fresh = MAX(space->large.fresh, place.end); /* Every committed page is below it. */
            return NO_HOLE;
        }
    }
    space->large.spare_bytes -= extent_bytes(place);
    space->large.rover = place.end;
    return (struct extent){place.start, place.start + size_bytes};
}

static struct extent exchange_for_small(struct free_list *space, size_t size_bytes) {
    size_t released_bytes = large_objects_release(space, TAKE_BACK_BYTES);
    return released_bytes != 0 && holes_commit(space, released_bytes) ? holes_find(space, size_bytes) : NO_HOLE;
}

/* Any one page will do for an object that is no larger. */
struct extent large_objects_exchange(struct free_list *space, size_t size_bytes) {
    ASSERT(space->swept == space->limit);
    return size_bytes > PAGE_BYTES ? exchange_for_large(space, size_bytes) : exchange_for_small(space, size_bytes);
}

size_t large_objects_capacity_to_exchange(const struct free_list *space, size_t size_bytes) {
    if (size_bytes > PAGE_BYTES ? find_addresses(space, size_bytes).start == NULL
                                : space->large.start == space->large.end)
        return SIZE_MAX;
    size_t free_page_bytes = space->indexed_page_bytes + space->large.spare_bytes;
    return free_list_capacity_bytes(space) - free_page_bytes + align_up(size_bytes, PAGE_BYTES);
}

void large_objects_free(struct free_list *space, struct extent objects) {
    ASSERT(objects.start == pages_round_down(objects.start));
    space->large.spare_bytes += align_up(extent_bytes(objects), PAGE_BYTES);
    space->large.rover = MIN(space->large.rover, objects.start);
}

void large_objects_sweep(struct free_list *space) {
    struct large_object_area *area = &space->large;
    area->spare_bytes = 0;
    area->rover = area->start;
    for (char *next = area->start; next < area->fresh;) {
        struct extent rest = next_free_pages(space, next), run;
        next = rest.end;
        rest.end = MIN(rest.end, pages_round_up(area->fresh));
        while (pages_next_committed(&space->pages, &rest, &run)) {
            poison(run.start, MIN(run.end, area->fresh));
            area->spare_bytes += extent_bytes(run);
        }
    }
}
