/* java.lang.Thread: starting, attaching, ending, sleeping, parking and interrupting. False means that it has thrown. */
#ifndef VM_RUNTIME_THREADS_H
#define VM_RUNTIME_THREADS_H

#include "vm/thread/thread.h"

/* What every new thread's `jni_functions` is set to. */
extern const void *java_thread_jni_functions;

/* The first thread, in two steps: before any class is loaded, and once Thread and ThreadGroup are initialised. */
struct thread *java_thread_attach_first(void);
bool java_threads_initialize(struct thread *self);

/* Starts a daemon in the system group that runs a C function. */
bool java_thread_start_service(struct thread *self, const char *name, void (*serve)(struct thread *self));
bool java_thread_start(struct thread *self, struct handle thread_object);
/* Attaches the calling pthread with a new Thread object, and leaves it running; NULL on failure. `name` and `group` may
 * be null. */
struct thread *java_thread_attach(const char *name, struct handle group, bool is_daemon);
/* Reports a pending exception as uncaught, runs Thread.exit, releases monitors, wakes joiners, and frees `self`. */
void java_thread_detach(struct thread *self);
/* Blocks until no thread but the caller is a non-daemon. */
void java_threads_await_last(struct thread *self);

/* NULL unless it is alive. Call with `threads_lock` held or the world stopped. */
struct thread *java_thread_of(const struct object *thread_object);

/* `handshake_hold`, for the thread of this java.lang.Thread, which may be null. */
struct thread *java_thread_hold(struct thread *self, struct handle thread_object);

char *java_thread_name(struct mutator *mutator, const struct thread *thread); /* for free() */
/* On the thread itself: shows its name to the system. */
void java_thread_set_native_name(struct thread *thread);

struct thread_counts {
    uint64_t live, daemons, peak, started;
};
struct thread_counts java_thread_counts(void);
void java_thread_reset_peak(void);

/* Thread.stop, suspend and resume. */
void java_thread_stop(struct thread *self, struct handle thread_object, struct handle exception);
void java_thread_suspend(struct thread *self, struct handle thread_object);
void java_thread_resume(struct object *thread_object);

bool java_thread_sleep(struct thread *self, int64_t duration_ns);
void java_thread_park(struct thread *self, bool is_absolute, int64_t time); /* as Unsafe.park */
void java_thread_unpark(struct object *thread_object);
void java_thread_interrupt(struct object *thread_object); /* wakes it; Java has set the flag */

#endif
