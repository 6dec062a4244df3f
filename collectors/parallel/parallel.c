/* `appel` on a team of threads, sized for throughput (GC Handbook, chapter 14), in the shape of HotSpot's Parallel.
 * The phases are those of appel/appel.c. Copying, marking and compaction are all shared out: common/team.h says how. */
#include "common/generational.h"
#include "common/team.h"
#include "policies/policies.h"

static void set_defaults(void) {
    sizing_policies.choice = "gc-time";
}

static void initialize(const struct host *host, struct barriers *barriers) {
    team_enable();
    generational_initialize(host, barriers);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "parallel",
    .summary = "generational, with every pause shared between threads",
    .flag_tables =
        (const struct flag *const[]){team_flags, young_flags, tenuring_flags, sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){TEAM_COUNTER, YOUNG_COUNTER, WORKLIST_COUNTER, {NULL}},
    .events = (const struct event_type[]){AGES_EVENT, {NULL}},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "Parallel Young", [MANAGER_FULL] = "Parallel Full", NULL},
    .set_defaults = set_defaults,
    .initialize = initialize,
    GENERATIONAL_FUNCTIONS,
};
