/* Entering, leaving, waiting and notifying (JLS 17.1, 17.2), past the inline paths.
 *
 * A thread's hold on a lock is counted on its lock stack or in the monitor, never in both. An exit hands nothing over:
 * it wakes one successor, who competes with newcomers, so a busy lock does not wait for the scheduler.
 *
 * A virtual thread takes the same steps, but where a platform thread would sleep it unmounts, and when the library has
 * mounted it again it goes on in `monitor_resume`. */
#include "vm/runtime/monitor.h"

#include "vm/heap/roots.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/continuation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor_log.h"
#include "vm/runtime/monitor_owners.h"
#include "vm/runtime/monitor_table.h"
#include "vm/runtime/virtual_thread.h"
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
static int stack_find(const struct lock_stack *locks, const struct object *object) {
    int position = (int)locks->count - 1;
    while (position >= 0 && root_load(&locks->objects[position]) != object)
        position--;
    return position;
}

static void stack_repeat(struct lock_stack *locks, int position) {
    ASSERT(locks->count < LOCK_STACK_DEPTH);
    for (int i = (int)locks->count++; i > position; i--)
        locks->objects[i] = locks->objects[i - 1];
}

/* Moves an entry to the top. */
static void stack_raise(struct lock_stack *locks, int position) {
    narrow_ref entry = locks->objects[position];
    for (; position + 1 < (int)locks->count; position++)
        locks->objects[position] = locks->objects[position + 1];
    locks->objects[position] = entry;
}

/* Returns how many entries it removed. */
static uint32_t stack_remove_all(struct lock_stack *locks, const struct object *object) {
    uint32_t kept = 0, count = locks->count;
    for (uint32_t i = 0; i < count; i++)
        if (root_load(&locks->objects[i]) != object)
            locks->objects[kept++] = locks->objects[i];
    locks->count = kept;
    return count - kept;
}

static void own(struct monitor *monitor, struct lock_stack *locks, uint64_t count) {
    ASSERT(monitor->owner == OWNER_NONE || monitor->owner == OWNER_UNKNOWN);
    monitor->owner = locks->owner;
    monitor->count = count;
    locks->monitor_holds += count;
}

/* The object's monitor with the thread's count in it, or NULL if the thread does not hold the lock. If the lock
 * is light, it is inflated for that `reason`. */
static struct monitor *claim(struct monitor_bucket *bucket, struct thread *thread, struct object *object,
                             enum monitor_event reason) {
    uint32_t count = stack_remove_all(&thread->locks, object);
    bool inflates = count != 0 && lock_state(object) == LOCK_LIGHT;
    struct monitor *monitor = count != 0 ? monitor_inflate(bucket, object) : monitor_find(bucket, object);
    if (count != 0)
        own(monitor, &thread->locks, count);
    if (inflates)
        monitor_note(reason, monitor);
    return monitor != NULL && monitor->owner == thread->locks.owner ? monitor : NULL;
}

static struct entry_list *list_for(const struct waiter *waiter) {
    return waiter->thread != NULL ? &waiter->monitor->blocked : &waiter->monitor->unmounted;
}

/* Leaves it in the entry list, where it may be already. A successor that has failed keeps its turn. */
static void enqueue(struct waiter *waiter) {
    struct entry_list *list = list_for(waiter);
    if (waiter->place != WAITER_IN_ENTRY_LIST)
        ring_add_last(&list->ring, waiter);
    if (waiter->place == WAITER_SUCCESSOR)
        *list = (struct entry_list){.ring = waiter};
    waiter->place = WAITER_IN_ENTRY_LIST;
}

/* NULL if none need be woken. */
static const struct waiter *choose_successor(struct entry_list *list) {
    struct waiter *successor = list->ring;
    if (successor == NULL || list->has_successor)
        return NULL;
    ring_remove(&list->ring, successor);
    successor->place = WAITER_SUCCESSOR;
    list->has_successor = true;
    return successor;
}

