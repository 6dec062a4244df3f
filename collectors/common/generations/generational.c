#include "common/generational.h"

#include "common/assertions.h"
#include "common/sizer.h"

static const struct old_generation *old;

struct old_bounds generational_initialize_over(const struct old_generation *old_generation, struct barriers *barriers) {
    old = old_generation;
    return young_initialize(old, barriers);
}

struct object *generational_allocate(struct mutator *mutator, size_t size_bytes) {
    struct object *object = young_should_pretenure(size_bytes) ? old->allocate(size_bytes) : NULL;
    if (object == NULL)
        object = young_allocate(mutator, size_bytes);
    return object == NULL && young_holds_overflow() ? old->allocate(size_bytes) : object;
}

struct object *generational_allocate_old(struct mutator *mutator, size_t size_bytes) {
    struct object *object = old->allocate(size_bytes);
    return object != NULL ? object : generational_allocate(mutator, size_bytes);
}

static size_t old_capacity_bytes(void) {
    struct compaction_range range = old->range();
    return (size_t)(range.limit - range.start);
}

static void compact(size_t marked_bytes) {
    old->resize(MAX(old_capacity_bytes(), marked_bytes));
    struct compaction_range range = old->range();
    young_compact_heap(&range);
    ASSERT(young_holds_overflow() || (size_t)(range.top - range.start) == marked_bytes);
    gc_host->phase("Resize");
    old->set_top(range.top);
}

/* The old generation makes room for what it is about to be given: the waiting object, and the next promotions. Eden
 * grows only for an object that the old generation will not take. */
void generational_resize(size_t before_bytes, size_t needed_bytes, bool was_asked_for) {
    size_t used_bytes = old->usage().used_bytes;
    size_t demand_bytes = sizer_demand_bytes(old->sizer, used_bytes, needed_bytes);
    old->sizer->input.was_asked_for = was_asked_for;
    size_t after_bytes = sizer_decide(old->sizer, demand_bytes, before_bytes);
    old->resize(MAX(after_bytes, demand_bytes + old->spare_promotions * young_expected_promotion_bytes()));
    bool old_takes_it = (young_should_pretenure(needed_bytes) || young_holds_overflow()) &&
                        used_bytes + needed_bytes <= old_capacity_bytes();
    young_follow_old(before_bytes, after_bytes, old_takes_it ? 0 : needed_bytes);
}

void generational_collect_fully(size_t needed_bytes, struct pause_report *report) {
    size_t capacity_bytes = old_capacity_bytes();
    sizer_begin(old->sizer);
    compact(compactor_mark());
    generational_resize(capacity_bytes, needed_bytes, needed_bytes == 0);
    generational_report_full(report);
}

void generational_report_young(struct pause_report *report) {
    report->name = "Young";
    report->manager = MANAGER_YOUNG;
    report->collected_spaces = GENERATIONAL_YOUNG_SPACES;
}

void generational_report_full(struct pause_report *report) {
    report->name = "Full";
    report->manager = MANAGER_FULL;
    report->is_complete = true;
}

size_t generational_spaces(struct space_usage usage[SPACES_MAX]) {
    size_t count = young_spaces(usage);
    usage[count] = old->usage();
    return count + 1;
}

void generational_walk(extent_visitor *visit, void *context) {
    old->walk(visit, context);
    young_walk(visit, context);
}

void generational_verify(void) {
    young_verify();
    old->verify();
}
