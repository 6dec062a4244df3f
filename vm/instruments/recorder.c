/* The `pause`, `concurrent`, `stall`, `mark` and `end` records of docs/events.md, and a collector's own. */
#include "vm/instruments/recorder.h"

#include "vm/base/clock.h"
#include "vm/base/vector.h"
#include "vm/heap/accounting.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/heap/reservation.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/instruments/events.h"
#include "vm/instruments/hardware.h"
#include "vm/instruments/history.h"

#include <stdio.h>

/* The running totals at one moment. */
struct work_sample {
    struct mutator_totals mutators;
    struct work_counts collector;
    VECTOR(uint64_t) counters; /* in the order of the collector's table */
    size_t side_table_bytes;
};

/* Taken at the end of a collection, for its pause's record. The pause's lock guards it. */
static struct work_sample pause_sample;

/* Sums over the records so far, so that the totals agree with the records before them. The file's lock guards them. */
static struct { uint64_t pauses, pause_ns, pause_cpu_ns, concurrent_cpu_ns, stalls, stall_ns; } written;

/* The `run` record is written. It must be the first, so what a collector reports while it initialises is dropped. */
static bool has_begun;

/* With the world stopped, or under threads_lock. At exit a background thread may still be adding to the totals, and a
 * stale figure will do. */
__attribute__((no_sanitize("thread"))) static void take_sample(struct work_sample *sample) {
    sample->mutators = accounting_totals();
    sample->collector = *host.work;
    sample->side_table_bytes = side_table_total_bytes();
    sample->counters.count = 0;
    for (const struct counter *counter = collector->counters; counter != NULL && counter->name != NULL; counter++)
        VECTOR_PUSH(&sample->counters, *counter->value);
}

static void sample_for_pause(const struct collection_request *request, const struct pause_record *record) {
    (void)request, (void)record;
    take_sample(&pause_sample);
}

static void add_sample(struct json *line, const struct work_sample *sample) {
    json_number(line, "mutator_gc_ns", sample->mutators.collector_ns);
    json_number(line, "mutator_wait_ns", sample->mutators.waiting_ns);
    json_open(line, "work", '{');
    json_number(line, "allocated_bytes", sample->mutators.allocated_bytes);
    json_number(line, "marked_bytes", sample->collector.marked_bytes);
    json_number(line, "copied_bytes", sample->collector.copied_bytes);
    json_number(line, "promoted_bytes", sample->collector.promoted_bytes);
    json_number(line, "swept_bytes", sample->collector.swept_bytes);
    json_number(line, "barrier_slow_paths", sample->mutators.barrier_slow_paths);
    json_close(line, '}');
    json_open(line, "counters", '{');
    for (size_t i = 0; i < sample->counters.count; i++)
        json_number(line, collector->counters[i].name, sample->counters.items[i]);
    json_close(line, '}');
    json_number(line, "side_table_bytes", sample->side_table_bytes);
}

static void add_spaces(struct json *line, const char *name, const struct space_usage *spaces, size_t count) {
    json_open(line, name, '[');
    for (size_t i = 0; i < count; i++) {
        json_open(line, NULL, '{');
        json_text(line, "name", spaces[i].name);
        json_number(line, "used_bytes", spaces[i].used_bytes);
        json_number(line, "committed_bytes", spaces[i].committed_bytes);
        json_close(line, '}');
    }
    json_close(line, ']');
}

static void write_pause(const struct pause_details *pause) {
    struct json *line = events_begin_record("pause");
    if (line == NULL)
        return;
    const struct pause_record *record = &pause->record;
    json_number(line, "id", record->id);
    json_text(line, "name", record->report.name);
    json_text(line, "cause", record->report.cause);
    json_number(line, "start_ns", record->start_ns);
    json_number(line, "duration_ns", record->duration_ns);
    json_number(line, "safepoint_ns", pause->safepoint_ns);
    json_number(line, "cpu_ns", pause->cpu_ns);
    json_open(line, "phases", '[');
    for (size_t i = 0; i < pause->phase_count; i++) {
        json_open(line, NULL, '{');
        json_text(line, "name", pause->phases[i].name);
        json_number(line, "duration_ns", pause->phases[i].duration_ns);
        json_close(line, '}');
    }
    json_close(line, ']');
    add_spaces(line, "before", record->before, record->space_count);
    add_spaces(line, "after", record->after, record->space_count);
    add_sample(line, &pause_sample);
    written.pauses++;
    written.pause_ns += record->duration_ns;
    written.pause_cpu_ns += pause->cpu_ns;
    events_end_record(EVENTS_WHEN_DUE);
}

