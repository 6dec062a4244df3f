/* The turn is a ticket lock, so that a thread that stops others in a loop cannot starve another that wants to. */
#include "vm/thread/turn.h"

#include "vm/base/clock.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

#include <sched.h>

enum {
    TURN_SLOTS = 256,
    HOLDER_SPIN_NS = 20 * 1000,
    HOLDER_NAP_NS = 1000 * 1000,
    FAIRNESS_NS = 200 * 1000, /* the most that a turn waits for the threads that the last one released */
};

/* The thread with ticket n has the turn when the futex turns[n % TURN_SLOTS] is n. */
static uint32_t next_ticket, turns[TURN_SLOTS];
static uint32_t current_ticket; /* guarded by the turn, as is the next */
static uint64_t passed_ns;
static uint32_t holder_is_asleep; /* a futex */
static uint32_t sleeper_count;

void turn_take(struct thread *self) {
    /* Sequentially consistent: either turn_pass sees our ticket, or we see our turn. */
    uint32_t ticket = __atomic_fetch_add(&next_ticket, 1, __ATOMIC_SEQ_CST), *turn = &turns[ticket % TURN_SLOTS];
    for (uint32_t shown; (shown = __atomic_load_n(turn, __ATOMIC_SEQ_CST)) != ticket;) {
        if (self != NULL)
            thread_enter_safe(self);
        futex_wait(turn, shown, NO_DEADLINE);
        if (self != NULL)
            thread_leave_safe(self);
    }
    ASSERT(ticket == current_ticket);
    while (turn_has_sleepers() && clock_monotonic_ns() < passed_ns + FAIRNESS_NS)
        sched_yield();
}

void turn_pass(void) {
    passed_ns = clock_monotonic_ns();
    uint32_t ticket = ++current_ticket, *turn = &turns[ticket % TURN_SLOTS];
    __atomic_store_n(turn, ticket, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&next_ticket, __ATOMIC_SEQ_CST) != ticket)
        futex_wake_all(turn);
}

void turn_await(bool (*is_settled)(void *context), void *context) {
    uint64_t spin_end_ns = clock_monotonic_ns() + HOLDER_SPIN_NS;
    while (!is_settled(context)) {
        uint64_t now_ns = clock_monotonic_ns();
        if (now_ns < spin_end_ns) {
            __builtin_ia32_pause();
            continue;
        }
        /* The threads that have not answered are waiting for a core, so give up ours. */
        __atomic_store_n(&holder_is_asleep, 1, __ATOMIC_SEQ_CST);
        if (!is_settled(context))
            futex_wait(&holder_is_asleep, 1, now_ns + HOLDER_NAP_NS);
        __atomic_store_n(&holder_is_asleep, 0, __ATOMIC_RELAXED);
    }
}

void turn_wake_holder(void) {
    /* Sequentially consistent: either the holder's last look sees what we have done, or we see it asleep. */
    if (__atomic_exchange_n(&holder_is_asleep, 0, __ATOMIC_SEQ_CST))
        futex_wake_one(&holder_is_asleep);
}

/* Sequentially consistent: either the thread that releases us sees the count, or we see that we are released. */
void turn_begin_sleep(void) {
    __atomic_add_fetch(&sleeper_count, 1, __ATOMIC_SEQ_CST);
}

void turn_end_sleep(void) {
    __atomic_sub_fetch(&sleeper_count, 1, __ATOMIC_RELAXED);
}

bool turn_has_sleepers(void) {
    return __atomic_load_n(&sleeper_count, __ATOMIC_SEQ_CST) != 0;
}
