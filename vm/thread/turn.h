/* One thread at a time may stop others, whether all of them (safepoint.c) or one by one (handshake.c): it is said to
 * have the turn. So two threads never wait for each other to stop, and no pause begins during a handshake. */
#ifndef VM_THREAD_TURN_H
#define VM_THREAD_TURN_H

#include "vm/thread/thread.h"

/* Turns are given in the order of asking. `self` is safe while it waits; it is NULL if the caller is not attached. */
void turn_take(struct thread *self);
void turn_pass(void);

/* By the thread that has the turn: returns when `is_settled` does. That is asked again after each `turn_wake_holder`,
 * and in any case every millisecond. */
void turn_await(bool (*is_settled)(void *context), void *context);
void turn_wake_holder(void);

/* Around the sleep of a thread that has been stopped. Once it is released, the next turn gives it time to get going, so
 * that stops in quick succession do not starve it. */
void turn_begin_sleep(void);
void turn_end_sleep(void);
bool turn_has_sleepers(void);

#endif
