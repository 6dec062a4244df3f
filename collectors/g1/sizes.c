#include "sizes.h"

#include "candidates.h"
#include "model.h"

#include "common/sizer.h"

static uint64_t new_bytes, max_new_bytes, new_ratio, survivor_ratio = 8;
static uint64_t min_percent = 5, max_percent = 60, reserve_percent = 10;

const struct flag sizes_flags[] = {
    {"NewSize", FLAG_SIZE, &new_bytes, "the young generation's least size; 0 follows G1NewSizePercent"},
    {"MaxNewSize", FLAG_SIZE, &max_new_bytes, "the young generation's greatest size; 0 follows G1MaxNewSizePercent"},
    {"NewRatio", FLAG_NUMBER, &new_ratio, "fixes the old generation's size over the young one's; 0 does not", 0,
     1 << 20},
    {"G1NewSizePercent", FLAG_NUMBER, &min_percent, "the young generation's least share of the heap", 0, 100},
    {"G1MaxNewSizePercent", FLAG_NUMBER, &max_percent, "the young generation's greatest share of the heap", 0, 100},
    {"G1ReservePercent", FLAG_NUMBER, &reserve_percent, "the least share of the heap kept free to evacuate into", 0,
     50},
    {"SurvivorRatio", FLAG_NUMBER, &survivor_ratio, "the young generation's size over its survivors'", 1, 1 << 20},
    {NULL},
};

uint64_t sizes_within_goal_count, sizes_over_goal_count;

static struct sizer sizer;
static size_t last_live_bytes, young_count;
static bool is_limited_by_heap; /* in a larger heap the young generation would be larger */

/* As on HotSpot. */
void sizes_set_defaults(void) {
    sizing_policies.choice = "gc-time";
    sizing_time_ratio = 12;
    sizing_max_pause_ms = 200;
}

/* In regions, by the flags. */
static size_t young_bound(size_t flag_bytes, uint64_t percent, size_t capacity) {
    if (flag_bytes != 0)
        return regions_to_hold(flag_bytes);
    return new_ratio != 0 ? capacity / (new_ratio + 1) : capacity * percent / 100;
}

static size_t reserve(size_t young, size_t capacity) {
    return MAX(model_survivor_regions(young) + candidates_least_regions() + 1, capacity * reserve_percent / 100);
}

/* The regions that the heap needs to reach a young generation of this size, and to evacuate it. */
static size_t demand(size_t old, size_t young, size_t capacity) {
    return old + young + reserve(young, capacity);
}

static void decide(size_t capacity, size_t needed_bytes) {
    size_t survivors = region_counts[REGION_SURVIVOR], young_now = survivors + region_counts[REGION_EDEN];
    size_t waiting = regions_to_hold(needed_bytes) <= regions_available() ? regions_to_hold(needed_bytes) : 0;
    size_t old = regions_committed() - region_counts[REGION_FREE] - young_now + waiting;
    size_t least = young_bound(new_bytes, min_percent, capacity);
    size_t most = young_bound(max_new_bytes, max_percent, capacity);
    least = MAX(max_new_bytes != 0 ? MIN(least, most) : least, survivors + 1);

    double young_goal_ns = model_goal_ns() - candidates_least_ns();
    size_t young = least;
    while (young < most && model_young_ns(young + 1) <= young_goal_ns && demand(old, young + 1, capacity) <= capacity)
        young++;
    is_limited_by_heap = model_young_ns(young + 1) <= young_goal_ns && (young < most || max_new_bytes == 0);
    regions_resize(MAX(capacity, MAX(demand(old, young, capacity), old + young_now)));

    /* At -Xmx the reserve gives way too: an Eden of a region or two would only make pauses. */
    capacity = regions_committed();
    size_t room = capacity - MIN(old + survivors, capacity);
    while (young > survivors + MAX(room / 3, 1) && demand(old, young, capacity) > capacity)
        young--;
    young_count = young;
}

void sizes_initialize(void) {
    sizer_check_young(new_bytes, max_new_bytes, new_bytes);
    if (min_percent > max_percent)
        gc_host->refuse("-XX:G1NewSizePercent is above -XX:G1MaxNewSizePercent");
    decide(regions_to_hold(sizer_initialize(&sizer, gc_host->initial_bytes, gc_host->max_bytes)), 0);
    if (regions_committed() * region_bytes + region_bytes <= gc_host->initial_bytes)
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", gc_host->initial_bytes);
}

void sizes_begin(void) {
    sizer_begin(&sizer);
}

void sizes_end(void) {
    if ((double)(gc_host->now_ns() - sizer.start_ns) <= model_goal_ns())
        sizes_within_goal_count++;
    else
        sizes_over_goal_count++;
}

/* The times of such a pause say nothing of the next ones, so the policy is told to go by what is free. */
void sizes_follow_liveness(size_t live_bytes, size_t needed_bytes) {
    last_live_bytes = live_bytes;
    size_t demand_bytes = sizer_demand_bytes(&sizer, live_bytes, needed_bytes);
    sizer.input.was_asked_for = true;
    decide(regions_to_hold(sizer_decide(&sizer, demand_bytes, regions_committed() * region_bytes)), needed_bytes);
}

/* Growing makes pauses rarer only through the young generation, which the goal or -Xmn may be holding back. */
void sizes_follow_evacuation(size_t needed_bytes) {
    size_t capacity = regions_committed();
    unsigned oversized_count = sizer.input.oversized_count;
    sizer.input.was_asked_for = false;
    size_t wanted = regions_to_hold(sizer_decide(&sizer, last_live_bytes, capacity * region_bytes));
    bool grows = is_limited_by_heap && wanted > capacity;
    sizer.input.oversized_count = grows ? 0 : oversized_count;
    decide(grows ? wanted : capacity, needed_bytes);
}

size_t sizes_young_count(void) {
    return young_count;
}

size_t sizes_survivor_limit(void) {
    return (young_count + survivor_ratio - 1) / survivor_ratio;
}

/* A young generation that only fills what happens to be free can give way. */
size_t sizes_headroom(void) {
    size_t capacity = regions_committed();
    size_t young = MAX(MIN(young_count, capacity / 4), young_bound(new_bytes, min_percent, capacity));
    return young + reserve(young, capacity);
}
