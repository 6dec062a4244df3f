/* Made-up classes in the real tables, and the few duties of the runtime layer that the heap depends on. */
#include "tests/contract/fake_vm.h"

#include "vm/heap/pause.h"
#include "vm/heap/references.h"
#include "vm/instruments/instruments.h"
#include "vm/library/known.h"
#include "vm/thread/safepoint.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { REFERENCE_NEXT = 16, REFERENCE_DISCOVERED = 20, REFERENCE_ENQUEUED = 32 };
enum { WIDE_BYTES = 600, WIDE_STRIDE_BYTES = 28, STACK_BYTES = 64 * 1024 };

#define SLOT_BIT(offset_bytes) (1ULL << (offset_bytes) / 4)
#define PAIR_MASK (SLOT_BIT(LEFT) | SLOT_BIT(RIGHT))
#define REFERENCE_LAYOUT(kind)                                                                                         \
    {                                                                                                                  \
        SLOT_BIT(REFERENCE_BAGGAGE) | SLOT_BIT(REFERENCE_NEXT) | SLOT_BIT(REFERENCE_DISCOVERED), 40, LAYOUT_REFERENCE, \
            0, kind                                                                                                    \
    }

static const struct {
    const char *name;
    struct layout layout;
} shapes[SHAPE_LIMIT] = {
    [SHAPE_EMPTY] = {"Empty", {0, 8}},
    [SHAPE_LEAF] = {"Leaf", {0, 16}},
    [SHAPE_PAIR] = {"Pair", {PAIR_MASK, 24}},
    [SHAPE_WIDE] = {"Wide", {0, WIDE_BYTES, LAYOUT_FAR_REFS}},
    [SHAPE_BYTES] = {"byte[]", {0, ARRAY_WIDE_BASE_OFFSET, LAYOUT_ARRAY, 0}},
    [SHAPE_INTS] = {"int[]", {0, ARRAY_BASE_OFFSET, LAYOUT_ARRAY, 2}},
    [SHAPE_REFS] = {"Object[]", {0, ARRAY_BASE_OFFSET, LAYOUT_ARRAY | LAYOUT_REF_ARRAY, 2}},
    [SHAPE_SOFT] = {"SoftReference", REFERENCE_LAYOUT(REFERENCE_SOFT)},
    [SHAPE_WEAK] = {"WeakReference", REFERENCE_LAYOUT(REFERENCE_WEAK)},
    [SHAPE_PHANTOM] = {"PhantomReference", REFERENCE_LAYOUT(REFERENCE_PHANTOM)},
    [SHAPE_FINAL] = {"FinalReference", REFERENCE_LAYOUT(REFERENCE_FINAL)},
    [SHAPE_GUEST] = {"Guest", {PAIR_MASK, 24, LAYOUT_UNLOADABLE}},
};

static _Thread_local uint64_t pauses_seen, churn_random;
static _Thread_local void (*pause_hook)(struct thread *self);

