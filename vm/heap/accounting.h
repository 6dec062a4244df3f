/* Exact counts of what the mutators have done, at no cost to the inline paths: a thread's use of its bump region is
 * read off `top`. So the count is settled before any call that lets the collector replace that region, and reopened
 * after it. Relaxed atomics suffice, as a thread that reads another's count may be a little stale. */
#ifndef VM_HEAP_ACCOUNTING_H
#define VM_HEAP_ACCOUNTING_H

#include "vm/thread/thread.h"

ALWAYS_INLINE struct mutator_account *account_of(struct mutator *mutator) {
    return &CONTAINER_OF(mutator, struct thread, mutator)->account;
}

ALWAYS_INLINE void accounting_add(struct mutator *mutator, uint64_t size_bytes) {
    __atomic_store_n(&account_of(mutator)->settled_bytes, account_of(mutator)->settled_bytes + size_bytes,
                     __ATOMIC_RELAXED);
}

ALWAYS_INLINE void accounting_settle(struct mutator *mutator) {
    const char *counted_top = account_of(mutator)->counted_top;
    if (counted_top == NULL)
        return;
    __atomic_store_n(&account_of(mutator)->counted_top, NULL, __ATOMIC_RELAXED);
    accounting_add(mutator, (uint64_t)(mutator->top - counted_top));
}

ALWAYS_INLINE void accounting_reopen(struct mutator *mutator) {
    __atomic_store_n(&account_of(mutator)->counted_top, mutator->top, __ATOMIC_RELAXED);
}

struct mutator_totals {
    uint64_t allocated_bytes, barrier_slow_paths, collector_ns, waiting_ns;
};

/* Of all threads, living and ended. With the world stopped, or under threads_lock. */
struct mutator_totals accounting_totals(void);

#endif
