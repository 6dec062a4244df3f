/* The census adds up the survey's pieces. A hole is a run of free bytes by address, however the collector divides it,
 * so that fragmentation means the same under all of them. */
#include "vm/instruments/census.h"

#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/heap/accounting.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/events.h"
#include "vm/instruments/options.h"
#include "vm/instruments/recorder.h"

#include <string.h>

struct count {
    struct census *census;
    class_tallies dead;
    /* The latest pieces, while they are adjacent and of one class. */
    enum byte_class run_kind;
    size_t run_start, run_end; /* offsets in the heap */
};

void class_tallies_add(class_tallies *tallies, const struct object *object, size_t size_bytes) {
    uint32_t index = object_class_index(object);
    while (tallies->count <= index)
        VECTOR_PUSH(tallies, (struct class_tally){0});
    struct class_tally *tally = &tallies->items[index];
    if (tally->objects++ == 0)
        tally->name = host.class_name(index);
    tally->bytes += size_bytes;
}

static int compare_name_addresses(const void *left, const void *right) {
    uintptr_t left_name = (uintptr_t)((const struct class_tally *)left)->name;
    uintptr_t right_name = (uintptr_t)((const struct class_tally *)right)->name;
    return (left_name > right_name) - (left_name < right_name);
}

static int compare_bytes(const void *left_item, const void *right_item) {
    const struct class_tally *left = left_item, *right = right_item;
    if (left->bytes != right->bytes)
        return left->bytes > right->bytes ? -1 : 1;
    return strcmp(left->name, right->name);
}

void class_tallies_sort(class_tallies *tallies) {
    if (tallies->count == 0)
        return;
    struct class_tally *items = tallies->items;
    qsort(items, tallies->count, sizeof *items, compare_name_addresses);
    size_t kept = 0;
    for (size_t i = 0; i < tallies->count; i++) {
        if (items[i].objects == 0)
            continue;
        if (kept > 0 && items[kept - 1].name == items[i].name) {
            items[kept - 1].objects += items[i].objects;
            items[kept - 1].bytes += items[i].bytes;
        } else {
            items[kept++] = items[i];
        }
    }
    tallies->count = kept;
    qsort(items, kept, sizeof *items, compare_bytes);
}

static void end_run(const struct count *count) {
    struct census *census = count->census;
    size_t size_bytes = count->run_end - count->run_start;
    census->heap_bytes += size_bytes;
    census->bytes[count->run_kind] += size_bytes;
    if (count->run_kind == BYTES_FREE && size_bytes > 0) {
        census->holes[63 - __builtin_clzll(size_bytes)] += size_bytes;
        if (size_bytes > census->largest_free_bytes)
            census->largest_free_bytes = size_bytes;
    }
    for (size_t at = count->run_start; at < count->run_end;) {
        size_t cell = at / census->cell_bytes, cell_end = (cell + 1) * census->cell_bytes;
        size_t end = cell_end < count->run_end ? cell_end : count->run_end;
        census->map[count->run_kind][cell] += end - at;
        at = end;
    }
}

static void count_piece(void *context, enum byte_class kind, char *start, size_t size_bytes) {
    struct count *count = context;
    if (kind == BYTES_DEAD)
        class_tallies_add(&count->dead, (struct object *)start, size_bytes);
    size_t offset = (size_t)(start - host.heap_base);
    if (kind != count->run_kind || offset != count->run_end) {
        end_run(count);
        count->run_kind = kind;
        count->run_start = offset;
    }
    count->run_end = offset + size_bytes;
}

void census_take(struct census *census) {
    survey_begin("census", SURVEY_LIVE, NULL);
    size_t span_bytes = survey_span_bytes() > host.max_bytes ? survey_span_bytes() : host.max_bytes;
    *census = (struct census){.cell_bytes = object_align((span_bytes + MAP_CELLS - 1) / MAP_CELLS)};
    census->cell_count = (span_bytes + census->cell_bytes - 1) / census->cell_bytes;
    struct count count = {.census = census};
    survey_visit(count_piece, &count);
    survey_end();
    end_run(&count);
    ASSERT(census->heap_bytes == survey_heap_bytes()); /* Every committed byte is in exactly one class. */
    class_tallies_sort(&count.dead);
    for (size_t i = 0; i < count.dead.count && i < DEAD_CLASSES_MAX; i++)
        census->dead_classes[census->dead_class_count++] = count.dead.items[i];
    VECTOR_FREE(&count.dead);
}

