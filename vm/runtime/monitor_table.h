/* Inflated monitors, found by their objects' identity hashes, which no move changes. Private to the runtime layer.
 *
 * An object's lock state is LOCK_INFLATED exactly while it has a monitor here. A bucket's lock guards its monitors,
 * their waiters, and each change to or from that state. Its holder reaches no safepoint. */
#ifndef VM_RUNTIME_MONITOR_TABLE_H
#define VM_RUNTIME_MONITOR_TABLE_H

#include "vm/base/map.h"
#include "vm/thread/thread.h"

/* A thread that is entering or waiting. The record is on its C stack, or is allocated if the thread unmounts. */
struct waiter {
    struct waiter *next, *previous; /* a ring */
    struct monitor *monitor;
    struct java_thread *thread; /* the one to wake; NULL if it is unmounted */
    narrow_ref *virtual_thread; /* a strong root, only if it is unmounted */
    uint64_t count;             /* how many times it will have entered */
    bool was_not_notified;      /* it left the wait set by itself */
    enum { WAITER_AWAKE, WAITER_IN_WAIT_SET, WAITER_IN_ENTRY_LIST, WAITER_SUCCESSOR } place;
};

/* A lock that another thread inflated has no known owner: the holder's lock stack has the count until it next looks. */
enum { OWNER_NONE, OWNER_UNKNOWN };

/* The threads that want to enter. Unmounted ones have a list and a successor of their own: such a successor needs a
 * carrier in order to try, and every carrier might be blocked behind it. */
struct entry_list {
    struct waiter *ring;
    bool has_successor; /* one was woken from the list, and has yet to try */
};

struct monitor {
    struct monitor *next; /* whose object has the same hash */
    narrow_ref *object;   /* a strong root */
    lock_owner owner;
    uint64_t count; /* how many times the owner has entered */
    struct entry_list blocked, unmounted;
    struct waiter *wait_set; /* the first of the ring */
    uint32_t users;          /* waiters in any place; they keep it inflated */
};

struct monitor_bucket {
    uint32_t is_locked;
    struct map by_hash;
    struct monitor *spare; /* a lock that inflates once is likely to again */
};

struct monitor_bucket *monitor_bucket_lock(struct object *object);

static inline void monitor_bucket_unlock(struct monitor_bucket *bucket) {
    __atomic_store_n(&bucket->is_locked, 0, __ATOMIC_RELEASE);
}

struct monitor *monitor_find(const struct monitor_bucket *bucket, const struct object *object); /* NULL if absent */
/* The object's monitor, made if it is locked lightly. NULL if it is free. */
struct monitor *monitor_inflate(struct monitor_bucket *bucket, struct object *object);
/* It has no owner and no users. */
void monitor_deflate(struct monitor_bucket *bucket, struct monitor *monitor);

/* Scans the table. `visit` runs under a bucket's lock. */
void monitor_table_visit_owned(lock_owner owner, void (*visit)(void *context, struct object *object), void *context);

#endif
