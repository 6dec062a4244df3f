/* Mostly concurrent mark-sweep (Printezis and Detlefs): a copied young generation over an old one that a background
 * thread marks and sweeps while the program runs. If the old generation fills first, or is too fragmented to promote
 * into, the whole heap is compacted with the world stopped. */
#include "cycle.h"
#include "marking.h"
#include "old_space.h"

#include "common/free_list_sizing.h"
#include "common/team.h"
#include "common/young.h"

static bool forces_failure;
static uint64_t failure_count;

static const struct flag flags[] = {
    {"ConcurrentModeFailureALot", FLAG_BOOL, &forces_failure, "for testing: make every other cycle fail"},
    {NULL},
};

static struct object *allocate_old(size_t size_bytes) {
    struct object *object = old_allocate(size_bytes);
    cycle_consider();
    return object;
}

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    struct object *object = young_should_pretenure(size_bytes) ? allocate_old(size_bytes) : NULL;
    if (object == NULL)
        object = young_allocate(mutator, size_bytes);
    return object == NULL && young_is_congested() ? allocate_old(size_bytes) : object;
}

/* The old generation grows as it is promoted into, so all of its reservation counts as room. */
static bool old_has_room_to_promote(void) {
    return young_can_collect((size_t)(old_space.end - old_space.start) - old_space.used_bytes);
}

static bool young_may_do(size_t needed_bytes) {
    if (forces_failure && marking_is_active() && (cycle_count + failure_count) % 2 == 0)
        return false;
    return old_has_room_to_promote() && (young_can_hold(needed_bytes) || free_list_make_room(&old_space, needed_bytes));
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    bool is_ordinary = request->effort == EFFORT_ORDINARY;
    bool tries_young = is_ordinary && young_may_do(request->needed_bytes);
    if (tries_young && marking_collect_young()) {
        cycle_consider();
        if (!young_can_hold(request->needed_bytes)) /* Promotion may have taken its hole. */
            free_list_make_room(&old_space, request->needed_bytes);
        report->name = "Young";
        report->manager = MANAGER_YOUNG;
        return;
    }
    bool was_in_cycle = cycle_interrupt();
    if (tries_young) {
        report->cause = "Promotion Failed";
    } else if (was_in_cycle && (is_ordinary || request->needed_bytes != 0)) {
        report->cause = "Concurrent Mode Failure";
        failure_count++;
    }
    old_compact(request->needed_bytes);
    report->name = "Full";
    report->manager = MANAGER_OLD;
    report->is_complete = true;
}

/* If the old generation has no room for this, the remark that follows is what will make some. */
static void collect_before_remark(void *context, struct pause_report *report) {
    (void)context;
    if (!marking_is_active() || !old_has_room_to_promote())
        return;
    report->cause = "Before Remark";
    collect(&(struct collection_request){EFFORT_ORDINARY}, report);
}

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    team_enable();
    old_initialize(barriers);
    marking_initialize();
    cycle_initialize(collect_before_remark);
}

static size_t spaces(struct space_usage usage[SPACES_MAX]) {
    size_t count = young_spaces(usage);
    usage[count] = free_list_usage(&old_space);
    return count + 1;
}

static void walk(extent_visitor *visit, void *context) {
    free_list_walk(&old_space, visit, context);
    young_walk(visit, context);
}

static void verify(void) {
    free_list_verify(&old_space);
    young_verify();
}

static const char *check_edge(struct object *holder, narrow_ref *slot) {
    const char *rule = young_check_edge(holder, slot);
    return rule != NULL ? rule : marking_check_edge(holder, slot);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "cms",
    .summary = "generational, with the old generation marked and swept while the program runs",
    .flag_tables = (const struct flag *const[]){flags, trigger_flags, fit_flags, team_flags, young_flags,
                                                tenuring_flags, sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"cycles", "concurrent cycles that reached their remark", &cycle_count},
            {"concurrent_mode_failures", "cycles given up because the old generation filled first", &failure_count},
            {"precleaned_cards", "cards scanned again while the program ran", &marking_precleaned_cards},
            {"remarked_cards", "cards scanned again in a remark", &marking_remarked_cards},
            {"remarked_bytes", "bytes that were not marked until a remark", &marking_remarked_bytes},
            YOUNG_COUNTER,
            TEAM_COUNTER,
            WORKLIST_COUNTER,
            {NULL},
        },
    .events = (const struct event_type[]){AGES_EVENT, {NULL}},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "CMS Young", [MANAGER_OLD] = "ConcurrentMarkSweep", NULL},
    .moves_objects = true,
    .initialize = initialize,
    .detach = bump_buffer_retire,
    .allocate = allocate,
    .collect = collect,
    .spaces = spaces,
    .walk = walk,
    .verify = verify,
    .check_edge = check_edge,
};
