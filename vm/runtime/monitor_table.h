/* Inflated monitors, found by their objects' identity hashes, which no move changes. Private to the runtime layer.
 *
 * An object's lock state is LOCK_INFLATED exactly while it has a monitor here. A bucket's lock guards its monitors,
 * their waiters, and each change to or from that state. Its holder reaches no safepoint. */
#ifndef VM_RUNTIME_MONITOR_TABLE_H
#define VM_RUNTIME_MONITOR_TABLE_H

#include "vm/thread/thread.h"

/* On the C stack of a thread that is entering or waiting. */
struct waiter {
    struct waiter *next, *previous; /* a ring */
    struct java_thread *thread;
    enum { WAITER_AWAKE, WAITER_IN_WAIT_SET, WAITER_IN_ENTRY_LIST, WAITER_SUCCESSOR } place;
};

/* The owner of a lock that another thread inflated: the holder's lock stack has the count until it next looks. */
#define OWNER_UNKNOWN ((struct java_thread *)1)

struct monitor {
    struct monitor *next;
    narrow_ref *object;                   /* a strong root */
    struct java_thread *owner;            /* NULL if free */
    uint64_t count;                       /* how many times the owner has entered */
    struct waiter *entry_list, *wait_set; /* the first of each ring */
    uint32_t users;                       /* waiters in any place; they keep it inflated */
    bool has_successor;                   /* one was woken from the entry list, and has yet to try */
};

struct monitor_bucket {
    uint32_t is_locked;
    struct monitor *first;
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
void monitor_table_visit_owned(const struct java_thread *owner, void (*visit)(void *context, struct object *object),
                               void *context);

#endif
