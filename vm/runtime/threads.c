/* The life of a java.lang.Thread, from `start` or AttachCurrentThread to the waking of its joiners. */
#include "vm/runtime/threads.h"

#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/options.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/thread_holder.h"
#include "vm/thread/futex.h"
#include "vm/thread/handshake.h"
#include "vm/thread/safepoint.h"

#include <stdio.h>
#include <sys/prctl.h>

enum { NORM_PRIORITY = 5, SERVICE_PRIORITY = 9 };

const void *java_thread_jni_functions;

static narrow_ref *system_group, *main_group;

/* Never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t thread_ended = PTHREAD_COND_INITIALIZER;
static struct thread_counts counts;
static struct java_thread *spare_records;

/* `requested_bytes` is the argument of Thread's constructor: a hint, with 0 for the default. */
static struct thread *record_new(int64_t requested_bytes) {
    uint64_t stack_kb = requested_bytes > 0 ? (uint64_t)requested_bytes / 1024 : runtime_options.thread_stack_kb;
    struct thread *thread = thread_new((stack_kb > THREAD_STACK_MIN_KB ? stack_kb : THREAD_STACK_MIN_KB) * 1024);
    if (thread == NULL)
        return NULL;
    pthread_mutex_lock(&lock);
    struct java_thread *java = spare_records != NULL ? spare_records : memory_new(sizeof *java);
    spare_records = java->next_spare;
    pthread_mutex_unlock(&lock);
    *java = (struct java_thread){.system_thread = thread};
    thread->java = java;
    thread->jni_functions = java_thread_jni_functions;
    return thread;
}

static void record_free(struct java_thread *java) {
    VECTOR_FREE(&java->scratch);
    slice_free(&java->slice);
    pthread_mutex_lock(&lock);
    java->next_spare = spare_records;
    spare_records = java;
    pthread_mutex_unlock(&lock);
}

static void set_record(struct object *thread_object, struct java_thread *java) {
    /* Sequentially consistent: the field is volatile. */
    __atomic_store_n(&FIELD_AT(struct java_thread *, thread_object, known.thread_eetop_offset), java, __ATOMIC_SEQ_CST);
}

static void set_object(struct thread *thread, const struct object *thread_object) {
    root_store(&thread->platform_object, thread_object);
    root_store(&thread->object, thread_object);
}

static void count_in(struct thread *thread) {
    thread->java->is_daemon =
        FIELD_AT(uint8_t, thread_holder(thread_java_object(thread)), known.thread_holder_daemon_offset);
    thread_set_status(thread, THREAD_RUNNABLE);
    pthread_mutex_lock(&lock);
    counts.started++;
    counts.daemons += thread->java->is_daemon;
    if (++counts.live > counts.peak)
        counts.peak = counts.live;
    pthread_mutex_unlock(&lock);
}

static void count_out(const struct java_thread *java) {
    pthread_mutex_lock(&lock);
    counts.live--;
    counts.daemons -= java->is_daemon;
    if (counts.live - counts.daemons <= 1)
        pthread_cond_broadcast(&thread_ended);
    pthread_mutex_unlock(&lock);
}

struct thread_counts java_thread_counts(void) {
    pthread_mutex_lock(&lock);
    struct thread_counts copy = counts;
    pthread_mutex_unlock(&lock);
    return copy;
}

void java_thread_reset_peak(void) {
    pthread_mutex_lock(&lock);
    counts.peak = counts.live;
    pthread_mutex_unlock(&lock);
}

void java_threads_await_last(struct thread *self) {
    pthread_mutex_lock(&lock);
    while (counts.live - counts.daemons > !self->java->is_daemon)
        thread_wait(self, &thread_ended, &lock);
    pthread_mutex_unlock(&lock);
}

struct thread *java_thread_of(const struct object *thread_object) {
    struct java_thread *java = java_thread_record(thread_object);
    return java == NULL ? NULL : java->system_thread;
}

static struct thread *find_by_object(void *context) {
    const struct object *object = handle_get(*(struct handle *)context);
    struct thread *thread = object == NULL ? NULL : java_thread_of(object);
    return thread != NULL && thread_is_listed(thread) ? thread : NULL;
}

struct thread *java_thread_hold(struct thread *self, struct handle thread_object) {
    return handshake_hold(self, find_by_object, &thread_object);
}

