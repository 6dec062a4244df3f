/* Allocation past the inline path, and the collections that come before an OutOfMemoryError. */
#include "vm/base/clock.h"
#include "vm/heap/accounting.h"
#include "vm/heap/allocation_sites.h"
#include "vm/heap/heap.h"
#include "vm/heap/host.h"
#include "vm/heap/mutator_time.h"
#include "vm/heap/observer.h"
#include "vm/heap/options.h"
#include "vm/heap/overhead_limit.h"
#include "vm/heap/pause.h"
#include "vm/heap/reservation.h"
#include "vm/model/class.h"
#include "vm/thread/futex.h"
#include "vm/thread/safepoint.h"

enum { BUSY_BYTES = 2 * MEGABYTE };

bool heap_allocates_inline;

struct allocation {
    uint32_t class_index, length;
    size_t size_bytes;
};

ALWAYS_INLINE struct object *write_header(struct object *object, struct allocation allocation) {
    if (layout_table[allocation.class_index].traits & LAYOUT_ARRAY)
        array_set_length(object, allocation.length);
    *object = (struct object){.status = allocation.class_index << STATUS_CLASS_SHIFT};
    return object;
}

/* In a pause or a stall, the call is already on the clock. */
ALWAYS_INLINE struct object *ask_collector(struct mutator *mutator, struct allocation allocation, bool is_timed) {
    uint64_t cell_bytes = mutator->cell_bytes;
    accounting_settle(mutator);
    mutator->class_index = allocation.class_index;
    struct object *object = mutator_time_is_on && !is_timed ? mutator_time_allocate(mutator, allocation.size_bytes)
                                                            : collector->allocate(mutator, allocation.size_bytes);
    accounting_reopen(mutator);
    if (UNLIKELY(object == NULL))
        return NULL;
    /* The collector may have taken the object from the lists, which counts it. */
    accounting_add(mutator, allocation.size_bytes - (mutator->cell_bytes - cell_bytes));
    return write_header(object, allocation);
}

/* In a critical region, objects must not move, and the thread would wait for a pause that waits for it. */
static bool may_collect(const struct thread *self) {
    return !collector->never_collects && self->critical_depth == 0;
}

/* The object is allocated before the world resumes, so other threads cannot take the memory that was freed for it. */
static struct object *collect_until_it_fits(struct thread *self, struct allocation allocation) {
    struct object *object = NULL;
    pause_stop_world(self);
    for (enum effort effort = EFFORT_ORDINARY; object == NULL && effort <= EFFORT_LAST_RESORT; effort++) {
        bool is_complete =
            pause_collect(&(struct collection_request){effort, allocation.size_bytes}, "Allocation Failure");
        /* Over the limit, it goes on to the last resort: clearing soft references may end the thrashing. */
        self->hit_overhead_limit = overhead_limit_is_exceeded() && !self->serves_signals;
        if (!self->hit_overhead_limit)
            object = ask_collector(&self->mutator, allocation, true);
        if (is_complete && effort == EFFORT_ORDINARY)
            effort = EFFORT_FULL;
    }
    if (object == NULL) {
        overhead_note_failure(self->hit_overhead_limit);
        OBSERVERS_NOTIFY(heap_exhausted, allocation.size_bytes);
    }
    pause_resume_world(self);
    return object;
}

static void collect_holding_lock(struct thread *self, enum effort effort, const char *cause) {
    pause_stop_world(self);
    pause_collect(&(struct collection_request){.effort = effort}, cause);
    pause_resume_world(self);
}

void heap_collect_with_effort(struct thread *self, enum effort effort, const char *cause) {
    if (!may_collect(self))
        return;
    pause_lock(self);
    collect_holding_lock(self, effort, cause);
    pause_unlock();
}

/* With the pause's lock held, but not while it sleeps. Returns whether it slept. */
static bool yield_to_shutdown(struct thread *self) {
    uint64_t deadline_ns = overhead_yield_deadline_ns(self);
    if (deadline_ns == 0)
        return false;
    pause_unlock();
    thread_enter_safe(self);
    while (futex_wait(&(uint32_t){0}, 0, deadline_ns)) {
    }
    thread_leave_safe(self);
    pause_lock(self);
    return true;
}

/* For as long as the collector hopes to find room without a pause. */
static __attribute__((noinline)) struct object *await_memory(struct thread *self, struct allocation allocation) {
    struct object *object = NULL;
    uint64_t start_ns = clock_uptime_ns(), earlier_pauses_ns = pause_total_ns(), waited_ns = 0;
    for (bool hopes = true; hopes && object == NULL;) {
        thread_enter_safe(self);
        hopes = collector->await_memory(allocation.size_bytes, waited_ns);
        thread_leave_safe(self);
        object = ask_collector(&self->mutator, allocation, true);
        waited_ns = clock_uptime_ns() - start_ns;
    }
    /* The pauses that fell in that time have records of their own. */
    uint64_t paused_ns = pause_total_ns() - earlier_pauses_ns;
    mutator_time_add_wait(self, "Pacing", start_ns + paused_ns, clock_uptime_ns());
    return object;
}

