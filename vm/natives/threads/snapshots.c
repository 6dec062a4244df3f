/* Looking at one other thread: Thread.getStackTrace, and the ThreadSnapshot behind the library's own thread dumps. */
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/entry.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/call.h"
#include "vm/runtime/deadlocks.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/threads.h"
#include "vm/runtime/virtual_thread.h"
#include "vm/thread/handshake.h"

#include <sched.h>

/* The ordinals of ThreadSnapshot.BlockerLockType. */
enum blocker_kind { BLOCKER_PARKED_FOR, BLOCKER_TO_LOCK, BLOCKER_WAITED_ON };

/* The handles are the keeper's. */
struct snapshot {
    struct thread *keeper;
    bool has_locks;             /* and the blocker */
    struct frame_cursor frames; /* while they are held */
    enum thread_status status;
    stack_trace trace;
    struct handle blocker, carrier;
    locked_monitor_list locks; /* with their depths in the trace */
};

/* `depth` counts hidden frames too, and the trace has none. */
static void add_lock(void *context, struct object *object, int32_t depth) {
    struct snapshot *snapshot = context;
    int32_t shown_depth = depth;
    struct frame_cursor frame = snapshot->frames;
    for (int32_t i = 0; i < depth && frames_next(&frame); i++)
        shown_depth -= method_is_hidden(frame.method);
    VECTOR_PUSH(&snapshot->locks,
                ((struct locked_monitor){handle_push(&snapshot->keeper->handles, object), shown_depth}));
}

static void record(struct snapshot *snapshot, struct thread_view view, enum thread_status status,
                   struct object *blocker) {
    snapshot->status = status;
    snapshot->frames = view.frames;
    stack_trace_capture(snapshot->keeper, view.frames, SIZE_MAX, &snapshot->trace);
    stack_trace_drop_hidden(&snapshot->trace);
    if (!snapshot->has_locks)
        return;
    if (status != THREAD_RUNNABLE)
        snapshot->blocker = handle_push(&snapshot->keeper->handles, blocker);
    locked_monitors_visit(view, status_is_waiting(status) ? blocker : NULL, add_lock, snapshot);
}

/* These two are false if the thread is not alive. */
static bool take_platform(struct thread *self, struct handle thread_object, struct snapshot *snapshot) {
    const struct thread *thread = java_thread_hold(self, thread_object);
    if (thread != NULL && continuation_of_virtual_thread(thread) != NULL)
        record(snapshot, view_of_platform_thread(thread), THREAD_WAITING, NULL);
    else if (thread != NULL)
        record(snapshot, view_of_platform_thread(thread), thread_status(thread),
               thread_blocker(&self->mutator, thread));
    handshake_release();
    return thread != NULL;
}

static struct object *field_of(struct thread *thread, struct handle object, uint32_t offset_bytes) {
    return field_load_ref(&thread->mutator, handle_get(object), offset_bytes);
}

/* `awaited` is the object whose monitor it wants, if any. */
static void record_virtual(struct snapshot *snapshot, struct handle thread_object, struct thread_view view,
                           enum thread_status status, struct object *awaited) {
    if (status == THREAD_PARKED || status == THREAD_PARKED_TIMED)
        awaited = field_of(snapshot->keeper, thread_object, known.thread_park_blocker_offset);
    record(snapshot, view, status, awaited);
}

static bool take_mounted(struct thread *self, struct handle thread_object, struct snapshot *snapshot) {
    struct handle carrier = handle_push(&self->handles, field_of(self, thread_object, known.vthread_carrier_offset));
    if (handle_get(carrier) == NULL)
        return false;
    const struct thread *thread = java_thread_hold(self, carrier);
    const struct continuation_entry *entry = thread == NULL ? NULL : continuation_of_virtual_thread(thread);
    bool is_mounted =
        entry != NULL && continuation_of(entry) == field_of(self, thread_object, known.vthread_continuation_offset);
    if (is_mounted) {
        snapshot->carrier = carrier;
        record_virtual(snapshot, thread_object, view_of_current_thread(thread), thread_status(thread),
                       root_load(&thread->awaited));
    }
    handshake_release();
    return is_mounted;
}

/* One that has yet to run, or is about to end, has no frames. */
static bool take_unmounted(struct thread *self, struct handle thread_object, struct snapshot *snapshot) {
    struct object *continuation = field_of(self, thread_object, known.vthread_continuation_offset);
    struct frozen_view frozen;
    if (!view_of_frozen(&self->mutator, continuation, virtual_thread_as_owner(handle_get(thread_object)), &frozen) &&
        field_load_ref(&self->mutator, continuation, known.continuation_tail_offset) != NULL)
        return false;
    record_virtual(snapshot, thread_object, frozen.view, virtual_thread_status(handle_get(thread_object)),
                   frozen.awaited);
    free(frozen.slots);
    return true;
}

/* The thread may move between a carrier and the heap while we look for it. */
static bool take_virtual(struct thread *self, struct handle thread_object, struct snapshot *snapshot) {
    chunks_expect_readers(self);
    for (; virtual_thread_status(handle_get(thread_object)) >= THREAD_RUNNABLE; sched_yield())
        if (take_mounted(self, thread_object, snapshot) || take_unmounted(self, thread_object, snapshot))
            return true;
    return false;
}

static struct object *lock_new(struct thread *self, struct locked_monitor held) {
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
    field_store_ref(&self->mutator, object, known.thread_snapshot_carrier_offset, handle_get(snapshot->carrier));
    FIELD_AT(int32_t, object, known.thread_snapshot_blocker_kind_offset) = blocker_kind(snapshot->status);
    FIELD_AT(int32_t, object, known.thread_snapshot_status_offset) = snapshot->status;
    return object;
}

/* The snapshot, or only its StackTraceElement[]. Null if the thread is not alive. */
static struct object *describe(struct thread *self, jobject thread, bool is_whole) {
    HANDLE_SCOPE(scope, &self->handles); /* It also drops the snapshot's handles. */
    struct handle thread_object = handle_new(&scope, jni_object(self, thread));
    struct snapshot snapshot = {.keeper = self, .has_locks = is_whole};
    if (!(object_class(handle_get(thread_object)) == known.vthread_class ? take_virtual : take_platform)(
            self, thread_object, &snapshot))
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
