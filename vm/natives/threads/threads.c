/* The native methods of Thread and Throwable. The hot ones are also builtins, which skip JNI. */
#include "vm/runtime/threads.h"
#include "vm/base/clock.h"
#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/thread_holder.h"
#include "vm/runtime/thread_view.h"
#include "vm/thread/handshake.h"

#include <sched.h>

#define UNUSED __attribute__((unused))

static bool holds_lock(struct thread *self, struct object *object) {
    if (object == NULL)
        throw_plain(self, EXC_NULL_POINTER);
    return object != NULL && monitor_is_held(self, object);
}

JVM_EXPORT(void, JVM_StartThread, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_start(self, jni_handle(self, thread));
}

JVM_EXPORT(jobject, JVM_CurrentThread, JNIEnv *env, UNUSED jclass class) {
    VM_ENTRY(env);
    return local_ref(self, thread_current_object(self));
}

JVM_EXPORT(void, JVM_Yield, UNUSED JNIEnv *env, UNUSED jclass class) {
    sched_yield();
}

BUILTIN(sleep_ns) {
    return value_int(java_thread_sleep(self, arguments[0].j));
}

BUILTIN(sleep_ms) {
    int64_t duration_ms = arguments[0].j, duration_ns;
    if (__builtin_mul_overflow(duration_ms, (int64_t)NS_PER_MS, &duration_ns))
        duration_ns = duration_ms < 0 ? INT64_MIN : INT64_MAX;
    return value_int(java_thread_sleep(self, duration_ns));
}

/* The address of a counter, from which the library takes the ids of new threads. */
JVM_EXPORT(jlong, JVM_GetNextThreadIdOffset, UNUSED_RECEIVER) {
    static int64_t next_id;
    if (next_id == 0) /* Only a class initialiser asks, so there is no race. */
        next_id = jdk_release->first_free_thread_id;
    return (intptr_t)&next_id;
}

JVM_EXPORT(void, JVM_Interrupt, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_interrupt(jni_object(self, thread));
}

JVM_EXPORT(jboolean, JVM_HoldsLock, JNIEnv *env, UNUSED jclass class, jobject object) {
    VM_ENTRY(env);
    return holds_lock(self, jni_object(self, object));
}

/* The scheduler is not told, as under HotSpot's default policy on Linux. */
JVM_EXPORT(void, JVM_SetThreadPriority, JNIEnv *env, jobject thread, jint priority) {
    VM_ENTRY(env);
    FIELD_AT(int32_t, thread_holder(jni_object(self, thread)), known.thread_holder_priority_offset) = priority;
}

/* A thread that native code attached keeps the name that it has. */
JVM_EXPORT(void, JVM_SetNativeThreadName, JNIEnv *env, jobject thread, UNUSED jstring name) {
    VM_ENTRY(env);
    if (jni_object(self, thread) == thread_java_object(self) && self->run != NULL)
        java_thread_set_native_name(self);
}

JVM_EXPORT(void, JVM_StopThread, JNIEnv *env, jobject thread, jobject exception) {
    VM_ENTRY(env);
    if (jni_object(self, exception) == NULL)
        throw_plain(self, EXC_NULL_POINTER);
    else
        java_thread_stop(self, jni_handle(self, thread), jni_handle(self, exception));
}

JVM_EXPORT(void, JVM_SuspendThread, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_suspend(self, jni_handle(self, thread));
}

JVM_EXPORT(void, JVM_ResumeThread, JNIEnv *env, jobject thread) {
    VM_ENTRY(env);
    java_thread_resume(jni_object(self, thread));
}

static struct object *all_threads(struct thread *self) {
    HANDLE_SCOPE(scope, &self->handles);
    VECTOR(struct handle) alive = {0};
    threads_lock();
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        if (thread_status(threads[i]) >= THREAD_RUNNABLE)
            VECTOR_PUSH(&alive, handle_new(&scope, thread_java_object(threads[i])));
    threads_unlock();
    struct object *array = array_new(self, known.thread_class->array_class, (int32_t)alive.count);
    for (size_t i = 0; array != NULL && i < alive.count; i++)
        array_store_ref(&self->mutator, array, i, handle_get(alive.items[i]));
    VECTOR_FREE(&alive);
    return array;
}

