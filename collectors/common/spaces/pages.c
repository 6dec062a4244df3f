#include "common/spaces/pages.h"

#include <string.h>

enum { PAGE_SHIFT = 12 };
_Static_assert(1 << PAGE_SHIFT == PAGE_BYTES, "the table has a byte for each page");

struct heap_pages heap_pages_none(void) {
    return (struct heap_pages){.is_committed = heap_table_new(PAGE_SHIFT, 1)};
}

/* The first address of the extent whose page is in this state, or its end. */
static char *find(const struct heap_pages *pages, struct extent extent, bool is_committed) {
    if (extent.start >= extent.end)
        return extent.end;
    size_t first = (uintptr_t)extent.start >> PAGE_SHIFT,
           end = (uintptr_t)heap_pages_round_up(extent.end) >> PAGE_SHIFT;
    const uint8_t *found = memchr(&pages->is_committed[first], is_committed, end - first);
    return found == NULL ? extent.end
                         : MAX((char *)((size_t)(found - pages->is_committed) << PAGE_SHIFT), extent.start);
}

static bool next_run(const struct heap_pages *pages, struct extent *rest, struct extent *run, bool is_committed) {
    run->start = rest->start = find(pages, *rest, is_committed);
    run->end = rest->start = find(pages, *rest, !is_committed);
    return run->start != run->end;
}

bool heap_pages_next_committed(const struct heap_pages *pages, struct extent *rest, struct extent *run) {
    return next_run(pages, rest, run, true);
}

bool heap_pages_next_uncommitted(const struct heap_pages *pages, struct extent *rest, struct extent *run) {
    return next_run(pages, rest, run, false);
}

size_t heap_pages_uncommitted_bytes(const struct heap_pages *pages, struct extent extent) {
    size_t size_bytes = 0;
    for (struct extent run; heap_pages_next_uncommitted(pages, &extent, &run);)
        size_bytes += extent_bytes(run);
    return size_bytes;
}

bool heap_pages_commit(struct heap_pages *pages, struct extent extent) {
    for (struct extent run; heap_pages_next_uncommitted(pages, &extent, &run);) {
        if (!gc_host->commit(run.start, extent_bytes(run)))
            return false;
        heap_table_fill(pages->is_committed, PAGE_SHIFT, run, true);
        __atomic_fetch_add(&pages->committed_bytes, extent_bytes(run), __ATOMIC_RELAXED);
    }
    return true;
}

size_t heap_pages_uncommit(struct heap_pages *pages, struct extent extent) {
    size_t size_bytes = 0;
    for (struct extent run; heap_pages_next_committed(pages, &extent, &run); size_bytes += extent_bytes(run)) {
        gc_host->uncommit(run.start, extent_bytes(run));
        heap_table_fill(pages->is_committed, PAGE_SHIFT, run, false);
    }
    __atomic_fetch_sub(&pages->committed_bytes, size_bytes, __ATOMIC_RELAXED);
    return size_bytes;
}

void heap_pages_report_free(const struct heap_pages *pages, extent_visitor *visit, void *context,
                            struct extent free_memory) {
    for (struct extent run; heap_pages_next_committed(pages, &free_memory, &run);)
        visit(context, EXTENT_FREE, run.start, run.end);
}
