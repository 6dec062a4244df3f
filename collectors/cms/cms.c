/* Mostly concurrent mark-sweep (Printezis and Detlefs; GC Handbook, chapters 15 and 16).
 *
 * The young generation is parallel's: mutators bump-allocate in Eden, and in a pause several threads copy the
 * survivors. Those that are old enough are promoted into the holes of a free-list space, the old generation. A
 * background thread collects that, while the program runs and without moving anything, in the cycle that `run_cycle`
 * spells out. If the old generation fills before a cycle has ended, or has no hole for a promotion, the whole heap is
 * compacted with the world stopped.
 *
 * One write barrier serves both generations: it dirties a card at each store of a reference. Read on in marking.c. */
#include "marking.h"
#include "old_space.h"

#include "common/concurrent.h"
#include "common/free_list_sizing.h"
#include "common/generational.h"
#include "common/team.h"

enum {
    PRECLEAN_ROUNDS = 5,
    FEW_CARDS = 256,           /* so few that they may be left to the remark */
    SMALL_EDEN_BYTES = 2 * MB, /* likewise */
};

static bool precleans = true, forces_failure;
static uint64_t failure_count;
static size_t last_round_cards;   /* how many this cycle's latest round of precleaning scanned */
static atomic_bool is_room_short; /* The old generation will soon be full, however far it grows. */

static const struct flag flags[] = {
    {"CMSPrecleaningEnabled", FLAG_BOOL, &precleans,
     "scan changed cards before the remark too, while the program runs"},
    {"ConcurrentModeFailureALot", FLAG_BOOL, &forces_failure, "for testing: make every other cycle fail"},
    {NULL},
};

/* Whenever the old generation has filled further. A cycle must start early enough to end before it is full. */
static void consider_cycle(void) {
    size_t capacity_bytes = free_list_capacity_bytes(&old_space);
    /* Some free memory does not count: a young collection needs room before it starts, promotion into tiny holes is
     * slow, and the last whole pages are kept for large objects. */
    size_t awkward_bytes = MAX(capacity_bytes / 10, free_list_last_resort_bytes(&old_space));
    /* A program's first promotions are often its largest. They should not bring the first cycle forward once they are
     * over. */
    size_t promotion_bytes =
        concurrent_cycle_count == 0 ? young_latest_promotion_bytes() : young_expected_promotion_bytes();
    size_t step_bytes = 2 * promotion_bytes + awkward_bytes;
    size_t used_bytes = free_list_used_bytes(&old_space);
    is_room_short = used_bytes + step_bytes >= (size_t)(old_space.end - old_space.start);
    if (concurrent_is_due(used_bytes, capacity_bytes, step_bytes))
        concurrent_request();
}

/* For the few objects that start old. */
static struct object *allocate_old(size_t size_bytes) {
    struct object *object = old_allocate(size_bytes);
    consider_cycle();
    return object;
}

/* The old generation grows as it is promoted into, so all of its reservation counts as room. */
static bool old_has_room_to_promote(void) {
    return young_can_collect((size_t)(old_space.end - old_space.start) - old_space.used_bytes);
}

/* True if a young collection is enough for this allocation. It may sweep or grow the old generation to make it so. */
static bool young_may_do(size_t needed_bytes) {
    if (forces_failure && marking_is_active() && (concurrent_cycle_count + failure_count) % 2 == 0)
        return false;
    return old_has_room_to_promote() && (young_can_hold(needed_bytes) || free_list_make_room(&old_space, needed_bytes));
}

/* A young collection, which may come at any point of a cycle; or else a full one, which ends the cycle. */
static void collect(const struct collection_request *request, struct pause_report *report) {
    bool is_ordinary = request->effort == EFFORT_ORDINARY;
    bool tries_young = is_ordinary && young_may_do(request->needed_bytes);
    if (tries_young && marking_collect_young()) {
        consider_cycle();
        if (!young_can_hold(request->needed_bytes)) /* Promotion may have taken its hole. */
            free_list_make_room(&old_space, request->needed_bytes);
        generational_report_young(report);
        return;
    }
    bool was_in_cycle = concurrent_interrupt();
    if (tries_young) {
        report->cause = "Promotion Failed";
    } else if (was_in_cycle && (is_ordinary || request->needed_bytes != 0)) {
        report->cause = "Concurrent Mode Failure";
        failure_count++;
    }
    generational_collect_fully(request->needed_bytes, report);
}