JVM_EXPORT(jobjectArray, JVM_GetAllThreads, JNIEnv *env, UNUSED jclass class) {
    VM_ENTRY(env);
    return local_ref(self, all_threads(self));
}

struct sample {
    bool is_alive;
    stack_trace trace;
};

static void take_sample(struct thread *keeper, const struct thread *thread, struct sample *sample) {
    sample->is_alive = thread != NULL;
    if (thread != NULL)
        stack_trace_capture(keeper, view_of_platform_thread(thread).frames, SIZE_MAX, &sample->trace);
}

/* One thread is held by itself. Several are stopped together, so that their stacks show the same moment. */
static void take_samples(struct thread *self, struct handle threads, struct sample *samples) {
    if (array_length(handle_get(threads)) == 1) {
        struct handle only = handle_push(&self->handles, array_load_ref(&self->mutator, handle_get(threads), 0));
        take_sample(self, java_thread_hold(self, only), samples);
        handshake_release();
        return;
    }
    world_stop(self);
    for (uint32_t i = 0; i < array_length(handle_get(threads)); i++) {
        struct object *object = array_load_ref(&self->mutator, handle_get(threads), i);
        take_sample(self, object == NULL ? NULL : java_thread_of(object), &samples[i]);
    }
    world_resume(self);
}

/* A StackTraceElement[][], with null for a thread that is not alive. */
static struct object *dump_threads(struct thread *self, struct handle threads) {
    HANDLE_SCOPE(scope, &self->handles);
    uint32_t count = array_length(handle_get(threads));
    struct handle traces =
        handle_new(&scope, array_new(self, known.stack_element_class->array_class->array_class, (int32_t)count));
    SCOPED_FREE struct sample *samples = memory_new(count * sizeof *samples);
    take_samples(self, threads, samples);
    for (uint32_t i = 0; i < count; i++) {
        if (samples[i].is_alive && !exception_pending(self)) {
            struct object *elements = stack_trace_elements(self, &samples[i].trace);
            array_store_ref(&self->mutator, handle_get(traces), i, elements);
        }
        VECTOR_FREE(&samples[i].trace);
    }
    return exception_pending(self) ? NULL : handle_get(traces);
}

JVM_EXPORT(jobjectArray, JVM_DumpThreads, JNIEnv *env, UNUSED jclass class, jobjectArray threads) {
    VM_ENTRY(env);
    return local_ref(self, dump_threads(self, jni_handle(self, threads)));
}

JVM_EXPORT(void, JVM_FillInStackTrace, JNIEnv *env, jobject throwable) {
    VM_ENTRY(env);
    backtrace_fill(self, jni_handle(self, throwable));
}

/* (elements, backtrace, depth), where the array's length is the depth. */
BUILTIN(elements_from_backtrace) {
    return value_int(backtrace_fill_elements(self, handle_of(&arguments[1]), handle_of(&arguments[0])));
}

/* (elements, throwable) */
BUILTIN(elements_from_throwable) {
    arguments[1] =
        value_object(field_load_ref(&self->mutator, argument_object(arguments, 1), known.throwable_backtrace_offset));
    return builtin_elements_from_backtrace(self, method, arguments);
}

BUILTIN(current_thread) {
    return value_object(thread_current_object(self));
}

BUILTIN(current_carrier_thread) {
    return value_object(thread_java_object(self));
}

BUILTIN(current_holds_lock) {
    return value_int(holds_lock(self, ref_decode(arguments[0].ref)));
}

BUILTIN(interrupt) {
    java_thread_interrupt(ref_decode(arguments[0].ref));
    return VALUE_VOID;
}

BUILTIN(fill_in_stack_trace) {
    backtrace_fill(self, handle_of(&arguments[0]));
    return arguments[0];
}
