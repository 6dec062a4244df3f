/* What a free-list space tells the VM about itself, and the check of its invariants under -XX:+VerifyGC. */
#include "common/free_list.h"
#include "common/steps.h"

struct space_usage free_list_usage(const struct free_list *space) {
    size_t capacity_bytes = free_list_capacity_bytes(space);
    return (struct space_usage){.name = space->name,
                                .used_bytes = MIN(free_list_used_bytes(space), capacity_bytes),
                                .committed_bytes = capacity_bytes,
                                .max_bytes = free_list_max_bytes(space)};
}

/* The rest of a large object's last page is padding. */
static void walk_range(const struct free_list *space, struct extent range, bool is_large, extent_visitor *visit,
                       void *context) {
    for (char *next = range.start; next < range.end;) {
        char *objects_end = bitmap_next_clear(space->occupied, next, range.end);
        char *hole = is_large ? heap_pages_round_up(objects_end) : objects_end;
        report_extent(visit, context, EXTENT_OBJECTS, next, objects_end);
        report_extent(visit, context, EXTENT_PADDING, objects_end, hole);
        next = is_large ? bitmap_next_set(space->occupied, hole, range.end) : free_list_next_occupied(space, hole);
        heap_pages_report_free(&space->pages, visit, context, (struct extent){hole, next});
    }
}

void free_list_walk(const struct free_list *space, extent_visitor *visit, void *context) {
    RECORD_GC_STEP(GC_STEP_SPACE, .range = {space->start, space->limit}, .name = space->name);
    RECORD_GC_STEP(GC_STEP_SPACE, .range = {space->large.start, heap_pages_round_up(space->large.fresh)},
                   .name = "Large Objects");
    walk_range(space, (struct extent){space->start, space->limit}, false, visit, context);
    walk_range(space, (struct extent){space->large.start, heap_pages_round_up(space->large.fresh)}, true, visit,
               context);
}

struct totals {
    const struct free_list *space;
    size_t committed_bytes, used_bytes, spare_bytes;
};

static void add_extent(void *context, enum extent_kind kind, char *start, char *end) {
    struct totals *totals = context;
    size_t size_bytes = (size_t)(end - start);
    totals->committed_bytes += size_bytes;
    totals->used_bytes += kind == EXTENT_OBJECTS ? size_bytes : 0;
    totals->spare_bytes += kind == EXTENT_FREE && start >= totals->space->end ? size_bytes : 0;
}

static void require_equal(const struct free_list *space, const char *what, size_t counted_bytes, size_t found_bytes) {
    if (counted_bytes != found_bytes)
        gc_host->fatal("%s counts %zu bytes %s, but a walk finds %zu", space->name, counted_bytes, what, found_bytes);
}

void free_list_verify(const struct free_list *space) {
    if (space->fresh > space->limit || space->swept > space->limit || space->limit > space->end)
        gc_host->fatal("%s is out of order: fresh %p, swept %p, limit %p, end %p", space->name, (void *)space->fresh,
                       (void *)space->swept, (void *)space->limit, (void *)space->end);
    struct totals totals = {.space = space};
    free_list_walk(space, add_extent, &totals);
    require_equal(space, "used", space->used_bytes, totals.used_bytes);
    require_equal(space, "committed", free_list_capacity_bytes(space), totals.committed_bytes);
    require_equal(space, "of large objects' pages free", space->large.spare_bytes, totals.spare_bytes);
}