static void report_uncaught(struct thread *self) {
    struct object *exception = exception_take(self);
    CALL(self, known.thread_dispatch_uncaught_method, value_object(thread_java_object(self)), value_object(exception));
    if (!exception_pending(self))
        return;
    SCOPED_FREE char *name = java_thread_name(&self->mutator, self);
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            object_class(exception_take(self))->external_name, name);
}

static void leave(struct thread *self) {
    struct java_thread *java = self->java;
    heap_detach(self);
    thread_detach(self);
    record_free(java);
}

/* After this, java_thread_of does not find the thread. */
static void unpublish(struct thread *thread) {
    threads_lock();
    set_record(thread_java_object(thread), NULL);
    threads_unlock();
}

void java_thread_detach(struct thread *self) {
    struct handle object = {&self->platform_object};
    if (exception_pending(self))
        report_uncaught(self);
    /* Thread.exit must run to its end, or the thread stays in its group. */
    self->java->is_ending = true;
    self->sent_exception = 0;
    CALL(self, known.thread_exit_method, handle_value(object));
    exception_take(self);
    monitor_exit_all(self);
    count_out(self->java);

    monitor_enter(self, object);
    thread_set_status(self, THREAD_TERMINATED);
    unpublish(self);
    monitor_notify(self, object, true);
    monitor_exit(self, object);
    leave(self);
}

char *java_thread_name(struct mutator *mutator, const struct thread *thread) {
    struct object *name = thread->platform_object == 0
                              ? NULL
                              : field_load_ref(mutator, thread_java_object(thread), known.thread_name_offset);
    return name == NULL ? text_format("(attaching)") : string_to_utf8(mutator, name);
}

void java_thread_set_native_name(struct thread *thread) {
    SCOPED_FREE char *name = java_thread_name(&thread->mutator, thread);
    prctl(PR_SET_NAME, name);
}

static bool was_stopped_before_running(struct object *object) {
    return known.thread_stillborn_offset != 0 &&
           __atomic_load_n(&FIELD_AT(uint8_t, object, known.thread_stillborn_offset), __ATOMIC_RELAXED);
}

static void run(struct thread *self) {
    heap_attach(self);
    java_thread_set_native_name(self);
    struct object *object = thread_java_object(self);
    if (self->java->serve != NULL)
        self->java->serve(self);
    else if (!was_stopped_before_running(object))
        CALL(self, object_class(object)->vtable[known.thread_run_method->vtable_index], value_object(object));
    java_thread_detach(self);
}

static bool start(struct thread *self, struct object *object, void (*serve)(struct thread *self)) {
    if (java_thread_record(object) != NULL) {
        throw_plain(self, EXC_ILLEGAL_THREAD_STATE);
        return false;
    }
    struct thread *thread = record_new(FIELD_AT(int64_t, thread_holder(object), known.thread_holder_stack_size_offset));
    if (thread != NULL) {
        set_object(thread, object);
        thread->java->serve = serve;
        thread->serves_signals = self->serves_signals;
        set_record(object, thread->java);
        count_in(thread);
        if (thread_start(thread, run))
            return true;
        thread_set_status(thread, THREAD_NEW);
        unpublish(thread);
        count_out(thread->java);
        record_free(thread->java);
        thread_discard(thread);
    }
    throw_new(self, EXC_OUT_OF_MEMORY,
              "unable to create native thread: possibly out of memory or process/resource limits reached");
    return false;
}

bool java_thread_start(struct thread *self, struct handle thread_object) {
    return start(self, handle_get(thread_object), NULL);
}

static bool construct(struct thread *self, struct handle object, struct handle group, const char *name) {
    struct object *text = name == NULL ? NULL : string_from_utf8(self, name);
    if (!exception_pending(self))
        CALL(self, name == NULL ? known.thread_init_unnamed_method : known.thread_init_named_method,
             handle_value(object), handle_value(group), value_object(text));
    return !exception_pending(self);
}

static bool join_group(struct thread *self, struct handle object, struct handle group, bool is_daemon) {
    FIELD_AT(uint8_t, thread_holder(handle_get(object)), known.thread_holder_daemon_offset) = is_daemon;
    if (known.thread_group_add_method != NULL) /* Else a group does not list its threads. */
        CALL(self, known.thread_group_add_method, handle_value(group), handle_value(object));
    return !exception_pending(self);
}

