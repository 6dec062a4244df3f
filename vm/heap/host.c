/* Questions that many files ask of the collector's table. */
#include "vm/heap/host.h"

#include "vm/heap/heap.h"

struct space_usage spaces_total(const struct space_usage *spaces, size_t count) {
    struct space_usage total = {.name = "Heap", .max_bytes = host.max_bytes};
    for (size_t i = 0; i < count; i++) {
        total.used_bytes += spaces[i].used_bytes;
        total.committed_bytes += spaces[i].committed_bytes;
        total.reserve_bytes += spaces[i].reserve_bytes;
    }
    return total;
}

struct space_usage spaces_total_now(void) {
    struct space_usage spaces[SPACES_MAX] = {0};
    return spaces_total(spaces, collector->spaces(spaces));
}

unsigned heap_manager_count(void) {
    unsigned count = 0;
    while (collector->managers != NULL && collector->managers[count] != NULL)
        count++;
    return count > 0 ? count : 1;
}
