/* Entering, leaving, waiting and notifying (JLS 17.1, 17.2), past the inline paths.
 *
 * A thread's hold on a lock is counted on its lock stack or in the monitor, never in both. An exit hands nothing over:
 * it wakes one successor, who competes with newcomers, so a busy lock does not wait for the scheduler. */
#include "vm/runtime/monitor.h"

#include "vm/runtime/blocking.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor_table.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

enum { FIRST_BACKOFF_PAUSES = 4, LAST_BACKOFF_PAUSES = 128 };

static enum lock_state lock_state(const struct object *object) {
    return __atomic_load_n(&object->status, __ATOMIC_RELAXED) & STATUS_LOCK_MASK;
}

static void ring_add_last(struct waiter **ring, struct waiter *waiter) {
    if (*ring == NULL) {
        *ring = waiter->next = waiter->previous = waiter;
        return;
    }
    waiter->next = *ring;
    waiter->previous = (*ring)->previous;
    waiter->next->previous = waiter->previous->next = waiter;
}

static void ring_remove(struct waiter **ring, struct waiter *waiter) {
    waiter->next->previous = waiter->previous;
    waiter->previous->next = waiter->next;
    if (*ring == waiter)
        *ring = waiter->next == waiter ? NULL : waiter->next;
}

/* The position of the object's last entry on the lock stack, or -1. */
static int stack_find(const struct thread *thread, const struct object *object) {
    int position = (int)thread->locks.count - 1;
    while (position >= 0 && thread->locks.objects[position] != ref_encode(object))
        position--;
    return position;
}

static void stack_repeat(struct thread *thread, int position) {
    for (int i = (int)thread->locks.count++; i > position; i--)
        thread->locks.objects[i] = thread->locks.objects[i - 1];
}

static void stack_raise(struct thread *thread, int position) {
    narrow_ref entry = thread->locks.objects[position];
    for (; position + 1 < (int)thread->locks.count; position++)
        thread->locks.objects[position] = thread->locks.objects[position + 1];
    thread->locks.objects[position] = entry;
}

/* Returns how many entries it removed. */
static uint32_t stack_remove_all(struct thread *thread, const struct object *object) {
    uint32_t kept = 0, count = thread->locks.count;
    for (uint32_t i = 0; i < count; i++)
        if (thread->locks.objects[i] != ref_encode(object))
            thread->locks.objects[kept++] = thread->locks.objects[i];
    thread->locks.count = kept;
    return count - kept;
}

static void own(struct monitor *monitor, struct thread *thread, uint64_t count) {
    monitor->owner = thread;
    monitor->count = count;
    thread->java->monitor_count++;
}

/* The object's monitor with the thread's count in it, or NULL if the thread does not hold the lock. */
static struct monitor *claim(struct monitor_bucket *bucket, struct thread *thread, struct object *object) {
    uint32_t count = stack_remove_all(thread, object);
    struct monitor *monitor = count != 0 ? monitor_inflate(bucket, object) : monitor_find(bucket, object);
    if (count != 0)
        own(monitor, thread, count);
    return monitor != NULL && monitor->owner == thread ? monitor : NULL;
}

/* Frees the lock whatever its count, and unlocks the bucket. */
static void release(struct monitor_bucket *bucket, struct monitor *monitor) {
    struct permit *wakeup = NULL;
    monitor->owner->java->monitor_count--;
    monitor->owner = NULL;
    if (monitor->users == 0) {
        monitor_deflate(bucket, monitor);
    } else if (monitor->entry_list != NULL && !monitor->has_successor) {
        struct waiter *successor = monitor->entry_list;
        ring_remove(&monitor->entry_list, successor);
        successor->place = WAITER_SUCCESSOR;
        monitor->has_successor = true;
        wakeup = &successor->thread->java->wakeup;
    }
    monitor_bucket_unlock(bucket);
    if (wakeup != NULL)
        permit_grant(wakeup);
}

static void back_off(unsigned pauses) {
    while (pauses-- > 0)
        __builtin_ia32_pause();
}