static void write_concurrent(const struct concurrent_record *phase) {
    struct json *line = events_begin_record("concurrent");
    if (line == NULL)
        return;
    json_number(line, "id", phase->id);
    json_text(line, "name", phase->name);
    json_number(line, "start_ns", phase->start_ns);
    json_number(line, "duration_ns", phase->duration_ns);
    json_number(line, "cpu_ns", phase->cpu_ns);
    written.concurrent_cpu_ns += phase->cpu_ns;
    events_end_record(EVENTS_WHEN_DUE);
}

static void write_stall(const struct stall_record *stall) {
    struct json *line = events_begin_record("stall");
    if (line == NULL)
        return;
    json_number(line, "id", pause_latest_id());
    json_text(line, "name", stall->name);
    json_number(line, "thread", (uint64_t)stall->thread);
    json_number(line, "start_ns", stall->start_ns);
    json_number(line, "duration_ns", stall->duration_ns);
    written.stalls++;
    written.stall_ns += stall->duration_ns;
    events_end_record(EVENTS_WHEN_DUE);
}

static void write_custom(const char *type, const struct event_field *fields, size_t count) {
    if (!has_begun)
        return;
    struct json *line = events_begin_record(type);
    if (line == NULL)
        return;
    json_number(line, "id", pause_latest_id());
    json_number(line, "time_ns", clock_uptime_ns());
    for (const struct event_field *field = fields; field < fields + count; field++) {
        if (field->text != NULL)
            json_text(line, field->name, field->text);
        else if (field->list != NULL)
            json_numbers(line, field->name, field->list, field->number);
        else
            json_number(line, field->name, field->number);
    }
    events_end_record(EVENTS_IN_A_BATCH);
}

/* Not getrusage, whose peak carries over from the process that started this one. */
static uint64_t peak_resident_bytes(void) {
    uint64_t kilobytes = 0;
    FILE *status = fopen("/proc/self/status", "re");
    if (status == NULL)
        return 0;
    for (char text[256]; fgets(text, sizeof text, status) != NULL && sscanf(text, "VmHWM: %lu", &kilobytes) != 1;)
        continue;
    fclose(status);
    return kilobytes * 1024;
}

static void write_totals(const char *type, const char *name, enum events_urgency urgency) {
    struct work_sample sample = {0};
    threads_lock();
    take_sample(&sample);
    threads_unlock();
    struct json *line = events_begin_record(type);
    if (line != NULL) {
        if (name != NULL)
            json_text(line, "name", name);
        json_number(line, "time_ns", clock_uptime_ns());
        json_number(line, "cpu_ns", clock_process_cpu_ns());
        json_number(line, "pauses", written.pauses);
        json_number(line, "pause_ns", written.pause_ns);
        json_number(line, "pause_cpu_ns", written.pause_cpu_ns);
        json_number(line, "concurrent_cpu_ns", written.concurrent_cpu_ns);
        json_number(line, "stalls", written.stalls);
        json_number(line, "stall_ns", written.stall_ns);
        json_number(line, "compile_cpu_ns", compiler_totals_cpu_ns());
        json_number(line, "out_of_memory_errors", history_totals().out_of_memory_errors);
        add_sample(line, &sample);
        hardware_add_totals(line);
        json_number(line, "peak_resident_bytes", peak_resident_bytes());
        events_end_record(urgency);
    }
    VECTOR_FREE(&sample.counters);
}

static uint64_t windows_begun; /* relaxed: it publishes no data */

/* Under the pause's lock, so that each pause lies wholly on one side of the mark, in the file as in time. */
void recorder_mark(struct thread *self, bool is_begin) {
    if (!has_begun)
        return;
    pause_lock(self);
    write_totals("mark", is_begin ? "begin" : "end", EVENTS_NOW);
    __atomic_add_fetch(&windows_begun, is_begin, __ATOMIC_RELAXED);
    pause_unlock();
}

uint64_t recorder_windows_begun(void) {
    return __atomic_load_n(&windows_begun, __ATOMIC_RELAXED);
}

void recorder_finish(void) {
    if (has_begun)
        write_totals("end", NULL, EVENTS_LAST);
}

static void begin(void) {
    has_begun = true;
}

void recorder_start(void) {
    static const struct heap_observer observer = {.heap_ready = begin,
                                                  .stall_recorded = write_stall,
                                                  .collection_ends = sample_for_pause,
                                                  .pause_recorded = write_pause,
                                                  .concurrent_recorded = write_concurrent,
                                                  .collector_event = write_custom};
    observers_add(&observer);
}
