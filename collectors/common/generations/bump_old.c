/* An old generation that is one bump space. Promotion adds at its top, and only a full collection frees any of it.
 * Invariant: it is parsable up to its top, and the crossing map leads from every card there to an object. */
#include "common/generational.h"

#include "common/sizer.h"

enum { PROMOTION_GROWTH_BYTES = MB };

static struct bump_space old;
static struct sizer sizer;
static narrow_ref *crossing_map;

static struct extent in_use(void) {
    return (struct extent){old.start, old.top};
}

static card_mask slots(const char *card, card_mask candidates) {
    return crossing_map_slots(crossing_map, in_use(), card, candidates, NULL);
}

/* Growing is cheaper than failing. It leaves so little free that the next collection is a full one. */
static struct extent take(size_t min_bytes, size_t wanted_bytes) {
    struct extent taken;
    do
        taken = bump_space_take(&old, min_bytes, wanted_bytes);
    while (taken.start == NULL && bump_space_make_room(&old, min_bytes, PROMOTION_GROWTH_BYTES));
    return taken;
}

static void retire(struct extent promoted, struct extent unused) {
    (void)promoted;
    if (!bump_space_give_back(&old, unused))
        crossing_map_record(crossing_map, unused.start, extent_bytes(unused));
}

static void prepare(size_t size_bytes) {
    bump_space_prefault(&old, size_bytes);
}

static struct object *allocate(size_t size_bytes) {
    struct object *object = bump_space_allocate(&old, NULL, size_bytes);
    if (object != NULL)
        crossing_map_record(crossing_map, object, size_bytes);
    return object;
}

static struct compaction_range range(void) {
    return (struct compaction_range){.start = old.start, .top = old.top, .limit = old.limit};
}

static void set_top(char *top) {
    bump_space_set_top(&old, top);
}

static void resize(size_t capacity_bytes) {
    bump_space_resize(&old, capacity_bytes);
}

static struct space_usage usage(void) {
    return bump_space_usage(&old);
}

static void walk(extent_visitor *visit, void *context) {
    bump_space_walk(&old, false, visit, context);
}

static void verify(void) {
    bump_space_verify(&old);
    crossing_map_verify(crossing_map, in_use());
}

static struct old_generation old_generation = {
    .in_use = in_use,
    .slots = slots,
    .take = take,
    .retire = retire,
    .prepare = prepare,
    .allocate = allocate,
    .range = range,
    .set_top = set_top,
    .resize = resize,
    .sizer = &sizer,
    .spare_promotions = 1,
    .usage = usage,
    .walk = walk,
    .verify = verify,
};

void generational_initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    old_generation.crossing_map = crossing_map = crossing_map_new();
    struct old_bounds bounds = generational_initialize_over(&old_generation, barriers);
    barriers->skipped_when_fresh = BARRIER_CARD_MARK; /* Only old objects' cards are read. */
    barriers->cleans_cards_in_pauses = true;
    size_t capacity_bytes = sizer_initialize(&sizer, bounds.initial_bytes, bounds.max_bytes);
    bump_space_initialize(&old, "Old Gen", host->heap_base, bounds.max_bytes, capacity_bytes);
}

bool generational_young_may_do(const struct collection_request *request) {
    return request->effort == EFFORT_ORDINARY && young_can_hold(request->needed_bytes) &&
           young_can_collect(bump_space_free_bytes(&old));
}

bool generational_will_collect_fully(const struct collection_request *request) {
    return !generational_young_may_do(request);
}

void generational_collect(const struct collection_request *request, struct pause_report *report) {
    if (generational_young_may_do(request)) {
        if (young_collect()) {
            generational_report_young(report);
            return;
        }
        report->cause = "Promotion Failed";
    }
    generational_collect_fully(request->needed_bytes, report);
}