/* Frees the lock whatever its count, and unlocks the bucket. A waiter's record may go as soon as that is done. */
static void release(struct thread *thread, struct monitor_bucket *bucket, struct monitor *monitor,
                    enum monitor_event event) {
    thread->locks.monitor_holds -= monitor->count;
    monitor->owner = OWNER_NONE;
    monitor_note(event, monitor);
    const struct waiter *blocked = choose_successor(&monitor->blocked);
    const struct waiter *unmounted = choose_successor(&monitor->unmounted);
    struct permit *wakeup = blocked == NULL ? NULL : &blocked->thread->wakeup;
    struct object *virtual_thread = unmounted == NULL ? NULL : root_load(unmounted->virtual_thread);
    if (monitor->users == 0) {
        monitor_note(MONITOR_DEFLATED, monitor);
        monitor_deflate(bucket, monitor);
    }
    monitor_bucket_unlock(bucket);
    if (wakeup != NULL)
        permit_grant(wakeup);
    if (virtual_thread != NULL)
        virtual_thread_unblock(&thread->mutator, virtual_thread);
}

/* Makes a waiter the owner of its monitor, which is free. */
static void acquire(struct thread *thread, struct waiter *waiter) {
    if (waiter->place == WAITER_IN_ENTRY_LIST)
        ring_remove(&list_for(waiter)->ring, waiter);
    else if (waiter->place == WAITER_SUCCESSOR)
        list_for(waiter)->has_successor = false;
    waiter->monitor->users--;
    own(waiter->monitor, &thread->locks, waiter->count);
    monitor_note(MONITOR_ENTERED, waiter->monitor);
}

/* After a time-out or an interrupt. A thread that was notified first returns normally, even if it is interrupted too,
 * so that no notification is lost (JLS 17.2.4). */
static void stop_waiting(struct waiter *waiter) {
    if (waiter->place != WAITER_IN_WAIT_SET)
        return;
    ring_remove(&waiter->monitor->wait_set, waiter);
    waiter->place = WAITER_AWAKE;
    waiter->was_not_notified = true;
}

static void back_off(unsigned pauses) {
    while (pauses-- > 0)
        __builtin_ia32_pause();
}

/* Blocks until `waiter` owns its monitor. Called with the bucket locked; unlocks it. */
static void contend(struct thread *self, struct monitor_bucket *bucket, struct waiter *waiter) {
    unsigned pauses = FIRST_BACKOFF_PAUSES;
    while (waiter->monitor->owner != OWNER_NONE) {
        if (waiter->place == WAITER_SUCCESSOR && pauses <= LAST_BACKOFF_PAUSES && spinning_can_help()) {
            monitor_bucket_unlock(bucket);
            back_off(pauses);
            pauses *= 2;
        } else {
            enqueue(waiter);
            thread_set_status(self, THREAD_BLOCKED);
            monitor_bucket_unlock(bucket);
            permit_take(self, &self->java->wakeup, NO_DEADLINE);
            pauses = FIRST_BACKOFF_PAUSES;
        }
        monitor_bucket_lock(root_load(&self->awaited));
    }
    acquire(self, waiter);
    monitor_bucket_unlock(bucket);
    thread_set_status(self, THREAD_RUNNABLE);
    self->awaited = 0;
}

/* These two make the thread one of the monitor's users. */
static struct waiter blocking_waiter(struct thread *thread, struct monitor *monitor, uint64_t count) {
    monitor->users++;
    root_store(&thread->awaited, root_load(monitor->object));
    return (struct waiter){.monitor = monitor, .thread = thread->java, .count = count};
}

static struct waiter *unmounting_waiter_new(const struct thread *thread, struct monitor *monitor, uint64_t count) {
    monitor->users++;
    struct waiter *waiter = memory_new(sizeof *waiter);
    *waiter = (struct waiter){
        .monitor = monitor, .virtual_thread = root_new(ROOT_STRONG, thread_current_object(thread)), .count = count};
    return waiter;
}

