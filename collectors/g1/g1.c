/* Garbage first (Detlefs, Flood, Heller and Printezis; GC Handbook, 16.5). The heap is made of regions. Each pause
 * evacuates the young ones, and as many old ones as its time allows. A concurrent marking says which are worth it.
 *
 *     regions, allocation     where objects go          marking, rebuild, cycle     the background thread's work
 *     remsets                 what points into them     model, sizes, candidates    what the next pause collects
 *     evacuation, full        the pauses
 */
#include "allocation.h"
#include "candidates.h"
#include "cycle.h"
#include "full.h"
#include "marking.h"
#include "model.h"
#include "remsets.h"
#include "sizes.h"

#include "common/ages.h"
#include "common/concurrent.h"
#include "common/snapshot_log.h"
#include "common/team.h"
#include "policies/policies.h"

static uint64_t mixed_count;

static const struct flag flags[] = {AGES_FLAG, {NULL}};

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    team_enable();
    regions_initialize();
    remsets_initialize(barriers);
    marking_initialize(barriers);
    evacuation_initialize();
    sizes_initialize();
    allocation_restart(0);
    ages_initialize();
    cycle_initialize();
}

static void detach(struct mutator *mutator) {
    bump_buffer_retire(mutator);
    snapshot_log_detach(mutator);
}

static void collect_young(size_t humongous_bytes, struct pause_report *report) {
    marking_finish_root_regions();
    uint64_t start_ns = gc_host->now_ns();
    struct evacuation evacuation = {.survivor_limit = sizes_survivor_limit(), .threshold = ages_threshold()};
    candidates_take(&evacuation);
    evacuation_run(&evacuation);
    model_learn(&evacuation, gc_host->now_ns() - start_ns);

    gc_host->phase("Resize");
    sizes_follow_evacuation(humongous_bytes);
    ages_decide(evacuation.bytes_by_age, sizes_survivor_limit() * region_bytes, evacuation.young_bytes);
    if (evacuation.has_failed)
        gc_host->log("gc", "To-space exhausted");
    if (evacuation.old_count > 0) {
        report->name = "Young (Mixed)";
        mixed_count++;
    } else {
        report->name = cycle_consider(humongous_bytes) ? "Young (Concurrent Start)" : "Young (Normal)";
    }
    report->manager = MANAGER_YOUNG;
    report->collected_spaces = REGIONS_YOUNG_SPACES | (evacuation.old_count > 0 ? REGIONS_OLD_SPACE : 0);
}

static void collect_fully(size_t humongous_bytes, struct pause_report *report) {
    cycle_abandon();
    size_t live_bytes = full_collect();
    gc_host->phase("Resize");
    sizes_follow_liveness(live_bytes, humongous_bytes);
    report->name = "Full";
    report->manager = MANAGER_OLD;
    report->is_complete = true;
}

static bool will_collect_fully(const struct collection_request *request) {
    return request->effort != EFFORT_ORDINARY || regions_available() == 0;
}

/* If an evacuation leaves no room for the object, the VM asks for more effort. */
static void collect(const struct collection_request *request, struct pause_report *report) {
    size_t humongous_bytes = size_is_humongous(request->needed_bytes) ? request->needed_bytes : 0;
    bool is_young = !will_collect_fully(request);
    if (request->needed_bytes != 0)
        report->cause = humongous_bytes != 0 ? "G1 Humongous Allocation"
                        : is_young           ? "G1 Evacuation Pause"
                                             : "G1 Compaction Pause";
    sizes_begin();
    allocation_stop();
    (is_young ? collect_young : collect_fully)(humongous_bytes, report);
    allocation_restart(humongous_bytes);
    sizes_end();
}

static const char *check_edge(struct object *holder, narrow_ref *slot) {
    if (!marking_is_active() && !marking_is_live(ref_decode(*slot)))
        return "the marking has ended, and missed an object that is reachable";
    return remsets_check_edge(holder, slot);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "g1",
    .summary = "regions, marked while the program runs and evacuated within a pause goal, garbage first",
    .flag_tables = (const struct flag *const[]){regions_flags, sizes_flags, candidates_flags, evacuation_flags, flags,
                                                trigger_heap_flags, team_flags, tenuring_flags, sizing_flags,
                                                worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            {"pauses_within_goal", "pauses whose work took no more than MaxGCPauseMillis", &sizes_within_goal_count},
            {"pauses_over_goal", "pauses whose work took longer", &sizes_over_goal_count},
            CONCURRENT_COUNTER,
            {"mixed_collections", "evacuations that included old regions", &mixed_count},
            {"evacuation_failures", "evacuations that left objects in place", &evacuation_failure_count},
            {"humongous_objects", "objects that were given regions of their own", &allocation_humongous_count},
            {"eager_reclaims", "humongous arrays that were freed without a marking", &evacuation_humongous_count},
            TEAM_COUNTER,
            WORKLIST_COUNTER,
            {NULL},
        },
    .events = (const struct event_type[]){AGES_EVENT, {NULL}},
    .managers =
        (const char *const[]){[MANAGER_YOUNG] = "G1 Young Generation", [MANAGER_OLD] = "G1 Old Generation", NULL},
    .moves_objects = true,
    .set_defaults = sizes_set_defaults,
    .initialize = initialize,
    .detach = detach,
    .allocate = allocation_new,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .spaces = regions_spaces,
    .walk = regions_walk,
    .verify = regions_verify,
    .check_edge = check_edge,
};
