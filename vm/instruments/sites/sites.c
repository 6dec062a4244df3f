/* Every object is counted at its site. `lock` guards the sites and the lifetimes, and is never held across a
 * safepoint. */
#include "vm/instruments/sites/sites.h"

#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/events.h"
#include "vm/instruments/options.h"
#include "vm/instruments/sites/lifetimes.h"

#include <sys/param.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void allocating(struct thread *self, size_t size_bytes) {
    if (LIKELY(!lifetimes_check_is_due(size_bytes)) || size_bytes > host.max_bytes || self->critical_depth != 0)
        return;
    pause_inspection_begin(self);
    pthread_mutex_lock(&lock);
    lifetimes_check(size_bytes);
    pthread_mutex_unlock(&lock);
    pause_inspection_end(self);
}

static void allocated(struct thread *thread, struct object *object, size_t size_bytes) {
    pthread_mutex_lock(&lock);
    struct allocation_site *site = site_table_find(thread, object);
    site->object_count++;
    site->size_bytes += size_bytes;
    lifetimes_add(site, object, size_bytes);
    pthread_mutex_unlock(&lock);
}

void sites_start(void) {
    static const struct heap_observer observer = {.allocating = allocating, .allocated = allocated};
    if (!instrument_options.sites)
        return;
    if (instrument_options.events_path == NULL)
        refuse("-XX:+GCSites needs somewhere to go: add -XX:GCEvents=FILE, or use `midden-lab sites`");
    site_table_start();
    observers_add(&observer);
}

static void write_site(const struct allocation_site *site, size_t check_count) {
    struct json *line = events_begin_record("site");
    if (line == NULL)
        return;
    json_text(line, "line", site->line);
    json_text(line, "via", site->via);
    json_text(line, "class", site->class_name);
    json_number(line, "objects", site->object_count);
    json_number(line, "bytes", site->size_bytes);
    json_open(line, "samples", '[');
    for (size_t i = 0; i < site->samples.count; i++) {
        const struct lifetime_sample *sample = &site->samples.items[i];
        const uint64_t row[] = {sample->birth_bytes, sample->weight_bytes, sample->first_check,
                                MIN(sample->dead_check, check_count)};
        json_numbers(line, NULL, row, COUNT_OF(row));
    }
    json_close(line, ']');
    events_end_record(EVENTS_IN_A_BATCH);
}

static void write_checks(const uint64_t *times, size_t count) {
    struct json *line = events_begin_record("lifetime_checks");
    if (line == NULL)
        return;
    json_number(line, "allocated_bytes", lifetimes_now_bytes());
    json_numbers(line, "at_bytes", times, count);
    events_end_record(EVENTS_IN_A_BATCH);
}

void sites_finish(void) {
    if (!instrument_options.sites)
        return;
    pthread_mutex_lock(&lock);
    size_t check_count, site_count;
    const uint64_t *times = lifetimes_check_times(&check_count);
    struct allocation_site *const *sites = site_table_all(&site_count);
    for (size_t i = 0; i < site_count; i++)
        write_site(sites[i], check_count);
    write_checks(times, check_count);
    pthread_mutex_unlock(&lock);
}
