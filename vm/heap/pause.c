/* The VM measures, so a collector cannot flatter itself: a pause runs from the request to stop until the mutators are
 * released, less the time of the VM's own instruments. `lock` guards everything here. */
#include "vm/heap/pause.h"

#include "vm/base/clock.h"
#include "vm/base/vector.h"
#include "vm/heap/access.h"
#include "vm/heap/accounting.h"
#include "vm/heap/background.h"
#include "vm/heap/critical.h"
#include "vm/heap/handshakes.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/overhead_limit.h"
#include "vm/heap/reference_processing.h"
#include "vm/heap/reservation.h"
#include "vm/heap/root_scan.h"
#include "vm/heap/root_tables.h"
#include "vm/heap/workers.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/turn.h"

#include <sched.h>
#include <string.h>

const char pause_concurrent_cause[] = "Concurrent Cycle";

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *activity; /* only a crash report reads it from outside */

static struct pause_details current;
static _Atomic bool is_open; /* `current` has started and is not yet recorded */
static uint64_t request_ns, stopped_ns;
static uint64_t excluded_ns, excluded_cpu_ns, start_cpu_ns, start_own_cpu_ns;
static struct phase_record *open_phase;
static uint64_t phase_start_ns;

void pause_lock(struct thread *self) {
    if (self != NULL)
        thread_lock(self, &lock);
    else
        pthread_mutex_lock(&lock);
}

void pause_unlock(void) {
    pthread_mutex_unlock(&lock);
}

const char *pause_activity(void) {
    return activity;
}

static void end_phase(uint64_t now_ns) {
    if (open_phase != NULL)
        open_phase->duration_ns += now_ns - phase_start_ns;
    open_phase = NULL;
}

/* A phase that comes again adds to its first record. */
void pause_phase(const char *name) {
    uint64_t now_ns = clock_uptime_ns();
    end_phase(now_ns);
    phase_start_ns = now_ns;
    activity = name;
    for (size_t i = 0; i < current.phase_count && open_phase == NULL; i++)
        if (strcmp(current.phases[i].name, name) == 0)
            open_phase = &current.phases[i];
    if (open_phase != NULL)
        return;
    if (current.phase_count == PHASES_MAX)
        fatal("a pause may have at most %d different phases", PHASES_MAX);
    open_phase = &current.phases[current.phase_count++];
    *open_phase = (struct phase_record){.name = name};
}

void pause_off_the_clock(const char *name, void (*instrument)(void)) {
    const char *interrupted = activity;
    activity = name;
    uint64_t start_ns = clock_uptime_ns(), cpu_ns = clock_thread_cpu_ns();
    instrument();
    excluded_cpu_ns += clock_thread_cpu_ns() - cpu_ns;
    excluded_ns += clock_uptime_ns() - start_ns;
    activity = interrupted;
}

static void for_each_mutator(void (*act)(struct mutator *mutator)) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        act(&threads[i]->mutator);
}

static void record_pause(uint64_t end_ns) {
    uint64_t own_cpu_ns = clock_thread_cpu_ns();
    current.record.duration_ns = end_ns - current.record.start_ns - excluded_ns;
    current.cpu_ns = own_cpu_ns + workers_cpu_ns() - start_cpu_ns - excluded_cpu_ns;
    background_discount(own_cpu_ns - start_own_cpu_ns);
    pause_count_end(current.record.duration_ns);
    OBSERVERS_NOTIFY(pause_recorded, &current);
    is_open = false;
}

static struct pause_report *begin_pause(const struct collection_request *request, const char *cause) {
    if (is_open) {
        request_ns = stopped_ns = clock_uptime_ns();
        record_pause(request_ns);
    }
    is_open = true;
    excluded_ns = excluded_cpu_ns = 0;
    start_own_cpu_ns = clock_thread_cpu_ns();
    start_cpu_ns = start_own_cpu_ns + workers_cpu_ns();
    current.record = (struct pause_record){.id = pause_started_count(), .start_ns = request_ns, .report.cause = cause};
    current.record.is_background = request == NULL;
    current.safepoint_ns = stopped_ns - request_ns;
    current.phase_count = 0;
    pause_count_start();
    reservation_note_busy();
    for_each_mutator(accounting_settle);
    OBSERVERS_NOTIFY(collection_begins, request);
    current.record.space_count = collector->spaces(current.record.before);
    activity = "the start of the pause";
    return &current.record.report;
}

