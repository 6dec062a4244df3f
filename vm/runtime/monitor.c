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

#include <sched.h>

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

static void own(struct monitor *monitor, struct java_thread *owner, uint64_t count) {
    ASSERT(monitor->owner == NULL || monitor->owner == OWNER_UNKNOWN);
    monitor->owner = owner;
    monitor->count = count;
    owner->monitor_count++;
}

/* The object's monitor with the thread's count in it, or NULL if the thread does not hold the lock. */
static struct monitor *claim(struct monitor_bucket *bucket, struct thread *thread, struct object *object) {
    uint32_t count = stack_remove_all(&thread->locks, object);
    struct monitor *monitor = count != 0 ? monitor_inflate(bucket, object) : monitor_find(bucket, object);
    if (count != 0)
        own(monitor, thread->java, count);
    return monitor != NULL && monitor->owner == thread->java ? monitor : NULL;
}

/* Frees the lock whatever its count, and unlocks the bucket. */
static void release(struct monitor_bucket *bucket, struct monitor *monitor) {
    struct permit *wakeup = NULL;
    ASSERT(monitor->owner->monitor_count > 0);
    monitor->owner->monitor_count--;
    monitor->owner = NULL;
    if (monitor->users == 0) {
        monitor_deflate(bucket, monitor);
    } else if (monitor->entry_list != NULL && !monitor->has_successor) {
        struct waiter *successor = monitor->entry_list;
        ring_remove(&monitor->entry_list, successor);
        successor->place = WAITER_SUCCESSOR;
        monitor->has_successor = true;
        wakeup = &successor->thread->wakeup;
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
        monitor_bucket_lock(root_load(&self->awaited));
    }
    if (waiter->place == WAITER_IN_ENTRY_LIST)
        ring_remove(&monitor->entry_list, waiter);
    else if (waiter->place == WAITER_SUCCESSOR)
        monitor->has_successor = false;
    monitor->users--;
    own(monitor, self->java, count);
    monitor_bucket_unlock(bucket);
    thread_set_status(self, THREAD_RUNNABLE);
    self->awaited = 0;
}

/* Succeeds if the monitor is free or is the thread's own. */
static bool try_enter_monitor(struct monitor *monitor, struct thread *thread) {
    if (monitor == NULL)
        return false;
    if (monitor->owner == NULL)
        own(monitor, thread->java, 0);
    if (monitor->owner != thread->java)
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
    struct object *oldest = root_load(&thread->locks.objects[0]);
    struct monitor_bucket *bucket = monitor_bucket_lock(oldest);
    claim(bucket, thread, oldest);
    monitor_bucket_unlock(bucket);
}

void monitor_enter(struct thread *self, struct handle object) {
    struct object *target = handle_get(object);
    if (self->locks.count == LOCK_STACK_DEPTH)
        make_room(self);
    int position = stack_find(&self->locks, target);
    if (position >= 0) {
        stack_repeat(&self->locks, position);
        return;
    }
    for (unsigned pauses = FIRST_BACKOFF_PAUSES; !try_enter(self, target); pauses *= 2) {
        if (pauses <= LAST_BACKOFF_PAUSES && spinning_can_help() && !thread_is_wanted(self)) {
            back_off(pauses);
            continue;
        }
        struct monitor_bucket *bucket = monitor_bucket_lock(target);
        struct monitor *monitor = monitor_inflate(bucket, target);
        if (monitor != NULL) {
            root_store(&self->awaited, target);
            monitor->users++;
            contend(self, bucket, monitor, &(struct waiter){.thread = self->java}, 1);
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
    struct waiter waiter = {.thread = self->java, .place = WAITER_IN_WAIT_SET};
    ring_add_last(&monitor->wait_set, &waiter);
    monitor->users++;
    root_store(&self->awaited, handle_get(object));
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
        return stack_find(&self->locks, target) >= 0 || throw_not_owner(self);
    struct monitor_bucket *bucket = monitor_bucket_lock(target);
    struct monitor *monitor = claim(bucket, self, target);
    for (bool more = monitor != NULL; more && monitor->wait_set != NULL; more = all) {
        struct waiter *waiter = monitor->wait_set;
        ring_remove(&monitor->wait_set, waiter);
        ring_add_last(&monitor->entry_list, waiter);
        waiter->place = WAITER_IN_ENTRY_LIST;
        thread_set_status(waiter->thread->carrier, THREAD_BLOCKED);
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
    bool is_held = monitor != NULL && monitor->owner == thread->java;
    monitor_bucket_unlock(bucket);
    return is_held;
}

/* Reads the lock stack of a thread that may be running. */
__attribute__((no_sanitize("thread"))) static bool seems_to_hold(const volatile struct lock_stack *locks,
                                                                 const struct object *object) {
    for (uint32_t i = locks->count; i-- > 0;)
        if (locks->objects[i] == ref_encode(object))
            return true;
    return false;
}

/* The one thread that has the object on its lock stack. A running thread may be reordering its entries, or may have
 * freed the lock and not yet popped it; that passes, so the search is repeated until it finds exactly one. */
static struct java_thread *search_lock_stacks(const struct object *object) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (;; sched_yield()) {
        struct java_thread *holder = NULL;
        size_t holder_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (seems_to_hold(&threads[i]->locks, object)) {
                holder = threads[i]->java;
                holder_count++;
            }
        }
        if (holder_count == 1)
            return holder;
    }
}

struct java_thread *monitor_owner(struct object *object) {
    ASSERT(lock_state(object) == LOCK_INFLATED);
    /* While the bucket is locked, the holder of an inflated lock cannot give it up. */
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    struct java_thread *owner = monitor_find(bucket, object)->owner;
    if (owner == OWNER_UNKNOWN)
        owner = search_lock_stacks(object);
    monitor_bucket_unlock(bucket);
    return owner;
}

void monitors_visit_held(const struct thread *thread, void (*visit)(void *context, struct object *object),
                         void *context) {
    const narrow_ref *objects = thread->locks.objects;
    for (uint32_t i = thread->locks.count; i-- > 0;)
        if (i == 0 || root_load(&objects[i]) != root_load(&objects[i - 1]))
            visit(context, root_load(&objects[i]));
    if (thread->java->monitor_count != 0)
        monitor_table_visit_owned(thread->java, visit, context);
}

typedef VECTOR(struct object *) object_list;

static void add_to_list(void *context, struct object *object) {
    object_list *list = context;
    VECTOR_PUSH(list, object);
}

void monitor_exit_all(struct thread *thread) {
    object_list held = {0};
    monitors_visit_held(thread, add_to_list, &held);
    for (size_t i = 0; i < held.count; i++) {
        struct monitor_bucket *bucket = monitor_bucket_lock(held.items[i]);
        release(bucket, claim(bucket, thread, held.items[i]));
    }
    VECTOR_FREE(&held);
    ASSERT(thread->locks.count == 0 && thread->java->monitor_count == 0);
}
