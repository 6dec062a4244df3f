/* In HotSpot's shape, so that the tools written for its logs read these. */
#include "vm/instruments/gc_log.h"

#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/heap/host.h"
#include "vm/heap/pause.h"

enum { PAUSE_TEXT_BYTES = 256 };

/* Not %f, whose point follows the locale that the class library sets. */
#define THOUSANDTHS "%lu.%03lu"
#define ROUNDED(duration_ns, unit_ns) (((duration_ns) + (unit_ns) / 2) / (unit_ns))
#define IN_UNITS(duration_ns, unit_ns) \
    ROUNDED(duration_ns, (unit_ns) / 1000) / 1000, ROUNDED(duration_ns, (unit_ns) / 1000) % 1000

static const char *format_pause(const struct pause_record *record, char text[PAUSE_TEXT_BYTES]) {
    struct space_usage before = spaces_total(record->before, record->space_count);
    struct space_usage after = spaces_total(record->after, record->space_count);
    const char *cause = record->report.cause;
    bool has_cause = cause != NULL && cause != pause_concurrent_cause;
    snprintf(text, PAUSE_TEXT_BYTES, "GC(%lu) Pause %s%s%s%s %zuM->%zuM(%zuM) " THOUSANDTHS "ms", record->id,
             record->report.name, has_cause ? " (" : "", has_cause ? cause : "", has_cause ? ")" : "",
             before.used_bytes / MEGABYTE, after.used_bytes / MEGABYTE,
             (after.committed_bytes - after.reserve_bytes) / MEGABYTE, IN_UNITS(record->duration_ns, NS_PER_MS));
    return text;
}

static void log_pause(const struct pause_details *pause) {
    static uint64_t last_end_ns; /* pauses are recorded one at a time */
    const struct pause_record *record = &pause->record;
    for (size_t i = 0; i < pause->phase_count; i++)
        log_line("gc+phases", "GC(%lu) %s " THOUSANDTHS "ms", record->id, pause->phases[i].name,
                 IN_UNITS(pause->phases[i].duration_ns, NS_PER_MS));
    for (size_t i = 0; i < record->space_count; i++) {
        const struct space_usage *before = &record->before[i], *after = &record->after[i];
        log_line("gc+heap", "GC(%lu) %s: %zuK(%zuK)->%zuK(%zuK)", record->id, after->name, before->used_bytes / 1024,
                 before->committed_bytes / 1024, after->used_bytes / 1024, after->committed_bytes / 1024);
    }
    char text[PAUSE_TEXT_BYTES];
    if (log_enabled("gc"))
        log_line("gc", "%s", format_pause(record, text));
    log_line(
        "safepoint",
        "Safepoint \"%s\", Time since last: %lu ns, Reaching safepoint: %lu ns, At safepoint: %lu ns, Total: %lu ns",
        record->report.name, record->start_ns - last_end_ns, pause->safepoint_ns,
        record->duration_ns - pause->safepoint_ns, record->duration_ns);
    last_end_ns = record->start_ns + record->duration_ns;
}

static void log_concurrent(const struct concurrent_record *phase) {
    log_line("gc", "GC(%lu) Concurrent %s " THOUSANDTHS "ms", phase->id, phase->name,
             IN_UNITS(phase->duration_ns, NS_PER_MS));
}

void gc_log_start(void) {
    static const struct heap_observer observer = {.pause_recorded = log_pause, .concurrent_recorded = log_concurrent};
    observers_add(&observer);
}

void gc_log_recall(const struct pause_record *record, FILE *out) {
    char text[PAUSE_TEXT_BYTES];
    fprintf(out, "  [" THOUSANDTHS "s] %s\n", IN_UNITS(record->start_ns, NS_PER_S), format_pause(record, text));
}
