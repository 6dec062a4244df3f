/* Promises about objects and edges: roots, barriers, identity and deep graphs. */
#include "tests/contract/scenario.h"

void require_valued(struct object *object, uint32_t value, const char *what) {
    REQUIRE(object != NULL, "%s is kept, but its slot was cleared", what);
    enum shape shape = object_class_index(object);
    REQUIRE((shape == SHAPE_LEAF || shape == SHAPE_PAIR || shape == SHAPE_GUEST) && !object_is_forwarded(object) &&
                *value_of(object) == value,
            "%s is kept and its slot is updated, but %p no longer holds it", what, (void *)object);
}

void shake_heap(struct thread *self) {
    for (int round = 0; round < 4; round++) {
        fake_churn(self, host.max_bytes / 256);
        if (round == 2)
            fake_collect_fully(self);
        else
            fake_collect_ordinary(self);
    }
    fake_churn(self, host.max_bytes / 256);
}

static void age_fully(struct thread *self) {
    fake_collect_fully(self);
    for (int age = 0; age <= STATUS_AGE_MAX; age++)
        fake_collect_ordinary(self);
}

static void every_root_is_kept(struct thread *self) {
    enum { COUNT = 500 };
    static narrow_ref *slots[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        struct object *leaf = fake_new_valued(self, SHAPE_LEAF, i);
        slots[i] = i % 2 ? hold(self, leaf).slot : root_new(ROOT_STRONG, leaf);
    }
    age_fully(self);
    /* A table that a young collection had stopped looking at gets a young object. */
    root_set(slots[100], fake_new_valued(self, SHAPE_LEAF, 100));
    shake_heap(self);
    for (uint32_t i = 0; i < COUNT; i++)
        require_valued(root_load(slots[i]), i, i % 2 ? "an object in a handle" : "an object in a root table");
}

static void sharing_survives(struct thread *self) {
    struct handle pair = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    struct handle leaf = hold(self, fake_new_valued(self, SHAPE_LEAF, 2));
    field_store_ref(&self->mutator, handle_get(pair), LEFT, handle_get(leaf));
    field_store_ref(&self->mutator, handle_get(pair), RIGHT, handle_get(pair));
    shake_heap(self);
    require_valued(handle_get(leaf), 2, "an object in a handle");
    REQUIRE(field_load_ref(&self->mutator, handle_get(pair), LEFT) == handle_get(leaf) &&
                field_load_ref(&self->mutator, handle_get(pair), RIGHT) == handle_get(pair),
            "an object that is reached twice is copied once, but two slots that were equal now differ");
}

static void old_objects_keep_young_ones(struct thread *self) {
    enum { LENGTH = 100000, SPREAD = 997 };
    struct mutator *mutator = &self->mutator;
    struct handle pair = hold(self, fake_new(self, SHAPE_PAIR, 0)), wide = hold(self, fake_new(self, SHAPE_WIDE, 0));
    struct handle array = hold(self, fake_new(self, SHAPE_REFS, LENGTH)), young = hold(self, NULL);
    size_t far_offset = shape_slot_offset(SHAPE_WIDE, shape_slot_count(SHAPE_WIDE, 0) - 1);
    age_fully(self);

    struct object *leaf = fake_new_valued(self, SHAPE_LEAF, 1);
    field_store_ref(mutator, handle_get(pair), LEFT, leaf);
    leaf = fake_new_valued(self, SHAPE_LEAF, 2);
    field_compare_exchange_ref(mutator, handle_get(wide), far_offset, NULL, leaf);
    handle_set(young, fake_new(self, SHAPE_REFS, SPREAD));
    for (uint32_t i = 0; i < SPREAD; i++) {
        leaf = fake_new_valued(self, SHAPE_LEAF, i);
        array_store_ref(mutator, handle_get(young), i, leaf);
    }
    array_copy_refs(mutator, handle_get(young), 0, handle_get(array), LENGTH - SPREAD, SPREAD);
    handle_set(young, NULL);
    shake_heap(self);

    require_valued(field_load_ref(mutator, handle_get(pair), LEFT), 1, "an object stored in an old one");
    require_valued(field_load_ref(mutator, handle_get(wide), far_offset), 2, "an object put in an old one atomically");
    for (uint32_t i = 0; i < SPREAD; i++)
        require_valued(array_load_ref(mutator, handle_get(array), LENGTH - SPREAD + i), i,
                       "an object copied into an old array");
}

static void clones_keep_their_targets(struct thread *self) {
    static const struct {
        enum shape shape;
        uint32_t length;
    } cases[] = {{SHAPE_PAIR}, {SHAPE_WIDE}, {SHAPE_REFS, 3}, {SHAPE_REFS, 300000}};
    struct handle object = hold(self, NULL);
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        size_t last = shape_slot_offset(cases[i].shape, shape_slot_count(cases[i].shape, cases[i].length) - 1);
        handle_set(object, fake_new(self, cases[i].shape, cases[i].length));
        struct object *leaf = fake_new_valued(self, SHAPE_LEAF, i);
        field_store_ref(&self->mutator, handle_get(object), last, leaf);
        struct object *clone = fake_new(self, cases[i].shape, cases[i].length);
        object_copy_body(&self->mutator, handle_get(object), clone);
        field_store_ref(&self->mutator, handle_get(object), last, NULL);
        handle_set(object, clone);
        shake_heap(self);
        require_valued(field_load_ref(&self->mutator, handle_get(object), last), i,
                       "an object that only a clone holds");
    }
}

