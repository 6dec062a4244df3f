/* Which pages of a space are committed, for a space that can give any of its free pages to the system. */
#ifndef COMMON_SPACES_PAGES_H
#define COMMON_SPACES_PAGES_H

#include "common/module.h"

struct heap_pages {
    uint8_t *is_committed;  /* a byte for each page; biased */
    size_t committed_bytes; /* their sum. Relaxed: other threads read it as a statistic. */
};

struct heap_pages heap_pages_none(void);

ALWAYS_INLINE size_t heap_pages_committed_bytes(const struct heap_pages *pages) {
    return __atomic_load_n(&pages->committed_bytes, __ATOMIC_RELAXED);
}

ALWAYS_INLINE char *heap_pages_round_down(const char *address) {
    return (char *)align_down((uintptr_t)address, PAGE_BYTES);
}

ALWAYS_INLINE char *heap_pages_round_up(const char *address) {
    return (char *)align_up((uintptr_t)address, PAGE_BYTES);
}

/* The pages that lie wholly between the two addresses. There may be none. */
ALWAYS_INLINE struct extent heap_pages_between(const char *start, const char *end) {
    return (struct extent){heap_pages_round_up(start), MAX(heap_pages_round_down(end), heap_pages_round_up(start))};
}

/* Takes the first stretch of `*rest` that is on committed pages, or that is not. False if there is none. */
bool heap_pages_next_committed(const struct heap_pages *pages, struct extent *rest, struct extent *run);
bool heap_pages_next_uncommitted(const struct heap_pages *pages, struct extent *rest, struct extent *run);

/* The extents are whole pages, in either state. */
size_t heap_pages_uncommitted_bytes(const struct heap_pages *pages, struct extent extent);
bool heap_pages_commit(struct heap_pages *pages, struct extent extent); /* false if the system refused some */
size_t heap_pages_uncommit(struct heap_pages *pages,
                           struct extent extent); /* returns the bytes that had been committed */

/* Reports the committed parts of some free memory to a walk. */
void heap_pages_report_free(const struct heap_pages *pages, extent_visitor *visit, void *context,
                            struct extent free_memory);

#endif