/* Succeeds if the monitor is free or is the thread's own. */
static bool try_enter_monitor(struct monitor *monitor, struct thread *thread) {
    if (monitor == NULL)
        return false;
    if (monitor->owner == OWNER_NONE)
        own(monitor, &thread->locks, 0);
    if (monitor->owner != thread->locks.owner)
        return false;
    monitor->count++;
    thread->locks.monitor_holds++;
    monitor_note(MONITOR_ENTERED, monitor);
    return true;
}

bool monitor_enter_if_inflated(struct thread *thread, struct object *object) {
    if (lock_state(object) != LOCK_INFLATED)
        return false;
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    bool is_entered = try_enter_monitor(monitor_find(bucket, object), thread);
    monitor_bucket_unlock(bucket);
    return is_entered;
}

static bool try_enter(struct thread *thread, struct object *object) {
    return lock_state(object) == LOCK_INFLATED ? monitor_enter_if_inflated(thread, object)
                                               : monitor_try_enter(thread, object);
}

/* The oldest lock goes, because it is the one that will be held for longest. */
static void make_room(struct thread *thread) {
    struct object *oldest = root_load(&thread->locks.objects[0]);
    struct monitor_bucket *bucket = monitor_bucket_lock(oldest);
    claim(bucket, thread, oldest, MONITOR_INFLATED_FOR_ROOM);
    monitor_bucket_unlock(bucket);
}

void monitors_inflate_held(struct thread *thread) {
    while (thread->locks.count != 0)
        make_room(thread);
}

bool monitor_enter_briefly(struct thread *thread, struct object *object) {
    if (thread->locks.count == LOCK_STACK_DEPTH)
        make_room(thread);
    int position = stack_find(&thread->locks, object);
    if (position >= 0) {
        stack_repeat(&thread->locks, position);
        return true;
    }
    for (unsigned pauses = FIRST_BACKOFF_PAUSES; !try_enter(thread, object); pauses *= 2) {
        if (pauses > LAST_BACKOFF_PAUSES || !spinning_can_help() || thread_is_wanted(thread))
            return false;
        back_off(pauses);
    }
    return true;
}

/* `monitor_bucket_lock` and `monitor_inflate`, for a contender whose steps are logged. */
static struct monitor *inflate_and_log(struct object *object, struct monitor_bucket **bucket) {
    threads_lock();
    *bucket = monitor_bucket_lock(object);
    bool was_inflated = lock_state(object) == LOCK_INFLATED;
    struct monitor *monitor = monitor_inflate(*bucket, object);
    if (monitor != NULL && !was_inflated)
        monitor_log(MONITOR_INFLATED_BY_CONTENTION, monitor);
    if (monitor != NULL && monitor->owner != OWNER_NONE)
        monitor_log(MONITOR_BLOCKED, monitor);
    threads_unlock();
    return monitor;
}

/* Returns the monitor that another thread owns, with its bucket locked; or NULL if this one has entered after all. */
static struct monitor *enter_or_inflate(struct thread *thread, struct object *object, struct monitor_bucket **bucket) {
    do {
        struct monitor *monitor = monitor_log_is_on() ? inflate_and_log(object, bucket)
                                                      : monitor_inflate(*bucket = monitor_bucket_lock(object), object);
        if (monitor != NULL && monitor->owner != OWNER_NONE)
            return monitor;
        monitor_bucket_unlock(*bucket);
    } while (!try_enter(thread, object));
    return NULL;
}

static void enter(struct thread *self, struct handle object, bool may_unmount) {
    if (monitor_enter_briefly(self, handle_get(object)))
        return;
    bool unmounts = may_unmount && continuation_prepare_to_unmount(self);
    struct monitor_bucket *bucket;
    struct monitor *monitor = enter_or_inflate(self, handle_get(object), &bucket);
    if (monitor == NULL)
        return;
    if (unmounts) {
        struct waiter *waiter = unmounting_waiter_new(self, monitor, 1);
        enqueue(waiter);
        monitor_bucket_unlock(bucket);
        virtual_thread_begin_blocking(thread_current_object(self));
        continuation_unmount(self, (struct suspension_cause){waiter, SUSPENDED_AT_LOCK});
    } else {
        struct waiter waiter = blocking_waiter(self, monitor, 1);
        contend(self, bucket, &waiter);
    }
}

