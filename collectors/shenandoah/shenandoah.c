/* Shenandoah (Flood, Kennke, Dinn, Haley and Westrelin, PPPJ 2016; GC Handbook, chapter 17), with the load barrier
 * that later replaced its Brooks pointers. A background thread compacts the heap while the program runs:
 *
 *     mark          finds the live objects                                       marking.c
 *     evacuate      copies those of the emptiest regions, the collection set     evacuation.c
 *     update        points every reference at the copies                         evacuation.c
 *     clean up      frees the collection set
 *
 * Three pauses turn the barriers on and off. None of them scans a stack or copies an object: each thread's roots are
 * visited after the pause, before that thread runs again.
 *
 * Mutators that allocate too fast are slowed down (pacing.c). If the heap fills even so, the cycle degenerates: the
 * rest of it runs in a pause. If that frees too little, a full collection slides the whole heap together. */
#include "evacuation.h"
#include "marking.h"
#include "pacing.h"

#include "common/assertions.h"
#include "common/concurrent.h"
#include "common/snapshot_log.h"
#include "common/team.h"
#include "policies/policies.h"

/* What the cycle has to do next. It changes in a pause, or on the background thread while that is working. */
static enum phase { IDLE, MARK, CLEAR_REFERENCES, CHOOSE, EVACUATE, UPDATE, CLEAN_UP } phase;

static struct region *_Atomic allocation_region;
static uint64_t degenerated_count, full_count;

/* Allocation. */

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (size_is_humongous(size_bytes)) {
        struct object *object = regions_allocate_humongous(size_bytes, pacing_spared_count());
        pacing_consider_cycle(size_bytes);
        return object;
    }
    for (;;) {
        struct region *region = allocation_region;
        struct object *object = region != NULL ? bump_space_allocate(&region->space, mutator, size_bytes) : NULL;
        if (object != NULL)
            return object;
        bool has_region = regions_replace(&allocation_region, region, pacing_spared_count());
        pacing_consider_cycle(region_bytes);
        if (!has_region)
            return NULL;
    }
}

/* The steps between the phases, for the background thread and for a degenerated cycle alike. */

static void start_marking(unsigned scan_mode) {
    ASSERT(phase == IDLE);
    bump_buffers_retire_all(); /* So every new object will lie above its region's `marked_top`. */
    pacing_begin_marking();
    marking_start(scan_mode);
    phase = MARK;
}

static void finish_marking(void) {
    marking_finish();
    phase = CLEAR_REFERENCES;
}

static void clear_references(bool is_concurrent) {
    marking_clear_references(is_concurrent);
    phase = CHOOSE;
}

static void start_evacuation(unsigned scan_mode) {
    gc_host->phase("Find Dead Classes");
    marking_stop();
    gc_host->phase("Choose Collection Set");
    bump_buffers_retire_all();
    allocation_region = NULL;
    struct evacuation_plan plan = evacuation_start(scan_mode);
    pacing_begin_moving(&plan);
    gc_host->log("gc+ergo", "Collection set: %zu regions with %zuK live", plan.set_count, plan.copied_bytes / KB);
    phase = EVACUATE;
}

static void move_a_little(void) {
    if (phase == EVACUATE && !evacuation_step())
        phase = UPDATE;
    else if (phase == UPDATE && !evacuation_update_step())
        phase = CLEAN_UP;
}

static void erase_marks(void) {
    FOR_EACH_REGION (region)
        marking_erase(region);
    phase = IDLE;
}

/* Finishes the cycle in this pause, from wherever it is. */
static void degenerate(void) {
    if (phase == MARK) {
        gc_host->phase("Mark");
        finish_marking();
    }
    if (phase == CLEAR_REFERENCES) {
        gc_host->phase("References");
        clear_references(false);
    }
    if (phase == CHOOSE)
        start_evacuation(ROOTS_PARALLEL);
    gc_host->phase("Evacuate");
    while (phase == EVACUATE)
        move_a_little();
    gc_host->phase("Update References");
    while (phase == UPDATE)
        move_a_little();
    gc_host->phase("Cleanup");
    evacuation_finish();
    erase_marks();
}

static const char *degeneration_name(void) {
    return phase == IDLE       ? "Degenerated GC (Outside of Cycle)"
           : phase < EVACUATE  ? "Degenerated GC (Mark)"
           : phase == EVACUATE ? "Degenerated GC (Evacuation)"
                               : "Degenerated GC (Update Refs)";
}

static void collect_degenerated(size_t needed_bytes, struct pause_report *report) {
    report->name = degeneration_name();
    report->collected_spaces = 1;
    if (phase == IDLE) {
        concurrent_interrupt();
        gc_host->phase("Roots");
        start_marking(ROOTS_PARALLEL);
    }
    degenerate();
    pacing_end_cycle(needed_bytes, false);
    degenerated_count++;
}

static void collect_fully(size_t needed_bytes, struct pause_report *report) {
    concurrent_interrupt();
    if (phase != IDLE) /* The compactor must meet no forwarded object. */
        degenerate();
    pacing_begin_marking();
    bump_buffers_retire_all();
    allocation_region = regions_compact();
    pacing_end_cycle(needed_bytes, false);
    report->name = "Full";
    report->is_complete = true;
    full_count++;
}

