#include "common/generational.h"

#include "common/sizer.h"

enum { PROMOTION_GROWTH_BYTES = MB };

static struct bump_space old;
static struct sizer sizer;
static struct old_generation old_generation;

static struct extent old_in_use(void) {
    return (struct extent){old.start, old.top};
}

static card_mask old_slots(const char *card, card_mask candidates) {
    return crossing_map_slots(old_generation.crossing_map, old_in_use(), card, candidates, NULL);
}

/* Growing is cheaper than failing. It leaves so little free that the next collection is a full one. */
static struct extent old_take(size_t min_bytes, size_t wanted_bytes) {
    struct extent taken;
    do
        taken = bump_space_take(&old, min_bytes, wanted_bytes);
    while (taken.start == NULL && bump_space_make_room(&old, min_bytes, PROMOTION_GROWTH_BYTES));
    return taken;
}

static void old_retire(struct extent promoted, struct extent unused) {
    (void)promoted;
    if (!bump_space_give_back(&old, unused))
        crossing_map_record(old_generation.crossing_map, unused.start, extent_bytes(unused));
}

static void old_prepare(size_t size_bytes) {
    bump_space_prefault(&old, size_bytes);
}

void generational_initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    old_generation =
        (struct old_generation){old_in_use, old_slots, old_take, old_retire, old_prepare, crossing_map_new()};
    struct old_bounds bounds = young_initialize(&old_generation, barriers);
    size_t capacity_bytes = sizer_initialize(&sizer, bounds.initial_bytes, bounds.max_bytes);
    bump_space_initialize(&old, "Old Gen", host->heap_base, bounds.max_bytes, capacity_bytes);
}

static struct object *old_allocate(size_t size_bytes) {
    struct object *object = bump_space_allocate(&old, NULL, size_bytes);
    if (object != NULL)
        crossing_map_record(old_generation.crossing_map, object, size_bytes);
    return object;
}

struct object *generational_allocate(struct mutator *mutator, size_t size_bytes) {
    struct object *object = young_should_pretenure(size_bytes) ? old_allocate(size_bytes) : NULL;
    if (object == NULL)
        object = young_allocate(mutator, size_bytes);
    return object == NULL && young_is_congested() ? old_allocate(size_bytes) : object;
}

/* The old generation makes room for what it is about to be given: the waiting object, and the next
 * promotion. Eden grows only for an object that the old generation cannot take. */
static void resize(size_t before_bytes, size_t needed_bytes) {
    size_t demand_bytes = sizer_demand_bytes(&sizer, bump_space_used_bytes(&old), needed_bytes);
    size_t after_bytes = sizer_decide(&sizer, demand_bytes, before_bytes);
    bump_space_resize(&old, MAX(after_bytes, demand_bytes + young_expected_promotion_bytes()));
    bool old_takes_it =
        (young_should_pretenure(needed_bytes) || young_is_congested()) && needed_bytes <= bump_space_free_bytes(&old);
    young_follow_old(before_bytes, after_bytes, old_takes_it ? 0 : needed_bytes);
}

static void collect_full(size_t needed_bytes) {
    sizer_begin(&sizer);
    size_t capacity_bytes = bump_space_capacity_bytes(&old), live_bytes = compactor_mark();
    bump_space_resize(&old, MAX(capacity_bytes, live_bytes));
    struct compaction_range range = {old.start, old.top, old.limit};
    young_compact_heap(&range);
    gc_host->phase("Resize");
    bump_space_set_top(&old, range.top);
    resize(capacity_bytes, needed_bytes);
}

void generational_collect(const struct collection_request *request, struct pause_report *report) {
    if (request->effort == EFFORT_ORDINARY && young_can_hold(request->needed_bytes) &&
        young_can_collect(bump_space_free_bytes(&old))) {
        if (young_collect()) {
            report->name = "Young";
            report->manager = MANAGER_YOUNG;
            return;
        }
        report->cause = "Promotion Failed";
    }
    collect_full(request->needed_bytes);
    report->name = "Full";
    report->manager = MANAGER_FULL;
    report->is_complete = true;
}

size_t generational_spaces(struct space_usage usage[SPACES_MAX]) {
    size_t count = young_spaces(usage);
    usage[count] = bump_space_usage(&old);
    return count + 1;
}

void generational_walk(extent_visitor *visit, void *context) {
    bump_space_walk(&old, false, visit, context);
    young_walk(visit, context);
}

void generational_verify(void) {
    young_verify();
    bump_space_verify(&old);
    crossing_map_verify(old_generation.crossing_map, old_in_use());
}
