/* Assembles the management table, and answers its general calls: figures, settings and resets, each named by number. */
#include "vm/natives/management/interface.h"

#include "vm/base/clock.h"
#include "vm/base/flag_catalog.h"
#include "vm/base/log.h"
#include "vm/heap/machine.h"
#include "vm/instruments/compiler_totals.h"
#include "vm/instruments/history.h"
#include "vm/interp/interpreter.h"
#include "vm/library/calls.h"
#include "vm/library/release.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/collections.h"
#include "vm/natives/management/memory.h"
#include "vm/natives/management/thread_ids.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/threads.h"
#include "vm/thread/handshake.h"

#include <unistd.h>

_Static_assert(offsetof(struct management_table, total_allocated_bytes) == 32 * sizeof(void *), "JDK 17's layout");

/* Both are always measured; the library refuses to read them while they are turned off. */
static bool shows_cpu_time = true, shows_allocated_bytes = true;

static jint get_version(__attribute__((unused)) JNIEnv *env) {
    return jdk_release->management_version;
}

static jint get_support(__attribute__((unused)) JNIEnv *env, unsigned *bits) {
    *bits = SUPPORTS_THRESHOLDS | SUPPORTS_COMPILATION_TIME | SUPPORTS_CONTENTION_TIMES | SUPPORTS_OWN_CPU_TIME |
            SUPPORTS_OTHERS_CPU_TIME | SUPPORTS_LOCKED_MONITORS | SUPPORTS_LOCKED_SYNCHRONIZERS |
            SUPPORTS_ALLOCATED_BYTES | SUPPORTS_COMMANDS;
    return 0;
}

static jlong manager_figure(JNIEnv *env, jobject bean, enum figure figure) {
    uint64_t count, total_ns;
    struct pause_record latest;
    history_of_manager(manager_number(env, bean), &count, &total_ns, &latest);
    return (jlong)(figure == FIGURE_COLLECTION_COUNT ? count : total_ns / NS_PER_MS);
}

/* -1 for those that describe HotSpot's insides. */
static jlong vm_figure(JNIEnv *env, enum figure figure) {
    VM_ENTRY(env);
    switch (figure) {
    case FIGURE_CLASSES_LOADED:
        return (jlong)class_statistics().loaded_count;
    case FIGURE_CLASSES_UNLOADED:
        return (jlong)class_statistics().unloaded_count;
    case FIGURE_THREADS_STARTED:
        return (jlong)java_thread_counts().started;
    case FIGURE_THREADS_LIVE:
        return (jlong)java_thread_counts().live;
    case FIGURE_THREADS_PEAK:
        return (jlong)java_thread_counts().peak;
    case FIGURE_THREADS_DAEMON:
        return (jlong)java_thread_counts().daemons;
    case FIGURE_COMPILATION_TIME_MS:
        return (jlong)((interpreter_translation_ns() + compiler_totals_cpu_ns()) / NS_PER_MS);
    case FIGURE_UPTIME_MS:
        return (jlong)(clock_uptime_ns() / NS_PER_MS);
    case FIGURE_FLAG_COUNT:
        return (jlong)flag_catalog_count();
    case FIGURE_PROCESS_ID:
        return getpid();
    case FIGURE_MACHINE_MEMORY_BYTES:
        return (jlong)machine_memory_bytes();
    case FIGURE_EXTRA_ATTRIBUTE_COUNT:
        return EXTRA_ATTRIBUTE_COUNT;
    default:
        return -1;
    }
}

static jlong start_time_ms;

static jlong get_figure(JNIEnv *env, jobject bean, enum figure figure) {
    if (figure == FIGURE_COLLECTION_COUNT || figure == FIGURE_COLLECTION_TIME_MS)
        return manager_figure(env, bean, figure);
    return figure == FIGURE_START_TIME_MS ? start_time_ms : vm_figure(env, figure);
}

/* NULL for the settings that are log tags. */
static bool *switch_of(enum setting setting) {
    switch (setting) {
    case SETTING_CONTENTION_TIMES:
        return &blocking_is_timed;
    case SETTING_CPU_TIME:
        return &shows_cpu_time;
    case SETTING_ALLOCATED_BYTES:
        return &shows_allocated_bytes;
    default:
        return NULL;
    }
}

static const char *tags_of(enum setting setting) {
    return setting == SETTING_VERBOSE_GC ? "gc" : "class+load";
}

static jboolean get_setting(JNIEnv *env, enum setting setting) {
    VM_ENTRY(env);
    return switch_of(setting) != NULL ? *switch_of(setting) : log_goes_to_stdout(tags_of(setting));
}

/* With the world stopped, as running threads read the settings without a lock. Returns the old value. */
static jboolean change_setting(JNIEnv *env, enum setting setting, jboolean value) {
    jboolean old = get_setting(env, setting);
    if (old == value)
        return old;
    VM_ENTRY(env);
    world_stop(self);
    if (switch_of(setting) != NULL) {
        *switch_of(setting) = value;
    } else {
        SCOPED_FREE char *selection = text_format("%s=%s", tags_of(setting), value ? "info" : "off");
        log_select(selection, "stdout");
    }
    world_resume(self);
    return old;
}

static void reset_times_of(__attribute__((unused)) void *context, struct thread *thread) {
    if (thread->java != NULL) /* The compile thread is no Java thread. */
        thread->java->blocked.duration_ns = thread->java->waited.duration_ns = 0;
}

/* An id of 0 means every thread. */
static void reset_contention_times(JNIEnv *env, int64_t id) {
    VM_ENTRY(env);
    if (id == 0) {
        handshake_all(self, reset_times_of, NULL);
        return;
    }
    struct thread *thread = thread_hold_by_id(self, id);
    if (thread != NULL)
        reset_times_of(NULL, thread);
    handshake_release();
}

static void reset_peak_threads(JNIEnv *env) {
    VM_ENTRY(env);
    java_thread_reset_peak();
}

static jboolean reset(JNIEnv *env, jvalue subject, enum statistic statistic) {
    if (statistic == STATISTIC_PEAK_THREADS)
        reset_peak_threads(env);
    else if (statistic == STATISTIC_CONTENTION_TIMES)
        reset_contention_times(env, subject.j);
    else if (statistic == STATISTIC_PEAK_USAGE)
        pool_reset_peak(env, pool_number(env, subject.l));
    else
        return JNI_FALSE;
    return JNI_TRUE;
}

static struct management_table table = {
    .version = get_version,
    .support = get_support,
    .figure = get_figure,
    .setting = get_setting,
    .change_setting = change_setting,
    .reset = reset,
};

_Static_assert(sizeof table == MANAGEMENT_SLOTS * sizeof(void *), "JDK 17's layout");
static void *adapted_table;

static void initialize(void) {
    start_time_ms = (jlong)((clock_wall_ns() - clock_uptime_ns()) / NS_PER_MS);
    management_add_collections(&table);
    management_add_commands(&table);
    management_add_memory(&table);
    management_add_options(&table);
    management_add_thread_infos(&table);
    management_add_thread_meters(&table);
    management_add_thresholds(&table);
    adapted_table = management_table_adapt(&table);
}

JVM_EXPORT(void *, JVM_GetManagement, jint version) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize);
    return version == jdk_release->management_version ? adapted_table : NULL;
}