void broken(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("broken rule: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(2);
}

const char *shape_name(enum shape shape) {
    return shapes[shape].name;
}

size_t shape_slot_count(enum shape shape, uint32_t length) {
    return shape == SHAPE_REFS                           ? length
           : shape == SHAPE_WIDE                         ? (WIDE_BYTES - 12) / WIDE_STRIDE_BYTES + 1
           : shape == SHAPE_PAIR || shape == SHAPE_GUEST ? 2
                                                         : shape_is_reference(shape);
}

size_t shape_slot_offset(enum shape shape, size_t slot) {
    if (shape_is_reference(shape))
        return REFERENCE_BAGGAGE;
    return shape == SHAPE_REFS ? ARRAY_BASE_OFFSET + 4 * slot
                               : LEFT + slot * (shape == SHAPE_WIDE ? WIDE_STRIDE_BYTES : 4);
}

size_t shape_bytes(enum shape shape, uint32_t length) {
    const struct layout *layout = &shapes[shape].layout;
    return layout->traits & LAYOUT_ARRAY ? layout_array_bytes(layout, length) : layout->base_bytes;
}

uint32_t *value_of(struct object *object) {
    return &FIELD_AT(uint32_t, object, object_class_index(object) == SHAPE_LEAF ? 8 : 16);
}

unsigned times_enqueued(struct object *reference) {
    return __atomic_load_n(&FIELD_AT(uint32_t, reference, REFERENCE_ENQUEUED), __ATOMIC_RELAXED);
}

struct object *peek_referent(struct object *reference) {
    return field_load_ref(&thread_current()->mutator, reference, REFERENT_OFFSET);
}

static void define_classes(void) {
    static struct class classes[SHAPE_LIMIT];
    static uint64_t wide_masks[WIDE_BYTES / 256 + 1];
    for (enum shape shape = SHAPE_EMPTY; shape < SHAPE_LIMIT; shape++) {
        classes[shape] = (struct class){.index = shape, .external_name = shapes[shape].name};
        class_table[shape] = &classes[shape];
        layout_table[shape] = shapes[shape].layout;
    }
    for (size_t slot = 0; slot < shape_slot_count(SHAPE_WIDE, 0); slot++)
        wide_masks[shape_slot_offset(SHAPE_WIDE, slot) / 256] |= SLOT_BIT(shape_slot_offset(SHAPE_WIDE, slot) % 256);
    layout_table[SHAPE_WIDE].ref_mask = wide_masks[0];
    layout_table[SHAPE_WIDE].far_masks = wide_masks + 1;
    known.reference_next_offset = REFERENCE_NEXT;
    known.reference_discovered_offset = REFERENCE_DISCOVERED;
    known.soft_reference_timestamp_offset = REFERENCE_TIMESTAMP;
}

narrow_ref *fake_load_guest(struct object *holder) {
    narrow_ref *slot = root_new(ROOT_CLASS, holder);
    layout_table[SHAPE_GUEST].holder = slot;
    return slot;
}

static struct thread *attach(void) {
    struct thread *self = thread_new(STACK_BYTES);
    CHECK(self != NULL);
    thread_attach(self);
    heap_attach(self);
    return self;
}

struct thread *fake_start(void) {
    define_classes();
    instruments_start("none", NULL, 0);
    heap_initialize();
    return attach();
}

struct launch {
    pthread_t pthread;
    void (*body)(struct thread *self, unsigned number);
    unsigned number;
};

static void *thread_main(void *argument) {
    const struct launch *launch = argument;
    struct thread *self = attach();
    launch->body(self, launch->number);
    heap_detach(self);
    thread_detach(self);
    return NULL;
}

void fake_run_threads(struct thread *self, unsigned count, void (*body)(struct thread *self, unsigned number)) {
    SCOPED_FREE struct launch *launches = memory_new(count * sizeof *launches);
    thread_enter_safe(self);
    for (unsigned i = 0; i < count; i++) {
        launches[i] = (struct launch){.body = body, .number = i};
        if (pthread_create(&launches[i].pthread, NULL, thread_main, &launches[i]) != 0)
            refuse("cannot start a thread");
    }
    for (unsigned i = 0; i < count; i++)
        pthread_join(launches[i].pthread, NULL);
    thread_leave_safe(self);
    fake_poll(self);
}

void fake_await(struct thread *self, pthread_barrier_t *barrier) {
    thread_enter_safe(self);
    pthread_barrier_wait(barrier);
    thread_leave_safe(self);
    fake_poll(self);
}

static void handle_pending_references(struct mutator *mutator) {
    for (struct object *reference = references_take_pending(mutator), *next; reference != NULL; reference = next) {
        next = field_load_ref(mutator, reference, REFERENCE_DISCOVERED);
        field_store_ref(mutator, reference, REFERENCE_DISCOVERED, NULL);
        REQUIRE(__atomic_add_fetch(&FIELD_AT(uint32_t, reference, REFERENCE_ENQUEUED), 1, __ATOMIC_RELAXED) == 1,
                "a reference is enqueued once, but the %s at %p came twice", shape_name(object_class_index(reference)),
                (void *)reference);
    }
}

void fake_set_pause_hook(void (*hook)(struct thread *self)) {
    pause_hook = hook;
}

static bool needs_poll(const struct thread *self) {
    return __atomic_load_n(&self->poll_limit, __ATOMIC_RELAXED) == NULL || pause_started_count() != pauses_seen;
}

void fake_poll(struct thread *self) {
    if (!needs_poll(self))
        return;
    thread_poll(self);
    if (pause_started_count() == pauses_seen)
        return;
    pauses_seen = pause_started_count();
    handle_pending_references(&self->mutator);
    if (pause_hook != NULL)
        pause_hook(self);
}

static void check_new_object(const struct object *object, enum shape shape, uint32_t length) {
    size_t size_bytes = shape_bytes(shape, length), offset = (uintptr_t)object - (uintptr_t)host.heap_base;
    REQUIRE(offset % OBJECT_ALIGN_BYTES == 0 && offset <= host.reserved_bytes - size_bytes,
            "a new object is aligned and inside the heap, but %zu bytes were put at %p", size_bytes,
            (const void *)object);
    const struct mutator *mutator = &thread_current()->mutator;
    REQUIRE((const char *)object + size_bytes <= mutator->top || (const char *)object >= mutator->limit,
            "a new object is not in the mutator's bump region, but the one at %p is", (const void *)object);
    size_t header_bytes = shapes[shape].layout.traits & LAYOUT_ARRAY ? ARRAY_BASE_OFFSET : sizeof *object;
    const char *body = (const char *)object + header_bytes;
    REQUIRE(size_bytes == header_bytes || (body[0] == 0 && memcmp(body, body + 1, size_bytes - header_bytes - 1) == 0),
            "new memory is zero past the header, but the %zu bytes of the %s at %p are not", size_bytes,
            shape_name(shape), (const void *)object);
}

struct object *fake_try_new(struct thread *self, enum shape shape, uint32_t length) {
    struct object *object = heap_allocate(self, shape, length);
    if (object != NULL)
        check_new_object(object, shape, length);
    if (!needs_poll(self))
        return object;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle held = handle_new(&scope, object);
    fake_poll(self);
    return handle_get(held);
}

struct object *fake_new(struct thread *self, enum shape shape, uint32_t length) {
    struct object *object = fake_try_new(self, shape, length);
    if (object != NULL)
        return object;
    static struct census census;
    fake_set_pause_hook(NULL);
    fake_census(self, &census);
    broken("garbage is reclaimed, but %zu bytes did not fit in a heap of %zu with %lu live, %lu dead and %lu free",
           shape_bytes(shape, length), host.max_bytes, census.bytes[BYTES_LIVE], census.bytes[BYTES_DEAD],
           census.bytes[BYTES_FREE]);
}

struct object *fake_new_valued(struct thread *self, enum shape shape, uint32_t value) {
    struct object *object = fake_new(self, shape, 0);
    *value_of(object) = value;
    return object;
}

struct object *fake_new_reference(struct thread *self, enum shape shape, struct handle referent) {
    struct object *reference = fake_new(self, shape, 0);
    field_store_ref(&self->mutator, reference, REFERENT_OFFSET, handle_get(referent));
    return reference;
}

void fake_collect_ordinary(struct thread *self) {
    heap_collect_with_effort(self, EFFORT_ORDINARY, "Contract");
    fake_poll(self);
}

void fake_collect_fully(struct thread *self) {
    for (int round = 0; round < (collector->leaks_cycles ? 3 : 1); round++) {
        heap_collect_explicitly(self);
        fake_poll(self);
    }
}

void fake_churn(struct thread *self, size_t total_bytes) {
    for (size_t done = 0; done < total_bytes;) {
        uint64_t bits = random_next(&churn_random);
        uint32_t length = (uint32_t)(bits >> 32) % (bits % 512 == 0 ? 40000 : bits % 4 == 0 ? 2000 : 240);
        memset((char *)fake_new(self, SHAPE_BYTES, length) + ARRAY_WIDE_BASE_OFFSET, 0xa5, length);
        done += shape_bytes(SHAPE_BYTES, length);
    }
}

void fake_census(struct thread *self, struct census *census) {
    pause_inspection_begin(self);
    census_take(census);
    pause_inspection_end(self);
    fake_poll(self);
}
