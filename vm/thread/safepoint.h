/* Stopping the world. A running thread stops at its next poll; a safe one is stopped already, and waits if it tries
 * to run again. To stop one thread, see handshake.h. A C lock that is held across a safepoint must be taken with
 * `thread_lock`. */
#ifndef VM_THREAD_SAFEPOINT_H
#define VM_THREAD_SAFEPOINT_H

#include "vm/thread/thread.h"
#include "vm/thread/turn.h"

/* Not 0 from a request to stop until the threads are released; a futex. */
extern uint32_t world_is_stopping __attribute__((visibility("hidden")));
/* Rises after `world_is_stopping` is set: a safe thread that sees neither change around a read saw nothing move. */
extern uint64_t world_stop_count __attribute__((visibility("hidden")));

ALWAYS_INLINE bool thread_is_running(const struct thread *thread) {
    return __atomic_load_n(&thread->is_running, __ATOMIC_SEQ_CST);
}

/* Whether a stop of the world or a handshake wants something of the thread. */
ALWAYS_INLINE bool thread_is_wanted(const struct thread *thread) {
    return __atomic_load_n(&world_is_stopping, __ATOMIC_SEQ_CST) |
           __atomic_load_n(&thread->handshake, __ATOMIC_SEQ_CST);
}

/* Before native code or a wait. */
ALWAYS_INLINE void thread_enter_safe(struct thread *self) {
    /* Release: whoever sees the thread safe sees its roots and its writes to the heap. */
    __atomic_store_n(&self->is_running, 0, __ATOMIC_RELEASE);
    if (UNLIKELY(thread_is_wanted(self)))
        turn_wake_holder();
}

/* On false, the thread must call `thread_await_resume` before it touches the heap. */
ALWAYS_INLINE bool thread_try_to_run(struct thread *self) {
    /* Sequentially consistent: see "Running and safe" in safepoint.c. */
    __atomic_store_n(&self->is_running, 1, __ATOMIC_SEQ_CST);
    if (UNLIKELY(thread_is_wanted(self)))
        return false;
    self->idleness = 0;
    return true;
}

/* Waits out a pause, and does its part in a handshake. */
void thread_await_resume(struct thread *self);

/* After native code or a wait. */
ALWAYS_INLINE void thread_leave_safe(struct thread *self) {
    if (!thread_try_to_run(self))
        thread_await_resume(self);
}

/* Makes the thread call `thread_poll` soon. */
ALWAYS_INLINE void thread_request_poll(struct thread *thread) {
    __atomic_store_n(&thread->poll_limit, NULL, __ATOMIC_SEQ_CST);
}

/* Called when `poll_limit` is NULL: waits out a pause or a handshake, and restores the limit. It may return with an
 * exception pending that another thread sent, in place of any that was. */
void thread_poll(struct thread *self);

/* `self` is NULL on a thread that is not attached. One caller at a time succeeds; the others wait, safe, for their
 * turn. Returns when the request to stop was made, as clock_uptime_ns gives it. */
uint64_t world_stop(struct thread *self);
void world_resume(struct thread *self);
void world_resume_keeping_turn(void); /* The caller goes on to a handshake, and then calls `turn_pass`. */
/* For a thread that is safe or not attached: returns when no pause is under way. */
void world_await_resume(void);

/* pthread_mutex_lock and pthread_cond_wait, safe while they block. They do not hold the mutex while they wait out a
 * pause, so the pause may take it. */
void thread_lock(struct thread *self, pthread_mutex_t *mutex);
void thread_wait(struct thread *self, pthread_cond_t *condition, pthread_mutex_t *mutex);

#endif
