/* Runs a random program on the real heap and its shadow. A step reaches its safepoints before it changes anything, so
 * the comparison after a pause sees the graph that the collector saw. Each thread has a graph of its own. */
#include "tests/contract/shadow.h"

#include "vm/heap/pause.h"

#include <string.h>

enum { LINGER_SLOTS = 512, LINGER_LENGTH = 4000 };

struct run {
    struct thread *self;
    struct mutator *mutator;
    struct shadow_heap heap;
    struct shadow_summary summary;
    struct handle lingering; /* an array whose elements are replaced in turn, and have no shadows */
    size_t linger_count;
    size_t new_bytes; /* since the last comparison */
};

static const struct program *program;
static _Thread_local struct run run;

static void compare(struct thread *self) {
    run.summary = shadow_compare(&run.heap, &self->mutator);
    run.new_bytes = 0;
}

static struct object *object_in(const struct shadow_root *root) {
    return root_load(root->slot);
}

static void assign(struct shadow_root *root, struct object *object, struct shadow *shadow) {
    *root->slot = ref_encode(object);
    root->shadow = shadow;
}

static size_t slot_count(const struct shadow *shadow) {
    return shadow != NULL ? shape_slot_count(shadow->shape, shadow->length) : 0;
}

/* A large object may find no hole, and cycles may have filled a heap that leaks them; then the step is left out. */
static struct object *try_allocate(enum shape shape, uint32_t length) {
    bool may_fail = collector->leaks_cycles || collector->never_collects || shape_bytes(shape, length) > 32768;
    return may_fail ? fake_try_new(run.self, shape, length) : fake_new(run.self, shape, length);
}

/* NULL too once the live objects have their share of the heap. */
static struct shadow *allocate(enum shape shape, uint32_t length) {
    if (run.summary.live_bytes + run.new_bytes + shape_bytes(shape, length) >
        host.max_bytes / 8 / program->thread_count)
        return NULL;
    struct object *object = try_allocate(shape, length);
    run.new_bytes += shape_bytes(shape, length);
    return object != NULL ? shadow_new(&run.heap, object, length) : NULL;
}

static void store(const struct shadow_root *holder, size_t index, struct object *object, struct shadow *shadow) {
    if (slot_count(holder->shadow) == 0)
        return;
    index %= slot_count(holder->shadow);
    field_store_ref(run.mutator, object_in(holder), shape_slot_offset(holder->shadow->shape, index), object);
    holder->shadow->slots[index] = shadow;
}

static struct shadow *load(const struct shadow_root *holder, size_t index, struct object **object) {
    *object = NULL;
    if (slot_count(holder->shadow) == 0)
        return NULL;
    index %= slot_count(holder->shadow);
    *object = field_load_ref(run.mutator, object_in(holder), shape_slot_offset(holder->shadow->shape, index));
    return holder->shadow->slots[index];
}

#define STEP_FUNCTION(name)                                                         \
    static void run_##name(__attribute__((unused)) const struct program_step *step, \
                           __attribute__((unused)) struct shadow_root *a,           \
                           __attribute__((unused)) struct shadow_root *b)

STEP_FUNCTION(new) {
    struct shadow *shadow = allocate(step->shape, step->n);
    assign(a, shadow != NULL ? shadow->address : NULL, shadow);
}

STEP_FUNCTION(store) {
    store(a, step->n, object_in(b), b->shadow);
}

STEP_FUNCTION(store_null) {
    store(a, step->n, NULL, NULL);
}

STEP_FUNCTION(store_new) {
    struct shadow *shadow = allocate(step->shape, step->n);
    store(a, step->m, shadow != NULL ? shadow->address : NULL, shadow);
}

STEP_FUNCTION(load) {
    struct object *object;
    struct shadow *shadow = load(b, step->n, &object);
    if (shadow != NULL)
        assign(a, object, shadow);
}

STEP_FUNCTION(steal) {
    struct object *object;
    struct shadow *shadow = load(b, step->n, &object);
    store(b, step->n, NULL, NULL);
    assign(a, object, shadow);
}

