/* The VM's side of java.lang.VirtualThread. The library schedules, parks and interrupts virtual threads. The VM steps
 * in only for monitors: it unmounts a thread itself, tells the library why, and later tells it whom to resume. */
#ifndef VM_RUNTIME_VIRTUAL_THREAD_H
#define VM_RUNTIME_VIRTUAL_THREAD_H

#include "vm/runtime/blocking.h"

static inline lock_owner virtual_thread_as_owner(const struct object *thread_object) {
    return 2 * FIELD_AT(uint64_t, thread_object, known.thread_tid_offset) + 1;
}

static inline int64_t virtual_thread_id_of(lock_owner owner) {
    return (int64_t)(owner / 2);
}

/* False while the library is parking it or making it yield. */
bool virtual_thread_is_running(struct object *thread_object);
/* A mounted one is THREAD_RUNNABLE; its carrier knows better. */
enum thread_status virtual_thread_status(struct object *thread_object);

/* By the thread itself, which unmounts next. */
void virtual_thread_begin_blocking(struct object *thread_object);
void virtual_thread_begin_waiting(struct object *thread_object, int64_t timeout_ms);

/* It has been moved from a monitor's wait set to its entry list. */
void virtual_thread_notify(struct object *thread_object);
/* Has the library resume it, to try for the monitor again. */
void virtual_thread_unblock(struct mutator *mutator, struct object *thread_object);
/* For the library's thread that does so. Blocks until there are any, and returns the first; `next` links the rest. */
struct object *virtual_threads_take_unblocked(struct thread *self);

#endif