bool java_thread_start_service(struct thread *self, const char *name, void (*serve)(struct thread *self)) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle group = {system_group}, object = handle_new(&scope, instance_new(self, known.thread_class));
    if (exception_pending(self) || !construct(self, object, group, name) || !join_group(self, object, group, true))
        return false;
    FIELD_AT(int32_t, thread_holder(handle_get(object)), known.thread_holder_priority_offset) = SERVICE_PRIORITY;
    return start(self, handle_get(object), serve);
}

static struct thread *attach(void) {
    struct thread *self = record_new(0);
    if (self != NULL) {
        thread_attach(self);
        heap_attach(self);
    }
    return self;
}

/* Thread's constructor copies from the current thread, so the object is made current first. */
static bool adopt(struct thread *self, struct handle group, const char *name) {
    struct object *object = instance_new(self, known.thread_class);
    if (object == NULL)
        return false;
    if (thread_holder(object) != NULL)
        FIELD_AT(int32_t, thread_holder(object), known.thread_holder_priority_offset) = NORM_PRIORITY;
    set_object(self, object);
    set_record(object, self->java);
    return construct(self, (struct handle){&self->platform_object}, group, name);
}

struct thread *java_thread_attach(const char *name, struct handle group, bool is_daemon) {
    struct thread *self = attach();
    if (self == NULL)
        return NULL;
    if (handle_get(group) == NULL)
        group.slot = main_group;
    if (adopt(self, group, name) && join_group(self, (struct handle){&self->platform_object}, group, is_daemon)) {
        count_in(self);
        return self;
    }
    if (self->object != 0)
        unpublish(self);
    leave(self);
    return NULL;
}

struct thread *java_thread_attach_first(void) {
    struct thread *self = attach();
    if (self == NULL)
        refuse("the system has no memory for a stack of %lu KB; lower -Xss", runtime_options.thread_stack_kb);
    return self;
}

bool java_threads_initialize(struct thread *self) {
    system_group = root_new(ROOT_STRONG, instance_new(self, known.thread_group_class));
    if (!exception_pending(self))
        CALL(self, known.thread_group_init_system_method, value_object(root_load(system_group)));
    if (!exception_pending(self))
        main_group = root_new(ROOT_STRONG, instance_new(self, known.thread_group_class));
    struct object *name = exception_pending(self) ? NULL : string_from_utf8(self, "main");
    if (name != NULL)
        CALL(self, known.thread_group_init_method, value_object(root_load(main_group)),
             value_object(root_load(system_group)), value_object(name));
    /* System.initPhase1 adds this thread to its group, where groups list their threads. */
    if (exception_pending(self) || !adopt(self, (struct handle){main_group}, "main"))
        return false;
    count_in(self);
    return true;
}

void java_thread_stop(struct thread *self, struct handle thread_object, struct handle exception) {
    if (handle_get(thread_object) == thread_java_object(self)) {
        throw_object(self, handle_get(exception));
        return;
    }
    /* For a thread that has yet to call `run`. Set first, because it may start at any moment. */
    __atomic_store_n(&FIELD_AT(uint8_t, handle_get(thread_object), known.thread_stillborn_offset), true,
                     __ATOMIC_RELAXED);
    struct thread *thread = java_thread_hold(self, thread_object);
    if (thread != NULL && !thread->java->is_ending) {
        struct object *object = handle_get(thread_object);
        root_store(&thread->sent_exception, handle_get(exception));
        thread_request_poll(thread);
        FIELD_AT(uint8_t, object, known.thread_interrupted_offset) = true;
        java_thread_interrupt(object);
    }
    handshake_release();
}

void java_thread_suspend(struct thread *self, struct handle thread_object) {
    struct thread *thread = java_thread_hold(self, thread_object);
    if (thread != NULL) {
        __atomic_store_n(&thread->is_suspended, 1, __ATOMIC_SEQ_CST);
        thread_request_poll(thread);
    }
    handshake_release();
    if (thread == self)
        thread_poll(self);
}

void java_thread_resume(struct object *thread_object) {
    threads_lock();
    struct thread *thread = java_thread_of(thread_object);
    if (thread != NULL && __atomic_exchange_n(&thread->is_suspended, 0, __ATOMIC_SEQ_CST))
        futex_wake_one(&thread->is_suspended);
    threads_unlock();
}
