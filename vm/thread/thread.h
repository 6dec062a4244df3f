/* A system thread that may touch the heap, with the Java stack and the locks of the Java thread that runs
 * on it. It is running (in Java or in the VM's C code), or it is safe: in native code or blocked, with its references
 * all in roots. Only a running thread may hold a `struct object *`. */
#ifndef VM_THREAD_THREAD_H
#define VM_THREAD_THREAD_H

#include "vm/thread/handles.h"
#include "vm/thread/java_stack.h"

#include <midden/layout.h>
#include <midden/mutator.h>

#include <pthread.h>

enum { SIGNAL_STACK_BYTES = 256 * 1024 }; /* where a crash is reported */

/* Chooses which of a thread's calls into the collector are timed (vm/heap/mutator_time.c). */
struct call_sampler {
    uint32_t skip_count, skips_left; /* of the calls between the last timed one and the next */
    uint64_t last_ns;                /* when the last timed one ended */
};

/* A thread's clocks at one moment, for the same file. */
struct thread_clocks {
    uint64_t uptime_ns, cpu_ns, wait_count;
};

/* What the heap layer knows of a mutator and its collector does not. The thread has allocated `settled_bytes`, the
 * mutator's `cell_bytes`, and the memory from `counted_top` to the mutator's `top`. */
struct mutator_account {
    uint64_t settled_bytes;
    char *counted_top;
    uint64_t collector_ns; /* its time in the collector's code, outside pauses */
    uint64_t waiting_ns;   /* the part of that in which it slept */
    struct call_sampler allocations, barriers;
    struct thread_clocks baseline;
    bool is_attached;
};

struct thread;

/* Lets a higher layer follow a thread from poll to poll (vm/natives/foreign/scoped_memory.c). The thread itself uses
 * this, or whoever holds it in a handshake. */
struct poll_watch {
    void (*look)(struct thread *thread); /* NULL, or what `thread_poll` calls; it reaches no safepoint */
    uint32_t polls_left;
    uint32_t sighting_count; /* how often `look` has seen what it was waiting for */
};

struct thread {
    /* Java code reaches these, down to the mutator, at fixed offsets from one register. */
    union value *poll_limit; /* `stack.end`, or NULL to ask for `thread_poll`: one comparison serves calls and loops */
    struct java_stack stack;
    narrow_ref object;    /* Thread.currentThread(), which is a virtual thread while one is mounted; a root */
    narrow_ref exception; /* pending, or 0; a root */
    struct lock_stack locks;
    struct mutator mutator;
    struct mutator_account account;

    narrow_ref platform_object; /* never a virtual thread; a root */
    struct handle_stack handles;
    char *c_stack_limit;       /* below this, entering Java throws StackOverflowError */
    void *guard_page;          /* the one that we added to a C stack that had none, or NULL */
    const void *jni_functions; /* a JNIEnv points here */
    struct locals locals;
    uint32_t critical_depth;   /* how many JNI critical regions it has open: see vm/heap/critical.h */
    bool delays_collection;    /* a collection is waiting for those */
    uint32_t is_running;       /* written by the thread alone: see "Running and safe" in safepoint.c */
    uint32_t handshake;        /* what a handshake wants of it, or 0; a futex: see handshake.c */
    uint8_t idleness;          /* the heap layer raises it in pauses; the thread zeroes it each time it starts to run */
    bool hit_overhead_limit;   /* why its last allocation failed: see vm/heap/overhead_limit.h */
    bool serves_signals;       /* the signal dispatcher, and the handlers and hooks that it starts */
    uint32_t is_suspended;     /* by Thread.suspend; a futex */
    narrow_ref sent_exception; /* by Thread.stop, in a handshake; a root */
    narrow_ref awaited;        /* the object whose monitor it is entering or waiting on, or 0; a root */
    uint32_t position;         /* in the list of threads */
    struct poll_watch watch;
    pthread_t pthread;
    pid_t system_id;                  /* the kernel's number for it; 0 until it runs */
    void (*run)(struct thread *self); /* as given to thread_start */
    struct java_thread *java;         /* the runtime layer's */
};

extern __thread struct thread *thread_of_pthread __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* NULL on a thread that is not attached. */
ALWAYS_INLINE struct thread *thread_current(void) {
    return thread_of_pthread;
}

/* Makes a record, with a Java stack of that size; NULL if the system refuses the memory. */
struct thread *thread_new(size_t stack_bytes);
/* On the thread itself. It joins the list and is running; waits if the world is stopped. */
void thread_attach(struct thread *self);
/* On the thread itself, running. It leaves the list, and the record is freed. No safepoint. */
void thread_detach(struct thread *self);
/* The other way to attach, for a running caller: the thread is on the list on return, and calls `run` on a new pthread,
 * running. False if the system refuses. */
bool thread_start(struct thread *thread, void (*run)(struct thread *self));
/* Frees a record that was never attached. */
void thread_discard(struct thread *thread);

/* Every attached thread. Good while the world is stopped, or between the two calls below. */
struct thread *const *threads_all(size_t *count);
/* False until `thread_start` has put it on the list. Good at the same times. */
bool thread_is_listed(const struct thread *thread);
/* Keeps threads from attaching and detaching. The holder must not reach a safepoint. */
void threads_lock(void);
void threads_unlock(void);

/* The roots outside Java frames: handles, locks, and the fields above. Null slots may be included. */
void thread_visit_roots(struct thread *thread, slot_visitor *visit, void *context);

/* The platform java.lang.Thread, even while it carries a virtual one; NULL while the thread is attaching. */
ALWAYS_INLINE struct object *thread_java_object(const struct thread *thread) {
    return root_load(&thread->platform_object);
}

/* That, or the virtual thread that is mounted on it. */
ALWAYS_INLINE struct object *thread_current_object(const struct thread *thread) {
    return root_load(&thread->object);
}

/* The pending exception, or NULL. It stays pending. */
ALWAYS_INLINE struct object *exception_peek(const struct thread *thread) {
    return root_load(&thread->exception);
}

ALWAYS_INLINE bool exception_pending(const struct thread *thread) {
    return thread->exception != 0;
}

#endif
