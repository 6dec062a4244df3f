/* GcInfo, and the notification of each pause. A thread of its own reads the heap's history, so listeners never run in
 * a pause; if they fall far behind, they miss the oldest. */
#include "vm/natives/management/collections.h"

#include "vm/base/clock.h"
#include "vm/base/memory.h"
#include "vm/instruments/history.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/memory.h"
#include "vm/natives/management/upcalls.h"

#define NEVER UINT64_MAX

/* Relaxed, both: each is one number that publishes nothing. */
static uint64_t *first_announced; /* for each manager, the id of the first pause that its listeners hear of */
static uint64_t next_pause = NEVER;

/* A GcInfo's times are whole milliseconds, and most pauses are shorter. */
static jint get_extra_attributes(UNUSED_RECEIVER, struct extra_attribute *attributes, jint count) {
    if (count != EXTRA_ATTRIBUTE_COUNT)
        return 0;
    *attributes = (struct extra_attribute){"PauseNanos", 'J', "Length of the pause in nanoseconds"};
    return EXTRA_ATTRIBUTE_COUNT;
}

/* The history holds the heap's spaces only, so Metaspace is given as it is now. */
static void describe(JNIEnv *env, const struct pause_record *pause, struct collection_record *record) {
    record->ordinal = (jlong)pause->manager_count;
    record->start_ms = (jlong)(pause->start_ns / NS_PER_MS);
    record->end_ms = (jlong)((pause->start_ns + pause->duration_ns) / NS_PER_MS);
    record->extras[0].j = (jlong)pause->duration_ns;
    record->extra_count = EXTRA_ATTRIBUTE_COUNT;
    for (size_t pool = 0; pool < pool_count(); pool++) {
        bool is_recorded = pool < pause->space_count;
        struct space_usage after = is_recorded ? pause->after[pool] : pool_usage_now(env, pool);
        upcall_store(env, record->usage_before, pool, memory_usage_new(env, is_recorded ? pause->before[pool] : after));
        upcall_store(env, record->usage_after, pool, memory_usage_new(env, after));
    }
}

static void get_last_collection(JNIEnv *env, jobject manager, struct collection_record *record) {
    uint64_t count, total_ns;
    struct pause_record pause;
    if (history_of_manager(manager_number(env, manager), &count, &total_ns, &pause))
        describe(env, &pause, record);
    if (count == 0 || (*env)->ExceptionCheck(env))
        record->ordinal = 0;
}

static jobject boxed_long(JNIEnv *env, jlong value) {
    VM_ENTRY(env);
    return exception_pending(self) ? NULL : local_ref(self, box_new(self, TYPE_LONG, value_long(value)));
}

/* In HotSpot's words, by which monitoring libraries sort pauses. */
static const char *action_of(const struct pause_report *report) {
    if (report->is_complete || strcmp(report->name, "Full") == 0)
        return "end of major GC";
    return report->cause == pause_concurrent_cause ? "end of concurrent GC pause" : "end of minor GC";
}

static void announce(JNIEnv *env, const struct pause_record *pause) {
    jvalue extra;
    struct collection_record record = {
        .usage_before = upcall_new_array(env, &known.memory_usage_class, pool_count()),
        .usage_after = upcall_new_array(env, &known.memory_usage_class, pool_count()),
        .extras = &extra,
    };
    describe(env, pause, &record);
    jobjectArray extras = upcall_new_array(env, &known.object_class, EXTRA_ATTRIBUTE_COUNT);
    upcall_store(env, extras, 0, boxed_long(env, extra.j));
    jobject bean = manager_bean(env, pause->report.manager);
    jobject builder = UPCALL(env, collector_bean, builder, bean);
    jobject info = UPCALL(env, gc_info, init, NULL, builder, record.ordinal, record.start_ms, record.end_ms,
                          record.usage_before, record.usage_after, extras);
    jlong time_ms = (jlong)((clock_wall_ns() - clock_uptime_ns()) / NS_PER_MS) + record.end_ms;
    jstring name = (*env)->NewStringUTF(env, manager_name(pause->report.manager));
    jstring action = (*env)->NewStringUTF(env, action_of(&pause->report));
    jstring cause = (*env)->NewStringUTF(env, pause->report.cause != NULL ? pause->report.cause : "No GC");
    UPCALL(env, collector_bean, notify, bean, time_ms, name, action, cause, info);
}

static void await_pause(JNIEnv *env, struct pause_record *pause) {
    VM_ENTRY(env);
    history_await_pause(self, __atomic_load_n(&next_pause, __ATOMIC_RELAXED), pause);
    __atomic_store_n(&next_pause, pause->id + 1, __ATOMIC_RELAXED);
}

static void report_next_pause(JNIEnv *env) {
    struct pause_record pause;
    await_pause(env, &pause);
    thresholds_check_pause(env, &pause);
    (*env)->ExceptionClear(env);
    if (pause.id >= __atomic_load_n(&first_announced[pause.report.manager], __ATOMIC_RELAXED))
        announce(env, &pause);
}

static void report_pauses(struct thread *self) {
    upcall_serve(self, report_next_pause);
}

void collections_watch(JNIEnv *env) {
    static bool is_started;
    __atomic_compare_exchange_n(&next_pause, &(uint64_t){NEVER}, history_totals().pauses, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
    upcall_start_service(env, &is_started, "Notification Thread", report_pauses);
}

static void announce_collections(JNIEnv *env, jobject manager, jboolean is_on) {
    collections_watch(env);
    __atomic_store_n(&first_announced[manager_number(env, manager)], is_on ? history_totals().pauses : NEVER,
                     __ATOMIC_RELAXED);
}

void management_add_collections(struct management_table *table) {
    first_announced = memory_new(heap_manager_count() * sizeof *first_announced);
    for (unsigned i = 0; i < heap_manager_count(); i++)
        first_announced[i] = NEVER;
    table->extra_attributes = get_extra_attributes;
    table->last_collection = get_last_collection;
    table->announce_collections = announce_collections;
}
