/* Permits, and on them sleeping, parking and interrupting. */
#include "vm/runtime/blocking.h"

#include "vm/base/clock.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/thread_holder.h"
#include "vm/runtime/threads.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

#include <sched.h>

enum { PERMIT_ABSENT, PERMIT_GRANTED, PERMIT_AWAITED };
enum { SPIN_NS = 25 * 1000, FAILED_SPIN_CREDITS = 128 };

bool blocking_is_timed;

bool spinning_can_help(void) {
    static int core_count; /* Relaxed: every thread would store the same. */
    int count = __atomic_load_n(&core_count, __ATOMIC_RELAXED);
    if (count == 0) {
        cpu_set_t cores;
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
        __atomic_store_n(&core_count, count, __ATOMIC_RELAXED);
    }
    return count > 1;
}

void permit_grant(struct permit *permit) {
    /* Sequentially consistent, as is taking it: the taker then sees why it was woken. */
    if (__atomic_exchange_n(&permit->state, PERMIT_GRANTED, __ATOMIC_SEQ_CST) == PERMIT_AWAITED)
        futex_wake_one(&permit->state);
}

static bool is_granted(const struct permit *permit) {
    return __atomic_load_n(&permit->state, __ATOMIC_RELAXED) == PERMIT_GRANTED;
}

static bool take_if_granted(struct permit *permit) {
    return __atomic_exchange_n(&permit->state, PERMIT_ABSENT, __ATOMIC_SEQ_CST) == PERMIT_GRANTED;
}

static void sleep_on(struct permit *permit, uint64_t deadline_ns, bool (*wait)(uint32_t *, uint32_t, uint64_t)) {
    uint32_t absent = PERMIT_ABSENT;
    __atomic_compare_exchange_n(&permit->state, &absent, PERMIT_AWAITED, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    while (!is_granted(permit) && wait(&permit->state, PERMIT_AWAITED, deadline_ns)) {
    }
}

static bool spin_on(const struct permit *permit, uint64_t deadline_ns) {
    uint64_t end_ns = clock_monotonic_ns() + SPIN_NS;
    while (!is_granted(permit) && clock_monotonic_ns() < (end_ns < deadline_ns ? end_ns : deadline_ns))
        __builtin_ia32_pause();
    return is_granted(permit);
}

/* A sleep and its wake-up cost more than a short wait does. But a spin is wasted if the wait is long, or if the thread
 * that will grant the permit needs this core. So each wait earns a credit, and a failed spin costs many. */
static void await(struct permit *permit, uint64_t deadline_ns) {
    if (permit->spin_credit < 2 * FAILED_SPIN_CREDITS)
        permit->spin_credit++;
    if (permit->spin_credit >= FAILED_SPIN_CREDITS && spinning_can_help()) {
        if (spin_on(permit, deadline_ns))
            return;
        permit->spin_credit -= FAILED_SPIN_CREDITS;
    }
    sleep_on(permit, deadline_ns, futex_wait);
}

bool permit_take(struct thread *self, struct permit *permit, uint64_t deadline_ns) {
    if (!is_granted(permit)) {
        thread_enter_safe(self);
        await(permit, deadline_ns);
        thread_leave_safe(self);
    }
    return take_if_granted(permit);
}

static uint64_t ms_to_ns(int64_t duration_ms) {
    return duration_ms > INT64_MAX / NS_PER_MS ? INT64_MAX : (uint64_t)duration_ms * NS_PER_MS;
}

uint64_t deadline_after_ms(int64_t duration_ms) {
    return clock_monotonic_ns() + ms_to_ns(duration_ms);
}

static struct wait_totals *totals_for(struct java_thread *java, enum thread_status status) {
    if (status == THREAD_BLOCKED)
        return &java->blocked;
    return status > THREAD_RUNNABLE ? &java->waited : NULL;
}

void thread_set_status(struct thread *thread, enum thread_status status) {
    enum thread_status previous = thread_status(thread);
    if (thread->platform_object == 0 || status == previous)
        return;
    struct java_thread *java = thread->java;
    struct wait_totals *ended = totals_for(java, previous), *begun = totals_for(java, status);
    uint64_t now_ns = blocking_is_timed ? clock_monotonic_ns() : 0;
    if (ended != NULL && java->idle_since_ns != 0 && now_ns != 0)
        ended->duration_ns += now_ns - java->idle_since_ns;
    java->idle_since_ns = begun == NULL ? 0 : now_ns;
    if (begun != NULL)
        begun->count++;
    __atomic_store_n(&java->status, status, __ATOMIC_RELEASE);
    /* Release: the field is volatile. */
    __atomic_store_n(&FIELD_AT(int32_t, thread_holder(thread_java_object(thread)), known.thread_holder_status_offset),
                     status, __ATOMIC_RELEASE);
}

static uint8_t *interrupt_flag(const struct thread *thread) {
    return &FIELD_AT(uint8_t, thread_java_object(thread), known.thread_interrupted_offset);
}

bool thread_is_interrupted(const struct thread *thread) {
    return thread->platform_object != 0 && __atomic_load_n(interrupt_flag(thread), __ATOMIC_SEQ_CST);
}

bool blocking_finish(struct thread *self, bool may_throw, const char *message) {
    if (may_throw && thread_is_interrupted(self)) {
        __atomic_store_n(interrupt_flag(self), 0, __ATOMIC_SEQ_CST);
        if (message == NULL)
            throw_plain(self, EXC_INTERRUPTED);
        else
            throw_new(self, EXC_INTERRUPTED, "%s", message);
    }
    if (__atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL)
        thread_poll(self);
    return !exception_pending(self);
}

bool java_thread_sleep(struct thread *self, int64_t duration_ns) {
    if (duration_ns < 0) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "timeout value is negative");
        return false;
    }
    if (!thread_is_interrupted(self)) {
        thread_set_status(self, THREAD_SLEEPING);
        if (duration_ns == 0) {
            thread_enter_safe(self);
            sched_yield();
            thread_leave_safe(self);
        } else {
            uint64_t deadline_ns = clock_monotonic_ns() + (uint64_t)duration_ns;
            while (permit_take(self, &self->java->wakeup, deadline_ns) && !thread_is_interrupted(self)) {
            }
        }
        thread_set_status(self, THREAD_RUNNABLE);
    }
    return blocking_finish(self, true, "sleep interrupted");
}

void java_thread_park(struct thread *self, bool is_absolute, int64_t time) {
    struct permit *permit = &self->java->park_permit;
    if (take_if_granted(permit) || thread_is_interrupted(self) || time < 0 || (is_absolute && time == 0))
        return;
    thread_set_status(self, time == 0 ? THREAD_PARKED : THREAD_PARKED_TIMED);
    if (is_absolute) {
        thread_enter_safe(self);
        sleep_on(permit, ms_to_ns(time), futex_wait_wall);
        thread_leave_safe(self);
        take_if_granted(permit);
    } else {
        permit_take(self, permit, time == 0 ? NO_DEADLINE : clock_monotonic_ns() + (uint64_t)time);
    }
    thread_set_status(self, THREAD_RUNNABLE);
    blocking_finish(self, false, NULL);
}

void java_thread_unpark(struct object *thread_object) {
    struct java_thread *java = java_thread_record(thread_object);
    if (java != NULL)
        permit_grant(&java->park_permit);
}

void java_thread_interrupt(struct object *thread_object) {
    struct java_thread *java = java_thread_record(thread_object);
    if (java != NULL) {
        permit_grant(&java->wakeup);
        permit_grant(&java->park_permit);
    }
}
