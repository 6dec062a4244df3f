/* Promises that a concurrent collector could break between its pauses. Most of these scenarios ask for no collection:
 * they allocate, so that the module's own cycles come and go while the program works. */
#include "tests/contract/scenario.h"

#include "vm/heap/pause_count.h"

enum { WRITERS = 3, WAITERS = 48, COUNTERS = 3000, REFERENCES = 2000, HEAPFULS = 3, ROUND_BYTES = 32 * 1024 };

static narrow_ref *counters;
static pthread_barrier_t barrier;

static size_t round_count(void) {
    return HEAPFULS * host.max_bytes / ROUND_BYTES;
}

/* The garbage in between makes it worth moving. */
static struct object *new_among_garbage(struct thread *self, enum shape shape, uint32_t value) {
    fake_new(self, SHAPE_BYTES, 100);
    return fake_new_valued(self, shape, value);
}

static uint32_t hash_for(uint32_t index) {
    return 2 * index + 1;
}

static void count_up(struct thread *self, unsigned number) {
    for (size_t round = 0; round < round_count() / WRITERS; round++) {
        for (uint32_t i = round % 4; i < COUNTERS; i += 4) {
            struct object *counter = array_load_ref(&self->mutator, root_load(counters), i);
            __atomic_fetch_add(value_of(counter), 1, __ATOMIC_RELAXED);
            __atomic_fetch_xor(&counter->status, 1, __ATOMIC_RELAXED);
            if (number == 0 && round / 4 == i / 4 % (round_count() / WRITERS / 4)) /* once, at some point */
                __atomic_store_n(&counter->hash, hash_for(i), __ATOMIC_RELAXED);
        }
        fake_churn(self, ROUND_BYTES);
    }
}

static void writes_survive_moves(struct thread *self) {
    counters = root_new(ROOT_STRONG, fake_new(self, SHAPE_REFS, COUNTERS));
    for (uint32_t i = 0; i < COUNTERS; i++) {
        struct object *counter = new_among_garbage(self, SHAPE_LEAF, 0);
        array_store_ref(&self->mutator, root_load(counters), i, counter);
    }
    fake_run_threads(self, WRITERS, count_up);
    for (uint32_t i = 0; i < COUNTERS; i++) {
        struct object *counter = array_load_ref(&self->mutator, root_load(counters), i);
        uint32_t wanted = WRITERS * (uint32_t)((round_count() / WRITERS + 3 - i % 4) / 4);
        REQUIRE(*value_of(counter) == wanted, "every write goes to the current copy, but a counter has %u of its %u",
                *value_of(counter), wanted);
        REQUIRE((counter->status & STATUS_LOCK_MASK) == wanted % 2 && counter->hash == hash_for(i),
                "a lock or a hash that races with a move is kept, but the header at %p is %08x %08x", (void *)counter,
                counter->status, counter->hash);
    }
}

static void renew_reference(struct thread *self, struct handle references, uint32_t index) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle pair = handle_new(&scope, fake_new_valued(self, SHAPE_PAIR, index));
    struct object *leaf = fake_new_valued(self, SHAPE_LEAF, index);
    field_store_ref(&self->mutator, handle_get(pair), LEFT, leaf);
    struct object *reference = fake_new_reference(self, SHAPE_WEAK, pair);
    array_store_ref(&self->mutator, handle_get(references), index, reference);
}

/* Keeps the referent, if there still is one, in place of the last that was kept. */
static void rescue(struct mutator *mutator, struct object *references, struct object *rescued, uint32_t index) {
    struct object *pair = array_load_ref(mutator, rescued, index);
    if (pair != NULL) {
        require_valued(pair, index, "a referent that was read");
        require_valued(field_load_ref(mutator, pair, LEFT), index, "what a referent that was read points to");
    }
    array_store_ref(mutator, rescued, index, referent_load(mutator, array_load_ref(mutator, references, index)));
}

