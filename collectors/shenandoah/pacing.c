#include "pacing.h"

#include "common/concurrent.h"
#include "common/sizer.h"

#include <stdatomic.h>
#include <time.h>

enum { NS_PER_MS = 1000 * 1000, SHORTEST_SLEEP_NS = NS_PER_MS / 10, LONGEST_SLEEP_NS = 2 * NS_PER_MS };

static bool paces = true;
static uint64_t max_delay_ms = 10, reserve_percent = 5;
uint64_t pacing_delay_count;

const struct flag pacing_flags[] = {
    {"ShenandoahPacing", FLAG_BOOL, &paces, "delay a thread that allocates faster than the cycle can keep up with"},
    {"ShenandoahPacingMaxDelay", FLAG_NUMBER, &max_delay_ms, "the milliseconds that one allocation may be delayed", 0,
     1000 * 1000},
    {"ShenandoahEvacReserve", FLAG_NUMBER, &reserve_percent, "the share of the heap kept free to evacuate into", 0, 50},
    {NULL},
};

/* Counts of regions. Mutators read them at any time, and a stale one only paces a little too much or too little. */
static _Atomic size_t capacity;       /* the size that the heap should have; it may pass that during a cycle */
static _Atomic size_t reserve_count;  /* for the copies that have yet to be made */
static _Atomic size_t held_count;     /* until the cycle has done more work */
static _Atomic size_t forgiven_count; /* of those held, for mutators that have waited long enough */
static _Atomic bool is_in_cycle;      /* from the request on */

/* The half of the cycle that is in progress. `held_count` falls from the first count to the last. */
static struct {
    size_t first_count, last_count;
    size_t expected_bytes, done_bytes;
} half;

static struct sizer sizer;
static size_t last_marked_bytes;
static _Atomic uint64_t slept_ns; /* by all mutators, in this cycle */

/* A cycle takes a core, so the heap grows until one is under way for at most a fifth of the time. */
void pacing_set_defaults(void) {
    sizing_policies.choice = "gc-time";
    sizing_time_ratio = 5;
}

static size_t used_count(void) {
    return regions_max() - regions_available();
}

static size_t less(size_t count, size_t taken_count) {
    return count - MIN(count, taken_count);
}

/* In a heap that is almost full the reserve gives way, so that it causes no OutOfMemoryError. */
static void restore_reserve(size_t needed_bytes) {
    size_t wanted_count = (regions_max() * reserve_percent + 99) / 100;
    reserve_count = MIN(wanted_count, less(regions_available(), regions_to_hold(needed_bytes)) / 2);
}

static void resize(size_t capacity_bytes) {
    capacity = MIN(regions_to_hold(capacity_bytes), regions_max());
    regions_resize(capacity);
}

void pacing_initialize(void) {
    resize(sizer_initialize(&sizer, gc_host->initial_bytes, gc_host->max_bytes));
    if (regions_resize(capacity) < capacity)
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", gc_host->initial_bytes);
    restore_reserve(0);
}

size_t pacing_spared_count(void) {
    return reserve_count + less(held_count, forgiven_count);
}

void pacing_request_cycle(void) {
    if (concurrent_request())
        is_in_cycle = true;
}

void pacing_consider_cycle(size_t wanted_bytes) {
    size_t usable_count = MIN(capacity, regions_max() - reserve_count);
    if (concurrent_is_due(used_count() * region_bytes, usable_count * region_bytes, wanted_bytes))
        pacing_request_cycle();
}

/* Once it has answered false, the allocation either has its regions or ends the cycle in a pause. */
bool pacing_await(size_t size_bytes, uint64_t waited_ns) {
    if (!paces || !is_in_cycle)
        return false;
    if (waited_ns >= max_delay_ms * NS_PER_MS) {
        size_t room_count = less(regions_available(), reserve_count + regions_to_hold(size_bytes));
        size_t missing_count = less(held_count, room_count);
        if (missing_count > forgiven_count)
            forgiven_count = missing_count;
        return false;
    }
    if (waited_ns == 0)
        __atomic_fetch_add(&pacing_delay_count, 1, __ATOMIC_RELAXED);
    /* The sleeps lengthen, so that many waiting threads do not take the collector's core. */
    uint64_t start_ns = gc_host->now_ns();
    nanosleep(&(struct timespec){.tv_nsec = (long)MIN(MAX(waited_ns / 2, SHORTEST_SLEEP_NS), LONGEST_SLEEP_NS)}, NULL);
    slept_ns += gc_host->now_ns() - start_ns;
    return true;
}

/* Half of the free regions may go at once: a cycle that started in time needs no more. */
static void begin_half(size_t expected_bytes, bool is_last) {
    size_t free_count = paces ? less(regions_available(), reserve_count) : 0;
    half.first_count = free_count / 2;
    half.last_count = is_last ? 0 : free_count / 8;
    half.expected_bytes = MAX(expected_bytes, 1);
    half.done_bytes = 0;
    held_count = half.first_count;
    forgiven_count = 0;
}

void pacing_begin_marking(void) {
    is_in_cycle = true;
    sizer_begin(&sizer);
    begin_half(last_marked_bytes != 0 ? last_marked_bytes : used_count() * region_bytes, false);
}

void pacing_begin_moving(const struct evacuation_plan *plan) {
    last_marked_bytes = plan->marked_bytes;
    reserve_count = plan->needed_count;
    begin_half(plan->copied_bytes + plan->live_bytes, true);
}

void pacing_note_tospace_region(void) {
    for (size_t count = reserve_count; count > 0 && !atomic_compare_exchange_weak(&reserve_count, &count, count - 1);)
        continue;
}

void pacing_end_evacuation(void) {
    reserve_count = 0;
}

void pacing_note_work(size_t done_bytes) {
    half.done_bytes = MIN(half.done_bytes + done_bytes, half.expected_bytes);
    size_t count = half.first_count - (half.first_count - half.last_count) * half.done_bytes / half.expected_bytes;
    if (count != held_count)
        held_count = count;
}

void pacing_end_cycle(size_t needed_bytes, bool was_concurrent) {
    size_t demand_bytes = sizer_demand_bytes(&sizer, used_count() * region_bytes, needed_bytes);
    if (was_concurrent)
        sizer.input.was_asked_for = false;
    resize(sizer_decide(&sizer, demand_bytes, capacity * region_bytes));
    restore_reserve(needed_bytes);
    held_count = half.first_count = half.last_count = 0;
    is_in_cycle = false;

    uint64_t slept_us = atomic_exchange(&slept_ns, 0) / 1000;
    if (slept_us != 0)
        gc_host->log("gc", "Allocation Stall (Pacing) %lu.%03lums", slept_us / 1000, slept_us % 1000);
}