static void finish_pause(const struct collection_request *request) {
    end_phase(clock_uptime_ns());
    struct pause_record *record = &current.record;
    if (record->report.manager >= heap_manager_count())
        fatal("the pause's report names manager %u, but the collector has %u", record->report.manager,
              heap_manager_count());
    roots_forget_copies();
    collector->spaces(record->after);
    for_each_mutator(accounting_reopen);
    references_note_usage(spaces_total(record->after, record->space_count).used_bytes);
    overhead_note_pause(record, request != NULL && request->needed_bytes != 0);
    activity = "the end of the pause";
    OBSERVERS_NOTIFY(collection_ends, request, record);
}

static void stop_mutators(struct thread *self) {
    overhead_note_stop();
    request_ns = world_stop(self);
}

static void stop_background(void) {
    background_stop();
    stopped_ns = clock_uptime_ns();
}

/* What a background thread's pause has left to do beside the program, before any other stop of the world. */
static void run_sequel(void) {
    if (handshakes_scan_is_due())
        handshakes_finish_scan();
    if (root_tables_unloading_is_due()) {
        background_phase_begin("Unload Classes");
        root_tables_unload();
        background_phase_end();
    }
    turn_pass();
}

/* Waking a thread may cost this one its processor, so the clock is read first. */
static void resume_all(struct thread *self) {
    activity = NULL;
    uint64_t end_ns = clock_uptime_ns();
    bool has_sequel = handshakes_scan_is_due() || root_tables_unloading_is_due();
    if (has_sequel)
        world_resume_keeping_turn();
    else
        world_resume(self);
    background_resume();
    if (is_open)
        record_pause(end_ns);
    references_announce_pending();
    overhead_note_resume();
    if (has_sequel)
        run_sequel();
}

void pause_stop_world(struct thread *self) {
    stop_mutators(self);
    bool honours_pins = self == NULL && collector->pin != NULL;
    while (!honours_pins && critical_regions_find()) {
        world_resume(self);
        overhead_note_resume();
        critical_regions_await(self);
        stop_mutators(self);
    }
    stop_background();
}

void pause_resume_world(struct thread *self) {
    resume_all(self);
    critical_regions_admit();
}

bool pause_collect(const struct collection_request *request, const char *cause) {
    struct pause_report *report = begin_pause(request, cause);
    references_clear_all_soft(request->effort == EFFORT_LAST_RESORT);
    collector->collect(request, report);
    references_clear_all_soft(false);
    if (report->name == NULL)
        fatal("`collect` must set the name in its report, such as \"Full\"");
    finish_pause(request);
    return report->is_complete;
}

void pause_run_for_collector(void (*operation)(void *context, struct pause_report *report), void *context) {
    background_require_idle("run_pause");
    pause_lock(NULL);
    pause_stop_world(NULL);
    struct pause_report *report = begin_pause(NULL, pause_concurrent_cause);
    operation(context, report);
    if (report->name == NULL)
        report->name = "Cancelled";
    finish_pause(NULL);
    pause_resume_world(NULL);
    pause_unlock();
}

void pause_await_record(void) {
    while (is_open)
        sched_yield();
}

/* A module's `shade` may wait for its background thread, which an inspection has stopped. So those calls are put off
 * until it ends. No trace can end and no object can die before then, since either takes a pause. */
static void (*module_shade)(struct mutator *mutator, struct object *object);
static VECTOR(struct object *) unshaded;

static void shade_later(struct mutator *mutator, struct object *object) {
    (void)mutator;
    VECTOR_PUSH(&unshaded, object);
}

void pause_inspection_begin(struct thread *self) {
    pause_lock(self);
    stop_mutators(self);
    stop_background();
    module_shade = heap_barriers.shade;
    heap_barriers.shade = shade_later;
    activity = "inspection of the heap";
}

void pause_inspection_end(struct thread *self) {
    roots_forget_copies();
    heap_barriers.shade = module_shade;
    resume_all(self);
    for (size_t i = 0; i < unshaded.count; i++)
        module_shade(&self->mutator, unshaded.items[i]);
    VECTOR_FREE(&unshaded);
    pause_unlock();
}
