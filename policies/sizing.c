/* Heap sizing: how large a heap or a generation should be after its collection. */
#include "policies/policies.h"

#include <sys/param.h>

/* A space that is its own nursery would be collected for every page if it were left with nothing free. */
enum { LEAST_FREE_PERCENT = 5 };

static uint64_t min_free_percent = 40, max_free_percent = 70;
uint64_t sizing_time_ratio = 99, sizing_max_pause_ms;
static bool shrinks_in_steps = true, has_time_goal;

static size_t fixed(const struct sizing_input *input) {
    return input->max_bytes;
}

static size_t capacity_leaving_free(const struct sizing_input *input, uint64_t free_percent) {
    return free_percent < 100 ? input->used_bytes * 100 / (100 - MAX(free_percent, LEAST_FREE_PERCENT))
                              : input->max_bytes;
}

/* Memory that is given back must be faulted in again, so one quiet moment gives back next to nothing. */
static size_t shrink_towards(const struct sizing_input *input, size_t goal_bytes) {
    static const unsigned percent_by_step[] = {1, 10, 40, 100};
    unsigned percent = shrinks_in_steps ? percent_by_step[MIN(input->oversized_count, 3)] : 100;
    return input->capacity_bytes - (input->capacity_bytes - goal_bytes) * percent / 100;
}

static size_t by_free_ratio(const struct sizing_input *input) {
    size_t most_bytes = capacity_leaving_free(input, max_free_percent);
    if (input->is_nursery) /* Nearly empty after every collection, so its free share says nothing. */
        return input->capacity_bytes;
    if (input->capacity_bytes > most_bytes)
        return shrink_towards(input, most_bytes);
    return MAX(input->capacity_bytes, capacity_leaving_free(input, min_free_percent));
}

/* A collection costs what survives, and the time between two follows the free space. So the collector's share of the
 * time falls in proportion as the free space grows. The pause goal comes first, then throughput, then footprint. */
static size_t by_gc_time(const struct sizing_input *input) {
    if (input->was_asked_for) /* No capacity would have put it off, so its times say nothing. */
        return by_free_ratio(input);
    if (input->pause_ns == 0)
        return input->capacity_bytes;
    double pause_over_goal =
        sizing_max_pause_ms != 0 ? (double)input->pause_ns / ((double)sizing_max_pause_ms * 1e6) : 0;
    if (input->is_nursery && pause_over_goal > 1)
        return (size_t)((double)input->capacity_bytes / MIN(pause_over_goal * 1.1, 2));

    double cost_over_goal = (double)input->pause_ns * (double)sizing_time_ratio / (double)MAX(input->mutator_ns, 1);
    double growth = MAX(0.5, MIN(cost_over_goal, 2));
    if (input->is_nursery && growth * pause_over_goal > 1)
        growth = 1 / pause_over_goal;
    size_t free_bytes = input->capacity_bytes - MIN(input->used_bytes, input->capacity_bytes);
    size_t goal_bytes = input->used_bytes + (size_t)((double)free_bytes * growth);
    goal_bytes = MAX(goal_bytes, capacity_leaving_free(input, min_free_percent));
    if (goal_bytes >= input->capacity_bytes)
        return goal_bytes;
    return cost_over_goal < 0.5 && !input->is_nursery ? shrink_towards(input, goal_bytes) : input->capacity_bytes;
}

static const char *check_flags(void) {
    return min_free_percent > max_free_percent ? "-XX:MinHeapFreeRatio is above -XX:MaxHeapFreeRatio" : NULL;
}

static const char *implied_choice(void) {
    return has_time_goal ? "gc-time" : NULL;
}

static const struct policy *const built_in[] = {
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_SIZING, "free-ratio", .configure = check_flags,
                           .capacity_bytes = by_free_ratio},
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_SIZING, "gc-time", .configure = check_flags,
                           .capacity_bytes = by_gc_time},
    &(const struct policy){MIDDEN_POLICY_VERSION, POLICY_SIZING, "fixed", .capacity_bytes = fixed},
    NULL,
};

struct policy_family sizing_policies = {
    .kind = POLICY_SIZING,
    .flag_name = "HeapSizing",
    .choice = "free-ratio",
    .built_in = built_in,
    .implied_choice = implied_choice,
};

static const struct flag *chosen_flags(refusal *refuse) {
    return policy_flags(&sizing_policies, refuse);
}

const struct flag sizing_flags[] = {
    {"HeapSizing", FLAG_TEXT, &sizing_policies.choice, "policy: free-ratio, gc-time, fixed (at -Xmx) or a path",
     .was_given = &sizing_policies.was_chosen, .further_flags = chosen_flags},
    {"MinHeapFreeRatio", FLAG_NUMBER, &min_free_percent, "grow until this percentage is free", 0, 100},
    {"MaxHeapFreeRatio", FLAG_NUMBER, &max_free_percent, "free-ratio: shrink until this percentage is free", 0, 100},
    {"ShrinkHeapInSteps", FLAG_BOOL, &shrinks_in_steps, "shrink over four collections, not in one"},
    {"GCTimeRatio", FLAG_NUMBER, &sizing_time_ratio, "gc-time: aim at this much mutator time for each unit of pause",
     .was_given = &has_time_goal},
    {"MaxGCPauseMillis", FLAG_NUMBER, &sizing_max_pause_ms, "aim at young pauses within this; 0 for no goal",
     .was_given = &has_time_goal},
    {NULL},
};
