/* The counters that jps, jstat and VisualVM read, under HotSpot's names. A store to a mapped file can wait for the
 * disk, so a pause only adds to totals in ordinary memory, and a thread of its own copies all the figures to the file.
 */
#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/generations.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/process/exit.h"
#include "vm/natives/process/settings.h"
#include "vm/natives/tools/counter_file.h"
#include "vm/natives/tools/counter_folder.h"
#include "vm/natives/tools/tools.h"
#include "vm/runtime/threads.h"

#include <sys/param.h>
#include <unistd.h>

enum { COUNTERS_MAX = 96, CAUSE_BYTES = 80, SAMPLER_STACK_BYTES = 256 << 10 };

static bool shares_counters = true, keeps_counters_private;
static uint64_t interval_ms = 50;

const struct flag counter_flags[] = {
    {"UsePerfData", FLAG_BOOL, &shares_counters, "keep counters for jps and jstat, in /tmp/hsperfdata_USER/PID"},
    {"PerfDisableSharedMem", FLAG_BOOL, &keeps_counters_private, "-XX:-UsePerfData"},
    {"PerfDataSamplingInterval", FLAG_NUMBER, &interval_ms, "milliseconds between updates of those counters", 1,
     INT32_MAX},
    {NULL},
};

/* jstat's YGC, FGC and CGC: the last counts the pauses of a concurrent cycle. */
enum pause_kind { KIND_YOUNG, KIND_FULL, KIND_CONCURRENT, KIND_LIMIT };

/* Relaxed: each figure stands alone. */
static struct { uint64_t count, duration_ns; } totals[KIND_LIMIT];
static const char *last_cause = "No GC";

static void pause_recorded(const struct pause_details *pause) {
    const struct pause_record *record = &pause->record;
    const struct pause_report *report = &record->report;
    bool is_partial = !report->is_complete && report->manager == 0 && heap_manager_count() > 1;
    enum pause_kind kind = is_partial                                ? KIND_YOUNG
                           : report->cause == pause_concurrent_cause ? KIND_CONCURRENT
                                                                     : KIND_FULL;
    __atomic_add_fetch(&totals[kind].count, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&totals[kind].duration_ns, record->duration_ns, __ATOMIC_RELAXED);
    if (report->cause != NULL && report->cause != pause_concurrent_cause)
        __atomic_store_n(&last_cause, report->cause, __ATOMIC_RELAXED);
}

void counters_watch_heap(void) {
    static const struct heap_observer observer = {.pause_recorded = pause_recorded};
    if (shares_counters && !keeps_counters_private)
        observers_add(&observer);
}

/* Every sample puts the same counters in the same order. The first adds them to the file, and notes their places. */
static size_t places[COUNTERS_MAX], place_count, next_place;

static void put(const char *prefix, const char *name, enum counter_unit unit, uint64_t value) {
    CHECK(next_place < COUNTERS_MAX);
    if (next_place == place_count) {
        SCOPED_FREE char *whole_name = text_format("%s.%s", prefix, name);
        places[place_count++] = counter_file_add_number(whole_name, unit, value);
    }
    counter_file_store_number(places[next_place++], value);
}

static void put_space(const char *prefix, size_t used_bytes, size_t capacity_bytes, size_t max_bytes) {
    put(prefix, "used", UNIT_BYTES, used_bytes);
    put(prefix, "capacity", UNIT_BYTES, MAX(used_bytes, capacity_bytes)); /* The two were read at different moments. */
    put(prefix, "maxCapacity", UNIT_BYTES, max_bytes);
}

/* A pair of semispaces swaps roles at each young collection. Survivor regions are shown as S1 alone, as for G1. */
static void put_survivors(const struct space_usage *survivors) {
    static const char *const prefixes[] = {"sun.gc.generation.0.space.1", "sun.gc.generation.0.space.2"};
    bool is_pair = survivors->reserve_bytes != 0;
    size_t filled = is_pair ? __atomic_load_n(&totals[KIND_YOUNG].count, __ATOMIC_RELAXED) % 2 : 1;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        put_space(prefixes[i], i == filled ? survivors->used_bytes : 0,
                  i == filled ? space_capacity_bytes(survivors) : survivors->reserve_bytes,
                  is_pair ? survivors->max_bytes / 2 : i * survivors->max_bytes);
}

static void put_generation(const char *prefix, size_t capacity_bytes, size_t max_bytes) {
    put(prefix, "capacity", UNIT_BYTES, capacity_bytes);
    put(prefix, "maxCapacity", UNIT_BYTES, MIN(max_bytes, host.max_bytes));
}