STEP_FUNCTION(exchange) {
    if (slot_count(a->shadow) == 0)
        return;
    size_t index = step->n % slot_count(a->shadow);
    struct object *old;
    load(a, index, &old);
    CHECK(field_compare_exchange_ref(run.mutator, object_in(a), shape_slot_offset(a->shadow->shape, index), old,
                                     object_in(b)) == old);
    a->shadow->slots[index] = b->shadow;
}

STEP_FUNCTION(stash) {
    store(&run.heap.attic, step->n, object_in(a), a->shadow);
}

STEP_FUNCTION(fetch) {
    run_load(step, a, &run.heap.attic);
}

STEP_FUNCTION(drop) {
    assign(a, NULL, NULL);
}

STEP_FUNCTION(copy) {
    size_t to_length = slot_count(a->shadow), from_length = slot_count(b->shadow);
    if (to_length == 0 || from_length == 0 || a->shadow->shape != SHAPE_REFS || b->shadow->shape != SHAPE_REFS)
        return;
    size_t from = step->n % from_length, to = step->m % to_length;
    size_t count = from_length - from < to_length - to ? from_length - from : to_length - to;
    array_copy_refs(run.mutator, object_in(b), from, object_in(a), to, count);
    memmove(a->shadow->slots + to, b->shadow->slots + from, count * sizeof(struct shadow *));
}

STEP_FUNCTION(clone) {
    if (b->shadow == NULL || shape_is_reference(b->shadow->shape))
        return;
    struct shadow *copy = allocate(b->shadow->shape, b->shadow->length);
    if (copy == NULL)
        return;
    object_copy_body(run.mutator, object_in(b), copy->address);
    copy->pattern = b->shadow->pattern;
    memcpy(copy->slots, b->shadow->slots, slot_count(copy) * sizeof(struct shadow *));
    assign(a, copy->address, copy);
}

STEP_FUNCTION(grow) {
    struct shadow *pair;
    for (uint32_t i = 0; i < step->n && (pair = allocate(SHAPE_PAIR, 0)) != NULL; i++) {
        struct object *rest = object_in(a);
        struct shadow *rest_shadow = a->shadow;
        assign(a, pair->address, pair);
        store(a, i, rest, rest_shadow);
    }
}

STEP_FUNCTION(hash) {
    if (a->shadow == NULL)
        return;
    a->shadow->hash = a->shadow->hash != 0 ? a->shadow->hash : (a->shadow->pattern * 0x85ebca6b >> 1) | 1;
    a->shadow->lock_bits ^= 1;
    __atomic_store_n(&object_in(a)->hash, a->shadow->hash, __ATOMIC_RELAXED);
    __atomic_fetch_xor(&object_in(a)->status, 1, __ATOMIC_RELAXED);
}

STEP_FUNCTION(refer) {
    struct shadow *reference = allocate(step->shape, 0);
    if (reference == NULL)
        return;
    field_store_ref(run.mutator, reference->address, REFERENT_OFFSET, object_in(b));
    reference->referent = b->shadow;
    assign(a, reference->address, reference);
}

/* A concurrent collector may have cleared the edge since the last comparison. The next one checks that it had to. */
static void assign_weakly_read(struct shadow_root *root, struct object *object, struct shadow *shadow) {
    assign(root, object, object != NULL ? shadow : NULL);
}

STEP_FUNCTION(get) {
    if (b->shadow != NULL && b->shadow->referent != NULL && b->shadow->shape != SHAPE_PHANTOM)
        assign_weakly_read(a, referent_load(run.mutator, object_in(b)), b->shadow->referent);
}

STEP_FUNCTION(clear) {
    if (a->shadow == NULL || !shape_is_reference(a->shadow->shape))
        return;
    referent_clear(object_in(a));
    a->shadow->referent = NULL;
}

static void assign_table_root(struct shadow_root *root, const struct shadow_root *value) {
    root_set(root->slot, object_in(value));
    root->shadow = value->shadow;
}

STEP_FUNCTION(set_global) {
    assign_table_root(&run.heap.globals[step->b], a);
}

STEP_FUNCTION(get_global) {
    assign(a, object_in(&run.heap.globals[step->b]), run.heap.globals[step->b].shadow);
}

STEP_FUNCTION(set_weak) {
    assign_table_root(&run.heap.weak_roots[step->b], a);
}

