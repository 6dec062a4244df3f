/* A recording starts after -XX:GCWatchFrom pauses, and stops at the first limit that it meets. It always ends with a
 * view, so the last steps have a picture of the heap to be drawn on. */
#include "vm/instruments/watch/watch.h"

#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/events.h"
#include "vm/instruments/options.h"
#include "vm/instruments/watch/recording.h"
#include "vm/instruments/watch/view.h"
#include "vm/instruments/watch/watched.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool holds_lock;
/* Changed under the lock. Relaxed: it is also read without, only to spare taking the lock. */
static enum stage { NOT_STARTED, RECORDING, VIEW_IS_DUE, STOPPED } stage;
static const char *limit_met = "";
static uint64_t step_count, pause_count, shown_pause_count;
static bool shows_this_pause;
static const struct collection_request *request_now;
static const struct pause_record *record_now;
static struct json *open_line;
static struct json discarded; /* takes the records once the event file has failed */

static enum stage stage_now(void) {
    return __atomic_load_n(&stage, __ATOMIC_RELAXED);
}

static void set_stage(enum stage next) {
    __atomic_store_n(&stage, next, __ATOMIC_RELAXED);
}

void recording_lock(void) {
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

bool recording_enter(void) {
    if (stage_now() != RECORDING || holds_lock)
        return false;
    recording_lock();
    if (stage == RECORDING)
        return true;
    recording_leave();
    return false;
}

void recording_leave(void) {
    holds_lock = false;
    pthread_mutex_unlock(&lock);
}

struct json *recording_begin(const char *kind) {
    if (++step_count >= instrument_options.watch_step_limit && stage == RECORDING) {
        limit_met = "steps";
        set_stage(VIEW_IS_DUE);
    }
    open_line = events_begin_record("watch");
    discarded.length = 0;
    struct json *line = open_line != NULL ? open_line : &discarded;
    json_text(line, "kind", kind);
    return line;
}

void recording_end(void) {
    if (open_line != NULL)
        events_end_record(EVENTS_WHEN_DUE);
}

static void write_pause_view(void) {
    recording_lock();
    struct json *line = recording_begin(record_now == NULL ? "before" : "after");
    json_number(line, "pause", pause_latest_id());
    json_literal(line, "requested", request_now != NULL ? "true" : "false");
    if (record_now != NULL) {
        json_text(line, "name", record_now->report.name);
        json_text(line, "cause", record_now->report.cause);
        json_literal(line, "complete", record_now->report.is_complete ? "true" : "false");
        json_literal(line, "leaks_cycles", collector->leaks_cycles ? "true" : "false");
    }
    view_write(line);
    recording_end();
    if (record_now != NULL && stage == VIEW_IS_DUE) {
        set_stage(STOPPED);
        watched_release_all();
    }
    recording_leave();
}

/* For a recording that starts late: finds the objects that are there already. */
static void write_first_view(void) {
    recording_lock();
    set_stage(RECORDING);
    struct json *line = recording_begin("start");
    json_number(line, "pause", pause_latest_id());
    view_write(line);
    recording_end();
    recording_leave();
}

static void write_last_view(const char *kind) {
    recording_lock();
    if (stage == RECORDING || stage == VIEW_IS_DUE) {
        set_stage(STOPPED);
        view_write(recording_begin(kind));
        recording_end();
        watched_release_all();
    }
    recording_leave();
}

static void write_limit_view(void) {
    write_last_view("limit");
}

/* The pauses that come before the program's first object are the JDK's own, and are not shown. */
static void collection_begins(const struct collection_request *request) {
    interleave_disarm();
    request_now = request;
    record_now = NULL;
    shows_this_pause = stage == RECORDING && (watched_ever() || instrument_options.watch_from != 0);
    if (shows_this_pause && shown_pause_count == instrument_options.watch_pause_limit) {
        shows_this_pause = false;
        limit_met = "collections";
        set_stage(VIEW_IS_DUE);
    }
    if (stage == VIEW_IS_DUE)
        pause_off_the_clock("watching", write_limit_view);
    if (shows_this_pause)
        pause_off_the_clock("watching", write_pause_view);
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    if (++pause_count == instrument_options.watch_from)
        pause_off_the_clock("watching", write_first_view);
    if (!shows_this_pause)
        return;
    shown_pause_count++;
    record_now = record;
    pause_off_the_clock("watching", write_pause_view);
    if (stage == RECORDING && request == NULL)
        interleave_arm();
}

static void stop_world_and_view(struct thread *self, const char *kind) {
    pause_inspection_begin(self);
    write_last_view(kind);
    pause_inspection_end(self);
}

static void allocating(struct thread *self, size_t size_bytes) {
    (void)size_bytes;
    if (UNLIKELY(stage_now() == VIEW_IS_DUE) && self->critical_depth == 0)
        stop_world_and_view(self, "limit");
}

void watch_last_view(struct thread *self) {
    if (stage_now() == RECORDING || stage_now() == VIEW_IS_DUE)
        stop_world_and_view(self, stage_now() == RECORDING ? "exit" : "limit");
}

static void concurrent_recorded(const struct concurrent_record *phase) {
    interleave_disarm();
    if (!recording_enter())
        return;
    if (watched_ever()) {
        json_text(recording_begin("phase_ended"), "phase", phase->name);
        recording_end();
    }
    recording_leave();
}

void watch_note_class(const char *class_name, const char *stage_name, const char *thread, const char *text) {
    if (!recording_enter())
        return;
    struct json *line = recording_begin("class");
    json_text(line, "class", class_name);
    json_text(line, "stage", stage_name);
    json_text(line, "thread", thread);
    json_text(line, "text", text);
    recording_end();
    recording_leave();
}

static void heap_ready(void) {
    program_start();
    if (instrument_options.watch_from == 0)
        set_stage(RECORDING);
}

void watch_start(void) {
    static const struct heap_observer observer = {
        .heap_ready = heap_ready,
        .allocating = allocating,
        .allocated = program_allocated,
        .collection_begins = collection_begins,
        .collection_ends = collection_ends,
        .concurrent_recorded = concurrent_recorded,
    };
    if (!instrument_options.watch)
        return;
    if (instrument_options.events_path == NULL)
        refuse("-XX:+GCWatch needs somewhere to go: add -XX:GCEvents=FILE, or use `midden-lab watch`");
    host.step = collector_step;
    observers_add(&observer);
}

void watch_finish(void) {
    if (!instrument_options.watch)
        return;
    recording_lock();
    set_stage(STOPPED);
    struct json *line = recording_begin("end");
    json_text(line, "limit", limit_met);
    json_number(line, "pauses", pause_count);
    watched_write_left_out(line);
    recording_end();
    recording_leave();
}