/* Blocks until `waiter`, one of the monitor's users, owns it. Called with the bucket locked; unlocks it. */
static void contend(struct thread *self, struct monitor_bucket *bucket, struct monitor *monitor, struct waiter *waiter,
                    uint64_t count) {
    unsigned pauses = FIRST_BACKOFF_PAUSES;
    while (monitor->owner != NULL) {
        bool is_successor = waiter->place == WAITER_SUCCESSOR;
        if (is_successor && pauses <= LAST_BACKOFF_PAUSES && spinning_can_help()) {
            monitor_bucket_unlock(bucket);
            back_off(pauses);
            pauses *= 2;
        } else {
            if (waiter->place != WAITER_IN_ENTRY_LIST)
                ring_add_last(&monitor->entry_list, waiter);
            if (is_successor) { /* It keeps its turn. */
                monitor->entry_list = waiter;
                monitor->has_successor = false;
            }
            waiter->place = WAITER_IN_ENTRY_LIST;
            thread_set_status(self, THREAD_BLOCKED);
            monitor_bucket_unlock(bucket);
            permit_take(self, &self->java->wakeup, NO_DEADLINE);
            pauses = FIRST_BACKOFF_PAUSES;
        }
        monitor_bucket_lock(ref_decode(self->awaited));
    }
    if (waiter->place == WAITER_IN_ENTRY_LIST)
        ring_remove(&monitor->entry_list, waiter);
    else if (waiter->place == WAITER_SUCCESSOR)
        monitor->has_successor = false;
    monitor->users--;
    own(monitor, self, count);
    monitor_bucket_unlock(bucket);
    thread_set_status(self, THREAD_RUNNABLE);
    self->awaited = 0;
}

/* Succeeds if the monitor is free or is the thread's own. */
static bool try_enter_monitor(struct monitor *monitor, struct thread *thread) {
    if (monitor == NULL)
        return false;
    if (monitor->owner == NULL)
        own(monitor, thread, 0);
    if (monitor->owner != thread)
        return false;
    monitor->count++;
    return true;
}

static bool try_enter(struct thread *thread, struct object *object) {
    if (lock_state(object) != LOCK_INFLATED)
        return monitor_try_enter(thread, object);
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    bool is_entered = try_enter_monitor(monitor_find(bucket, object), thread);
    monitor_bucket_unlock(bucket);
    return is_entered;
}

/* The oldest lock goes, because it is the one that will be held for longest. */
static void make_room(struct thread *thread) {
    struct object *oldest = ref_decode(thread->locks.objects[0]);
    struct monitor_bucket *bucket = monitor_bucket_lock(oldest);
    claim(bucket, thread, oldest);
    monitor_bucket_unlock(bucket);
}

void monitor_enter(struct thread *self, struct handle object) {
    struct object *target = handle_get(object);
    if (self->locks.count == LOCK_STACK_DEPTH)
        make_room(self);
    int position = stack_find(self, target);
    if (position >= 0) {
        stack_repeat(self, position);
        return;
    }
    for (unsigned pauses = FIRST_BACKOFF_PAUSES; !try_enter(self, target); pauses *= 2) {
        if (pauses <= LAST_BACKOFF_PAUSES && spinning_can_help() &&
            !__atomic_load_n(&world_is_stopping, __ATOMIC_RELAXED)) {
            back_off(pauses);
            continue;
        }
        struct monitor_bucket *bucket = monitor_bucket_lock(target);
        struct monitor *monitor = monitor_inflate(bucket, target);
        if (monitor != NULL) {
            self->awaited = ref_encode(target);
            monitor->users++;
            contend(self, bucket, monitor, &(struct waiter){.thread = self}, 1);
            return;
        }
        monitor_bucket_unlock(bucket);
    }
}

static bool throw_not_owner(struct thread *self) {
    throw_new(self, EXC_ILLEGAL_MONITOR_STATE, "current thread is not owner");
    return false;
}

static bool try_exit(struct thread *thread, struct object *object) {
    int position = stack_find(thread, object);
    if (position > 0 && thread->locks.objects[position - 1] == ref_encode(object)) {
        stack_raise(thread, position);
        thread->locks.count--;
        return true;
    }
    if (position >= 0 && lock_state(object) == LOCK_LIGHT) {
        stack_raise(thread, position);
        if (monitor_try_exit(thread, object))
            return true;
    }
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    struct monitor *monitor = claim(bucket, thread, object);
    if (monitor != NULL && --monitor->count == 0)
        release(bucket, monitor);
    else
        monitor_bucket_unlock(bucket);
    return monitor != NULL;
}

bool monitor_exit(struct thread *self, struct handle object) {
    return try_exit(self, handle_get(object)) || throw_not_owner(self);
}