static void write_event(const struct census *census, const char *trigger, uint64_t start_ns) {
    static const char *const totals[] = {"live_bytes", "dead_bytes", "padding_bytes", "free_bytes", "reserve_bytes"};
    static const char *const lists[] = {"live", "dead", "padding", "free", "reserve"};
    struct json *line = events_begin_record("census");
    if (line == NULL)
        return;
    json_number(line, "id", pause_latest_id());
    json_number(line, "time_ns", start_ns);
    json_number(line, "duration_ns", clock_uptime_ns() - start_ns);
    json_text(line, "trigger", trigger);
    json_number(line, "allocated_bytes", accounting_totals().allocated_bytes);
    json_number(line, "heap_bytes", census->heap_bytes);
    for (enum byte_class kind = 0; kind < BYTE_CLASSES; kind++)
        json_number(line, totals[kind], census->bytes[kind]);
    json_number(line, "largest_free_bytes", census->largest_free_bytes);
    json_numbers(line, "holes", census->holes, HOLE_SIZES);
    json_open(line, "dead_classes", '[');
    for (size_t i = 0; i < census->dead_class_count; i++) {
        json_open(line, NULL, '{');
        json_text(line, "name", census->dead_classes[i].name);
        json_number(line, "objects", census->dead_classes[i].objects);
        json_number(line, "bytes", census->dead_classes[i].bytes);
        json_close(line, '}');
    }
    json_close(line, ']');
    json_open(line, "map", '{');
    json_number(line, "cell_bytes", census->cell_bytes);
    for (enum byte_class kind = 0; kind < BYTE_CLASSES; kind++)
        json_numbers(line, lists[kind], census->map[kind], census->cell_count);
    json_close(line, '}');
    events_end_record(EVENTS_WHEN_DUE);
}

static void record_census(const char *trigger) {
    static struct census census; /* too large for a thread that is nearly out of stack */
    uint64_t start_ns = clock_uptime_ns();
    census_take(&census);
    log_line("gc+census", "GC(%lu) Census: %lu bytes = %lu live + %lu dead + %lu padding + %lu free + %lu reserve",
             pause_latest_id(), census.heap_bytes, census.bytes[BYTES_LIVE], census.bytes[BYTES_DEAD],
             census.bytes[BYTES_PADDING], census.bytes[BYTES_FREE], census.bytes[BYTES_RESERVE]);
    write_event(&census, trigger, start_ns);
}

static bool is_warming_up(void) {
    return recorder_windows_begun() < instrument_options.census_from_window;
}

static void record_after_collection(void) {
    record_census("collection");
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    (void)request, (void)record;
    if (!is_warming_up())
        pause_off_the_clock("census", record_after_collection);
}

/* The interval is counted object by object, so it falls at the same points of a program under every collector. */
static void allocating(struct thread *self, size_t size_bytes) {
    static uint64_t total_bytes; /* relaxed: it only elects the thread that takes the census */
    if (size_bytes > host.max_bytes || self->critical_depth != 0 || is_warming_up())
        return;
    uint64_t reached_bytes = __atomic_add_fetch(&total_bytes, size_bytes, __ATOMIC_RELAXED);
    if (reached_bytes % instrument_options.census_interval_bytes >= size_bytes)
        return;
    pause_inspection_begin(self);
    record_census("allocation");
    pause_inspection_end(self);
}

void census_start(void) {
    static struct heap_observer observer;
    bool has_interval = instrument_options.census_interval_bytes != 0;
    if ((instrument_options.census || has_interval) && instrument_options.events_path == NULL &&
        !log_enabled("gc+census"))
        refuse("a census needs somewhere to go: add -XX:GCEvents=FILE or -Xlog:gc+census");
    observer.collection_ends = instrument_options.census ? collection_ends : NULL;
    observer.allocating = has_interval ? allocating : NULL;
    observers_add(&observer);
}
