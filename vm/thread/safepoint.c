/* Safepoints.
 *
 * The handshake. A thread sets `is_running` and then reads `world_is_stopping`; the stopper sets `world_is_stopping`
 * and then reads each `is_running`. All four are sequentially consistent, so one of the two sees the other: a thread
 * that the stopper has once seen safe stays out of the heap. Becoming safe has no fence, so a thread may miss the
 * request and not report; the stopper therefore never sleeps for long without looking again. */
#include "vm/thread/safepoint.h"

#include "vm/base/clock.h"
#include "vm/thread/futex.h"

#include <sched.h>

enum {
    TURN_SLOTS = 256,
    STOPPER_SPIN_NS = 20 * 1000,
    STOPPER_NAP_NS = 1000 * 1000,
    /* Back-to-back pauses leave this long for the threads that the last one held to get going. */
    FAIRNESS_NS = 200 * 1000,
};

uint32_t world_is_stopping;
uint64_t world_stop_count;

/* Stoppers take turns by ticket, so that one in a loop cannot starve another. The holder of ticket n waits until the
 * futex turns[n % TURN_SLOTS] is n, and has the turn until world_resume. */
static uint32_t next_ticket, turns[TURN_SLOTS];
static uint32_t current_ticket; /* guarded by the turn, as is the next */
static uint64_t resumed_ns;
static uint32_t stopper_is_asleep; /* a futex */
static uint32_t held_count;        /* threads in world_await_resume */

void thread_report_safe(void) {
    /* Sequentially consistent: either the stopper's last look sees us safe, or we see it asleep. */
    if (__atomic_exchange_n(&stopper_is_asleep, 0, __ATOMIC_SEQ_CST))
        futex_wake_one(&stopper_is_asleep);
}

void world_await_resume(void) {
    /* Sequentially consistent: either world_resume sees the count, or we see the world running. */
    __atomic_add_fetch(&held_count, 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST))
        futex_wait(&world_is_stopping, 1, NO_DEADLINE);
    __atomic_sub_fetch(&held_count, 1, __ATOMIC_RELAXED);
}

/* Leaves the thread safe if a pause is under way. */
static bool try_to_run(struct thread *self) {
    __atomic_store_n(&self->is_running, 1, __ATOMIC_SEQ_CST);
    if (!__atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST) || self->critical_depth != 0) {
        self->idleness = 0;
        return true;
    }
    thread_enter_safe(self);
    return false;
}

void thread_await_resume(struct thread *self) {
    while (!try_to_run(self))
        world_await_resume();
}

void thread_poll(struct thread *self) {
    /* Sequentially consistent: a request that this store overwrites has set a flag that we read below. */
    __atomic_store_n(&self->poll_limit, self->stack.end, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST))
        thread_await_resume(self);
    while (__atomic_load_n(&self->is_suspended, __ATOMIC_SEQ_CST)) {
        thread_enter_safe(self);
        futex_wait(&self->is_suspended, 1, NO_DEADLINE);
        thread_leave_safe(self);
    }
    if (self->sent_exception != 0) {
        self->exception = self->sent_exception;
        self->sent_exception = 0;
    }
}

/* How many of the first `count` threads to look at next time: those past it are safe. A thread that detaches is
 * replaced by the last in the list, so no running thread moves up. */
static size_t count_unsettled(const struct thread *self, size_t count) {
    threads_lock();
    size_t attached;
    struct thread *const *threads = threads_all(&attached);
    if (count > attached)
        count = attached;
    while (count > 0 &&
           (threads[count - 1] == self || !__atomic_load_n(&threads[count - 1]->is_running, __ATOMIC_SEQ_CST)))
        count--;
    threads_unlock();
    return count;
}

/* Returns the length of the part of the list that holds the running threads. */
static size_t request_stop(const struct thread *self) {
    size_t count, unsettled = 0;
    threads_lock();
    __atomic_store_n(&world_is_stopping, 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&world_stop_count, 1, __ATOMIC_SEQ_CST);
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (threads[i] != self && __atomic_load_n(&threads[i]->is_running, __ATOMIC_SEQ_CST)) {
            thread_request_poll(threads[i]);
            unsettled = i + 1;
        }
    }
    threads_unlock();
    return unsettled;
}

static void await_threads(const struct thread *self, size_t unsettled) {
    uint64_t spin_end_ns = clock_monotonic_ns() + STOPPER_SPIN_NS;
    while ((unsettled = count_unsettled(self, unsettled)) != 0) {
        uint64_t now_ns = clock_monotonic_ns();
        if (now_ns < spin_end_ns) {
            __builtin_ia32_pause();
            continue;
        }
        /* The rest are waiting for a core, so give up ours. */
        __atomic_store_n(&stopper_is_asleep, 1, __ATOMIC_SEQ_CST);
        if (count_unsettled(self, unsettled) != 0)
            futex_wait(&stopper_is_asleep, 1, now_ns + STOPPER_NAP_NS);
        __atomic_store_n(&stopper_is_asleep, 0, __ATOMIC_RELAXED);
    }
}

static void take_turn(struct thread *self) {
    /* Sequentially consistent: either pass_turn sees our ticket, or we see our turn. */
    uint32_t ticket = __atomic_fetch_add(&next_ticket, 1, __ATOMIC_SEQ_CST), *turn = &turns[ticket % TURN_SLOTS];
    for (uint32_t shown; (shown = __atomic_load_n(turn, __ATOMIC_SEQ_CST)) != ticket;) {
        if (self != NULL)
            thread_enter_safe(self);
        futex_wait(turn, shown, NO_DEADLINE);
        if (self != NULL)
            thread_leave_safe(self);
    }
}

static void pass_turn(void) {
    uint32_t ticket = ++current_ticket, *turn = &turns[ticket % TURN_SLOTS];
    __atomic_store_n(turn, ticket, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&next_ticket, __ATOMIC_SEQ_CST) != ticket)
        futex_wake_all(turn);
}

uint64_t world_stop(struct thread *self) {
    take_turn(self);
    while (__atomic_load_n(&held_count, __ATOMIC_RELAXED) != 0 && clock_uptime_ns() < resumed_ns + FAIRNESS_NS)
        sched_yield();
    uint64_t requested_ns = clock_uptime_ns();
    size_t unsettled = request_stop(self);
    if (unsettled != 0)
        await_threads(self, unsettled);
    return requested_ns;
}

void world_resume(struct thread *self) {
    (void)self;
    resumed_ns = clock_uptime_ns();
    __atomic_store_n(&world_is_stopping, 0, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&held_count, __ATOMIC_SEQ_CST) != 0)
        futex_wake_all(&world_is_stopping);
    pass_turn();
}

/* The thread is safe and holds the mutex. */
static void run_holding(struct thread *self, pthread_mutex_t *mutex) {
    while (!try_to_run(self)) {
        pthread_mutex_unlock(mutex);
        world_await_resume();
        pthread_mutex_lock(mutex);
    }
}

void thread_lock(struct thread *self, pthread_mutex_t *mutex) {
    if (pthread_mutex_trylock(mutex) == 0)
        return;
    thread_enter_safe(self);
    pthread_mutex_lock(mutex);
    run_holding(self, mutex);
}

void thread_wait(struct thread *self, pthread_cond_t *condition, pthread_mutex_t *mutex) {
    thread_enter_safe(self);
    pthread_cond_wait(condition, mutex);
    run_holding(self, mutex);
}
