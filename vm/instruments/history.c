/* Totals, and the latest pauses. `lock` guards the state and is held only briefly. */
#include "vm/instruments/history.h"

#include "vm/base/memory.h"
#include "vm/heap/background.h"
#include "vm/heap/host.h"
#include "vm/heap/pause.h"
#include "vm/instruments/gc_log.h"
#include "vm/thread/safepoint.h"

enum { REMEMBERED_PAUSES = 64, DESCRIBED_PAUSES = 10 };

struct manager {
    uint64_t total_ns;
    struct pause_record latest;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t pause_added = PTHREAD_COND_INITIALIZER;
static struct history_totals totals;
static struct pause_record remembered[REMEMBERED_PAUSES];
static struct manager *managers;
static struct space_usage peaks[SPACES_MAX], after_collection[SPACES_MAX];

static void note_peaks(const struct space_usage *spaces, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (spaces[i].used_bytes >= peaks[i].used_bytes)
            peaks[i] = spaces[i];
}

bool history_was_collected(size_t space, const struct pause_record *pause) {
    if (pause->report.is_complete)
        return true;
    if (pause->report.collected_spaces != 0)
        return pause->report.collected_spaces >> space & 1;
    return pause->after[space].used_bytes < pause->before[space].used_bytes;
}

static void add_pause(const struct pause_details *pause) {
    const struct pause_record *record = &pause->record;
    pthread_mutex_lock(&lock);
    ASSERT(record->id == totals.pauses); /* `remembered` has no gaps. */
    struct manager *manager = &managers[record->report.manager];
    manager->total_ns += record->duration_ns;
    uint64_t count = manager->latest.manager_count + 1;
    manager->latest = *record;
    manager->latest.manager_count = count;
    remembered[record->id % REMEMBERED_PAUSES] = manager->latest;
    note_peaks(record->before, record->space_count);
    note_peaks(record->after, record->space_count);
    for (size_t i = 0; i < record->space_count; i++)
        if (history_was_collected(i, record))
            after_collection[i] = record->after[i];
    totals.pauses++;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&pause_added);
}

static void add_out_of_memory(void) {
    pthread_mutex_lock(&lock);
    totals.out_of_memory_errors++;
    pthread_mutex_unlock(&lock);
}

static void heap_ready(void) {
    managers = memory_new(heap_manager_count() * sizeof *managers);
}

void history_start(void) {
    static const struct heap_observer observer = {
        .heap_ready = heap_ready, .pause_recorded = add_pause, .allocation_failed = add_out_of_memory};
    observers_add(&observer);
}

struct history_totals history_totals(void) {
    pthread_mutex_lock(&lock);
    struct history_totals copy = totals;
    pthread_mutex_unlock(&lock);
    return copy;
}

bool history_of_manager(unsigned manager, uint64_t *count, uint64_t *total_ns, struct pause_record *latest) {
    pthread_mutex_lock(&lock);
    bool is_known = manager < heap_manager_count();
    *count = is_known ? managers[manager].latest.manager_count : 0;
    *total_ns = is_known ? managers[manager].total_ns : 0;
    if (*count > 0)
        *latest = managers[manager].latest;
    pthread_mutex_unlock(&lock);
    return *count > 0;
}

struct space_usage history_space_peak(size_t space) {
    pthread_mutex_lock(&lock);
    struct space_usage peak = peaks[space];
    pthread_mutex_unlock(&lock);
    return peak;
}

struct space_usage history_space_after_collection(size_t space) {
    pthread_mutex_lock(&lock);
    struct space_usage usage = after_collection[space];
    pthread_mutex_unlock(&lock);
    return usage;
}

void history_space_reset_peak(size_t space) {
    pthread_mutex_lock(&lock);
    peaks[space] = (struct space_usage){0};
    pthread_mutex_unlock(&lock);
}

void history_await_pause(struct thread *self, uint64_t first_id, struct pause_record *record) {
    thread_enter_safe(self);
    pthread_mutex_lock(&lock);
    while (totals.pauses <= first_id)
        pthread_cond_wait(&pause_added, &lock);
    if (totals.pauses - first_id > REMEMBERED_PAUSES)
        first_id = totals.pauses - REMEMBERED_PAUSES;
    *record = remembered[first_id % REMEMBERED_PAUSES];
    pthread_mutex_unlock(&lock);
    thread_leave_safe(self);
}

void history_describe(FILE *out) {
    if (collector == NULL || host.heap_base == NULL)
        return;
    fprintf(out, "Collector: %s, with %zuK reserved at %p\n", collector->name, host.reserved_bytes / 1024,
            (void *)host.heap_base);
    const char *activity = pause_activity();
    if (activity != NULL)
        fprintf(out, "Phase: %s, in GC(%lu)\n", activity, pause_latest_id());
    else if (background_phase_name() != NULL)
        fprintf(out, "Phase: Concurrent %s, after GC(%lu)\n", background_phase_name(), pause_latest_id());
    else
        fputs("Phase: between pauses\n", out);
    uint64_t count = totals.pauses;
    for (uint64_t id = count > DESCRIBED_PAUSES ? count - DESCRIBED_PAUSES : 0; id < count; id++)
        gc_log_recall(&remembered[id % REMEMBERED_PAUSES], out);
    fflush(out); /* The collector may be what is broken. */
    struct space_usage spaces[SPACES_MAX] = {0};
    for (size_t i = 0, space_count = collector->spaces(spaces); i < space_count; i++)
        fprintf(out, "  %s: %zuK used, %zuK committed, %zuK at most\n", spaces[i].name, spaces[i].used_bytes / 1024,
                spaces[i].committed_bytes / 1024, spaces[i].max_bytes / 1024);
}
