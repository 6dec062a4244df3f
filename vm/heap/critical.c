/* One word counts the threads that are in critical regions and says whether more may enter. The threads that a
 * collection has kept out are all let in when it ends, so that the next collection cannot overtake them. */
#include "vm/heap/critical.h"

#include "vm/base/clock.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/mutator_time.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

enum { GATE_CLOSED = 1 << 30 };

/* GATE_CLOSED or not, plus the number of threads inside; a futex. Sequentially consistent. */
static uint32_t gate;

/* The lock guards these, and the opening of the gate. It is never held across a safepoint. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static uint32_t waiting_count;
static uint64_t opening_count;

/* When a collection last ended a wait for the regions to empty. From then on, a thread at the gate was waiting for the
 * pause. It stays unchanged while any thread is inside. */
static uint64_t emptied_ns;

static bool try_to_enter(void) {
    uint32_t seen = __atomic_load_n(&gate, __ATOMIC_SEQ_CST);
    while (!(seen & GATE_CLOSED)) {
        if (__atomic_compare_exchange_n(&gate, &seen, seen + 1, true, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            return true;
    }
    return false;
}

static void wait_to_enter(struct thread *self) {
    uint64_t start_ns = clock_uptime_ns();
    pthread_mutex_lock(&lock);
    if (!try_to_enter()) {
        waiting_count++;
        for (uint64_t seen = opening_count; opening_count == seen;)
            thread_wait(self, &opened, &lock);
    }
    pthread_mutex_unlock(&lock);
    mutator_time_add_wait(self, "Critical Region", start_ns, emptied_ns);
}

void heap_enter_critical(struct thread *self) {
    if (!collector->moves_objects)
        return;
    if (self->critical_depth == 0 && !try_to_enter())
        wait_to_enter(self);
    self->critical_depth++;
}

void heap_leave_critical(struct thread *self) {
    if (self->critical_depth == 0 || --self->critical_depth > 0)
        return;
    if (__atomic_sub_fetch(&gate, 1, __ATOMIC_SEQ_CST) == GATE_CLOSED)
        futex_wake_one(&gate);
}

void critical_regions_exclude(struct thread *self) {
    ASSERT(self == NULL || self->critical_depth == 0);
    uint32_t seen = __atomic_add_fetch(&gate, GATE_CLOSED, __ATOMIC_SEQ_CST);
    if (seen == GATE_CLOSED)
        return;
    uint64_t start_ns = clock_uptime_ns();
    if (self != NULL)
        thread_enter_safe(self);
    for (; seen != GATE_CLOSED; seen = __atomic_load_n(&gate, __ATOMIC_SEQ_CST))
        futex_wait(&gate, seen, NO_DEADLINE);
    emptied_ns = clock_uptime_ns();
    if (self != NULL) {
        thread_leave_safe(self);
        mutator_time_add_wait(self, "Critical Region", start_ns, emptied_ns);
    }
}

void critical_regions_admit(void) {
    pthread_mutex_lock(&lock);
    ASSERT(__atomic_load_n(&gate, __ATOMIC_SEQ_CST) == GATE_CLOSED);
    __atomic_store_n(&gate, waiting_count, __ATOMIC_SEQ_CST);
    waiting_count = 0;
    opening_count++;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&opened);
}
