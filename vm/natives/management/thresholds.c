/* The pools' thresholds. A collection threshold is checked after each pause that collected its pool. A usage threshold
 * is sampled by a thread that sleeps unless one is set, so allocation never pays for it. */
#include "vm/base/clock.h"
#include "vm/instruments/history.h"
#include "vm/natives/management/collections.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/memory.h"
#include "vm/natives/management/upcalls.h"
#include "vm/thread/futex.h"

enum { SAMPLE_INTERVAL_MS = 10 };

struct alarm {
    jobject sensor;        /* a global reference, set once, before the first threshold */
    jlong threshold_bytes; /* 0 if unset; stored with release, for the watching thread to acquire */
    bool is_on;            /* the watching thread's alone */
};

static struct alarm usage_alarms[POOLS_MAX], collection_alarms[POOLS_MAX];
static uint32_t change_count; /* of usage thresholds; a futex */

/* A usage sensor trips as the threshold is crossed, and a collection sensor each time that it is found crossed.
 * Returns whether a threshold is set. */
static bool check(JNIEnv *env, struct alarm *alarm, struct space_usage usage, bool repeats) {
    jlong threshold_bytes = __atomic_load_n(&alarm->threshold_bytes, __ATOMIC_ACQUIRE);
    bool is_over = threshold_bytes > 0 && (jlong)usage.used_bytes >= threshold_bytes;
    if (is_over && (repeats || !alarm->is_on))
        UPCALL(env, sensor, trigger, alarm->sensor, 1, memory_usage_new(env, usage));
    else if (!is_over && alarm->is_on)
        UPCALL(env, sensor, clear, alarm->sensor);
    if (!(*env)->ExceptionCheck(env))
        alarm->is_on = is_over;
    return threshold_bytes > 0;
}

void thresholds_check_pause(JNIEnv *env, const struct pause_record *pause) {
    for (size_t pool = 0; pool < pause->space_count; pool++) {
        if (history_was_collected(pool, pause))
            check(env, &collection_alarms[pool], pause->after[pool], true);
    }
}

static void sample_once(JNIEnv *env) {
    uint32_t seen = __atomic_load_n(&change_count, __ATOMIC_ACQUIRE);
    bool any_is_set = false;
    for (size_t pool = 0; pool < pool_count(); pool++)
        any_is_set |= check(env, &usage_alarms[pool], pool_usage_now(env, pool), false);
    futex_wait(&change_count, seen,
               any_is_set ? clock_monotonic_ns() + (uint64_t)SAMPLE_INTERVAL_MS * NS_PER_MS : NO_DEADLINE);
}

static void sample_usage(struct thread *self) {
    upcall_serve(self, sample_once);
}

static struct alarm *alarm_of(JNIEnv *env, jobject pool, enum threshold kind) {
    return &(kind == THRESHOLD_USAGE ? usage_alarms : collection_alarms)[pool_number(env, pool)];
}

static void set_sensor(JNIEnv *env, jobject pool, enum threshold kind, jobject sensor) {
    alarm_of(env, pool, kind)->sensor = (*env)->NewGlobalRef(env, sensor);
}

static jlong set_threshold(JNIEnv *env, jobject pool, enum threshold kind, jlong size_bytes) {
    static bool is_sampling;
    if (kind != THRESHOLD_USAGE && kind != THRESHOLD_COLLECTION)
        return size_bytes;
    jlong old_bytes = __atomic_exchange_n(&alarm_of(env, pool, kind)->threshold_bytes, size_bytes, __ATOMIC_RELEASE);
    if (kind == THRESHOLD_COLLECTION) {
        collections_watch(env);
    } else {
        upcall_start_service(env, &is_sampling, "Low Memory Detector", sample_usage);
        __atomic_fetch_add(&change_count, 1, __ATOMIC_RELEASE);
        futex_wake_one(&change_count);
    }
    return old_bytes;
}

void management_add_thresholds(struct management_table *table) {
    table->set_sensor = set_sensor;
    table->set_threshold = set_threshold;
}
