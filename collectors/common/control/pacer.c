#include "common/pacer.h"

enum { RATE_INTERVAL_NS = 1000000 }; /* the filling is measured over at least this long */

static const struct policy *trigger;
static struct trigger_input measured;
static uint64_t measured_at_ns;
static bool was_empty = true;

void pacer_initialize(void) {
    trigger = policy_choose(&trigger_policies, gc_host->refuse);
}

static void measure_filling(size_t used_bytes) {
    uint64_t now_ns = gc_host->now_ns();
    if (used_bytes >= measured.used_bytes && now_ns < measured_at_ns + RATE_INTERVAL_NS)
        return;
    if (used_bytes >= measured.used_bytes) {
        double rate = (double)(used_bytes - measured.used_bytes) / (double)(now_ns - measured_at_ns);
        measured.fill_bytes_per_ns += (rate - measured.fill_bytes_per_ns) / 4;
    }
    measured.used_bytes = used_bytes;
    measured_at_ns = now_ns;
}

bool pacer_should_start(size_t used_bytes, size_t capacity_bytes, size_t step_bytes) {
    measure_filling(used_bytes);
    struct trigger_input input = measured;
    input.used_bytes = used_bytes;
    input.capacity_bytes = capacity_bytes;
    input.step_bytes = step_bytes;
    input.is_all_new = was_empty;
    was_empty = used_bytes == 0;
    return trigger->should_start(&input);
}

/* A cycle that was cut short would have taken longer. */
void pacer_note_cycle(uint64_t cycle_ns, bool has_finished) {
    measured.cycle_ns =
        has_finished ? MAX(cycle_ns, (3 * measured.cycle_ns + cycle_ns) / 4) : MAX(measured.cycle_ns, 2 * cycle_ns);
}