static void put_heap(void) {
    static const char *const collectors[] = {"sun.gc.collector.0", "sun.gc.collector.1", "sun.gc.collector.2"};
    struct space_usage spaces[SPACES_MAX] = {0};
    struct generations heap;
    if (generations_find(spaces, heap_collector()->spaces(spaces), &heap)) {
        put_generation("sun.gc.generation.0", heap.young.committed_bytes, heap.young.max_bytes);
        put_space("sun.gc.generation.0.space.0", heap.eden.used_bytes, heap.eden.committed_bytes, heap.eden.max_bytes);
        put_survivors(&heap.survivors);
    }
    put_generation("sun.gc.generation.1", heap.old.committed_bytes, heap.old.max_bytes);
    put_space("sun.gc.generation.1.space.0", heap.old.used_bytes, space_capacity_bytes(&heap.old), heap.old.max_bytes);
    for (enum pause_kind kind = 0; kind < KIND_LIMIT; kind++) {
        put(collectors[kind], "invocations", UNIT_EVENTS, __atomic_load_n(&totals[kind].count, __ATOMIC_RELAXED));
        put(collectors[kind], "time", UNIT_TICKS, __atomic_load_n(&totals[kind].duration_ns, __ATOMIC_RELAXED));
    }
}

static void put_classes_and_threads(void) {
    struct class_statistics classes = class_statistics();
    put_space("sun.gc.metaspace", classes.metaspace_bytes, classes.metaspace_bytes,
              classes.metaspace_limit_bytes == UINT64_MAX ? 0 : classes.metaspace_limit_bytes);
    put("java.cls", "loadedClasses", UNIT_EVENTS, classes.loaded_count);
    put("java.cls", "unloadedClasses", UNIT_EVENTS, classes.unloaded_count);
    put("java.cls", "sharedLoadedClasses", UNIT_EVENTS, 0);
    put("java.cls", "sharedUnloadedClasses", UNIT_EVENTS, 0);
    struct thread_counts threads = java_thread_counts();
    put("java.threads", "live", UNIT_NONE, threads.live);
    put("java.threads", "daemon", UNIT_NONE, threads.daemons);
    put("java.threads", "livePeak", UNIT_NONE, threads.peak);
    put("java.threads", "started", UNIT_EVENTS, threads.started);
}

static size_t last_cause_place;

static void sample(void) {
    next_place = 0;
    put("sun.os.hrt", "frequency", UNIT_HERTZ, NS_PER_S);
    put("sun.os.hrt", "ticks", UNIT_TICKS, clock_uptime_ns());
    put_heap();
    put_classes_and_threads();
    ASSERT(next_place == place_count);
    counter_file_store_text(last_cause_place, __atomic_load_n(&last_cause, __ATOMIC_RELAXED), CAUSE_BYTES);
}

static void wait_one_interval(void) {
    nanosleep(
        &(struct timespec){.tv_sec = (time_t)(interval_ms / 1000), .tv_nsec = (long)(interval_ms % 1000 * NS_PER_MS)},
        NULL);
}

/* It starts by waiting, so a short run pays for none of this. */
static void *run_sampler(void *unused) {
    pthread_setname_np(pthread_self(), "Counter Sampler");
    wait_one_interval();
    counter_folder_remove_stale();
    for (; !vm_has_finished(); wait_one_interval())
        sample();
    return unused;
}

static bool start_sampler(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SAMPLER_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    bool has_started = pthread_create(&(pthread_t){0}, &attributes, run_sampler, NULL) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void add_property(const char *counter_name, const char *key) {
    const char *value = property_get(key);
    counter_file_add_text(counter_name, value == NULL ? "" : value, 0);
}

static void add_constants(void) {
    static const char *const keys[] = {"java.home", "java.vm.name", "java.vm.vendor", "java.vm.version",
                                       "java.vm.info"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        SCOPED_FREE char *name = text_format("java.property.%s", keys[i]);
        add_property(name, keys[i]);
    }
    counter_file_add_text("java.property.java.version", vm_jdk_version, 0);
    add_property("sun.rt.javaCommand", "sun.java.command");
    SCOPED_FREE char *arguments = vm_arguments_text();
    counter_file_add_text("java.rt.vmArgs", arguments, 0);
    counter_file_add_text("java.rt.vmFlags", "", 0);
    /* Tools read only the first digit, which says whether they may attach. */
    counter_file_add_text("sun.rt.jvmCapabilities", attach_is_allowed() ? "1" : "0", 0);
    counter_file_add_number("sun.rt.createVmBeginTime", UNIT_NONE, (clock_wall_ns() - clock_uptime_ns()) / NS_PER_MS);
}

/* The program does not need the counters, so it runs on in silence where they cannot be shared, as on a read-only /tmp.
 */
void counters_publish(void) {
    if (!shares_counters || keeps_counters_private)
        return;
    add_constants();
    last_cause_place = counter_file_add_text("sun.gc.lastCause", "", CAUSE_BYTES);
    sample();
    if (counter_file_publish() && !start_sampler())
        counter_folder_remove_own();
}
