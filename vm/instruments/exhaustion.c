/* Each report comes from a census, and is made once. All of it runs with the world stopped. */
#include "vm/instruments/exhaustion.h"

#include "vm/base/clock.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/census.h"
#include "vm/instruments/events.h"
#include "vm/instruments/options.h"

#include <stdio.h>

static size_t needed_bytes;
static bool has_written_event, has_reported_leak, may_report_holes;

static bool is_much_of_the_heap(size_t size_bytes) {
    return size_bytes >= host.max_bytes / 8;
}

static void write_event(const struct census *census) {
    has_written_event = true;
    struct json *line = events_begin_record("exhausted");
    if (line == NULL)
        return;
    json_number(line, "id", pause_latest_id());
    json_number(line, "time_ns", clock_uptime_ns());
    json_number(line, "needed_bytes", needed_bytes);
    json_number(line, "live_bytes", census->bytes[BYTES_LIVE]);
    json_number(line, "dead_bytes", census->bytes[BYTES_DEAD]);
    json_number(line, "padding_bytes", census->bytes[BYTES_PADDING]);
    json_number(line, "reserve_bytes", census->bytes[BYTES_RESERVE]);
    json_number(line, "free_bytes", census->bytes[BYTES_FREE]);
    json_number(line, "largest_free_bytes", census->largest_free_bytes);
    events_end_record(EVENTS_WHEN_DUE);
}

static void report_leak(const struct census *census) {
    has_reported_leak = true;
    fprintf(stderr,
            "midden: out of memory with %lu bytes (%lu%% of the heap) held by unreachable cycles, which %s does not "
            "reclaim:\n",
            census->bytes[BYTES_DEAD], 100 * census->bytes[BYTES_DEAD] / census->heap_bytes, collector->name);
    for (const struct class_tally *tally = census->dead_classes;
         tally < census->dead_classes + census->dead_class_count; tally++)
        fprintf(stderr, "%14lu bytes in %lu of %s\n", tally->bytes, tally->objects, tally->name);
}

static void report_holes(const struct census *census) {
    may_report_holes = false;
    fprintf(stderr,
            "midden: %s found no room for %zu bytes: %lu bytes (%lu%% of the heap) are free, and the largest hole has "
            "%lu\n",
            collector->name, needed_bytes, census->bytes[BYTES_FREE],
            100 * census->bytes[BYTES_FREE] / census->heap_bytes, census->largest_free_bytes);
}

static void explain(void) {
    SCOPED_FREE struct census *census = memory_new(sizeof *census);
    census_take(census);
    if (!has_written_event)
        write_event(census);
    /* Start-up alone leaves a few cycles. */
    if (collector->leaks_cycles && !has_reported_leak && census->bytes[BYTES_DEAD] > census->bytes[BYTES_LIVE] / 100)
        report_leak(census);
    if (may_report_holes && is_much_of_the_heap(census->bytes[BYTES_FREE]))
        report_holes(census);
}

/* A program may catch any number of these errors, so the census is taken only if it might have news. */
static void heap_exhausted(size_t size_bytes) {
    needed_bytes = size_bytes;
    struct space_usage total = spaces_total_now();
    size_t taken_bytes = total.used_bytes + total.reserve_bytes;
    bool seems_free = total.committed_bytes > taken_bytes && is_much_of_the_heap(total.committed_bytes - taken_bytes);
    if ((instrument_options.events_path != NULL && !has_written_event) ||
        (collector->leaks_cycles && !has_reported_leak) || (seems_free && may_report_holes))
        pause_off_the_clock("census", explain);
}

void exhaustion_start(void) {
    static const struct heap_observer observer = {.heap_exhausted = heap_exhausted};
    observers_add(&observer);
}

void exhaustion_note_java_started(void) {
    may_report_holes = true;
}
