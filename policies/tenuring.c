/* Tenuring: the age at which a young collection promotes. `adaptive` is Ungar and Jackson's demographic feedback. */
#include "policies/policies.h"

#include <midden/object.h>

_Static_assert(AGE_COUNT == STATUS_AGE_MAX + 1, "the policy is told of every age that a header can hold");

static uint64_t target_survivor_percent = 50;

size_t tenuring_target_bytes(const struct tenuring_input *input) {
    return input->survivor_capacity_bytes * target_survivor_percent / 100;
}

static unsigned fixed(const struct tenuring_input *input) {
    return input->max_threshold;
}

/* The first age at which the survivors, counted from the youngest, pass the target. */
static unsigned adaptive(const struct tenuring_input *input) {
    uint64_t target_bytes = tenuring_target_bytes(input), total_bytes = 0;
    for (unsigned age = 1; age < input->max_threshold; age++) {
        total_bytes += input->bytes_by_age[age];
        if (total_bytes > target_bytes)
            return age;
    }
    return input->max_threshold;
}

static const struct policy *const built_in[] = {
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_TENURING, "adaptive", .threshold = adaptive},
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_TENURING, "fixed", .threshold = fixed},
    NULL,
};

struct policy_family tenuring_policies = {
    .kind = POLICY_TENURING,
    .flag_name = "Tenuring",
    .choice = "adaptive",
    .built_in = built_in,
};

static const struct flag *chosen_flags(refusal *refuse) {
    return policy_flags(&tenuring_policies, refuse);
}

const struct flag tenuring_flags[] = {
    {"Tenuring", FLAG_TEXT, &tenuring_policies.choice, "policy: adaptive, fixed (at MaxTenuringThreshold) or a path",
     .further_flags = chosen_flags},
    {"TargetSurvivorRatio", FLAG_NUMBER, &target_survivor_percent,
     "adaptive: the percentage of a survivor space to keep filled", 0, 100},
    {NULL},
};