STEP_FUNCTION(get_weak) {
    const struct shadow_root *root = &run.heap.weak_roots[step->b];
    if (root->shadow != NULL)
        assign_weakly_read(a, weak_root_get(run.mutator, root->slot), root->shadow);
}

STEP_FUNCTION(churn) {
    struct object *garbage;
    for (uint32_t i = 0; i < 4 * step->n && (garbage = try_allocate(SHAPE_INTS, i % 122)) != NULL; i++)
        memset((char *)garbage + ARRAY_BASE_OFFSET, 0x5a, 4 * (i % 122));
}

STEP_FUNCTION(linger) {
    size_t slots = LINGER_SLOTS / program->thread_count;
    if (handle_get(run.lingering) == NULL)
        handle_set(run.lingering, try_allocate(SHAPE_REFS, slots));
    struct object *block;
    for (uint32_t i = 0; i < step->n / 4 && handle_get(run.lingering) != NULL; i++)
        if ((block = try_allocate(SHAPE_BYTES, LINGER_LENGTH)) != NULL)
            array_store_ref(run.mutator, handle_get(run.lingering), run.linger_count++ % slots, block);
}

STEP_FUNCTION(collect) {
    fake_collect_ordinary(run.self);
}

static size_t lingering_bytes(void) {
    struct object *array = handle_get(run.lingering);
    if (array == NULL)
        return 0;
    size_t count = run.linger_count < array_length(array) ? run.linger_count : array_length(array);
    return shape_bytes(SHAPE_REFS, array_length(array)) + count * shape_bytes(SHAPE_BYTES, LINGER_LENGTH);
}

STEP_FUNCTION(collect_fully) {
    uint64_t pauses = pause_started_count();
    fake_collect_fully(run.self);
    /* After another pause, a reference that waits for its handler could be keeping more alive. */
    if (program->thread_count == 1 && !collector->leaks_cycles && pause_started_count() == pauses + 1)
        REQUIRE(run.summary.weakly_held_count == 0,
                "a full collection clears each weak edge to an unreachable object, but %zu are still set",
                run.summary.weakly_held_count);
}

static void check_census(void) {
    static struct census census;
    uint64_t pauses = pause_started_count();
    fake_census(run.self, &census);
    size_t live_bytes = run.summary.live_bytes + lingering_bytes();
    REQUIRE(pause_started_count() != pauses || census.bytes[BYTES_LIVE] == live_bytes,
            "the census finds exactly the live objects, but it has %lu bytes of them and the shadow heap %zu",
            census.bytes[BYTES_LIVE], live_bytes);
}

static void run_thread(struct thread *self, unsigned number) {
#define AS_FUNCTION(name, ...) run_##name,
    static void (*const functions[])(const struct program_step *, struct shadow_root *,
                                     struct shadow_root *) = {OPERATIONS(AS_FUNCTION)};
    run = (struct run){.self = self, .mutator = &self->mutator, .lingering = hold(self, NULL)};
    for (size_t i = 0; i < REGISTERS; i++)
        run.heap.registers[i].slot = hold(self, NULL).slot;
    for (size_t i = 0; i < TABLE_ROOTS; i++) {
        run.heap.globals[i].slot = root_new(ROOT_STRONG, NULL);
        run.heap.weak_roots[i].slot = root_new(ROOT_WEAK, NULL);
    }
    run.heap.attic.slot = hold(self, NULL).slot;
    run_new(&(struct program_step){.shape = SHAPE_REFS, .n = ATTIC_SLOTS}, &run.heap.attic, NULL);
    fake_set_pause_hook(compare);
    for (const struct program_step *step = program->steps.items; step < program->steps.items + program->steps.count;
         step++) {
        if (step->thread != number)
            continue;
        fake_poll(self);
        functions[step->operation](step, &run.heap.registers[step->a], &run.heap.registers[step->b]);
    }
    fake_collect_ordinary(self);
    run_collect_fully(NULL, NULL, NULL);
    compare(self);
    if (program->thread_count == 1)
        check_census();
    fake_set_pause_hook(NULL);
    arena_free(&run.heap.arena);
}

void program_run(struct thread *self, const struct program *to_run) {
    program = to_run;
    fake_run_threads(self, program->thread_count, run_thread);
}
