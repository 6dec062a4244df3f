/* Promises that take several threads to break. */
#include "tests/contract/scenario.h"

#include "vm/heap/pause.h"
#include "vm/instruments/history.h"
#include "vm/thread/safepoint.h"

enum { RACERS = 4, SHARED_SLOTS = 24, IDLERS = 48 };

static narrow_ref *shared;
static pthread_barrier_t barrier;

/* Each list counts down to 0, so whoever finds one can tell if it is whole. */
static void check_list(struct mutator *mutator, struct object *list) {
    for (uint32_t value = list != NULL ? *value_of(list) + 1 : 0; value-- > 0;
         list = field_load_ref(mutator, list, LEFT))
        require_valued(list, value, "a link of a list that threads share");
}

static void race(struct thread *self, unsigned number) {
    struct mutator *mutator = &self->mutator;
    struct handle list = hold(self, NULL);
    uint64_t random = number;
    for (size_t round = 0; round < host.max_bytes / 2048; round++) {
        uint64_t bits = random_next(&random);
        size_t from = bits % SHARED_SLOTS, to = (bits >> 16) % SHARED_SLOTS;
        handle_set(list, array_load_ref(mutator, root_load(shared), from));
        check_list(mutator, handle_get(list));
        if (handle_get(list) != NULL && *value_of(handle_get(list)) > 30)
            handle_set(list, NULL);
        struct object *link = fake_new(self, SHAPE_PAIR, 0);
        *value_of(link) = handle_get(list) != NULL ? *value_of(handle_get(list)) + 1 : 0;
        field_store_ref(mutator, link, LEFT, handle_get(list));
        if (bits >> 32 & 1)
            array_store_ref(mutator, root_load(shared), to, link);
        else
            field_compare_exchange_ref(mutator, root_load(shared), shape_slot_offset(SHAPE_REFS, from),
                                       handle_get(list), link);
        if (!collector->never_collects)
            fake_churn(self, 1000);
    }
}

static void stores_may_race(struct thread *self) {
    shared = root_new(ROOT_STRONG, fake_new(self, SHAPE_REFS, SHARED_SLOTS));
    fake_run_threads(self, RACERS, race);
    shake_heap(self);
    for (size_t i = 0; i < SHARED_SLOTS; i++)
        check_list(&self->mutator, array_load_ref(&self->mutator, root_load(shared), i));
}

static void touch_every_size(struct thread *self) {
    for (uint32_t length = 0; length <= 1024; length += 8)
        fake_new(self, SHAPE_BYTES, length);
}

static void pass_through(struct thread *self, unsigned number) {
    touch_every_size(self);
    /* What a barrier recorded in this thread's buffers must outlive the thread. */
    struct object *leaf = fake_new_valued(self, SHAPE_LEAF, number);
    array_store_ref(&self->mutator, root_load(shared), number, leaf);
}

static void require_room(struct thread *self, const char *rule) {
    size_t filled_bytes = fill_heap(self, hold(self, NULL), 2000);
    REQUIRE(filled_bytes >= host.max_bytes / 4, "%s, but only %zu bytes of the heap could be filled", rule,
            filled_bytes);
}

static void ended_threads_give_back(struct thread *self) {
    shared = root_new(ROOT_STRONG, fake_new(self, SHAPE_REFS, RACERS));
    shake_heap(self);
    for (int round = 0; round < 60; round++)
        fake_run_threads(self, RACERS, pass_through);
    shake_heap(self);
    for (uint32_t i = 0; i < RACERS; i++)
        require_valued(array_load_ref(&self->mutator, root_load(shared), i), i,
                       "an object that an ended thread stored");
    require_room(self, "a thread that ends gives back its memory");
}

static void idle(struct thread *self, unsigned number) {
    touch_every_size(self);
    fake_await(self, &barrier);
    if (number == 0)
        require_room(self, "an idle thread's region and cells are taken back before memory runs out");
    fake_await(self, &barrier);
}

static void idle_threads_give_back(struct thread *self) {
    pthread_barrier_init(&barrier, NULL, IDLERS);
    fake_run_threads(self, IDLERS, idle);
}

static void pin_or_collect(struct thread *self, unsigned number) {
    static bool is_done;
    struct handle array = hold(self, NULL);
    for (int round = 0; number == 0 && round < 8; round++) {
        fake_churn(self, 100000);
        (round % 2 ? fake_collect_fully : fake_collect_ordinary)(self);
    }
    if (number == 0)
        __atomic_store_n(&is_done, true, __ATOMIC_RELAXED);
    for (int round = 0; round < 2000 && !__atomic_load_n(&is_done, __ATOMIC_RELAXED); round++) {
        handle_set(array, fake_new(self, SHAPE_BYTES, 100));
        heap_enter_critical(self, array);
        const struct object *pinned = handle_get(array);
        thread_enter_safe(self);
        sched_yield();
        thread_leave_safe(self);
        REQUIRE(handle_get(array) == pinned,
                "a collector that moves objects sets `moves_objects`, but one moved in a critical region");
        heap_leave_critical(self, handle_get(array));
    }
}

static void critical_regions_pin(struct thread *self) {
    fake_run_threads(self, 2, pin_or_collect);
}

static void allocate_a_share(struct thread *self, unsigned number) {
    for (int i = 0; i < 3 * STRESS_INTERVAL; i++)
        fake_new_valued(self, SHAPE_LEAF, number);
}

static void stress_counts_objects(struct thread *self) {
    fake_run_threads(self, RACERS, allocate_a_share);
    size_t count = 0;
    struct pause_record record;
    for (uint64_t id = 0, end = pause_started_count(); id < end; id = record.id + 1) {
        history_await_pause(self, id, &record);
        count += !record.is_background;
    }
    REQUIRE(count == 3 * RACERS, "stress collects at every Nth object, but %d objects brought %zu collections",
            3 * RACERS * STRESS_INTERVAL, count);
}

const struct scenario thread_scenarios[] = {
    {"racing-stores", "threads may store into the same slots", stores_may_race},
    {"ended-threads", "a thread that ends gives back its memory and its records", ended_threads_give_back,
     NEEDS_RECLAIMING},
    {"idle-threads", "idle threads do not hold on to the heap", idle_threads_give_back, NEEDS_RECLAIMING},
    {"critical", "nothing moves during a JNI critical region", critical_regions_pin},
    {"stress", "-XX:GCStress counts objects, whatever the threads", stress_counts_objects,
     NEEDS_RECLAIMING | WITH_STRESS},
    {NULL},
};
