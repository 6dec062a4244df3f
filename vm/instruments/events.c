/* Records are built on the C heap and go out whole, so the file always ends with a whole record. A write costs several
 * times what building one does, so those that come in quick succession share a write. */
#include "vm/instruments/events.h"

#include "vm/base/build.h"
#include "vm/base/clock.h"
#include "vm/base/files.h"
#include "vm/base/flags.h"
#include "vm/base/vector.h"
#include "vm/heap/accounting.h"
#include "vm/heap/host.h"
#include "vm/heap/machine.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/heap/reservation.h"
#include "vm/instruments/history.h"
#include "vm/instruments/options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, CACHE_LEVELS = 3, BATCH_BYTES = 4096, BATCH_NS = 10 * 1000 * 1000 };

enum urgency {
    WHEN_BATCH_IS_FULL, /* a collector's own record, which its pause's will follow */
    WHEN_DUE,           /* unless the last write was under BATCH_NS ago */
    FIRST_RECORD,
    LAST_RECORD,
};

/* The running totals at one moment. */
struct work_sample {
    struct mutator_totals mutators;
    struct work_counts collector;
    VECTOR(uint64_t) counters; /* in the order of the collector's table */
    size_t side_table_bytes;
};

/* Taken at the end of a collection, for its pause's record. The pause's lock guards it. */
static struct work_sample pause_sample;

/* The lock is held from begin_record to end_record, and guards all of these. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static off_t whole_bytes;
static uint64_t last_write_ns;
static struct json line; /* after the lines that wait for a write */
static struct {
    uint64_t pauses, pause_ns, pause_cpu_ns, concurrent_cpu_ns;
} written; /* so that `end` agrees with the records before it */

static bool begin_record(const char *type) {
    if (instrument_options.events_path == NULL)
        return false;
    pthread_mutex_lock(&lock);
    if (file < 0) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    json_open(&line, NULL, '{');
    json_text(&line, "type", type);
    return true;
}

static void write_batch(bool is_last) {
    if (!file_append_whole(file, line.bytes, line.length, &whole_bytes)) {
        const char *reason = strerror(errno);
        if (whole_bytes == 0)
            refuse("cannot write events to %s: %s", instrument_options.events_path, reason);
        fprintf(
            stderr,
            "midden: cannot write events to %s: %s; the file stops at its last whole record, and gets no end record\n",
            instrument_options.events_path, reason);
        is_last = true;
    }
    if (is_last) {
        close(file);
        file = -1;
    }
    line.length = 0;
    last_write_ns = clock_uptime_ns();
}

static void end_record(enum urgency urgency) {
    json_close(&line, '}');
    json_close(&line, '\n');
    if (urgency >= FIRST_RECORD || line.length >= BATCH_BYTES ||
        (urgency == WHEN_DUE && clock_uptime_ns() - last_write_ns >= BATCH_NS))
        write_batch(urgency == LAST_RECORD);
    pthread_mutex_unlock(&lock);
}

struct json *events_begin_record(const char *type) {
    return begin_record(type) ? &line : NULL;
}

void events_end_record(void) {
    end_record(WHEN_DUE);
}

static void add_flags(void) {
    json_open(&line, "flags", '{');
    const struct flag *flag;
    for (size_t i = 0; (flag = flags_at(i)) != NULL; i++) {
        if (flag->type == FLAG_BOOL) {
            json_literal(&line, flag->name, *(bool *)flag->value ? "true" : "false");
        } else if (flag->type == FLAG_NUMBER || flag->type == FLAG_SIZE) {
            json_number(&line, flag->name, *(uint64_t *)flag->value);
        } else {
            SCOPED_FREE char *text = flag_value_text(flag);
            json_text(&line, flag->name, text);
        }
    }
    json_close(&line, '}');
}

static void add_machine(void) {
    json_open(&line, "machine", '{');
    json_text(&line, "cpu", machine_cpu_model());
    json_number(&line, "cores", machine_core_count());
    json_number(&line, "memory_bytes", machine_memory_bytes());
    json_open(&line, "cache_bytes", '[');
    for (unsigned level = 1; level <= CACHE_LEVELS; level++)
        json_number(&line, NULL, machine_cache_bytes(level));
    json_close(&line, ']');
    json_close(&line, '}');
}

