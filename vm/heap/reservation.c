/* Placing the heap, and backing it with pages. A reference is an address divided by 8, so the heap must end below 32
 * GB. */
#include "vm/heap/reservation.h"

#include "vm/base/memory.h"
#include "vm/heap/host.h"
#include "vm/heap/huge_pages.h"
#include "vm/heap/options.h"
#include "vm/heap/sizing.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { BASE_ALIGN_BYTES = 32 * MEGABYTE, LARGE_HEAP_BYTES = 512 * MEGABYTE };

/* A gap at each end keeps null out of the heap, and lets the address just past the heap be encoded. */
#define CEILING (ADDRESSABLE_BYTES - BASE_ALIGN_BYTES)
#define LARGEST_HEAP_BYTES (CEILING - BASE_ALIGN_BYTES)
#define LOW_ADDRESS_BYTES ((size_t)4096 * MEGABYTE)

static size_t side_table_bytes; /* relaxed: a statistic */

static size_t whole_pages(size_t size_bytes) {
    return size_bytes & ~((size_t)getpagesize() - 1);
}

/* The highest free place, so that the low addresses stay available to libraries that need them. */
static char *reserve_highest(size_t size_bytes) {
    for (uintptr_t base = (CEILING - size_bytes) & -(uintptr_t)BASE_ALIGN_BYTES; base != 0; base -= BASE_ALIGN_BYTES) {
        void *range = mmap((void *)base, size_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (range == (void *)base)
            return range;
        if (range == MAP_FAILED)
            return NULL;
        munmap(range, size_bytes);
    }
    errno = EADDRINUSE;
    return NULL;
}

/* As many as the heap has, if they leave the lowest addresses to native libraries, and most of a limited address space
 * to the rest of the process. Returns the base, or NULL. */
static char *reserve_with_spare(size_t max_bytes, size_t *reserved_bytes) {
    size_t most_bytes = whole_pages(MIN(LARGEST_HEAP_BYTES - LOW_ADDRESS_BYTES, sizing_address_space_share_bytes()));
    *reserved_bytes = MAX(MIN(2 * max_bytes, most_bytes), max_bytes);
    return reserve_highest(*reserved_bytes);
}

char *reservation_make(bool wants_spare_addresses, size_t *reserved_bytes) {
    struct heap_sizes sizes = sizing_choose();
    size_t least_bytes = whole_pages(MIN(sizes.least_bytes, LARGEST_HEAP_BYTES));
    size_t max_bytes = whole_pages(MIN(sizes.max_bytes, LARGEST_HEAP_BYTES));
    char *base = wants_spare_addresses ? reserve_with_spare(max_bytes, reserved_bytes) : NULL;
    while (base == NULL && (base = reserve_highest(*reserved_bytes = max_bytes)) == NULL) {
        if (max_bytes == least_bytes)
            refuse("cannot reserve %zum below 32 GB for the heap: %s; try a smaller -Xmx", max_bytes / MEGABYTE,
                   strerror(errno));
        max_bytes = whole_pages(MAX(max_bytes / 4, least_bytes));
    }
    heap_options.initial_bytes = whole_pages(MIN(sizes.initial_bytes, max_bytes));
    heap_options.max_bytes = max_bytes;
    return base;
}

static void check_pages(const char *call, const char *start, size_t size_bytes) {
    size_t offset = (uintptr_t)start - (uintptr_t)host.heap_base;
    if (offset > host.reserved_bytes || size_bytes > host.reserved_bytes - offset ||
        whole_pages(offset | size_bytes) != (offset | size_bytes))
        fatal("%s(%p, %zu) is not whole pages of the heap", call, (const void *)start, size_bytes);
}

/* Without spare addresses, the heap cannot pass -Xmx however its pages are backed. */
static bool must_limit_huge_pages(void) {
    return heap_options.use_huge_pages && host.reserved_bytes > host.max_bytes;
}

/* The system gives a huge page only if all of it is accessible at the first touch. Pretouching comes too soon for that
 * if the collector commits a small region at a time, so it opens whole huge pages. */
static bool make_accessible(const char *start, size_t size_bytes) {
    size_t first = (size_t)(start - host.heap_base), end = first + size_bytes;
    if (heap_options.pretouch && heap_options.use_huge_pages && !heap_options.verify && !must_limit_huge_pages()) {
        first -= first % HUGE_PAGE_BYTES;
        end = MIN(roundup(end, HUGE_PAGE_BYTES), host.reserved_bytes);
    }
    return mprotect(host.heap_base + first, end - first, PROT_READ | PROT_WRITE) == 0;
}

bool reservation_commit(void *start, size_t size_bytes) {
    check_pages("commit", start, size_bytes);
    if (!make_accessible(start, size_bytes))
        return false;
    if (must_limit_huge_pages())
        huge_pages_note(start, size_bytes, false);
    if (heap_options.pretouch) {
        reservation_note_busy();
        for (size_t offset = 0; offset < size_bytes; offset += (size_t)getpagesize())
            __atomic_fetch_or((volatile char *)start + offset, 0, __ATOMIC_RELAXED);
    }
    return true;
}

/* Only advice: if it fails, the pages come on first touch. */
void reservation_prefault(void *start, size_t size_bytes) {
    madvise(start, size_bytes, MADV_POPULATE_WRITE);
}

void reservation_release(void *start, size_t size_bytes) {
    check_pages("release", start, size_bytes);
    if (madvise(start, size_bytes, MADV_DONTNEED) != 0) /* The pages are locked in memory. */
        memset(start, 0, size_bytes);
}

/* Protecting each returned range would split the mapping, and a process may have only so many pieces. */
void reservation_uncommit(void *start, size_t size_bytes) {
    check_pages("uncommit", start, size_bytes);
    if (must_limit_huge_pages()) {
        reservation_note_busy(); /* Its advice for the whole heap must not come later. */
        huge_pages_note(start, size_bytes, true);
    }
    reservation_release(start, size_bytes);
    if (heap_options.verify)
        mprotect(start, size_bytes, PROT_NONE);
}

void reservation_note_busy(void) {
    static bool is_busy; /* relaxed: advising twice is harmless */
    if (LIKELY(__atomic_load_n(&is_busy, __ATOMIC_RELAXED)))
        return;
    __atomic_store_n(&is_busy, true, __ATOMIC_RELAXED);
    if (heap_options.use_huge_pages)
        madvise(host.heap_base, host.reserved_bytes, MADV_HUGEPAGE);
}

void *pages_new(size_t size_bytes) {
    void *pages =
        mmap(NULL, MAX(size_bytes, 1), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        refuse("cannot map %zu bytes for a table beside the heap: %s", size_bytes, strerror(errno));
    return pages;
}

void *side_table_new(size_t size_bytes) {
    __atomic_fetch_add(&side_table_bytes, size_bytes, __ATOMIC_RELAXED);
    void *table = pages_new(size_bytes);
    /* A table is touched here and there, so huge pages are a fair price only beside a heap that starts large. */
    if (heap_options.use_huge_pages && host.initial_bytes >= LARGE_HEAP_BYTES)
        madvise(table, size_bytes, MADV_HUGEPAGE);
    return table;
}

void side_table_free(void *table, size_t size_bytes) {
    __atomic_fetch_sub(&side_table_bytes, size_bytes, __ATOMIC_RELAXED);
    munmap(table, MAX(size_bytes, 1));
}

size_t side_table_total_bytes(void) {
    return __atomic_load_n(&side_table_bytes, __ATOMIC_RELAXED);
}
