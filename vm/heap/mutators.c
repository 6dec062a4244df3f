/* Threads as they come to the heap and leave it. */
#include "vm/heap/accounting.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"

static struct mutator_totals departed; /* relaxed: statistics */

void heap_attach(struct thread *self) {
    if (collector->attach != NULL)
        collector->attach(&self->mutator);
    accounting_reopen(&self->mutator);
    self->account.is_attached = true;
}

void heap_detach(struct thread *self) {
    struct mutator *mutator = &self->mutator;
    while (self->critical_depth > 0) /* Native code has forgotten to. */
        heap_leave_critical(self, NULL);
    accounting_settle(mutator);
    if (collector->detach != NULL)
        collector->detach(mutator);
    uint64_t allocated_bytes = heap_thread_allocated_bytes(self), slow_paths = mutator->barrier_slow_paths;
    __atomic_fetch_add(&departed.collector_ns, self->account.collector_ns, __ATOMIC_RELAXED);
    __atomic_fetch_add(&departed.waiting_ns, self->account.waiting_ns, __ATOMIC_RELAXED);
    *mutator = (struct mutator){0};
    self->account = (struct mutator_account){0};
    __atomic_fetch_add(&departed.allocated_bytes, allocated_bytes, __ATOMIC_RELAXED);
    __atomic_fetch_add(&departed.barrier_slow_paths, slow_paths, __ATOMIC_RELAXED);
}

/* Another thread's `top` belongs to `counted_top` only if that is the same before and after it is read. */
__attribute__((no_sanitize("thread"))) uint64_t heap_thread_allocated_bytes(const struct thread *thread) {
    const volatile struct mutator *mutator = &thread->mutator;
    const volatile struct mutator_account *account = &thread->account;
    uint64_t settled_bytes = account->settled_bytes + mutator->cell_bytes;
    const char *counted_top = account->counted_top;
    const char *top = mutator->top;
    bool is_open = counted_top != NULL && top >= counted_top && account->counted_top == counted_top;
    return settled_bytes + (is_open ? (uint64_t)(top - counted_top) : 0);
}

__attribute__((no_sanitize("thread"))) struct mutator_totals accounting_totals(void) {
    struct mutator_totals totals = departed;
    size_t count;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        totals.allocated_bytes += heap_thread_allocated_bytes(threads[i]);
        totals.barrier_slow_paths += threads[i]->mutator.barrier_slow_paths;
        totals.collector_ns += threads[i]->account.collector_ns;
        totals.waiting_ns += threads[i]->account.waiting_ns;
    }
    return totals;
}