static __attribute__((noinline)) struct object *allocate_with_collections(struct thread *self,
                                                                          struct allocation allocation) {
    struct object *object = NULL;
    self->hit_overhead_limit = false;
    if (allocation.size_bytes > host.max_bytes) {
        /* It can never fit, but soft references are cleared before any OutOfMemoryError. */
        heap_collect_with_effort(self, EFFORT_LAST_RESORT, "Allocation Failure");
    } else if (may_collect(self)) {
        /* This thread has been running since it failed, so no pause that is counted here ended after that. */
        uint64_t pauses_seen = pause_started_count();
        pause_lock(self);
        if (yield_to_shutdown(self) || pause_started_count() != pauses_seen)
            object = ask_collector(&self->mutator, allocation, false);
        if (object == NULL)
            object = collect_until_it_fits(self, allocation);
        pause_unlock();
    }
    if (object == NULL)
        OBSERVERS_NOTIFY(allocation_failed);
    return object;
}

ALWAYS_INLINE struct object *find_room(struct thread *self, struct allocation allocation, bool collects) {
    struct mutator *mutator = &self->mutator;
    if (UNLIKELY(collector->claim_site != NULL))
        mutator->site_tag = allocation_site_tag(self, allocation.class_index);
    struct object *object =
        LIKELY(mutator->site_tag == 0) ? mutator_try_allocate(mutator, allocation.size_bytes) : NULL;
    if (object != NULL)
        return write_header(object, allocation);
    if (LIKELY(allocation.size_bytes <= host.max_bytes)) {
        if (account_of(mutator)->settled_bytes + mutator->cell_bytes + allocation.size_bytes > BUSY_BYTES)
            reservation_note_busy();
        object = ask_collector(mutator, allocation, false);
        if (UNLIKELY(object == NULL) && collects && collector->await_memory != NULL)
            object = await_memory(self, allocation);
    }
    return LIKELY(object != NULL) || !collects ? object : allocate_with_collections(self, allocation);
}

/* Stress counts objects, not buffers, so it falls at the same points of a program under every collector. */
static __attribute__((noinline)) struct object *allocate_watched(struct thread *self, struct allocation allocation,
                                                                 bool collects) {
    static uint64_t object_count; /* relaxed: it only elects the thread that collects */
    uint64_t stress = heap_options.stress_interval;
    if (stress != 0 && __atomic_add_fetch(&object_count, 1, __ATOMIC_RELAXED) % stress == 0)
        heap_collect_with_effort(self, EFFORT_ORDINARY, "Stress");
    OBSERVERS_NOTIFY(allocating, self, allocation.size_bytes);
    struct object *object = find_room(self, allocation, collects);
    if (object != NULL)
        OBSERVERS_NOTIFY(allocated, self, object, allocation.size_bytes);
    return object;
}

ALWAYS_INLINE struct object *allocate(struct thread *self, uint32_t class_index, uint32_t length, bool collects) {
    const struct layout *layout = &layout_table[class_index];
    struct allocation allocation = {
        class_index, length, layout->traits & LAYOUT_ARRAY ? layout_array_bytes(layout, length) : layout->base_bytes};
    return LIKELY(heap_allocates_inline) ? find_room(self, allocation, collects)
                                         : allocate_watched(self, allocation, collects);
}

struct object *heap_allocate(struct thread *self, uint32_t class_index, uint32_t length) {
    return allocate(self, class_index, length, true);
}

struct object *heap_allocate_without_collecting(struct thread *self, uint32_t class_index, uint32_t length) {
    return allocate(self, class_index, length, false);
}

bool heap_request_cycle(void) {
    if (collector->request_cycle != NULL)
        collector->request_cycle();
    return collector->request_cycle != NULL;
}

void heap_collect(struct thread *self, const char *cause) {
    heap_collect_with_effort(self, EFFORT_FULL, cause);
}

/* Callers that wait together share a collection, as on HotSpot. Relaxed: this thread is running at its first look, so a
 * collection that is counted later also stops the world later. */
void heap_collect_explicitly(struct thread *self) {
    static uint64_t begun_count; /* written under the pause's lock */
    if (heap_options.ignore_explicit || !may_collect(self))
        return;
    uint64_t seen = __atomic_load_n(&begun_count, __ATOMIC_RELAXED);
    pause_lock(self);
    if (begun_count == seen) {
        __atomic_store_n(&begun_count, seen + 1, __ATOMIC_RELAXED);
        collect_holding_lock(self, EFFORT_FULL, "System.gc()");
    }
    pause_unlock();
}
