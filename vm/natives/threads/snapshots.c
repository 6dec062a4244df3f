/* Looking at one other thread: Thread.getStackTrace, and the ThreadSnapshot behind the library's own thread dumps. */
#include "vm/code/frames.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/entry.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/call.h"
#include "vm/runtime/deadlocks.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/threads.h"
#include "vm/thread/handshake.h"

/* The ordinals of ThreadSnapshot.BlockerLockType. */
enum blocker_kind { BLOCKER_PARKED_FOR, BLOCKER_TO_LOCK, BLOCKER_WAITED_ON };

struct held_lock {
    struct handle object;
    int32_t depth; /* in the trace */
};

/* The handles are the keeper's. */
struct snapshot {
    struct thread *keeper;
    const struct thread *thread; /* while it is held */
    enum thread_status status;
    stack_trace trace;
    struct handle blocker;
    VECTOR(struct held_lock) locks;
};

/* `depth` counts hidden frames too, and the trace has none. */
static void add_lock(void *context, struct object *object, int32_t depth) {
    struct snapshot *snapshot = context;
    int32_t shown_depth = depth;
    struct frame_cursor frame = frames_begin(snapshot->thread);
    for (int32_t i = 0; i < depth && frames_next(&frame); i++)
        shown_depth -= method_is_hidden(frame.method);
    VECTOR_PUSH(&snapshot->locks, ((struct held_lock){handle_push(&snapshot->keeper->handles, object), shown_depth}));
}

/* False if the thread is not alive. */
static bool take(struct thread *self, struct handle thread_object, bool with_locks, struct snapshot *snapshot) {
    const struct thread *thread = java_thread_hold(self, thread_object);
    *snapshot = (struct snapshot){.keeper = self, .thread = thread};
    if (thread != NULL) {
        snapshot->status = thread_status(thread);
        stack_trace_capture(self, thread, SIZE_MAX, &snapshot->trace);
        stack_trace_drop_hidden(&snapshot->trace);
    }
    if (thread != NULL && with_locks) {
        if (snapshot->status != THREAD_RUNNABLE)
            snapshot->blocker = handle_push(&self->handles, thread_blocker(&self->mutator, thread));
        locked_monitors_visit(thread, add_lock, snapshot);
    }
    handshake_release();
    return thread != NULL;
}

static struct object *lock_new(struct thread *self, struct held_lock held) {
    struct object *lock = known_instance_new(self, &known.thread_lock_class);
    if (lock != NULL) {
        FIELD_AT(int32_t, lock, known.thread_lock_depth_offset) = held.depth;
        field_store_ref(&self->mutator, lock, known.thread_lock_object_offset, handle_get(held.object));
    }
    return lock;
}

static struct object *locks_new(struct thread *self, const struct snapshot *snapshot) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle locks = handle_new(&scope, known_array_new(self, &known.thread_lock_class, snapshot->locks.count));
    bool is_filled = !exception_pending(self);
    for (size_t i = 0; is_filled && i < snapshot->locks.count; i++)
        is_filled = fill_element(self, locks, i, lock_new(self, snapshot->locks.items[i]));
    return is_filled ? handle_get(locks) : NULL;
}

static enum blocker_kind blocker_kind(enum thread_status status) {
    if (status == THREAD_PARKED || status == THREAD_PARKED_TIMED)
        return BLOCKER_PARKED_FOR;
    return status == THREAD_BLOCKED ? BLOCKER_TO_LOCK : BLOCKER_WAITED_ON;
}

/* The library decides which names of loaders and modules each element shows. */
static struct object *formatted_elements(struct thread *self, const stack_trace *trace) {
    struct object *elements = stack_trace_elements(self, trace);
    return elements == NULL ? NULL
                            : ref_decode(CALL(self, known.stack_element_format_method, value_object(elements)).ref);
}

static struct object *snapshot_new(struct thread *self, struct handle thread_object, const struct snapshot *snapshot) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle result = handle_new(&scope, known_instance_new(self, &known.thread_snapshot_class));
    if (exception_pending(self) ||
        !fill_field(self, result, known.thread_snapshot_trace_offset, formatted_elements(self, &snapshot->trace)) ||
        !fill_field(self, result, known.thread_snapshot_locks_offset, locks_new(self, snapshot)))
        return NULL;
    struct object *object = handle_get(result);
    field_store_ref(&self->mutator, object, known.thread_snapshot_name_offset,
                    field_load_ref(&self->mutator, handle_get(thread_object), known.thread_name_offset));
    field_store_ref(&self->mutator, object, known.thread_snapshot_blocker_offset, handle_get(snapshot->blocker));
    FIELD_AT(int32_t, object, known.thread_snapshot_blocker_kind_offset) = blocker_kind(snapshot->status);
    FIELD_AT(int32_t, object, known.thread_snapshot_status_offset) = snapshot->status;
    return object;
}

/* The snapshot, or only its StackTraceElement[]. Null if the thread is not alive. */
static struct object *describe(struct thread *self, jobject thread, bool is_whole) {
    HANDLE_SCOPE(scope, &self->handles); /* It also drops the snapshot's handles. */
    struct handle thread_object = handle_new(&scope, jni_object(self, thread));
    struct snapshot snapshot;
    if (!take(self, thread_object, is_whole, &snapshot))
        return NULL;
    struct object *result =
        is_whole ? snapshot_new(self, thread_object, &snapshot) : stack_trace_elements(self, &snapshot.trace);
    VECTOR_FREE(&snapshot.trace);
    VECTOR_FREE(&snapshot.locks);
    return result;
}

JVM_EXPORT(jobject, JVM_GetStackTrace, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    return local_ref(self, describe(self, thread, false));
}

JVM_EXPORT(jobject, JVM_CreateThreadSnapshot, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    return local_ref(self, describe(self, thread, true));
}
