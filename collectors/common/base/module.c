#include "common/module.h"

#include <stdlib.h>
#include <string.h>

enum { POISON_BYTE = 0xdb };

enum { PREFAULT_STEP_BYTES = 512 * KB };

const struct host *gc_host;

void module_initialize(const struct host *host) {
    gc_host = host;
}

void *heap_table_new(unsigned shift, size_t entry_bytes) {
    uintptr_t base = (uintptr_t)gc_host->heap_base;
    size_t first = base >> shift, last = (base + gc_host->reserved_bytes) >> shift;
    return (void *)((uintptr_t)gc_host->side_table_new((last - first + 2) * entry_bytes) - first * entry_bytes);
}

void heap_table_fill(uint8_t *table, unsigned shift, struct extent extent, uint8_t value) {
    size_t first = (uintptr_t)extent.start >> shift;
    if (extent.start < extent.end)
        memset(&table[first], value, (((uintptr_t)extent.end - 1) >> shift) + 1 - first);
}

void poison(char *start, char *end) {
    if (gc_host->verifying && start < end)
        memset(start, POISON_BYTE, (size_t)(end - start));
}

void prefault(void *start, size_t size_bytes) {
    uintptr_t next = align_down((uintptr_t)start, PAGE_BYTES), end = (uintptr_t)start + size_bytes;
    for (; next < end && !__atomic_load_n(gc_host->stop_requested, __ATOMIC_RELAXED); next += PREFAULT_STEP_BYTES)
        gc_host->prefault((void *)next, MIN(end - next, PREFAULT_STEP_BYTES));
}

void *checked_realloc(void *memory, size_t size_bytes) {
    void *resized = realloc(memory, size_bytes);
    if (resized == NULL)
        gc_host->fatal("the collector could not get %zu bytes of native memory", size_bytes);
    return resized;
}

void report_extent(extent_visitor *visit, void *context, enum extent_kind kind, char *start, char *end) {
    if (start < end)
        visit(context, kind, start, end);
}