/* Just after each pause, some referents are read that were made two pauses ago, and never held strongly. */
static void read_referents_stay_whole(struct thread *self) {
    enum { GROUPS = 4 };
    struct handle references = hold(self, fake_new(self, SHAPE_REFS, REFERENCES));
    struct handle rescued = hold(self, fake_new(self, SHAPE_REFS, REFERENCES));
    for (uint32_t i = 0; i < REFERENCES; i++)
        renew_reference(self, references, i);
    uint64_t pauses_seen = 0;
    for (size_t round = 0; round < round_count() * ROUND_BYTES / 1024; round++) {
        fake_new(self, SHAPE_BYTES, 1000);
        if (pause_started_count() == pauses_seen)
            continue;
        pauses_seen = pause_started_count();
        for (uint32_t i = pauses_seen % GROUPS; i < REFERENCES; i += GROUPS)
            rescue(&self->mutator, handle_get(references), handle_get(rescued), i);
        for (uint32_t i = (pauses_seen + 2) % GROUPS; i < REFERENCES; i += GROUPS)
            renew_reference(self, references, i);
    }
}

/* Each object goes round the root table, so a scan that takes the table bit by bit could pass it. */
static void roots_may_change_places(struct thread *self) {
    enum { SLOTS = 1500, STRIDE = 50 };
    static narrow_ref *slots[SLOTS];
    struct handle unread = hold(self, new_among_garbage(self, SHAPE_LEAF, 1));
    for (uint32_t i = 0; i < SLOTS; i++)
        slots[i] = root_new(ROOT_STRONG, i % STRIDE == 0 ? new_among_garbage(self, SHAPE_LEAF, i) : NULL);
    for (size_t round = 0; round < round_count(); round++) {
        for (uint32_t i = 0; i < SLOTS; i += STRIDE) {
            narrow_ref *from = slots[(i + SLOTS * round - round) % SLOTS];
            require_valued(root_load(from), i, "an object that goes from root to root");
            root_set(slots[(i + SLOTS * (round + 1) - round - 1) % SLOTS], root_load(from));
            root_set(from, NULL);
        }
        fake_churn(self, ROUND_BYTES);
    }
    require_valued(handle_get(unread), 1, "an object in a handle that no barrier has read");
}

/* The thread cannot collect while its region is open, so only the module's own cycles make room. */
static void pinned_objects_stay(struct thread *self) {
    if (collector->pin == NULL)
        return;
    struct handle pinned = hold(self, new_among_garbage(self, SHAPE_LEAF, 1));
    heap_enter_critical(self, pinned);
    const struct object *address = handle_get(pinned);
    for (size_t round = 0; round < round_count(); round++) {
        for (size_t i = 0; i < ROUND_BYTES / 1024; i++)
            fake_try_new(self, SHAPE_BYTES, 1000);
        REQUIRE(handle_get(pinned) == address, "a pinned object stays where it is, but one went from %p to %p",
                (const void *)address, (void *)handle_get(pinned));
    }
    heap_leave_critical(self, handle_get(pinned));
}

static void hold_and_wait(struct thread *self, unsigned number) {
    struct handle leaf = hold(self, new_among_garbage(self, SHAPE_LEAF, number));
    fake_await(self, &barrier);
    if (number == 0)
        shake_heap(self);
    fake_await(self, &barrier);
    require_valued(handle_get(leaf), number, "an object that one of many waiting threads holds");
}

/* Enough threads for ROOTS_PARALLEL to share them out. */
static void every_thread_is_scanned(struct thread *self) {
    pthread_barrier_init(&barrier, NULL, WAITERS);
    fake_run_threads(self, WAITERS, hold_and_wait);
}

const struct scenario concurrent_scenarios[] = {
    {"racing-moves", "no write, lock or hash is lost while objects move", writes_survive_moves, NEEDS_RECLAIMING},
    {"racing-references", "a referent that is read as it dies is whole, or null", read_referents_stay_whole,
     NEEDS_RECLAIMING},
    {"racing-roots", "objects may go from root to root during a scan", roots_may_change_places, NEEDS_RECLAIMING},
    {"many-stacks", "the roots of many waiting threads are all scanned", every_thread_is_scanned, NEEDS_RECLAIMING},
    {"pinning", "a module's own pauses leave a pinned object in place", pinned_objects_stay, NEEDS_RECLAIMING},
    {NULL},
};