static void open_file(const char *jdk_version, const char *const *arguments, size_t argument_count) {
    int opened = open(instrument_options.events_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (opened < 0)
        refuse("cannot write events to %s: %s", instrument_options.events_path, strerror(errno));
    pthread_mutex_lock(&lock);
    file = opened;
    pthread_mutex_unlock(&lock);
    begin_record("run");
    json_number(&line, "format", FORMAT_VERSION);
    json_text(&line, "collector", collector->name);
    json_text(&line, "version", MIDDEN_VERSION);
    json_text(&line, "commit", MIDDEN_COMMIT);
    json_text(&line, "jdk", jdk_version);
    json_open(&line, "arguments", '[');
    for (size_t i = 0; i < argument_count; i++)
        json_text(&line, NULL, arguments[i]);
    json_close(&line, ']');
    add_flags();
    json_number(&line, "initial_bytes", host.initial_bytes);
    json_number(&line, "max_bytes", host.max_bytes);
    json_open(&line, "counters", '{');
    for (const struct counter *counter = collector->counters; counter != NULL && counter->name != NULL; counter++)
        json_text(&line, counter->name, counter->help);
    json_close(&line, '}');
    add_machine();
    end_record(FIRST_RECORD);
}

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

static void add_sample(const struct work_sample *sample) {
    json_open(&line, "work", '{');
    json_number(&line, "allocated_bytes", sample->mutators.allocated_bytes);
    json_number(&line, "marked_bytes", sample->collector.marked_bytes);
    json_number(&line, "copied_bytes", sample->collector.copied_bytes);
    json_number(&line, "promoted_bytes", sample->collector.promoted_bytes);
    json_number(&line, "swept_bytes", sample->collector.swept_bytes);
    json_number(&line, "barrier_slow_paths", sample->mutators.barrier_slow_paths);
    json_close(&line, '}');
    json_open(&line, "counters", '{');
    for (size_t i = 0; i < sample->counters.count; i++)
        json_number(&line, collector->counters[i].name, sample->counters.items[i]);
    json_close(&line, '}');
    json_number(&line, "side_table_bytes", sample->side_table_bytes);
}

static void add_spaces(const char *name, const struct space_usage *spaces, size_t count) {
    json_open(&line, name, '[');
    for (size_t i = 0; i < count; i++) {
        json_open(&line, NULL, '{');
        json_text(&line, "name", spaces[i].name);
        json_number(&line, "used_bytes", spaces[i].used_bytes);
        json_number(&line, "committed_bytes", spaces[i].committed_bytes);
        json_close(&line, '}');
    }
    json_close(&line, ']');
}

static void write_pause(const struct pause_details *pause) {
    if (!begin_record("pause"))
        return;
    const struct pause_record *record = &pause->record;
    json_number(&line, "id", record->id);
    json_text(&line, "name", record->report.name);
    json_text(&line, "cause", record->report.cause);
    json_number(&line, "start_ns", record->start_ns);
    json_number(&line, "duration_ns", record->duration_ns);
    json_number(&line, "safepoint_ns", pause->safepoint_ns);
    json_number(&line, "cpu_ns", pause->cpu_ns);
    json_open(&line, "phases", '[');
    for (size_t i = 0; i < pause->phase_count; i++) {
        json_open(&line, NULL, '{');
        json_text(&line, "name", pause->phases[i].name);
        json_number(&line, "duration_ns", pause->phases[i].duration_ns);
        json_close(&line, '}');
    }
    json_close(&line, ']');
    add_spaces("before", record->before, record->space_count);
    add_spaces("after", record->after, record->space_count);
    add_sample(&pause_sample);
    written.pauses++;
    written.pause_ns += record->duration_ns;
    written.pause_cpu_ns += pause->cpu_ns;
    end_record(WHEN_DUE);
}

static void write_concurrent(const struct concurrent_record *phase) {
    if (!begin_record("concurrent"))
        return;
    json_number(&line, "id", phase->id);
    json_text(&line, "name", phase->name);
    json_number(&line, "start_ns", phase->start_ns);
    json_number(&line, "duration_ns", phase->duration_ns);
    json_number(&line, "cpu_ns", phase->cpu_ns);
    written.concurrent_cpu_ns += phase->cpu_ns;
    end_record(WHEN_DUE);
}

static void write_custom(const char *type, const struct event_field *fields, size_t count) {
    if (!begin_record(type))
        return;
    json_number(&line, "id", pause_latest_id());
    json_number(&line, "time_ns", clock_uptime_ns());
    for (const struct event_field *field = fields; field < fields + count; field++) {
        if (field->text != NULL)
            json_text(&line, field->name, field->text);
        else if (field->list != NULL)
            json_numbers(&line, field->name, field->list, field->number);
        else
            json_number(&line, field->name, field->number);
    }
    end_record(WHEN_BATCH_IS_FULL);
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

void events_start(const char *jdk_version, const char *const *arguments, size_t argument_count) {
    static const struct heap_observer observer = {.collection_ends = sample_for_pause,
                                                  .pause_recorded = write_pause,
                                                  .concurrent_recorded = write_concurrent,
                                                  .collector_event = write_custom};
    if (instrument_options.events_path == NULL)
        return;
    open_file(jdk_version, arguments, argument_count);
    observers_add(&observer);
}

void events_finish(void) {
    if (instrument_options.events_path == NULL || collector == NULL)
        return;
    struct work_sample sample = {0};
    threads_lock();
    take_sample(&sample);
    threads_unlock();
    if (begin_record("end")) {
        json_number(&line, "time_ns", clock_uptime_ns());
        json_number(&line, "cpu_ns", clock_process_cpu_ns());
        json_number(&line, "pauses", written.pauses);
        json_number(&line, "pause_ns", written.pause_ns);
        json_number(&line, "pause_cpu_ns", written.pause_cpu_ns);
        json_number(&line, "concurrent_cpu_ns", written.concurrent_cpu_ns);
        json_number(&line, "out_of_memory_errors", history_totals().out_of_memory_errors);
        add_sample(&sample);
        json_number(&line, "peak_resident_bytes", peak_resident_bytes());
        end_record(LAST_RECORD);
    }
    VECTOR_FREE(&sample.counters);
}
