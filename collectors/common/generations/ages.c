#include "common/ages.h"

#include "policies/policies.h"

#include <inttypes.h>

uint64_t ages_max_threshold = STATUS_AGE_MAX;

static const struct policy *tenuring;
static unsigned threshold;

void ages_initialize(void) {
    tenuring = policy_choose(&tenuring_policies, gc_host->refuse);
    threshold = ages_max_threshold;
}

unsigned ages_threshold(void) {
    return threshold;
}

static void report(const struct tenuring_input *ages, size_t collected_bytes) {
    const uint64_t *bytes_by_age = ages->bytes_by_age;
    const struct event_field fields[] = {
        {"threshold", threshold},
        {"collected_bytes", collected_bytes},
        {"bytes_by_age", AGE_COUNT - 1, bytes_by_age + 1},
    };
    gc_host->event("ages", fields, sizeof fields / sizeof *fields);
    if (!gc_host->log_enabled("gc+age"))
        return;
    gc_host->log("gc+age", "Desired survivor size %zu bytes, new threshold %u (max threshold %u)",
                 tenuring_target_bytes(ages), threshold, ages->max_threshold);
    gc_host->log("gc+age", "Age table with threshold %u (max threshold %u)", threshold, ages->max_threshold);
    uint64_t total_bytes = 0;
    for (unsigned age = 1; age < AGE_COUNT; age++) {
        total_bytes += bytes_by_age[age];
        if (bytes_by_age[age] != 0)
            gc_host->log("gc+age", "- age %3u: %10" PRIu64 " bytes, %10" PRIu64 " total", age, bytes_by_age[age],
                         total_bytes);
    }
}

void ages_decide(const uint64_t bytes_by_age[AGE_COUNT], size_t survivor_capacity_bytes, size_t collected_bytes) {
    struct tenuring_input ages = {bytes_by_age, survivor_capacity_bytes, ages_max_threshold};
    unsigned wanted = tenuring->threshold(&ages);
    threshold = MIN(wanted, ages_max_threshold);
    report(&ages, collected_bytes);
}
