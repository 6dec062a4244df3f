/* The side table of monitors. There is a fixed number of buckets, and each is a hash table that grows, since a million
 * virtual threads may each wait on an object of their own. */
#include "vm/runtime/monitor_table.h"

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

/* Locking the bucket has given the object a hash. */
static const void *key_of(const struct object *object) {
    return (const void *)(uintptr_t)__atomic_load_n(&object->hash, __ATOMIC_RELAXED);
}

struct monitor *monitor_find(const struct monitor_bucket *bucket, const struct object *object) {
    struct monitor *monitor = map_get(&bucket->by_hash, key_of(object));
    while (monitor != NULL && root_load(monitor->object) != object)
        monitor = monitor->next;
    return monitor;
}

struct monitor *monitor_inflate(struct monitor_bucket *bucket, struct object *object) {
    uint32_t status = __atomic_load_n(&object->status, __ATOMIC_RELAXED);
    do {
        if ((status & STATUS_LOCK_MASK) != LOCK_LIGHT)
            return monitor_find(bucket, object);
        /* Relaxed: this only makes the holder's exit come to the bucket, whose lock orders the rest. */
    } while (!__atomic_compare_exchange_n(&object->status, &status, status ^ (LOCK_LIGHT ^ LOCK_INFLATED), true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    struct monitor *monitor = bucket->spare;
    bucket->spare = NULL;
    if (monitor == NULL) {
        monitor = memory_new(sizeof *monitor);
        monitor->object = root_new(ROOT_STRONG, NULL);
    }
    root_set(monitor->object, object);
    monitor->owner = OWNER_UNKNOWN;
    monitor->next = map_get(&bucket->by_hash, key_of(object));
    map_put(&bucket->by_hash, key_of(object), monitor);
    return monitor;
}

static void unlink_monitor(struct monitor_bucket *bucket, const struct monitor *monitor) {
    const void *key = key_of(root_load(monitor->object));
    struct monitor *first = map_get(&bucket->by_hash, key), **link = &first;
    while (*link != monitor)
        link = &(*link)->next;
    *link = monitor->next;
    if (first == NULL)
        map_remove(&bucket->by_hash, key);
    else
        map_put(&bucket->by_hash, key, first);
}

void monitor_deflate(struct monitor_bucket *bucket, struct monitor *monitor) {
    ASSERT(monitor->owner == OWNER_NONE && monitor->users == 0 && monitor->wait_set == NULL);
    ASSERT(monitor->blocked.ring == NULL && monitor->unmounted.ring == NULL);
    /* Release: pairs with the acquire in monitor_try_enter. */
    __atomic_fetch_and(&root_load(monitor->object)->status, ~(uint32_t)STATUS_LOCK_MASK, __ATOMIC_RELEASE);
    unlink_monitor(bucket, monitor);
    if (bucket->spare == NULL) {
        root_set(monitor->object, NULL);
        bucket->spare = monitor;
    } else {
        root_free(monitor->object);
        free(monitor);
    }
}

void monitor_table_visit_owned(lock_owner owner, void (*visit)(void *context, struct object *object), void *context) {
    for (struct monitor_bucket *bucket = buckets; bucket < buckets + BUCKET_COUNT; bucket++) {
        lock(bucket);
        MAP_FOR_EACH (entry, &bucket->by_hash)
            for (const struct monitor *monitor = entry->value; monitor != NULL; monitor = monitor->next)
                if (monitor->owner == owner)
                    visit(context, root_load(monitor->object));
        monitor_bucket_unlock(bucket);
    }
}
