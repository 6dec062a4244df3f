/* The side table of monitors. They exist only while in use, so a fixed number of buckets is enough. */
#include "vm/runtime/monitor_table.h"

#include "vm/base/log.h"
#include "vm/base/memory.h"
#include "vm/heap/roots.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/objects.h"

#include <sched.h>

enum { BUCKET_COUNT = 4096, SPINS_BEFORE_YIELD = 64 };

static struct monitor_bucket buckets[BUCKET_COUNT];

static void lock(struct monitor_bucket *bucket) {
    /* Acquire: pairs with the release in monitor_bucket_unlock. */
    while (UNLIKELY(__atomic_exchange_n(&bucket->is_locked, 1, __ATOMIC_ACQUIRE))) {
        for (unsigned spins = 0; __atomic_load_n(&bucket->is_locked, __ATOMIC_RELAXED); spins++) {
            if (spins < SPINS_BEFORE_YIELD)
                __builtin_ia32_pause();
            else
                sched_yield();
        }
    }
}

struct monitor_bucket *monitor_bucket_lock(struct object *object) {
    struct monitor_bucket *bucket = &buckets[(uint32_t)object_identity_hash(object) % BUCKET_COUNT];
    lock(bucket);
    return bucket;
}

struct monitor *monitor_find(const struct monitor_bucket *bucket, const struct object *object) {
    struct monitor *monitor = bucket->first;
    while (monitor != NULL && root_load(monitor->object) != object)
        monitor = monitor->next;
    return monitor;
}

static void log_change(const char *change, const struct object *object) {
    if (UNLIKELY(log_enabled("monitorinflation")))
        log_line("monitorinflation", "%s the lock of %s@%x", change, object_class(object)->external_name, object->hash);
}

struct monitor *monitor_inflate(struct monitor_bucket *bucket, struct object *object) {
    uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
    do {
        if ((status & STATUS_LOCK_MASK) != LOCK_LIGHT)
            return monitor_find(bucket, object);
        /* Relaxed: this only makes the holder's exit come to the bucket, whose lock orders the rest. */
    } while (!__atomic_compare_exchange_n(&object->status, &status, status ^ (LOCK_LIGHT ^ LOCK_INFLATED), true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    log_change("inflating", object);
    struct monitor *monitor = bucket->spare;
    bucket->spare = NULL;
    if (monitor == NULL) {
        monitor = memory_new(sizeof *monitor);
        monitor->object = root_new(ROOT_STRONG, NULL);
    }
    root_set(monitor->object, object);
    monitor->owner = OWNER_UNKNOWN;
    monitor->next = bucket->first;
    bucket->first = monitor;
    return monitor;
}

void monitor_deflate(struct monitor_bucket *bucket, struct monitor *monitor) {
    ASSERT(monitor->owner == NULL && monitor->users == 0 && monitor->entry_list == NULL && monitor->wait_set == NULL);
    log_change("deflating", root_load(monitor->object));
    /* Release: pairs with the acquire in monitor_try_enter. */
    __atomic_fetch_and(&root_load(monitor->object)->status, ~(uint32_t)STATUS_LOCK_MASK, __ATOMIC_RELEASE);
    struct monitor **link = &bucket->first;
    while (*link != monitor)
        link = &(*link)->next;
    *link = monitor->next;
    if (bucket->spare == NULL) {
        root_set(monitor->object, NULL);
        bucket->spare = monitor;
    } else {
        root_free(monitor->object);
        free(monitor);
    }
}

void monitor_table_visit_owned(const struct java_thread *owner, void (*visit)(void *context, struct object *object),
                               void *context) {
    for (struct monitor_bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        /* Relaxed: the owner is the caller or is stopped, so its monitors stay. */
        if (__atomic_load_n(&bucket->first, __ATOMIC_RELAXED) == NULL)
            continue;
        lock(bucket);
        for (const struct monitor *monitor = bucket->first; monitor != NULL; monitor = monitor->next)
            if (monitor->owner == owner)
                visit(context, root_load(monitor->object));
        monitor_bucket_unlock(bucket);
    }
}
