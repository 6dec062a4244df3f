/* What a Java thread blocks on, and the state that it shows meanwhile. */
#ifndef VM_RUNTIME_BLOCKING_H
#define VM_RUNTIME_BLOCKING_H

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/stack_chunk.h"

/* Thread.threadStatus, in the bits that JVMTI defines. */
enum thread_status {
    THREAD_NEW = 0,
    THREAD_TERMINATED = 0x2,
    THREAD_RUNNABLE = 0x5,
    THREAD_SLEEPING = 0xE1,
    THREAD_WAITING = 0x191,
    THREAD_WAITING_TIMED = 0x1A1,
    THREAD_PARKED = 0x291,
    THREAD_PARKED_TIMED = 0x2A1,
    THREAD_BLOCKED = 0x401,
};

/* In Object.wait. */
static inline bool status_is_waiting(enum thread_status status) {
    return status == THREAD_WAITING || status == THREAD_WAITING_TIMED;
}

/* One permit, which any thread may grant and only its own thread takes. */
struct permit {
    uint32_t state;       /* a futex */
    uint32_t spin_credit; /* whether spinning for it has lately been worthwhile */
};

struct wait_totals {
    uint64_t count, duration_ns;
};

/* A platform thread as Java sees it. It is what blocks and is woken, also on behalf of a pinned virtual thread.
 * Thread.eetop points at this. Records are reused and never freed, so a late wake-up is spurious and no worse. */
struct java_thread {
    struct permit park_permit;    /* Unsafe.park's */
    struct permit wakeup;         /* for monitors and sleep */
    struct thread *system_thread; /* guarded by threads_lock */
    void (*serve)(struct thread *self);
    enum thread_status status; /* as its Thread object has it; stored with release */
    bool is_daemon;
    bool is_ending;                     /* Thread.stop no longer reaches it */
    struct wait_totals blocked, waited; /* for ThreadMXBean; read racily */
    uint64_t idle_since_ns;             /* 0 unless it is blocked or waiting, and that is being timed */
    struct direct_memory_wait {
        unsigned refusal_count, collection_count;
    } direct_memory_wait; /* see direct_memory.c */
    stack_trace scratch;
    struct slice slice;
    struct java_thread *next_spare;
};

/* Whether `duration_ns` is kept: ThreadMXBean's contention monitoring. */
extern bool blocking_is_timed;

void permit_grant(struct permit *permit);
/* Safe while it blocks. False if clock_monotonic_ns reaches the deadline first. */
bool permit_take(struct thread *self, struct permit *permit, uint64_t deadline_ns);
uint64_t deadline_after_ms(int64_t duration_ms);
/* Whether another core can make progress while this one spins. */
bool spinning_can_help(void);

static inline enum thread_status thread_status(const struct thread *thread) {
    return thread->java == NULL ? THREAD_NEW : __atomic_load_n(&thread->java->status, __ATOMIC_ACQUIRE);
}

/* By the thread itself, or by one that has just notified it. Keeps the totals. */
void thread_set_status(struct thread *thread, enum thread_status status);

bool thread_is_interrupted(const struct thread *thread);
/* How `sleep` and `wait` end: throws what Thread.stop has sent, or InterruptedException if `may_throw` and the thread
 * is interrupted. False if it has thrown. */
bool blocking_finish(struct thread *self, bool may_throw, const char *message);

static inline struct java_thread *java_thread_record(const struct object *thread_object) {
    /* Acquire: pairs with the release that publishes the record. */
    return __atomic_load_n(&FIELD_AT(struct java_thread *, thread_object, known.thread_eetop_offset), __ATOMIC_ACQUIRE);
}

#endif
