/* One set of counters follows the whole process, through perf_event_open. The collector's share is what they count
 * during collections, when no mutator runs, and what a background thread's own set counts during its phases. The
 * mutators' share is the rest. The compiler runs on through pauses, so what its own set counts is taken off first. */
#include "vm/instruments/hardware.h"

#include "vm/base/memory.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/options.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct counter_kind {
    const char *name;
    uint32_t type;
    uint64_t config;
} kinds[] = {
    {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES},
    {"branch_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    {"page_faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS},
    {"task_clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
};

enum { KIND_COUNT = COUNT_OF(kinds) };

/* What read() gives for the format that open_counters asks for. */
struct reading {
    uint64_t count, enabled_ns, running_ns;
};

/* An open counter for each chosen kind, in their order. */
struct counter_set {
    size_t count;
    int files[KIND_COUNT];
    uint64_t at_start[KIND_COUNT]; /* of the collector's present stretch of work */
};

/* Fixed at start-up. */
static const struct counter_kind *chosen[KIND_COUNT];
static size_t chosen_count;
static const char *problem;

static struct counter_set process; /* the pause's lock guards its `at_start` */
static struct counter_set of_compiler;
static _Atomic bool has_compiler; /* once that set is open */
static _Thread_local struct counter_set own;
static _Thread_local bool is_in_phase;
static uint64_t collector_counts[KIND_COUNT]; /* relaxed: statistics */

static void choose(const char *name) {
    const struct counter_kind *kind = kinds;
    while (kind < kinds + KIND_COUNT && strcmp(kind->name, name) != 0)
        kind++;
    if (kind == kinds + KIND_COUNT) {
        char *names = text_format("%s", kinds[0].name);
        for (size_t i = 1; i < KIND_COUNT; i++)
            names = text_format("%s, %s", names, kinds[i].name);
        refuse("-XX:GCEventCounters: there is no counter '%s'; choose among %s", name, names);
    }
    for (size_t i = 0; i < chosen_count; i++)
        if (chosen[i] == kind)
            return;
    chosen[chosen_count++] = kind;
}

/* For the calling thread, and with `inherit` for all that it starts later. Leaving the kernel out needs no privilege.
 * A set is one group, so if the system makes counters take turns, all of a set run for the same share of the time.
 * Returns NULL, or else the kind that was refused, with errno set and nothing left open. */
static const struct counter_kind *open_counters(struct counter_set *set, bool inherit) {
    for (set->count = 0; set->count < chosen_count; set->count++) {
        const struct counter_kind *kind = chosen[set->count];
        struct perf_event_attr attributes = {
            .type = kind->type,
            .size = sizeof attributes,
            .config = kind->config,
            .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
            .disabled = set->count == 0, /* until the group is whole */
            .inherit = inherit,
            .exclude_kernel = true,
            .exclude_hv = true,
        };
        int leader = set->count == 0 ? -1 : set->files[0];
        set->files[set->count] = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
        if (set->files[set->count] < 0) {
            while (set->count > 0)
                close(set->files[--set->count]);
            return kind;
        }
    }
    if (set->count > 0)
        ioctl(set->files[0], PERF_EVENT_IOC_ENABLE, 0);
    return NULL;
}

static struct reading read_counter(int file) {
    struct reading reading;
    return read(file, &reading, sizeof reading) == sizeof reading ? reading : (struct reading){0};
}

static uint64_t count_now(const struct counter_set *set, size_t index) {
    uint64_t left_out = set == &process && has_compiler ? read_counter(of_compiler.files[index]).count : 0;
    uint64_t count = read_counter(set->files[index]).count;
    return count - MIN(count, left_out);
}

static void begin_work(struct counter_set *set) {
    for (size_t i = 0; i < set->count; i++)
        set->at_start[i] = count_now(set, i);
}

static void end_work(const struct counter_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        uint64_t count = count_now(set, i);
        __atomic_fetch_add(&collector_counts[i], count - MIN(count, set->at_start[i]), __ATOMIC_RELAXED);
    }
}

/* A background thread may run a pause in the middle of its phase, and that must not be counted twice. */
static void begin_collection(void) {
    if (is_in_phase)
        end_work(&own);
    begin_work(&process);
}

static void end_collection(void) {
    end_work(&process);
    if (is_in_phase)
        begin_work(&own);
}

static void collection_begins(const struct collection_request *request) {
    (void)request;
    pause_off_the_clock("reading the performance counters", begin_collection);
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    (void)request, (void)record;
    pause_off_the_clock("reading the performance counters", end_collection);
}

static void concurrent_begins(void) {
    if (own.count == 0)
        open_counters(&own, false);
    is_in_phase = true;
    begin_work(&own);
}

static void concurrent_recorded(const struct concurrent_record *phase) {
    (void)phase;
    end_work(&own);
    is_in_phase = false;
}

static const char *explain(int error) {
    switch (error) {
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
        return "the processor, or the virtual machine that stands for it, has no such counter";
    case EACCES:
    case EPERM:
        return "not permitted; kernel.perf_event_paranoid must be 2 or less, and a container must allow the call";
    default:
        return strerror(error);
    }
}

void hardware_start(void) {
    static const struct heap_observer observer = {.collection_begins = collection_begins,
                                                  .collection_ends = collection_ends,
                                                  .concurrent_begins = concurrent_begins,
                                                  .concurrent_recorded = concurrent_recorded};
    SCOPED_FREE char *names = text_format("%s", instrument_options.event_counters);
    char *rest = NULL;
    for (char *name = strtok_r(names, ", ", &rest); name != NULL; name = strtok_r(NULL, ", ", &rest))
        choose(name);
    const struct counter_kind *refused = open_counters(&process, true);
    if (refused != NULL)
        problem = text_format("perf_event_open cannot count %s: %s", refused->name, explain(errno));
    else if (chosen_count == 0)
        problem = "-XX:GCEventCounters names no counter";
    else
        observers_add(&observer);
}

void hardware_leave_out_compiler(void) {
    has_compiler = process.count > 0 && open_counters(&of_compiler, false) == NULL;
}

const char *hardware_unavailable(void) {
    return problem;
}

static void add_counts(struct json *record, const char *name, const uint64_t *counts) {
    json_open(record, name, '{');
    for (size_t i = 0; i < process.count; i++)
        json_number(record, chosen[i]->name, counts[i]);
    json_close(record, '}');
}

void hardware_add_totals(struct json *record) {
    if (process.count == 0)
        return;
    uint64_t of_mutators[KIND_COUNT] = {0}, of_collector[KIND_COUNT] = {0};
    for (size_t i = 0; i < process.count; i++) {
        of_collector[i] = __atomic_load_n(&collector_counts[i], __ATOMIC_RELAXED);
        uint64_t total = count_now(&process, i);
        of_mutators[i] = total - MIN(total, of_collector[i]);
    }
    struct reading leader = read_counter(process.files[0]);
    json_open(record, "hardware", '{');
    add_counts(record, "mutator", of_mutators);
    add_counts(record, "collector", of_collector);
    json_number(record, "counted_percent",
                (100 * leader.running_ns + leader.enabled_ns / 2) / MAX(leader.enabled_ns, 1));
    json_close(record, '}');
}
