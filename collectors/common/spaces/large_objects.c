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

enum {
    FRAGMENT_DIVISOR = 3,    /* the reserve grows by this part of the free memory that is not whole pages */
    GROWING_COLLECTIONS = 4, /* the live data counts as growing until this many collections have seen no new peak */
    SWEEP_DIVISOR = 8,       /* the area is swept again when objects that fill this part of it have been freed */
};

/* Where to look for spare pages. Every one is in some run, but a run's pages may have been used or released since.
 * Guarded by the lock of the one space that has spare addresses. */
static ARRAY(struct extent) spare_runs;

static size_t used_bytes_of(const struct free_list *space) {
    return __atomic_load_n(space->reserve.used_bytes, __ATOMIC_RELAXED);
}

static void set_reserve(struct free_list *space, size_t divisor) {
    struct free_list_large_reserve *reserve = &space->reserve;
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
    const struct free_list_large_reserve *reserve = &space->reserve;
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
    space->large = (struct free_list_large_area){.start = start, .end = end, .fresh = start, .rover = start};
    space->reserve.used_bytes = &space->used_bytes;
    set_reserve(space, FIRST_RESERVE_DIVISOR);
}

/* The first run of pages that hold no object, committed or not, from a page that is free or starts an object. It is
 * followed for no more than `most_bytes`. */
static struct extent next_free_pages(const struct free_list *space, char *from, size_t most_bytes) {
    const struct free_list_large_area *area = &space->large;
    while (from < area->fresh && bitmap_test(space->occupied, from))
        from = heap_pages_round_up(bitmap_next_clear(space->occupied, from, area->fresh));
    char *end = from + MIN(most_bytes, (size_t)(area->end - from)), *used_end = MIN(end, area->fresh);
    char *object = bitmap_next_set(space->occupied, from, used_end);
    return (struct extent){from, object < used_end ? object : end};
}

static char *first_fit_from(const struct free_list *space, char *from, size_t size_bytes) {
    for (struct extent run; from < space->large.end; from = run.end)
        if (extent_bytes(run = next_free_pages(space, from, size_bytes)) == size_bytes)
            return run.start;
    return NULL;
}

/* Next fit (GC Handbook, 7.2). The rover goes back after each sweep, so that dead objects' pages are used again. */
static struct extent find_addresses(const struct free_list *space, size_t size_bytes) {
    size_bytes = align_up(size_bytes, PAGE_BYTES);
    char *start = first_fit_from(space, space->large.rover, size_bytes);
    if (start == NULL)
        start = first_fit_from(space, space->large.start, size_bytes);
    return (struct extent){start, start != NULL ? start + size_bytes : NULL};
}

/* Gives `size_bytes` of the spare pages to the system, but none of `kept`, which is about to be used. */
static size_t release_spare_pages(struct free_list *space, size_t size_bytes, struct extent kept) {
    for (size_t left_bytes = size_bytes; left_bytes > 0;) {
        ASSERT(spare_runs.count > 0);
        struct extent *run = &spare_runs.items[spare_runs.count - 1], pages = {run->end, run->end};
        while (pages.start > run->start && extent_bytes(pages) < left_bytes &&
               !bitmap_test(space->occupied, pages.start - PAGE_BYTES) &&
               !extent_contains(kept, pages.start - PAGE_BYTES))
            pages.start -= PAGE_BYTES;
        left_bytes -= heap_pages_uncommit(&space->pages, pages);
        run->end -= MAX(extent_bytes(pages), PAGE_BYTES); /* A page that is in use is passed over. */
        spare_runs.count -= run->start == run->end;
    }
    space->large.spare_bytes -= size_bytes;
    return size_bytes;
}

size_t large_objects_release(struct free_list *space, size_t size_bytes) {
    return release_spare_pages(space, MIN(size_bytes, space->large.spare_bytes), NO_HOLE);
}

/* Gives the system whole pages out of holes, and puts back what lay on either side. A hole of two pages' length is sure
 * to have one. A shorter one that has none is put back in two pieces, so that it is not chosen again and again. */
static void release_pages_of_holes(struct free_list *space, size_t size_bytes) {
    ASSERT(size_bytes <= space->indexed_page_bytes);
    while (size_bytes > 0) {
        struct extent hole = holes_remove(space, 2 * PAGE_BYTES);
        if (hole.start == NULL)
            hole = holes_remove(space, PAGE_BYTES);
        struct extent pages = heap_pages_between(hole.start, hole.end);
        pages.start = pages.end - MIN(extent_bytes(pages), size_bytes);
        size_bytes -= heap_pages_uncommit(&space->pages, pages);
        holes_add(space, (struct extent){hole.start, pages.start});
        holes_add(space, (struct extent){pages.end, hole.end});
    }
}

static struct extent exchange_for_large(struct free_list *space, size_t size_bytes) {
    size_t free_page_bytes = space->indexed_page_bytes + space->large.spare_bytes;
    struct extent place = size_bytes <= free_page_bytes ? find_addresses(space, size_bytes) : NO_HOLE;
    if (place.start == NULL)
        return NO_HOLE;
    size_t missing_bytes = heap_pages_uncommitted_bytes(&space->pages, place);
    if (missing_bytes != 0) {
        if (!large_objects_reserve_is_waived(space) &&
            free_page_bytes < free_list_capacity_bytes(space) / WORTH_EXCHANGING_DIVISOR)
            return NO_HOLE;
        size_t elsewhere_bytes = space->large.spare_bytes - (extent_bytes(place) - missing_bytes);
        release_pages_of_holes(space,
                               missing_bytes - release_spare_pages(space, MIN(missing_bytes, elsewhere_bytes), place));
        bool is_committed = heap_pages_commit(&space->pages, place);
        space->large.spare_bytes += missing_bytes - heap_pages_uncommitted_bytes(&space->pages, place);
        if (!is_committed) {
            space->large.fresh = MAX(space->large.fresh, place.end); /* Every committed page is below it. */
            ARRAY_PUSH(&spare_runs, place);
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

static void add_spare_pages(struct free_list *space, struct extent pages) {
    ARRAY_PUSH(&spare_runs, pages);
    space->large.spare_bytes += extent_bytes(pages);
}

/* A search that went back for every freed object would read the whole bitmap each time. */
void large_objects_free(struct free_list *space, struct extent objects) {
    struct free_list_large_area *area = &space->large;
    ASSERT(objects.start == heap_pages_round_down(objects.start));
    add_spare_pages(space, (struct extent){objects.start, heap_pages_round_up(objects.end)});
    area->freed_bytes += extent_bytes(objects);
    if (area->freed_bytes >= (size_t)(area->fresh - area->start) / SWEEP_DIVISOR)
        large_objects_sweep(space);
}

void large_objects_sweep(struct free_list *space) {
    struct free_list_large_area *area = &space->large;
    if (area->start == area->end)
        return;
    area->spare_bytes = area->freed_bytes = spare_runs.count = 0;
    area->rover = area->start;
    for (char *next = area->start; next < area->fresh;) {
        struct extent rest = next_free_pages(space, next, SIZE_MAX), run;
        next = rest.end;
        rest.end = MIN(rest.end, heap_pages_round_up(area->fresh));
        while (heap_pages_next_committed(&space->pages, &rest, &run)) {
            poison(run.start, MIN(run.end, area->fresh));
            add_spare_pages(space, run);
        }
    }
}
