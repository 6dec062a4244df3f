/* ThreadMXBean: ThreadInfo and deadlocks. Everything is read into local references while the threads are stopped, and
 * made into Java objects afterwards. */
#include "vm/base/clock.h"
#include "vm/base/map.h"
#include "vm/code/frames.h"
#include "vm/heap/pause.h"
#include "vm/natives/entry.h"
#include "vm/natives/management/interface.h"
#include "vm/natives/management/thread_ids.h"
#include "vm/natives/management/upcalls.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/synchronizers.h"
#include "vm/thread/handshake.h"

enum { NOT_TIMED = -1 };

struct object_list {
    struct thread *keeper;
    VECTOR(jobject) references;
};

struct snapshot {
    jobject thread; /* NULL if it is not alive, and then so is the rest */
    jobject blocker, blocker_owner;
    jint state;
    jlong blocked_count, blocked_ms, waited_count, waited_ms;
    stack_trace trace;
    struct object_list monitors, synchronizers;
    VECTOR(jint) monitor_depths;
};

struct request {
    jlongArray ids; /* NULL for all threads */
    jint max_depth; /* negative for no limit */
    bool with_monitors, with_synchronizers;
};

static void list_add(void *context, struct object *object) {
    struct object_list *list = context;
    VECTOR_PUSH(&list->references, local_ref(list->keeper, object));
}

/* Empties the list. */
static jobjectArray list_to_array(JNIEnv *env, struct object_list *list, struct class **component) {
    jobjectArray array = upcall_new_array(env, component, list->references.count);
    for (size_t i = 0; i < list->references.count; i++)
        upcall_store(env, array, i, list->references.items[i]);
    VECTOR_FREE(&list->references);
    return array;
}

static void add_monitor(void *context, struct object *object, int32_t depth) {
    struct snapshot *snapshot = context;
    list_add(&snapshot->monitors, object);
    VECTOR_PUSH(&snapshot->monitor_depths, depth < (int32_t)snapshot->trace.count ? depth : DEPTH_UNKNOWN);
}

static bool is_in_native(const struct thread *thread) {
    struct frame_cursor frame = frames_begin(thread);
    return thread_status(thread) == THREAD_RUNNABLE && (!frames_next(&frame) || frame.method->native_binding != NULL);
}

static jlong total_ms(const struct thread *thread, struct wait_totals totals, bool is_under_way) {
    uint64_t since_ns = thread->java->idle_since_ns;
    if (is_under_way && since_ns != 0)
        totals.duration_ns += clock_monotonic_ns() - since_ns;
    return blocking_is_timed ? (jlong)(totals.duration_ns / NS_PER_MS) : NOT_TIMED;
}

/* The owner may be running, so the lock keeps it from ending meanwhile. */
static struct object *blocker_owner(struct thread *keeper, const struct thread *thread) {
    threads_lock();
    const struct thread *owner = thread_blocker_owner(&keeper->mutator, thread);
    struct object *object = owner == NULL ? NULL : thread_java_object(owner);
    threads_unlock();
    return object;
}

static void take_snapshot(struct thread *keeper, const struct thread *thread, const struct request *request,
                          struct snapshot *snapshot) {
    enum thread_status status = thread_status(thread);
    *snapshot = (struct snapshot){
        .thread = local_ref(keeper, thread_java_object(thread)),
        .blocker = status == THREAD_RUNNABLE ? NULL : local_ref(keeper, thread_blocker(&keeper->mutator, thread)),
        .blocker_owner = status == THREAD_RUNNABLE ? NULL : local_ref(keeper, blocker_owner(keeper, thread)),
        .state = (jint)status | (thread->is_suspended ? THREAD_FLAG_SUSPENDED : 0) |
                 (thread != keeper && is_in_native(thread) ? THREAD_FLAG_IN_NATIVE : 0),
        .blocked_count = (jlong)thread->java->blocked.count,
        .blocked_ms = total_ms(thread, thread->java->blocked, status == THREAD_BLOCKED),
        .waited_count = (jlong)thread->java->waited.count,
        .waited_ms = total_ms(thread, thread->java->waited, status != THREAD_BLOCKED),
        .monitors.keeper = keeper,
        .synchronizers.keeper = keeper,
    };
    if (thread_current_object(thread) != thread_java_object(thread)) { /* A carrier waits for its virtual thread. */
        snapshot->state = THREAD_WAITING;
        snapshot->blocker = snapshot->blocker_owner = local_ref(keeper, thread_current_object(thread));
    }
    struct thread_view view = view_of_platform_thread(thread);
    stack_trace_capture(keeper, view.frames, request->max_depth < 0 ? SIZE_MAX : (size_t)request->max_depth,
                        &snapshot->trace);
    if (request->with_monitors)
        locked_monitors_visit(view, NULL, add_monitor, snapshot);
}

static void note_synchronizer(void *by_thread, struct object *synchronizer, struct object *owner) {
    struct snapshot *snapshot = map_get(by_thread, owner);
    if (snapshot != NULL)
        list_add(&snapshot->synchronizers, synchronizer);
}

static void find_synchronizers(struct thread *keeper, struct snapshot *snapshots, size_t count) {
    struct map by_thread = {0};
    for (size_t i = 0; i < count; i++) {
        if (snapshots[i].thread != NULL)
            map_put(&by_thread, jni_object(keeper, snapshots[i].thread), &snapshots[i]);
    }
    synchronizers_visit(&keeper->mutator, note_synchronizer, &by_thread);
    map_free(&by_thread);
}