static bool will_collect_fully(const struct collection_request *request) {
    return !young_may_do(request->needed_bytes);
}

/* The phases of a cycle, in order. */

static void initial_mark(void *has_started, struct pause_report *report) {
    report->manager = MANAGER_FULL;
    if (!concurrent_start())
        return;
    *(bool *)has_started = true;
    report->name = "Initial Mark";
    last_round_cards = SIZE_MAX;
    marking_start();
}

static void mark(void) {
    marking_trace();
}

/* Each round has only the cards that were dirtied during the last. It stops paying when the mutators keep up, so a
 * round is compared with the one before, even if that was in an earlier phase of the cycle. No more cards are scanned
 * once room is short: a longer remark is better than a full collection. */
static void preclean(void) {
    for (int round = 0; round < PRECLEAN_ROUNDS; round++) {
        size_t before = last_round_cards;
        last_round_cards = marking_preclean(&is_room_short);
        if (last_round_cards < FEW_CARDS || last_round_cards > before / 3 * 2)
            return;
    }
}

static bool preclean_if_enabled(void) {
    return !precleans || concurrent_phase("Preclean", preclean);
}

/* If the old generation has no room for this, the remark that follows is what will make some. */
static void collect_before_remark(void *context, struct pause_report *report) {
    (void)context;
    if (!marking_is_active() || !old_has_room_to_promote())
        return;
    report->cause = "Before Remark";
    collect(&(struct collection_request){.effort = EFFORT_ORDINARY}, report);
}

static bool empty_eden_if_large(void) {
    struct space_usage young[SPACES_MAX];
    young_spaces(young);
    if (young[0].used_bytes <= SMALL_EDEN_BYTES)
        return false;
    gc_host->run_pause(collect_before_remark, NULL);
    return true;
}

/* The remark scans every young object, dead or alive. A young collection just before leaves it only the survivors.
 * What that promotes is precleaned, and a program that allocates fast has filled Eden again by then. */
static bool shorten_remark(void) {
    if (!empty_eden_if_large())
        return true;
    if (!preclean_if_enabled())
        return false;
    empty_eden_if_large();
    return true;
}

static void remark(struct pause_report *report) {
    sizer_begin(&old_space.sizer);
    marking_finish();
    gc_host->phase("Resize");
    generational_resize(free_list_capacity_bytes(&old_space), 0, false);
    report->collected_spaces = GENERATIONAL_OLD_SPACE;
}

/* Each run of unmarked memory becomes a hole of the free list. A promotion that finds no hole sweeps on by itself. */
static void sweep(void) {
    while (free_list_sweep_some(&old_space))
        gc_host->work_yield();
}

/* A step is false if a full collection has ended the cycle meanwhile. Either way, `marking_reset` follows. */
static void run_cycle(void) {
    bool has_started = false;
    gc_host->run_pause(initial_mark, &has_started);      /* A pause: grey the old objects that the roots point to. */
    if (has_started && concurrent_phase("Mark", mark) && /* Trace from those. */
        preclean_if_enabled() &&                         /* Trace from the objects that mutators have changed since. */
        shorten_remark() && concurrent_remark(remark)) { /* A pause: trace from all that may still have changed. */
        concurrent_note_reclaimed();
        concurrent_phase("Sweep", sweep);
    }
}

static const struct concurrent_cycle cycle = {
    .thread_name = "CMS Thread",
    .manager = MANAGER_FULL,
    .run = run_cycle,
    .reset_name = "Reset",
    .reset = marking_reset,
    .is_marking = marking_is_active,
    .abandon_marking = marking_abandon,
};

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    team_enable();
    old_generation.allocate = allocate_old;
    old_initialize(barriers);
    marking_initialize();
    concurrent_initialize(&cycle);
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
            CONCURRENT_COUNTER,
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
    .managers = (const char *const[]){[MANAGER_YOUNG] = "CMS Young", [MANAGER_FULL] = "ConcurrentMarkSweep", NULL},
    .moves_objects = true,
    .initialize = initialize,
    .detach = bump_buffer_retire,
    .allocate = generational_allocate,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .spaces = generational_spaces,
    .walk = generational_walk,
    .verify = generational_verify,
    .check_edge = check_edge,
};
