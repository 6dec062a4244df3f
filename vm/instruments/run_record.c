/* The `run` record of docs/events.md. */
#include "vm/instruments/run_record.h"

#include "vm/base/build.h"
#include "vm/base/flags.h"
#include "vm/base/memory.h"
#include "vm/heap/host.h"
#include "vm/heap/machine.h"
#include "vm/heap/observer.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/instruments/events.h"
#include "vm/instruments/hardware.h"

enum { FORMAT_VERSION = 1, CACHE_LEVELS = 3 };

static struct launch {
    const char *jdk_version;
    const char *const *arguments;
    size_t argument_count;
} launch;

static void add_flags(struct json *line) {
    json_open(line, "flags", '{');
    const struct flag *flag;
    for (size_t i = 0; (flag = flags_at(i)) != NULL; i++) {
        if (flag->type == FLAG_BOOL) {
            json_literal(line, flag->name, *(bool *)flag->value ? "true" : "false");
        } else if (flag->type == FLAG_NUMBER || flag->type == FLAG_SIZE) {
            json_number(line, flag->name, *(uint64_t *)flag->value);
        } else {
            SCOPED_FREE char *text = flag_value_text(flag);
            json_text(line, flag->name, text);
        }
    }
    json_close(line, '}');
}

static void add_machine(struct json *line) {
    json_open(line, "machine", '{');
    json_text(line, "cpu", machine_cpu_model());
    json_number(line, "cores", machine_core_count());
    json_number(line, "memory_bytes", machine_memory_bytes());
    json_open(line, "cache_bytes", '[');
    for (unsigned level = 1; level <= CACHE_LEVELS; level++)
        json_number(line, NULL, machine_cache_bytes(level));
    json_close(line, ']');
    json_close(line, '}');
}

static void write_run(void) {
    struct json *line = events_begin_record("run");
    json_number(line, "format", FORMAT_VERSION);
    json_text(line, "collector", collector->name);
    json_text(line, "version", MIDDEN_VERSION);
    json_text(line, "commit", MIDDEN_COMMIT);
    json_text(line, "jdk", launch.jdk_version);
    json_text(line, "mode", compiler_totals.mode);
    json_open(line, "arguments", '[');
    for (size_t i = 0; i < launch.argument_count; i++)
        json_text(line, NULL, launch.arguments[i]);
    json_close(line, ']');
    add_flags(line);
    json_number(line, "initial_bytes", host.initial_bytes);
    json_number(line, "max_bytes", host.max_bytes);
    json_open(line, "counters", '{');
    for (const struct counter *counter = collector->counters; counter != NULL && counter->name != NULL; counter++)
        json_text(line, counter->name, counter->help);
    json_close(line, '}');
    add_machine(line);
    if (hardware_unavailable() != NULL)
        json_text(line, "hardware_unavailable", hardware_unavailable());
    events_end_record(EVENTS_NOW);
}

void run_record_start(const char *jdk_version, const char *const *arguments, size_t argument_count) {
    static const struct heap_observer observer = {.heap_ready = write_run};
    launch = (struct launch){jdk_version, arguments, argument_count};
    observers_add(&observer);
}
