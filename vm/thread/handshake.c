/* A handshake sets a thread's `handshake` word and then reads its `is_running`, as a stop of the world does with its
 * own flag: see "Running and safe" in safepoint.c. So a thread that was seen safe finds the word set before it runs.
 * Either side may then take on an operation that is due; a compare-and-swap of the word decides which. */
#include "vm/thread/handshake.h"

#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"
#include "vm/thread/turn.h"

enum handshake_state {
    HANDSHAKE_NONE,
    HANDSHAKE_DUE,    /* the operation has yet to run for this thread */
    HANDSHAKE_HELD,   /* it must not run */
    HANDSHAKE_ASLEEP, /* the same, and it is waiting to be woken */
};

/* The thread that `handshake_hold` has asked, if any. Guarded by threads_lock until that thread has been seen safe. */
static struct thread *held;

/* The call of `handshake_all` that is under way. Written before any thread's word says that it is due. */
static struct {
    handshake_operation *operation;
    void *context;
    size_t due_count; /* operations that have not finished; sequentially consistent */
} request;

static bool change_state(struct thread *thread, uint32_t from, uint32_t to) {
    return __atomic_compare_exchange_n(&thread->handshake, &from, to, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static uint32_t state_of(const struct thread *thread) {
    return __atomic_load_n(&thread->handshake, __ATOMIC_SEQ_CST);
}

static void ask(struct thread *thread, enum handshake_state state) {
    ASSERT(state_of(thread) == HANDSHAKE_NONE);
    __atomic_store_n(&thread->handshake, state, __ATOMIC_SEQ_CST);
    if (thread_is_running(thread))
        thread_request_poll(thread);
}

/* The thread may end as soon as its word is clear. Waking an address that nobody waits on is harmless. */
static void release(struct thread *thread) {
    thread->idleness = 0; /* Its frames may have been changed. */
    if (__atomic_exchange_n(&thread->handshake, HANDSHAKE_NONE, __ATOMIC_SEQ_CST) == HANDSHAKE_ASLEEP)
        futex_wake_one(&thread->handshake);
}

static bool is_held_or_gone(__attribute__((unused)) void *context) {
    threads_lock();
    bool is_settled = held == NULL || !thread_is_running(held);
    threads_unlock();
    return is_settled;
}

struct thread *handshake_hold(struct thread *self, thread_finder *find, void *context) {
    turn_take(self);
    threads_lock();
    ASSERT(held == NULL);
    struct thread *thread = find(context);
    if (thread == NULL || thread == self) {
        threads_unlock();
        return thread;
    }
    held = thread;
    ask(thread, HANDSHAKE_HELD);
    threads_unlock();
    turn_await(is_held_or_gone, NULL);
    return held;
}

void handshake_release(void) {
    if (held != NULL)
        release(held);
    held = NULL;
    turn_pass();
}

static void finish_one(void) {
    __atomic_sub_fetch(&request.due_count, 1, __ATOMIC_SEQ_CST);
}

/* Holds and returns the last safe thread before `*position` in the list whose operation is due, or NULL. A thread that
 * detaches is replaced by the last in the list, so no thread moves up past a search that goes down. */
static struct thread *hold_next_safe(size_t *position) {
    struct thread *found = NULL;
    threads_lock();
    size_t count;
    struct thread *const *threads = threads_all(&count);
    if (*position > count)
        *position = count;
    while (found == NULL && *position > 0) {
        struct thread *thread = threads[--*position];
        if (state_of(thread) == HANDSHAKE_DUE && !thread_is_running(thread) &&
            change_state(thread, HANDSHAKE_DUE, HANDSHAKE_HELD))
            found = thread;
    }
    threads_unlock();
    return found;
}

/* Returns whether all are done. A thread that was running may have become safe without polling. */
static bool run_for_safe_threads(__attribute__((unused)) void *context) {
    size_t position = SIZE_MAX;
    for (struct thread *thread; (thread = hold_next_safe(&position)) != NULL;) {
        request.operation(request.context, thread);
        release(thread);
        finish_one();
    }
    return __atomic_load_n(&request.due_count, __ATOMIC_SEQ_CST) == 0;
}

void handshake_ask_all(handshake_operation *operation, void *context) {
    threads_lock();
    size_t count;
    struct thread *const *threads = threads_all(&count);
    request.operation = operation;
    request.context = context;
    __atomic_store_n(&request.due_count, count, __ATOMIC_SEQ_CST);
    for (size_t i = 0; i < count; i++)
        ask(threads[i], HANDSHAKE_DUE);
    threads_unlock();
}

void handshake_await_all(void) {
    turn_await(run_for_safe_threads, NULL);
}

void handshake_all(struct thread *self, handshake_operation *operation, void *context) {
    turn_take(self);
    handshake_ask_all(operation, context);
    if (self != NULL)
        handshake_answer(self);
    handshake_await_all();
    turn_pass();
}

bool handshake_answer(struct thread *self) {
    uint32_t state = state_of(self);
    if (state != HANDSHAKE_DUE || !change_state(self, HANDSHAKE_DUE, HANDSHAKE_NONE))
        return state == HANDSHAKE_NONE;
    request.operation(request.context, self);
    finish_one();
    turn_wake_holder();
    return true;
}

void handshake_await_release(struct thread *self) {
    turn_begin_sleep();
    change_state(self, HANDSHAKE_HELD, HANDSHAKE_ASLEEP);
    while (state_of(self) == HANDSHAKE_ASLEEP)
        futex_wait(&self->handshake, HANDSHAKE_ASLEEP, NO_DEADLINE);
    turn_end_sleep();
}

void handshake_excuse(struct thread *self) {
    uint32_t state = state_of(self);
    if (state == HANDSHAKE_NONE)
        return;
    if (state == HANDSHAKE_DUE) {
        finish_one();
    } else {
        ASSERT(held == self);
        held = NULL;
    }
    turn_wake_holder();
}
