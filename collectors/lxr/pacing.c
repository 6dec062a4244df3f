#include "pacing.h"

#include "common/immix_space.h"
#include "common/pacer.h"
#include "common/update_log.h"

enum { RATE_HORIZON_NS = 100000000 }; /* the rate of counting is averaged over about this long */

static uint64_t least_survivor_bytes = 512 * KB, easy_bytes_per_s = 24 * MB;

const struct flag pacing_flags[] = {
    {"LXRSurvivorLimit", FLAG_SIZE, &least_survivor_bytes, "pause when this much is expected to survive", KB,
     32ULL * 1024 * MB},
    {"LXRSurvivorRate", FLAG_SIZE, &easy_bytes_per_s, "raise that limit while more survives in a second; 0 for never"},
    {NULL},
};

static size_t allocated_bytes; /* since the last pause; relaxed, as it only times the next */

/* These change only in a pause. */
static double survival_rate = 0.25;
static size_t last_promoted_bytes, survivor_limit_bytes, allocation_limit_bytes;
static double counted_bytes_per_s;
static uint64_t measured_ns;

/* A trace is timed against the heap as the last one left it, since the heap grows to hold garbage too. */
static size_t traced_used_bytes, traced_capacity_bytes;
static _Atomic bool is_trace_requested;
static uint64_t trace_start_ns; /* 0 if none is under way */

/* Young objects are best allocated in free blocks, whose survivors are copied out, and the holes kept for those copies.
 * So a pause comes when the free blocks have gone, unless most of the free memory is in holes. */
void pacing_restart(void) {
    size_t free_bytes = immix_free_bytes(), block_bytes = immix_spare_blocks(immix.headroom_blocks) * BLOCK_BYTES;
    double with_room_to_copy = (double)(free_bytes + immix.headroom_blocks * BLOCK_BYTES) / (1 + survival_rate);
    allocation_limit_bytes = MAX(MIN(MAX(block_bytes, free_bytes / 2), (size_t)with_room_to_copy), BLOCK_BYTES);
    __atomic_store_n(&allocated_bytes, 0, __ATOMIC_RELAXED);
}

void pacing_initialize(void) {
    pacer_initialize();
    survivor_limit_bytes = least_survivor_bytes;
    traced_capacity_bytes = immix_capacity_bytes();
    pacing_restart();
}

void pacing_note_allocation(size_t size_bytes) {
    __atomic_fetch_add(&allocated_bytes, size_bytes, __ATOMIC_RELAXED);
}

bool pacing_is_pause_due(void) {
    size_t young_bytes = __atomic_load_n(&allocated_bytes, __ATOMIC_RELAXED);
    return young_bytes >= allocation_limit_bytes ||
           (size_t)((double)young_bytes * survival_rate) + update_log_backlog_bytes() >= survivor_limit_bytes;
}

/* As in the paper, the prediction rises faster than it falls. */
static void predict_survival(size_t promoted_bytes) {
    double rate = MIN((double)promoted_bytes / (double)MAX(allocated_bytes, BLOCK_BYTES), 1);
    survival_rate += (rate - survival_rate) * (rate > survival_rate ? 0.75 : 0.25);
}

/* The limit goes with the square of the excess: it stays near its least until counting takes a real share of the time,
 * and then soon leaves only the free memory to decide. */
static void limit_survivors(size_t counted_bytes) {
    uint64_t now_ns = gc_host->now_ns();
    counted_bytes_per_s = (counted_bytes_per_s * RATE_HORIZON_NS + (double)counted_bytes * 1e9) /
                          (double)(RATE_HORIZON_NS + now_ns - measured_ns);
    measured_ns = now_ns;
    double excess = easy_bytes_per_s != 0 ? MAX(counted_bytes_per_s / (double)easy_bytes_per_s, 1) : 1;
    survivor_limit_bytes = (size_t)MIN((double)least_survivor_bytes * excess * excess, (double)gc_host->max_bytes);
}

void pacing_note_increments(size_t promoted_bytes, size_t store_count) {
    last_promoted_bytes = promoted_bytes;
    predict_survival(promoted_bytes);
    limit_survivors(promoted_bytes + store_count * STORE_WEIGHT_BYTES);
}

size_t pacing_survivor_limit_bytes(void) {
    return survivor_limit_bytes;
}

/* What counting has had its chance to free. In a steady state, this pause's decrements will free as much as it has
 * promoted. */
static size_t settled_bytes(void) {
    return immix.used_bytes - MIN(last_promoted_bytes, immix.used_bytes);
}

void pacing_request_trace(void) {
    is_trace_requested = true;
}

/* The young objects need room too, so a third of what the last trace left free is treated as about to fill. */
bool pacing_is_trace_due(void) {
    return pacer_should_start(settled_bytes(), traced_capacity_bytes,
                              (traced_capacity_bytes - traced_used_bytes) / 3) ||
           is_trace_requested;
}

void pacing_note_trace_start(void) {
    trace_start_ns = gc_host->now_ns();
}

void pacing_note_trace_end(bool has_finished) {
    if (trace_start_ns != 0)
        pacer_note_cycle(gc_host->now_ns() - trace_start_ns, has_finished);
    trace_start_ns = 0;
    is_trace_requested = false;
    traced_used_bytes = has_finished ? settled_bytes() : immix.used_bytes;
    traced_capacity_bytes = immix_capacity_bytes();
}
