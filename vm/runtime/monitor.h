/* Java's monitors. A light lock is two header bits and an entry on the owner's lock stack; under contention, for
 * `wait`, or when that stack is full, it inflates to a monitor in a side table. The header is never displaced.
 * The owner is a Java thread: nothing in an object or a monitor names the system thread that it runs on.
 * A monitor is reclaimed as soon as no thread holds it or waits for it. */
#ifndef VM_RUNTIME_MONITOR_H
#define VM_RUNTIME_MONITOR_H

#include "vm/thread/thread.h"

enum lock_state { LOCK_FREE = 0, LOCK_LIGHT = 1, LOCK_INFLATED = 2 };

/* The fast paths, which compiled code repeats inline, handle a lock that is free or was the last one taken. On false,
 * call the functions below. A lock taken again is pushed again. */
ALWAYS_INLINE bool monitor_try_enter(struct thread *thread, struct object *object) {
    uint32_t count = thread->locks.count;
    if (UNLIKELY(count == LOCK_STACK_DEPTH))
        return false;
    uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
    if ((status & STATUS_LOCK_MASK) == LOCK_FREE) {
        /* Acquire: pairs with the release in monitor_try_exit. */
        if (!__atomic_compare_exchange_n(&object->status, &status, status | LOCK_LIGHT, false, __ATOMIC_ACQUIRE,
                                         __ATOMIC_RELAXED))
            return false;
    } else if (count == 0 || thread->locks.objects[count - 1] != ref_encode(object)) {
        return false;
    }
    thread->locks.objects[count] = ref_encode(object);
    thread->locks.count = count + 1;
    return true;
}

/* Entries for one object are adjacent on the lock stack. */
ALWAYS_INLINE bool monitor_try_exit(struct thread *thread, struct object *object) {
    uint32_t count = thread->locks.count;
    if (UNLIKELY(count == 0 || thread->locks.objects[count - 1] != ref_encode(object)))
        return false;
    if (count == 1 || thread->locks.objects[count - 2] != ref_encode(object)) {
        uint32_t unlocked = __atomic_load_n(&object->status, __ATOMIC_RELAXED) & ~(uint32_t)STATUS_LOCK_MASK;
        uint32_t light = unlocked | LOCK_LIGHT;
        if (!__atomic_compare_exchange_n(&object->status, &light, unlocked, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return false;
    }
    thread->locks.count = count - 1;
    return true;
}

/* The object is not null. Those that return false have thrown. `monitor_exit` reaches a safepoint only to throw. */
void monitor_enter(struct thread *self, struct handle object);
bool monitor_exit(struct thread *self, struct handle object);
bool monitor_wait(struct thread *self, struct handle object, int64_t timeout_ms);
bool monitor_notify(struct thread *self, struct handle object, bool all);
bool monitor_is_held(const struct thread *thread, struct object *object);
/* Gives up whatever the thread still holds, as JNI allows when it detaches. */
void monitor_exit_all(struct thread *thread);
/* Counts all the thread's holds in monitors, and so empties its lock stack. */
void monitors_inflate_held(struct thread *thread);

/* The usual steps for a busy lock, with no safepoint. If they succeed they have run a locked instruction, and if not
 * they have changed nothing. */
bool monitor_enter_if_inflated(struct thread *thread, struct object *object);
bool monitor_exit_if_inflated(struct thread *thread, struct object *object);

/* What `monitor_enter` does before it blocks. False if the lock is still another thread's after a short spin. */
bool monitor_enter_briefly(struct thread *thread, struct object *object);

/* For the instruction at the anchor, in an interpreted frame. A virtual thread that can unmount does so rather than
 * block its carrier; see `continuation_has_left`. */
void monitor_enter_or_unmount(struct thread *self, struct handle object);
bool monitor_wait_or_unmount(struct thread *self, struct handle object, int64_t timeout_ms);

/* When such a thread is mounted again. It owns the monitor now, unless it is still blocked and must unmount at once. */
enum resumption { RESUMPTION_BLOCKED, RESUMPTION_ENTERED, RESUMPTION_NOT_NOTIFIED };
struct waiter;
enum resumption monitor_resume(struct thread *thread, struct waiter *waiter);

#endif