static void identity_survives(struct thread *self) {
    static const uint32_t lengths[] = {0, 100, 5000, 100000, 1500000};
    struct handle garbage = hold(self, NULL), arrays[COUNT_OF(lengths)];
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++) {
        handle_set(garbage, fake_new(self, SHAPE_BYTES, lengths[i] / 2));
        arrays[i] = hold(self, fake_new(self, SHAPE_BYTES, lengths[i]));
        __atomic_store_n(&handle_get(arrays[i])->hash, 0x7ffffff0 + i, __ATOMIC_RELAXED);
        __atomic_fetch_or(&handle_get(arrays[i])->status, 1 + i % 2, __ATOMIC_RELAXED);
    }
    handle_set(garbage, NULL);
    shake_heap(self);
    age_fully(self);
    for (uint32_t i = 0; i < COUNT_OF(lengths); i++)
        REQUIRE(handle_get(arrays[i])->hash == 0x7ffffff0 + i &&
                    (handle_get(arrays[i])->status & STATUS_LOCK_MASK) == 1 + i % 2,
                "an object keeps its identity hash and lock bits, but a byte[%u] did not", lengths[i]);
}

static void deep_graphs_need_no_stack(struct thread *self) {
    uint32_t count = (uint32_t)(host.max_bytes / 5 / shape_bytes(SHAPE_PAIR, 0));
    struct handle list = hold(self, NULL);
    for (uint32_t i = 0; i < count; i++) {
        struct object *pair = fake_new_valued(self, SHAPE_PAIR, i);
        field_store_ref(&self->mutator, pair, i % 2 ? LEFT : RIGHT, handle_get(list));
        handle_set(list, pair);
    }
    fake_collect_fully(self);
    struct object *pair = handle_get(list);
    for (uint32_t i = count; i-- > 0; pair = field_load_ref(&self->mutator, pair, i % 2 ? LEFT : RIGHT))
        require_valued(pair, i, "a link of a long list");
    handle_set(list, NULL);
    fake_collect_fully(self);
}

static void wide_graphs_fit_the_work_list(struct thread *self) {
    uint32_t count = (uint32_t)(host.max_bytes / 5 / 48);
    struct handle array = hold(self, fake_new(self, SHAPE_REFS, count));
    for (uint32_t i = 0; i < count; i++) {
        struct object *pair = fake_new(self, SHAPE_PAIR, 0);
        array_store_ref(&self->mutator, handle_get(array), i, pair);
        struct object *leaf = fake_new_valued(self, SHAPE_LEAF, i);
        field_store_ref(&self->mutator, array_load_ref(&self->mutator, handle_get(array), i), LEFT, leaf);
    }
    fake_collect_fully(self);
    for (uint32_t i = 0; i < count; i++)
        require_valued(field_load_ref(&self->mutator, array_load_ref(&self->mutator, handle_get(array), i), LEFT), i,
                       "an object below a wide array");
}

static void instances_keep_their_class(struct thread *self) {
    narrow_ref *holder = fake_load_guest(fake_new_valued(self, SHAPE_PAIR, 1));
    struct handle guest = hold(self, fake_new_valued(self, SHAPE_GUEST, 2));
    struct object *leaf = fake_new_valued(self, SHAPE_LEAF, 3);
    field_store_ref(&self->mutator, root_load(holder), LEFT, leaf);
    for (int round = 0; round < 2; round++) {
        shake_heap(self);
        require_valued(root_load(holder), 1, "the holder of a class that has an instance");
        require_valued(field_load_ref(&self->mutator, root_load(holder), LEFT), 3, "what a class's holder holds");
        require_valued(handle_get(guest), 2, "an instance of an unloadable class");
        age_fully(self);
    }
    /* A collector need not unload classes, but then it keeps them whole. */
    handle_set(guest, NULL);
    shake_heap(self);
    if (*holder != 0)
        require_valued(field_load_ref(&self->mutator, root_load(holder), LEFT), 3, "what a class's holder holds");
}

const struct scenario object_scenarios[] = {
    {"roots", "every root keeps its object, and follows it", every_root_is_kept},
    {"sharing", "an object that is reached twice is copied once", sharing_survives},
    {"old-to-young", "stores, atomic stores and copies into old objects are seen", old_objects_keep_young_ones},
    {"clone", "a clone keeps what it points to", clones_keep_their_targets},
    {"identity", "hashes and lock bits survive, in huge objects too", identity_survives},
    {"deep", "a long list is traced and freed without recursion", deep_graphs_need_no_stack},
    {"wide", "a wide array does not overflow the work list", wide_graphs_fit_the_work_list},
    {"classes", "an instance keeps its unloadable class", instances_keep_their_class},
    {NULL},
};
