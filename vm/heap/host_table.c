/* The host table that a collector is given, and the heap's start. */
#include "vm/base/clock.h"
#include "vm/base/log.h"
#include "vm/base/vector.h"
#include "vm/heap/access.h"
#include "vm/heap/allocation_sites.h"
#include "vm/heap/background.h"
#include "vm/heap/handshakes.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/machine.h"
#include "vm/heap/mutator_time.h"
#include "vm/heap/observer.h"
#include "vm/heap/options.h"
#include "vm/heap/pause.h"
#include "vm/heap/reference_processing.h"
#include "vm/heap/reservation.h"
#include "vm/heap/root_scan.h"
#include "vm/heap/workers.h"
#include "vm/model/class.h"
#include "vm/thread/safepoint.h"

#include <errno.h>
#include <linux/membarrier.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct work_counts work;
static size_t usable_max_bytes;

static struct mutator *const *list_mutators(size_t *count) {
    static VECTOR(struct mutator *) mutators; /* guarded by the stopped world */
    struct thread *const *threads = threads_all(count);
    mutators.count = 0;
    for (size_t i = 0; i < *count; i++)
        if (threads[i]->account.is_attached)
            VECTOR_PUSH(&mutators, &threads[i]->mutator);
    *count = mutators.count;
    return mutators.items;
}

PRINTF_LIKE(2) static void log_for_collector(const char *tags, const char *format, ...) {
    if (!log_enabled(tags))
        return;
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (pause_started_count() == 0)
        log_line(tags, "%s", text);
    else
        log_line(tags, "GC(%lu) %s", pause_latest_id(), text);
}

static void pass_event_on(const char *type, const struct event_field *fields, size_t count) {
    OBSERVERS_NOTIFY(collector_event, type, fields, count);
}

static const char *class_name(uint32_t class_index) {
    if (class_index < CLASS_INDEX_FIRST)
        return "(filler)";
    const struct class *class = class_table[class_index];
    return class != NULL ? class->external_name : "(unloaded class)";
}

/* A process registers before its first such fence. That is slow, and few collectors need it, so it waits until now. */
static void fence_mutators(void) {
    while (syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0) != 0)
        if (errno != EPERM || syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0)
            refuse("the collector %s needs the system call membarrier: %s", collector->name, strerror(errno));
}

static void scan_roots(unsigned root_sets, root_visitor *visit, void *context) {
    (root_sets & ROOTS_CONCURRENT ? handshakes_begin_scan : roots_scan)(root_sets, visit, context);
}

/* The module's own slow path: the one in `heap_barriers` may be timed, which takes a mutator. */
static narrow_ref (*untimed_heal)(struct mutator *mutator, narrow_ref *slot, narrow_ref value);

static narrow_ref heal_root(narrow_ref *root, narrow_ref value) {
    struct thread *self = thread_current();
    if (self == NULL || !self->account.is_attached || pause_activity() != NULL)
        return untimed_heal(NULL, root, value);
    ASSERT(thread_is_running(self));
    self->mutator.barrier_slow_paths++;
    return heap_barriers.heal(&self->mutator, root, value);
}

struct host host = {
    .layouts = layout_table,
    .commit = reservation_commit,
    .uncommit = reservation_uncommit,
    .release = reservation_release,
    .prefault = reservation_prefault,
    .side_table_new = side_table_new,
    .side_table_free = side_table_free,
    .mutators = list_mutators,
    .scan_roots = scan_roots,
    .process_references = references_process,
    .unload_classes = references_unload_classes,
    .is_recently_used = reference_is_recently_used,
    .phase = pause_phase,
    .run_parallel = workers_run,
    .core_count = machine_core_count,
    .cache_bytes = machine_cache_bytes,
    .start_thread = background_start_thread,
    .work_begin = background_work_begin,
    .work_end = background_work_end,
    .work_yield = background_work_yield,
    .stop_requested = &background_stop_requested,
    .run_pause = pause_run_for_collector,
    .handshake = handshakes_run,
    .concurrent_begin = background_phase_begin,
    .concurrent_end = background_phase_end,
    .fence_mutators = fence_mutators,
    .work = &work,
    .now_ns = clock_uptime_ns,
    .total_pause_ns = pause_total_ns,
    .log_enabled = log_enabled,
    .log = log_for_collector,
    .event = pass_event_on,
    .class_name = class_name,
    .refuse = (__typeof__(host.refuse))refuse,
    .fatal = (__typeof__(host.fatal))fatal,
};

