/* A light lock does not name its holder, and a virtual thread's name is not its carrier's. Both take a search. */
#include "vm/runtime/monitor_owners.h"

#include "vm/library/known.h"
#include "vm/runtime/monitor_table.h"

#include <sched.h>

enum { SEARCHES_BEFORE_GIVING_UP = 8 };

/* Reads the lock stack of a thread that may be running. */
__attribute__((no_sanitize("thread"))) static bool seems_to_hold(const volatile struct lock_stack *locks,
                                                                 const struct object *object) {
    for (uint32_t i = locks->count; i-- > 0;)
        if (locks->objects[i] == ref_encode(object))
            return true;
    return false;
}

/* The one thread that has the object on its lock stack. A running thread may be reordering its entries, or may have
 * freed the lock and not yet popped it; that passes, so the search is repeated until it finds exactly one. It may also
 * keep finding none, once there are virtual threads, which take their lock stacks along when they unmount. */
static struct thread *search_lock_stacks(const struct object *object) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (unsigned searches = 1;; searches++, sched_yield()) {
        struct thread *holder = NULL;
        size_t holder_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (seems_to_hold(&threads[i]->locks, object)) {
                holder = threads[i];
                holder_count++;
            }
        }
        if (holder_count == 1 ||
            (holder_count == 0 && known.continuation_class != NULL && searches >= SEARCHES_BEFORE_GIVING_UP))
            return holder;
    }
}

/* It may be mounting or unmounting as we look; either answer was then true a moment ago. */
__attribute__((no_sanitize("thread"))) static struct thread *search_carriers(lock_owner virtual_thread) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++)
        if (*(volatile lock_owner *)&threads[i]->locks.owner == virtual_thread)
            return threads[i];
    return NULL;
}

struct thread *monitor_owner(struct object *object) {
    /* While the bucket is locked, the holder of an inflated lock cannot give it up. */
    struct monitor_bucket *bucket = monitor_bucket_lock(object);
    lock_owner owner = monitor_find(bucket, object)->owner;
    struct thread *thread = (struct thread *)owner;
    if (owner % 2 != 0)
        thread = owner == OWNER_UNKNOWN ? search_lock_stacks(object) : search_carriers(owner);
    monitor_bucket_unlock(bucket);
    return thread;
}

void monitors_visit_held(const struct lock_stack *locks, void (*visit)(void *context, struct object *object),
                         void *context) {
    for (uint32_t i = locks->count; i-- > 0;)
        if (i == 0 || root_load(&locks->objects[i]) != root_load(&locks->objects[i - 1]))
            visit(context, root_load(&locks->objects[i]));
    if (locks->monitor_holds != 0)
        monitor_table_visit_owned(locks->owner, visit, context);
}