static struct snapshot *snapshot_of_one(struct thread *self, int64_t id, const struct request *request) {
    struct snapshot *snapshot = memory_new(sizeof *snapshot);
    const struct thread *thread = thread_hold_by_id(self, id);
    if (thread != NULL)
        take_snapshot(self, thread, request, snapshot);
    handshake_release();
    return snapshot;
}

/* With the world stopped, so that they show the same moment. */
static struct snapshot *snapshots_of_many(struct thread *keeper, const struct request *request, size_t *count) {
    thread_list threads = {0};
    threads_named_in(jni_object(keeper, request->ids), &threads);
    *count = threads.count;
    struct snapshot *snapshots = memory_new((threads.count + 1) * sizeof *snapshots);
    for (size_t i = 0; i < threads.count; i++) {
        if (threads.items[i] != NULL)
            take_snapshot(keeper, threads.items[i], request, &snapshots[i]);
    }
    VECTOR_FREE(&threads);
    return snapshots;
}

/* For free(). Stops no more than it must: the collector's threads only for a search of the heap. */
static struct snapshot *take_snapshots(JNIEnv *env, const struct request *request, size_t *count) {
    VM_ENTRY(env);
    struct snapshot *snapshots;
    const struct object *ids = jni_object(self, request->ids);
    if (request->with_synchronizers) {
        pause_inspection_begin(self);
        snapshots = snapshots_of_many(self, request, count);
        find_synchronizers(self, snapshots, *count);
        pause_inspection_end(self);
    } else if (ids != NULL && array_length(ids) == 1) {
        *count = 1;
        snapshots = snapshot_of_one(self, FIELD_AT(int64_t, ids, ARRAY_WIDE_BASE_OFFSET), request);
    } else {
        world_stop(self);
        snapshots = snapshots_of_many(self, request, count);
        world_resume(self);
    }
    return snapshots;
}

static jobjectArray elements_of(JNIEnv *env, const stack_trace *trace) {
    VM_ENTRY(env);
    return exception_pending(self) ? NULL : local_ref(self, stack_trace_elements(self, trace));
}

static jintArray int_array_of(JNIEnv *env, const jint *values, size_t count) {
    jintArray array = (*env)->NewIntArray(env, (jsize)count);
    if (array != NULL)
        (*env)->SetIntArrayRegion(env, array, 0, (jsize)count, values);
    return array;
}

/* Frees what the snapshot holds. */
static jobject thread_info_new(JNIEnv *env, struct snapshot *snapshot) {
    jobjectArray elements = elements_of(env, &snapshot->trace);
    VECTOR_FREE(&snapshot->trace);
    jintArray depths = int_array_of(env, snapshot->monitor_depths.items, snapshot->monitor_depths.count);
    VECTOR_FREE(&snapshot->monitor_depths);
    jobjectArray monitors = list_to_array(env, &snapshot->monitors, &known.object_class);
    jobjectArray synchronizers = list_to_array(env, &snapshot->synchronizers, &known.object_class);
    return UPCALL(env, thread_info, init, NULL, snapshot->thread, snapshot->state, snapshot->blocker,
                  snapshot->blocker_owner, snapshot->blocked_count, snapshot->blocked_ms, snapshot->waited_count,
                  snapshot->waited_ms, elements, monitors, depths, synchronizers);
}

/* Fills `infos`, or a new array if that is NULL. */
static jobjectArray describe_threads(JNIEnv *env, struct request request, jobjectArray infos) {
    size_t count;
    SCOPED_FREE struct snapshot *snapshots = take_snapshots(env, &request, &count);
    if (infos == NULL)
        infos = upcall_new_array(env, &known.thread_info_class, count);
    for (size_t i = 0; i < count; i++) {
        if (snapshots[i].thread != NULL)
            upcall_store(env, infos, i, thread_info_new(env, &snapshots[i]));
    }
    return infos;
}

static jint get_thread_infos(JNIEnv *env, jlongArray ids, jint max_depth, jobjectArray infos) {
    describe_threads(env, (struct request){ids, max_depth}, infos);
    return 0;
}

static jobjectArray dump_threads(JNIEnv *env, jlongArray ids, jboolean with_monitors, jboolean with_synchronizers,
                                 jint max_depth) {
    return describe_threads(env, (struct request){ids, max_depth, with_monitors, with_synchronizers}, NULL);
}

static struct object_list deadlocked_threads(JNIEnv *env, bool with_synchronizers) {
    VM_ENTRY(env);
    struct object_list found = {self};
    thread_list cycles = {0};
    world_stop(self);
    deadlocks_find(&self->mutator, with_synchronizers, &cycles);
    for (size_t i = 0; i < cycles.count; i++) {
        if (cycles.items[i] != NULL)
            list_add(&found, thread_java_object(cycles.items[i]));
    }
    world_resume(self);
    VECTOR_FREE(&cycles);
    return found;
}

/* NULL if there is none. */
static jobjectArray find_deadlocks(JNIEnv *env, jboolean only_monitors) {
    struct object_list found = deadlocked_threads(env, !only_monitors);
    return found.references.count == 0 ? NULL : list_to_array(env, &found, &known.thread_class);
}

static jobjectArray find_monitor_deadlocks(JNIEnv *env) {
    return find_deadlocks(env, JNI_TRUE);
}

void management_add_thread_infos(struct management_table *table) {
    table->thread_infos = get_thread_infos;
    table->dump_threads = dump_threads;
    table->deadlocks = find_deadlocks;
    table->monitor_deadlocks = find_monitor_deadlocks;
}
