/* Safepoints.
 *
 * Running and safe. A thread sets `is_running` and then reads `world_is_stopping`; the stopper sets `world_is_stopping`
 * and then reads each `is_running`. All four are sequentially consistent, so one of the two sees the other: a thread
 * that the stopper has once seen safe stays out of the heap. Becoming safe has no fence, so a thread may miss the
 * request and not wake the stopper, which therefore never sleeps for long without looking again. */
#include "vm/thread/safepoint.h"

#include "vm/base/clock.h"
#include "vm/thread/futex.h"
#include "vm/thread/handshake.h"

uint32_t world_is_stopping;
uint64_t world_stop_count;

void world_await_resume(void) {
    turn_begin_sleep();
    while (__atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST))
        futex_wait(&world_is_stopping, 1, NO_DEADLINE);
    turn_end_sleep();
}

void thread_await_resume(struct thread *self) {
    for (;;) {
        if (__atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST)) {
            thread_enter_safe(self);
            world_await_resume();
        } else if (!handshake_answer(self)) {
            thread_enter_safe(self);
            handshake_await_release(self);
        } else {
            break;
        }
        __atomic_store_n(&self->is_running, 1, __ATOMIC_SEQ_CST);
    }
    self->idleness = 0;
}

void thread_poll(struct thread *self) {
    ASSERT(thread_is_running(self));
    /* Sequentially consistent: a request that this store overwrites has set a flag that we read below. */
    __atomic_store_n(&self->poll_limit, self->stack.end, __ATOMIC_SEQ_CST);
    thread_await_resume(self);
    while (__atomic_load_n(&self->is_suspended, __ATOMIC_SEQ_CST)) {
        thread_enter_safe(self);
        futex_wait(&self->is_suspended, 1, NO_DEADLINE);
        thread_leave_safe(self);
    }
    if (self->watch.look != NULL)
        self->watch.look(self);
    if (self->sent_exception != 0) {
        root_store(&self->exception, root_load(&self->sent_exception));
        self->sent_exception = 0;
    }
}

struct stop {
    const struct thread *stopper;
    size_t unsettled_count; /* the threads past this position in the list are safe */
};

/* A thread that detaches is replaced by the last in the list, so no running thread moves up. */
static bool are_all_safe(void *context) {
    struct stop *stop = context;
    threads_lock();
    size_t count;
    struct thread *const *threads = threads_all(&count);
    if (count > stop->unsettled_count)
        count = stop->unsettled_count;
    while (count > 0 && (threads[count - 1] == stop->stopper || !thread_is_running(threads[count - 1])))
        count--;
    threads_unlock();
    stop->unsettled_count = count;
    return count == 0;
}

static struct stop request_stop(const struct thread *self) {
    struct stop stop = {.stopper = self};
    threads_lock();
    __atomic_store_n(&world_is_stopping, 1, __ATOMIC_SEQ_CST);
    __atomic_add_fetch(&world_stop_count, 1, __ATOMIC_SEQ_CST);
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (threads[i] != self && thread_is_running(threads[i])) {
            thread_request_poll(threads[i]);
            stop.unsettled_count = i + 1;
        }
    }
    threads_unlock();
    return stop;
}

uint64_t world_stop(struct thread *self) {
    turn_take(self);
    ASSERT(!world_is_stopping);
    uint64_t requested_ns = clock_uptime_ns();
    struct stop stop = request_stop(self);
    if (stop.unsettled_count != 0)
        turn_await(are_all_safe, &stop);
    return requested_ns;
}

void world_resume_keeping_turn(void) {
    ASSERT(world_is_stopping);
    __atomic_store_n(&world_is_stopping, 0, __ATOMIC_SEQ_CST);
    if (turn_has_sleepers())
        futex_wake_all(&world_is_stopping);
}

void world_resume(struct thread *self) {
    (void)self;
    world_resume_keeping_turn();
    turn_pass();
}

/* The thread is safe and holds the mutex. It lets go of that for as long as it may not run. */
static void run_holding(struct thread *self, pthread_mutex_t *mutex) {
    while (!thread_try_to_run(self)) {
        pthread_mutex_unlock(mutex);
        thread_await_resume(self);
        thread_enter_safe(self);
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