void monitor_enter(struct thread *self, struct handle object) {
    enter(self, object, false);
}

void monitor_enter_or_unmount(struct thread *self, struct handle object) {
    enter(self, object, true);
}

enum resumption monitor_resume(struct thread *thread, struct waiter *waiter) {
    struct monitor_bucket *bucket = monitor_bucket_lock(root_load(waiter->monitor->object));
    stop_waiting(waiter);
    if (waiter->monitor->owner != OWNER_NONE) {
        enqueue(waiter);
        monitor_bucket_unlock(bucket);
        virtual_thread_begin_blocking(thread_current_object(thread));
        return RESUMPTION_BLOCKED;
    }
    acquire(thread, waiter);
    monitor_bucket_unlock(bucket);
    enum resumption resumption = waiter->was_not_notified ? RESUMPTION_NOT_NOTIFIED : RESUMPTION_ENTERED;
    root_free(waiter->virtual_thread);
    free(waiter);
    return resumption;
}

static bool throw_not_owner(struct thread *self) {
    throw_new(self, EXC_ILLEGAL_MONITOR_STATE, "current thread is not owner");
    return false;
}

static bool exit_through_monitor(struct thread *thread, struct object *object) {
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    struct monitor *monitor = claim(bucket, thread, object, MONITOR_INFLATED_TO_RELEASE);
    if (monitor != NULL && monitor->count == 1) {
        release(thread, bucket, monitor, MONITOR_EXITED);
        return true;
    }
    if (monitor != NULL) {
        monitor->count--;
        thread->locks.monitor_holds--;
        monitor_note(MONITOR_EXITED, monitor);
    }
    monitor_bucket_unlock(bucket);
    return monitor != NULL;
}

static bool try_exit(struct thread *thread, struct object *object) {
    int position = stack_find(&thread->locks, object);
    if (position > 0 && root_load(&thread->locks.objects[position - 1]) == object) {
        stack_raise(&thread->locks, position);
        thread->locks.count--;
        return true;
    }
    if (position >= 0 && lock_state(object) == LOCK_LIGHT) {
        stack_raise(&thread->locks, position);
        if (monitor_try_exit(thread, object))
            return true;
    }
    return exit_through_monitor(thread, object);
}

bool monitor_exit_if_inflated(struct thread *thread, struct object *object) {
    return lock_state(object) == LOCK_INFLATED && exit_through_monitor(thread, object);
}

bool monitor_exit(struct thread *self, struct handle object) {
    return try_exit(self, handle_get(object)) || throw_not_owner(self);
}

static void begin_waiting(struct thread *thread, struct monitor_bucket *bucket, struct waiter *waiter) {
    waiter->place = WAITER_IN_WAIT_SET;
    ring_add_last(&waiter->monitor->wait_set, waiter);
    release(thread, bucket, waiter->monitor, MONITOR_WAITING);
}

/* The library sees to the time-out and to interrupts, by resuming the thread. */
static void wait_unmounted(struct thread *thread, struct monitor_bucket *bucket, struct monitor *monitor,
                           int64_t timeout_ms) {
    struct waiter *waiter = unmounting_waiter_new(thread, monitor, monitor->count);
    virtual_thread_begin_waiting(thread_current_object(thread), timeout_ms);
    begin_waiting(thread, bucket, waiter);
    continuation_unmount(thread, (struct suspension_cause){waiter, SUSPENDED_IN_NATIVE});
}

