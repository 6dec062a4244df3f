/* What every part of a collector shares: the host, and a few words for memory. Each module has its own copy. */
#ifndef COMMON_MODULE_H
#define COMMON_MODULE_H

#include <midden/collector.h>

#include <sys/param.h> /* MIN and MAX */

enum { KB = 1024, MB = 1024 * KB, PAGE_BYTES = 4 * KB, CACHE_LINE_BYTES = 64 };

extern __attribute__((visibility("hidden"))) const struct host *gc_host;

/* Comes before any other use of the common parts. */
void module_initialize(const struct host *host);

/* `ASSERT` of assertions.h, for the headers that a module with an ASSERT of its own may include. */
#ifdef MIDDEN_ASSERTIONS
#define GC_ASSERT(condition) \
    (LIKELY(condition) ? (void)0 : gc_host->fatal("%s:%d: %s is false", __FILE_NAME__, __LINE__, #condition))
#else
#define GC_ASSERT(condition) ((void)(false && (condition)))
#endif

struct extent {
    char *start, *end;
};

ALWAYS_INLINE size_t extent_bytes(struct extent extent) {
    return (size_t)(extent.end - extent.start);
}

ALWAYS_INLINE bool extent_contains(struct extent extent, const void *address) {
    return (uintptr_t)address - (uintptr_t)extent.start < extent_bytes(extent);
}

/* The unit is a power of two. */
ALWAYS_INLINE size_t align_down(size_t value, size_t unit) {
    return value & ~(unit - 1);
}

ALWAYS_INLINE size_t align_up(size_t value, size_t unit) {
    return align_down(value + unit - 1, unit);
}

ALWAYS_INLINE const struct layout *object_layout(const struct object *object) {
    return layout_of(gc_host->layouts, object);
}

ALWAYS_INLINE size_t object_bytes(const struct object *object) {
    return layout_object_bytes(object_layout(object), object);
}

/* Copies upwards, so the copy may overlap the original from below. Most objects are a few words: too few for a call. */
ALWAYS_INLINE void object_copy(void *to, const void *from, size_t size_bytes) {
    typedef uint64_t pair __attribute__((vector_size(16), aligned(8)));
    char *target = to;
    const char *source = from;
    if (LIKELY(size_bytes - 16 <= 16)) {
        pair head = *(const pair *)source, tail = *(const pair *)(source + size_bytes - 16);
        *(pair *)target = head;
        *(pair *)(target + size_bytes - 16) = tail;
    } else if (size_bytes == 8) {
        *(uint64_t *)target = *(const uint64_t *)source;
    } else {
        __builtin_memmove(target, source, size_bytes);
    }
}

/* Fetches a line and takes it from the other cores, so that an atomic operation on it or after it need not wait. */
ALWAYS_INLINE void prefetch_exclusive(const void *address) {
    __asm__("prefetchw %a0" : : "p"(address));
}

/* A zeroed table with `entry_bytes` for every 2^shift bytes of the heap, and one entry more. It is biased: the index is
 * `address >> shift`, with no heap base to subtract. */
void *heap_table_new(unsigned shift, size_t entry_bytes);

/* For a table of bytes: sets every entry that the extent touches. */
void heap_table_fill(uint8_t *table, unsigned shift, struct extent extent, uint8_t value);

/* Under -XX:+VerifyGC, overwrites freed memory with what is neither a header nor a reference. */
void poison(char *start, char *end);

/* Has the system back the pages now, so that a pause does not wait for them. Changes no byte. It gives up when a
 * pause is requested, as that would wait for it. */
void prefault(void *start, size_t size_bytes);

/* `realloc` for a collector's own lists. Never NULL. */
void *checked_realloc(void *memory, size_t size_bytes);

/* Calls `visit` unless the extent is empty. */
void report_extent(extent_visitor *visit, void *context, enum extent_kind kind, char *start, char *end);

#endif
