/* Cycle triggers: when a concurrent collection should start. Too early wastes work; too late, the space fills first. */
#include "policies/policies.h"

enum { FIRST_CYCLE_PERCENT = 50, SAFETY_FACTOR = 2 };

static uint64_t initiating_percent = 92;
static bool has_initiating_percent;

static bool is_filled_to(const struct trigger_input *input, uint64_t percent) {
    return input->used_bytes * 100 >= input->capacity_bytes * percent;
}

static bool by_occupancy(const struct trigger_input *input) {
    return is_filled_to(input, initiating_percent);
}

/* Starts when the free space would only just outlast a cycle. The first starts early, to learn how long one takes. */
static bool adaptive(const struct trigger_input *input) {
    double arriving_bytes = input->fill_bytes_per_ns * (double)input->cycle_ns * SAFETY_FACTOR;
    if (input->is_all_new) /* A cycle would free nothing. */
        return by_occupancy(input);
    if (input->cycle_ns == 0 && is_filled_to(input, FIRST_CYCLE_PERCENT))
        return true;
    return by_occupancy(input) ||
           (double)(input->used_bytes + input->step_bytes) + arriving_bytes >= (double)input->capacity_bytes;
}

static const char *implied_choice(void) {
    return has_initiating_percent ? "occupancy" : NULL;
}

static const struct policy *const built_in[] = {
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_TRIGGER, "adaptive", .should_start = adaptive},
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_TRIGGER, "occupancy", .should_start = by_occupancy},
    NULL,
};

struct policy_family trigger_policies = {
    .kind = POLICY_TRIGGER,
    .flag_name = "CycleTrigger",
    .choice = "adaptive",
    .built_in = built_in,
    .implied_choice = implied_choice,
};

static const struct flag *chosen_flags(refusal *refuse) {
    return policy_flags(&trigger_policies, refuse);
}

#define TRIGGER_FLAGS(occupancy_flag_name)                                                 \
    {"CycleTrigger",                                                                       \
     FLAG_TEXT,                                                                            \
     &trigger_policies.choice,                                                             \
     "policy: adaptive, occupancy or a path",                                              \
     .was_given = &trigger_policies.was_chosen,                                            \
     .further_flags = chosen_flags},                                                       \
    {                                                                                      \
        occupancy_flag_name, FLAG_NUMBER, &initiating_percent,                             \
            "start a cycle at this percentage full; implies the occupancy policy", 0, 100, \
            .was_given = &has_initiating_percent                                           \
    }

const struct flag trigger_flags[] = {TRIGGER_FLAGS("CMSInitiatingOccupancyFraction"), {NULL}};
const struct flag trigger_heap_flags[] = {TRIGGER_FLAGS("InitiatingHeapOccupancyPercent"), {NULL}};
