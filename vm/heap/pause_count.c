/* Written under the pause's lock. Relaxed: the counts publish no other data. */
#include "vm/heap/pause_count.h"

#include "vm/base/fatal.h"

static uint64_t started_count, ended_count, total_ns;

uint64_t pause_started_count(void) {
    return __atomic_load_n(&started_count, __ATOMIC_RELAXED);
}

uint64_t pause_latest_id(void) {
    uint64_t count = pause_started_count();
    return count > 0 ? count - 1 : 0;
}

uint64_t pause_total_ns(void) {
    return __atomic_load_n(&total_ns, __ATOMIC_RELAXED);
}

void pause_count_start(void) {
    ASSERT(ended_count == started_count); /* Pauses never overlap. */
    __atomic_store_n(&started_count, started_count + 1, __ATOMIC_RELAXED);
}

void pause_count_end(uint64_t duration_ns) {
    ended_count++;
    ASSERT(ended_count == started_count);
    __atomic_store_n(&total_ns, total_ns + duration_ns, __ATOMIC_RELAXED);
}