bool monitor_wait(struct thread *self, struct handle object, int64_t timeout_ms) {
    if (timeout_ms < 0) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "timeout value is negative");
        return false;
    }
    uint64_t deadline_ns = timeout_ms == 0 ? NO_DEADLINE : deadline_after_ms(timeout_ms);
    struct monitor_bucket *bucket = monitor_bucket_lock(handle_get(object));
    struct monitor *monitor = claim(bucket, self, handle_get(object));
    if (monitor == NULL || thread_is_interrupted(self)) {
        monitor_bucket_unlock(bucket);
        return monitor == NULL ? throw_not_owner(self) : blocking_finish(self, true, NULL);
    }
    uint64_t count = monitor->count;
    struct waiter waiter = {.thread = self, .place = WAITER_IN_WAIT_SET};
    ring_add_last(&monitor->wait_set, &waiter);
    monitor->users++;
    self->awaited = *object.slot;
    thread_set_status(self, timeout_ms == 0 ? THREAD_WAITING : THREAD_WAITING_TIMED);
    release(bucket, monitor);

    for (;;) {
        bool timed_out = !permit_take(self, &self->java->wakeup, deadline_ns);
        monitor_bucket_lock(handle_get(object));
        if (waiter.place != WAITER_IN_WAIT_SET || timed_out || thread_is_interrupted(self))
            break;
        monitor_bucket_unlock(bucket);
    }
    /* A notified thread returns normally even if it is interrupted too, so that no notification is lost (JLS 17.2.4).
     */
    bool was_notified = waiter.place != WAITER_IN_WAIT_SET;
    if (!was_notified) {
        ring_remove(&monitor->wait_set, &waiter);
        waiter.place = WAITER_AWAKE;
    }
    contend(self, bucket, monitor, &waiter, count);
    return blocking_finish(self, !was_notified, NULL);
}

bool monitor_notify(struct thread *self, struct handle object, bool all) {
    struct object *target = handle_get(object);
    if (lock_state(target) != LOCK_INFLATED) /* Then nobody waits. */
        return stack_find(self, target) >= 0 || throw_not_owner(self);
    struct monitor_bucket *bucket = monitor_bucket_lock(target);
    struct monitor *monitor = claim(bucket, self, target);
    for (bool more = monitor != NULL; more && monitor->wait_set != NULL; more = all) {
        struct waiter *waiter = monitor->wait_set;
        ring_remove(&monitor->wait_set, waiter);
        ring_add_last(&monitor->entry_list, waiter);
        waiter->place = WAITER_IN_ENTRY_LIST;
        thread_set_status(waiter->thread, THREAD_BLOCKED);
    }
    monitor_bucket_unlock(bucket);
    return monitor != NULL || throw_not_owner(self);
}

static struct thread *inflated_owner(struct object *object) {
    if (lock_state(object) != LOCK_INFLATED)
        return OWNER_UNKNOWN;
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    struct monitor *monitor = monitor_find(bucket, object);
    struct thread *owner = monitor == NULL ? NULL : monitor->owner;
    monitor_bucket_unlock(bucket);
    return owner;
}

bool monitor_is_held(const struct thread *thread, struct object *object) {
    return stack_find(thread, object) >= 0 || inflated_owner(object) == thread;
}

struct thread *monitor_owner(struct object *object) {
    struct thread *owner = inflated_owner(object);
    if (owner != OWNER_UNKNOWN)
        return owner;
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        if (stack_find(threads[i], object) >= 0)
            return threads[i];
    return NULL;
}

void monitors_visit_held(const struct thread *thread, void (*visit)(void *context, struct object *object),
                         void *context) {
    for (uint32_t i = thread->locks.count; i-- > 0;)
        if (i == 0 || thread->locks.objects[i] != thread->locks.objects[i - 1])
            visit(context, ref_decode(thread->locks.objects[i]));
    if (thread->java->monitor_count != 0)
        monitor_table_visit_owned(thread, visit, context);
}

static void push_handle(void *handles, struct object *object) {
    handle_push(handles, object);
}

void monitor_exit_all(struct thread *thread) {
    HANDLE_SCOPE(scope, &thread->handles);
    monitors_visit_held(thread, push_handle, &thread->handles);
    for (const narrow_ref *slot = scope.saved_top; slot < thread->handles.top; slot++) {
        struct monitor_bucket *bucket = monitor_bucket_lock(ref_decode(*slot));
        release(bucket, claim(bucket, thread, ref_decode(*slot)));
    }
}