static bool will_collect_fully(const struct collection_request *request) {
    return request->effort != EFFORT_ORDINARY;
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    (will_collect_fully(request) ? collect_fully : collect_degenerated)(request->needed_bytes, report);
}

/* The concurrent cycle. A mutator's pause may finish it at any point where this thread yields or is not working, so
 * each step first looks at the phase. */

static void init_mark(void *has_started, struct pause_report *report) {
    if (!concurrent_start())
        return;
    report->name = "Init Mark";
    start_marking(ROOTS_CONCURRENT);
    *(bool *)has_started = true;
}

static void final_mark(struct pause_report *report) {
    report->name = "Final Mark";
    finish_marking();
}

static void clear_references_concurrently(void) {
    if (phase == CLEAR_REFERENCES)
        clear_references(true);
}

static void init_evacuation(void *context, struct pause_report *report) {
    (void)context;
    if (phase != CHOOSE)
        return;
    report->name = "Cleanup (Start Evacuation)";
    report->collected_spaces = 1;
    start_evacuation(ROOTS_CONCURRENT);
}

static void move_during(enum phase wanted) {
    while (phase == wanted) {
        move_a_little();
        gc_host->work_yield();
    }
}

static void evacuate(void) {
    move_during(EVACUATE);
}

static void update_references(void) {
    move_during(UPDATE);
}

/* Objects that could not be copied have a mark in their headers, which only a pause may take out. */
static void recover_from_failure(void *context, struct pause_report *report) {
    (void)context;
    if (phase != CLEAN_UP)
        return;
    report->cause = "Evacuation Failure";
    collect_degenerated(0, report);
}

static void clean_up(void) {
    if (phase != CLEAN_UP)
        return;
    evacuation_finish();
    erase_marks();
    pacing_end_cycle(0, true);
}

static bool is_in_cycle(void) {
    return phase != IDLE;
}

static bool can_clean_up(void) {
    return phase == IDLE || !evacuation_has_failed();
}

static bool step(const char *name, void (*work)(void)) {
    return concurrent_run_phase(name, work, is_in_cycle);
}

static void move_objects(void) {
    gc_host->run_pause(init_evacuation, NULL);
    if (!step("Evacuation", evacuate))
        return;
    if (!concurrent_run_phase("Update References", update_references, can_clean_up)) {
        gc_host->run_pause(recover_from_failure, NULL);
        return;
    }
    /* No slot is stale now, but a mutator may have read one earlier and still be in its barrier. */
    gc_host->handshake(NULL, NULL);
    step("Cleanup", clean_up);
}

static void run_cycle(void) {
    bool has_started = false;
    gc_host->run_pause(init_mark, &has_started);
    if (!has_started)
        return;
    if (concurrent_phase("Mark", marking_run) && concurrent_remark(final_mark) &&
        step("References", clear_references_concurrently))
        move_objects();
    concurrent_note_reclaimed();
}

static bool is_marking(void) {
    return phase == MARK;
}

static void abandon_marking(void) {
    marking_abandon();
    erase_marks();
}

static const struct concurrent_cycle cycle = {
    .thread_name = "Shenandoah GC",
    .run = run_cycle,
    .is_marking = is_marking,
    .abandon_marking = abandon_marking,
};

/* The module. */

static void initialize(const struct host *host, struct barriers *barriers) {
    module_initialize(host);
    team_enable();
    regions_initialize();
    marking_initialize(barriers);
    evacuation_initialize(barriers);
    pacing_initialize();
    concurrent_initialize(&cycle);
}

static void detach(struct mutator *mutator) {
    bump_buffer_retire(mutator);
    snapshot_log_detach(mutator);
}

/* A pinned region stays out of the collection set. One that is in it already holds no object that a mutator has. */
static void pin(struct object *object) {
    region_of(object)->pin_count++;
}

static void unpin(struct object *object) {
    region_of(object)->pin_count--;
}

static const char *check_edge(struct object *holder, narrow_ref *slot) {
    (void)holder;
    if (phase >= EVACUATE && !marking_is_live(ref_decode(*slot)))
        return "the marking has ended, and missed an object that is reachable";
    return NULL;
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "shenandoah",
    .summary = "regions, marked and compacted while the program runs, behind a load barrier",
    .flag_tables = (const struct flag *const[]){regions_flags, evacuation_flags, pacing_flags, trigger_heap_flags,
                                                team_flags, sizing_flags, worklist_flags, NULL},
    .counters =
        (const struct counter[]){
            CONCURRENT_COUNTER,
            {"paced_allocations", "allocations that were delayed so that a cycle could keep up", &pacing_delay_count},
            {"degenerated_cycles", "cycles that were finished, or run whole, in a pause", &degenerated_count},
            {"full_collections", "sliding compactions of the whole heap", &full_count},
            {"evacuation_failures", "evacuations that left objects in place", &evacuation_failure_count},
            TEAM_COUNTER,
            WORKLIST_COUNTER,
            {NULL},
        },
    .managers = (const char *const[]){"Shenandoah Pauses", NULL},
    .moves_objects = true,
    .set_defaults = pacing_set_defaults,
    .initialize = initialize,
    .detach = detach,
    .allocate = allocate,
    .await_memory = pacing_await,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .request_cycle = pacing_request_cycle,
    .pin = pin,
    .unpin = unpin,
    .spaces = regions_spaces,
    .walk = regions_walk,
    .verify = regions_verify,
    .check_edge = check_edge,
};