static bool wait_blocked(struct thread *self, struct monitor_bucket *bucket, struct monitor *monitor,
                         int64_t timeout_ms) {
    uint64_t deadline_ns = timeout_ms == 0 ? NO_DEADLINE : deadline_after_ms(timeout_ms);
    struct waiter waiter = blocking_waiter(self, monitor, monitor->count);
    thread_set_status(self, timeout_ms == 0 ? THREAD_WAITING : THREAD_WAITING_TIMED);
    begin_waiting(self, bucket, &waiter);
    for (;;) {
        bool timed_out = !permit_take(self, &self->java->wakeup, deadline_ns);
        monitor_bucket_lock(root_load(&self->awaited));
        if (waiter.place != WAITER_IN_WAIT_SET || timed_out || thread_is_interrupted(self))
            break;
        monitor_bucket_unlock(bucket);
    }
    stop_waiting(&waiter);
    contend(self, bucket, &waiter);
    return blocking_finish(self, waiter.was_not_notified, NULL);
}

static bool await(struct thread *self, struct handle object, int64_t timeout_ms, bool may_unmount) {
    if (timeout_ms < 0) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "timeout value is negative");
        return false;
    }
    bool unmounts = may_unmount && continuation_prepare_to_unmount(self);
    struct monitor_bucket *bucket = monitor_bucket_lock(handle_get(object));
    struct monitor *monitor = claim(bucket, self, handle_get(object), MONITOR_INFLATED_TO_WAIT);
    if (monitor == NULL || thread_is_interrupted(self)) {
        monitor_bucket_unlock(bucket);
        return monitor == NULL ? throw_not_owner(self) : blocking_finish(self, true, NULL);
    }
    if (!unmounts)
        return wait_blocked(self, bucket, monitor, timeout_ms);
    wait_unmounted(self, bucket, monitor, timeout_ms);
    return true;
}

bool monitor_wait(struct thread *self, struct handle object, int64_t timeout_ms) {
    return await(self, object, timeout_ms, false);
}

bool monitor_wait_or_unmount(struct thread *self, struct handle object, int64_t timeout_ms) {
    return await(self, object, timeout_ms, true);
}

bool monitor_notify(struct thread *self, struct handle object, bool all) {
    struct object *target = handle_get(object);
    if (lock_state(target) != LOCK_INFLATED) /* Then nobody waits. */
        return stack_find(&self->locks, target) >= 0 || throw_not_owner(self);
    struct monitor_bucket *bucket = monitor_bucket_lock(target);
    struct monitor *monitor = claim(bucket, self, target, MONITOR_NOTIFIED);
    for (bool more = monitor != NULL; more && monitor->wait_set != NULL; more = all) {
        struct waiter *waiter = monitor->wait_set;
        ring_remove(&monitor->wait_set, waiter);
        enqueue(waiter);
        monitor_note(MONITOR_NOTIFIED, monitor);
        if (waiter->thread != NULL)
            thread_set_status(waiter->thread->system_thread, THREAD_BLOCKED);
        else
            virtual_thread_notify(root_load(waiter->virtual_thread));
    }
    monitor_bucket_unlock(bucket);
    return monitor != NULL || throw_not_owner(self);
}

bool monitor_is_held(const struct thread *thread, struct object *object) {
    if (stack_find(&thread->locks, object) >= 0)
        return true;
    if (lock_state(object) != LOCK_INFLATED)
        return false;
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    const struct monitor *monitor = monitor_find(bucket, object);
    bool is_held = monitor != NULL && monitor->owner == thread->locks.owner;
    monitor_bucket_unlock(bucket);
    return is_held;
}

typedef VECTOR(struct object *) object_list;

static void add_to_list(void *context, struct object *object) {
    object_list *list = context;
    VECTOR_PUSH(list, object);
}

void monitor_exit_all(struct thread *thread) {
    object_list held = {0};
    monitors_visit_held(&thread->locks, add_to_list, &held);
    for (size_t i = 0; i < held.count; i++) {
        struct monitor_bucket *bucket = monitor_bucket_lock(held.items[i]);
        release(thread, bucket, claim(bucket, thread, held.items[i], MONITOR_INFLATED_TO_RELEASE), MONITOR_EXITED);
    }
    VECTOR_FREE(&held);
    ASSERT(thread->locks.count == 0 && thread->locks.monitor_holds == 0);
}
