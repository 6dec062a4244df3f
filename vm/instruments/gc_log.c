/* In HotSpot's shape, so that the tools written for its logs read these. */
#include "vm/instruments/gc_log.h"

#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/heap/host.h"
#include "vm/heap/pause.h"
#include "vm/instruments/generations.h"

#include <string.h>

enum { PAUSE_TEXT_BYTES = 256 };

/* Keeps the lines of one pause together: a reader takes any line among them for a detail of that pause. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Not %f, whose point follows the locale that the class library sets. */
#define THOUSANDTHS "%lu.%03lu"
#define ROUNDED(duration_ns, unit_ns) (((duration_ns) + (unit_ns) / 2) / (unit_ns))
#define IN_UNITS(duration_ns, unit_ns) \
    ROUNDED(duration_ns, (unit_ns) / 1000) / 1000, ROUNDED(duration_ns, (unit_ns) / 1000) % 1000

/* A space before and after a pause: used(capacity)->used(capacity). */
#define CHANGE "%zuK(%zuK)->%zuK(%zuK)"
#define USED_AND_CAPACITY(space) (space).used_bytes / 1024, space_capacity_bytes(&(space)) / 1024
#define IN_CHANGE(before, after) USED_AND_CAPACITY(before), USED_AND_CAPACITY(after)

/* "GC(3) Pause Young (Allocation Failure)". Readers drop a pause whose first words are not HotSpot's. */
static const char *format_title(const struct pause_record *record, char text[PAUSE_TEXT_BYTES]) {
    const char *name = record->report.name, *cause = record->report.cause;
    bool has_cause = cause != NULL && cause != pause_concurrent_cause;
    snprintf(text, PAUSE_TEXT_BYTES, "GC(%lu) Pause %s%s%s%s", record->id,
             strcmp(name, "Cancelled") == 0 ? "Cleanup (Cancelled)" : name, has_cause ? " (" : "",
             has_cause ? cause : "", has_cause ? ")" : "");
    return text;
}

static const char *format_pause(const struct pause_record *record, char text[PAUSE_TEXT_BYTES]) {
    struct space_usage before = spaces_total(record->before, record->space_count);
    struct space_usage after = spaces_total(record->after, record->space_count);
    size_t length = strlen(format_title(record, text));
    snprintf(text + length, PAUSE_TEXT_BYTES - length, " %zuM->%zuM(%zuM) " THOUSANDTHS "ms",
             before.used_bytes / MEGABYTE, after.used_bytes / MEGABYTE, space_capacity_bytes(&after) / MEGABYTE,
             IN_UNITS(record->duration_ns, NS_PER_MS));
    return text;
}

/* Readers know only HotSpot's names for generations, and skip debug lines, so other spaces go there. */
static void log_spaces(const struct pause_record *record) {
    struct generations before, after;
    if (generations_find(record->before, record->space_count, &before) &&
        generations_find(record->after, record->space_count, &after)) {
        log_line("gc+heap", "GC(%lu) DefNew: " CHANGE " Eden: " CHANGE " From: " CHANGE, record->id,
                 IN_CHANGE(before.young, after.young), IN_CHANGE(before.eden, after.eden),
                 IN_CHANGE(before.survivors, after.survivors));
        log_line("gc+heap", "GC(%lu) Tenured: " CHANGE, record->id, IN_CHANGE(before.old, after.old));
        return;
    }
    for (size_t i = 0; i < record->space_count; i++)
        log_debug_line("gc+heap", "GC(%lu) %s: " CHANGE, record->id, record->after[i].name,
                       IN_CHANGE(record->before[i], record->after[i]));
}

static void log_pause(const struct pause_details *pause) {
    static uint64_t last_end_ns;
    const struct pause_record *record = &pause->record;
    char text[PAUSE_TEXT_BYTES];
    pthread_mutex_lock(&lock);
    if (log_enabled("gc+start"))
        log_line("gc+start", "%s", format_title(record, text));
    for (size_t i = 0; i < pause->phase_count; i++)
        log_line("gc+phases", "GC(%lu) %s " THOUSANDTHS "ms", record->id, pause->phases[i].name,
                 IN_UNITS(pause->phases[i].duration_ns, NS_PER_MS));
    if (log_enabled("gc+heap"))
        log_spaces(record);
    if (log_enabled("gc"))
        log_line("gc", "%s", format_pause(record, text));
    log_line(
        "safepoint",
        "Safepoint \"%s\", Time since last: %lu ns, Reaching safepoint: %lu ns, At safepoint: %lu ns, Total: %lu ns",
        record->report.name, record->start_ns - last_end_ns, pause->safepoint_ns,
        record->duration_ns - pause->safepoint_ns, record->duration_ns);
    last_end_ns = record->start_ns + record->duration_ns;
    pthread_mutex_unlock(&lock);
}

/* Readers such as GCViewer know a line with the bare tag "gc" only by HotSpot's words for it. */
static const struct wording {
    const char *phase, *tags, *words;
} wordings[] = {
    {"Scan Root Regions", "gc+marking", "Scan Root Regions"},
    {"Rebuild Remembered Sets", "gc+marking", "Rebuild Remembered Sets"},
    {"Cleanup for Next Mark", "gc+marking", "Cleanup for Next Mark"},
    {"Decrement", "gc+phases", "Decrement"},
    {"Scan Roots", "gc", "thread roots"},
    {"References", "gc", "weak references"},
    {"Unload Classes", "gc", "class unloading"},
    {"Evacuation", "gc", "evacuation"},
    {"Update References", "gc", "update references"},
    {"Cleanup", "gc", "cleanup"},
};

static struct wording wording_of(const char *phase) {
    for (size_t i = 0; i < COUNT_OF(wordings); i++)
        if (strcmp(phase, wordings[i].phase) == 0)
            return wordings[i];
    return (struct wording){phase, "gc", phase};
}

static void log_concurrent(const struct concurrent_record *phase) {
    struct wording wording = wording_of(phase->name);
    pthread_mutex_lock(&lock);
    log_line(wording.tags, "GC(%lu) Concurrent %s " THOUSANDTHS "ms", phase->id, wording.words,
             IN_UNITS(phase->duration_ns, NS_PER_MS));
    pthread_mutex_unlock(&lock);
}

void gc_log_start(void) {
    static const struct heap_observer observer = {.pause_recorded = log_pause, .concurrent_recorded = log_concurrent};
    observers_add(&observer);
}

void gc_log_recall(const struct pause_record *record, FILE *out) {
    char text[PAUSE_TEXT_BYTES];
    fprintf(out, "  [" THOUSANDTHS "s] %s\n", IN_UNITS(record->start_ns, NS_PER_S), format_pause(record, text));
}
