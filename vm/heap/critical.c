/* A thread changes its `critical_depth` only while it is running, so a stopped world shows exactly which regions are
 * open, and opening one needs no atomic instruction. The threads that a collection has kept out are all let in when it
 * ends, so that the next collection cannot overtake them. */
#include "vm/heap/critical.h"

#include "vm/base/clock.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/mutator_time.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

static const char stall_name[] = "Critical Region";

/* The threads whose `delays_collection` is set; a futex. Sequentially consistent. */
static uint32_t delaying_count;
/* When that last fell to 0. From then on, a thread at the gate was waiting for the pause. Relaxed: statistics. */
static uint64_t emptied_ns;

/* The gate closes while the world is stopped, and opens under the lock; running threads also read it relaxed. */
static bool is_closed;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* never held across a safepoint */
static pthread_cond_t opened = PTHREAD_COND_INITIALIZER;
static uint64_t opening_count;

static bool gate_is_closed(void) {
    return __atomic_load_n(&is_closed, __ATOMIC_RELAXED);
}

static void wait_at_gate(struct thread *self) {
    uint64_t start_ns = clock_uptime_ns();
    pthread_mutex_lock(&lock);
    for (uint64_t seen = opening_count; gate_is_closed() && opening_count == seen;)
        thread_wait(self, &opened, &lock);
    pthread_mutex_unlock(&lock);
    mutator_time_add_wait(self, stall_name, start_ns, __atomic_load_n(&emptied_ns, __ATOMIC_RELAXED));
}

void heap_enter_critical(struct thread *self, struct handle object) {
    if (!collector->moves_objects)
        return;
    if (UNLIKELY(gate_is_closed()) && self->critical_depth == 0)
        wait_at_gate(self);
    self->critical_depth++;
    if (collector->pin != NULL && handle_get(object) != NULL)
        collector->pin(handle_get(object));
}

void heap_leave_critical(struct thread *self, struct object *object) {
    if (collector->unpin != NULL && self->critical_depth > 0 && object != NULL)
        collector->unpin(object);
    if (self->critical_depth == 0 || --self->critical_depth > 0 || LIKELY(!self->delays_collection))
        return;
    self->delays_collection = false;
    if (__atomic_sub_fetch(&delaying_count, 1, __ATOMIC_SEQ_CST) == 0)
        futex_wake_one(&delaying_count);
}

bool critical_regions_find(void) {
    if (!collector->moves_objects)
        return false;
    ASSERT(delaying_count == 0);
    size_t count;
    uint32_t found_count = 0;
    struct thread *const *threads = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (threads[i]->critical_depth != 0) {
            threads[i]->delays_collection = true;
            found_count++;
        }
    }
    if (found_count == 0)
        return false;
    __atomic_store_n(&delaying_count, found_count, __ATOMIC_SEQ_CST);
    __atomic_store_n(&is_closed, true, __ATOMIC_RELAXED);
    return true;
}

void critical_regions_await(struct thread *self) {
    ASSERT(self == NULL || self->critical_depth == 0);
    uint64_t start_ns = clock_uptime_ns();
    if (self != NULL)
        thread_enter_safe(self);
    for (uint32_t seen; (seen = __atomic_load_n(&delaying_count, __ATOMIC_SEQ_CST)) != 0;)
        futex_wait(&delaying_count, seen, NO_DEADLINE);
    uint64_t end_ns = clock_uptime_ns();
    __atomic_store_n(&emptied_ns, end_ns, __ATOMIC_RELAXED);
    if (self != NULL) {
        thread_leave_safe(self);
        mutator_time_add_wait(self, stall_name, start_ns, end_ns);
    }
}

void critical_regions_admit(void) {
    if (!gate_is_closed())
        return;
    pthread_mutex_lock(&lock);
    __atomic_store_n(&is_closed, false, __ATOMIC_RELAXED);
    opening_count++;
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(&opened);
}