struct heap_usage heap_usage(void) {
    struct space_usage total = spaces_total_now();
    struct heap_usage usage = {total.used_bytes, total.committed_bytes - total.reserve_bytes, usable_max_bytes};
    /* The figures race with each other, and the library insists that used <= committed <= max. */
    if (usage.committed_bytes < usage.used_bytes)
        usage.committed_bytes = usage.used_bytes;
    if (usage.max_bytes < usage.committed_bytes)
        usage.max_bytes = usage.committed_bytes;
    return usage;
}

/* As on HotSpot, Runtime.maxMemory leaves out the copy reserve, which is taken to grow in step with the heap. */
static size_t estimate_usable_max_bytes(void) {
    struct space_usage total = spaces_total_now();
    if (total.reserve_bytes == 0)
        return host.max_bytes;
    return host.max_bytes - (size_t)((unsigned __int128)host.max_bytes * total.reserve_bytes / total.committed_bytes);
}

static const char *missing_barrier_member(const struct barriers *barriers) {
    const struct {
        uint32_t kinds;
        bool is_set;
        const char *name;
    } members[] = {
        {BARRIER_CARD_MARK | BARRIER_CROSS_REGION, barriers->card_table.cards != NULL, "card_table.cards"},
        {BARRIER_CARD_MARK, barriers->card_table.groups != NULL, "card_table.groups"},
        {BARRIER_SNAPSHOT | BARRIER_WEAK_LOAD, barriers->shade != NULL, "shade"},
        {BARRIER_LOG_BIT, barriers->log_bits != NULL, "log_bits"},
        {BARRIER_LOG_BIT, barriers->log_slot != NULL, "log_slot"},
        {BARRIER_CROSS_REGION, barriers->remember != NULL, "remember"},
        {BARRIER_CALL_READ, barriers->on_read != NULL, "on_read"},
        {BARRIER_CALL_WRITE, barriers->on_write != NULL, "on_write"},
        {BARRIER_LOAD, barriers->collection_set != NULL, "collection_set"},
        {BARRIER_LOAD, barriers->heal != NULL, "heal"},
    };
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if ((barriers->kinds & members[i].kinds) && !members[i].is_set)
            return members[i].name;
    return NULL;
}

static void check_tests(const char *name, const struct barrier_test *tests, unsigned count, uint32_t kind) {
    if (count > BARRIER_TESTS_MAX)
        refuse("the collector %s has more than %d `%s`", collector->name, BARRIER_TESTS_MAX, name);
    if (count > 0 && !(heap_barriers.kinds & kind))
        refuse("the collector %s has `%s`, and does not declare the barrier that runs them", collector->name, name);
    for (unsigned i = 0; i < count; i++)
        if (tests[i].subject > BARRIER_OF_MUTATOR || tests[i].shift >= 64 || tests[i].mask == 0)
            refuse("`%s[%u]` of the collector %s needs a subject, a shift below 64, and a mask", name, i,
                   collector->name);
}

void heap_initialize(void) {
    host.heap_base = reservation_make(collector->wants_spare_addresses, &host.reserved_bytes);
    host.initial_bytes = heap_options.initial_bytes;
    host.max_bytes = heap_options.max_bytes;
    host.verifying = heap_options.verify;
    host.use_buffers = heap_options.use_buffers;
    heap_allocates_inline = heap_options.stress_interval == 0 && !observers_watch_objects();

    log_line("gc", "Using %s", collector->name);
    collector->initialize(&host, &heap_barriers);
    if (missing_barrier_member(&heap_barriers) != NULL)
        refuse("the collector %s declares a barrier that needs `%s`, and does not set it", collector->name,
               missing_barrier_member(&heap_barriers));
    check_tests("read_tests", heap_barriers.read_tests, heap_barriers.read_test_count, BARRIER_CALL_READ);
    check_tests("write_tests", heap_barriers.write_tests, heap_barriers.write_test_count, BARRIER_CALL_WRITE);
    allocation_sites_initialize();
    untimed_heal = heap_barriers.heal;
    root_heal = heal_root;
    usable_max_bytes = estimate_usable_max_bytes();
    references_note_usage(0);
    if (observers_watch_stalls())
        mutator_time_start(&heap_barriers);
    OBSERVERS_NOTIFY(heap_ready);
}
