/* Promises about soft, weak, final and phantom references, and weak roots. */
#include "tests/contract/scenario.h"

static struct handle refer(struct thread *self, enum shape shape, struct handle referent) {
    return hold(self, fake_new_reference(self, shape, referent));
}

static struct object *get(struct thread *self, struct handle reference) {
    return referent_load(&self->mutator, handle_get(reference));
}

static void require_cleared(struct handle reference, const char *what) {
    REQUIRE(peek_referent(handle_get(reference)) == NULL, "%s is cleared by a full collection", what);
    REQUIRE(times_enqueued(handle_get(reference)) == 1, "%s is enqueued when it is cleared", what);
}

static void weak_references_clear_once(struct thread *self) {
    enum { COUNT = 600 };
    static struct handle targets[COUNT], references[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        targets[i] = hold(self, fake_new_valued(self, SHAPE_LEAF, i));
        references[i] = refer(self, i % 2 ? SHAPE_WEAK : SHAPE_PHANTOM, targets[i]);
    }
    /* A few die before each collection, at every age; a third never die. */
    for (uint32_t round = 0; round < 20; round++) {
        for (uint32_t i = round; i < COUNT; i += 30)
            handle_set(targets[i], NULL);
        fake_churn(self, 10000);
        fake_collect_ordinary(self);
    }
    shake_heap(self);
    for (uint32_t i = 0; i < COUNT; i++) {
        if (handle_get(targets[i]) == NULL)
            require_cleared(references[i], "a reference to a dead object");
        else
            REQUIRE(peek_referent(handle_get(references[i])) == handle_get(targets[i]) &&
                        times_enqueued(handle_get(references[i])) == 0,
                    "a reference to a live object follows it, and is not enqueued");
    }
}

static void null_stores_release(struct thread *self) {
    struct handle pair = hold(self, fake_new(self, SHAPE_PAIR, 0));
    struct handle leaf = hold(self, fake_new_valued(self, SHAPE_LEAF, 1));
    struct handle weak = refer(self, SHAPE_WEAK, leaf);
    field_store_ref(&self->mutator, handle_get(pair), LEFT, handle_get(leaf));
    handle_set(leaf, NULL);
    shake_heap(self);
    require_valued(get(self, weak), 1, "the referent that a field holds too");
    field_store_ref(&self->mutator, handle_get(pair), LEFT, NULL);
    fake_collect_fully(self);
    require_cleared(weak, "a reference whose referent's last slot was set to null");
}

static void cycles_die(struct thread *self) {
    struct handle pair = hold(self, fake_new(self, SHAPE_PAIR, 0)), weak = refer(self, SHAPE_WEAK, pair);
    struct object *other = fake_new(self, SHAPE_PAIR, 0);
    field_store_ref(&self->mutator, other, LEFT, handle_get(pair));
    field_store_ref(&self->mutator, handle_get(pair), LEFT, other);
    shake_heap(self);
    handle_set(pair, NULL);
    fake_collect_fully(self);
    require_cleared(weak, "unless the collector sets `leaks_cycles`, a reference to a dead cycle");
}

static void soft_references_chain(struct thread *self) {
    enum { DEPTH = 5 };
    struct handle link = hold(self, fake_new_valued(self, SHAPE_LEAF, 1)), weak = refer(self, SHAPE_WEAK, link);
    for (int i = 0; i < DEPTH; i++)
        handle_set(link, fake_new_reference(self, SHAPE_SOFT, link));
    shake_heap(self);
    struct object *object = handle_get(link);
    for (int i = 0; i < DEPTH; i++) {
        REQUIRE(object != NULL && object_class_index(object) == SHAPE_SOFT,
                "a soft reference that only another leads to is kept while memory is plentiful");
        object = referent_load(&self->mutator, object);
    }
    require_valued(object, 1, "an object at the end of a chain of soft references");
    REQUIRE(get(self, weak) == object, "a weak reference to a softly reachable object follows it");
}

static void soft_references_give_way(struct thread *self) {
    struct handle target = hold(self, fake_new_valued(self, SHAPE_LEAF, 1)), held = refer(self, SHAPE_SOFT, target);
    struct handle block = hold(self, NULL), first = NULL_HANDLE;
    for (size_t total_bytes = 0; total_bytes < 2 * host.max_bytes; total_bytes += 20000) {
        handle_set(block, fake_new(self, SHAPE_BYTES, 20000));
        struct handle soft = refer(self, SHAPE_SOFT, block);
        first = total_bytes == 0 ? soft : first;
    }
    require_cleared(first, "before memory runs out, a soft reference");
    require_valued(get(self, held), 1, "the strongly reachable referent of a soft reference");
}

static void finalizers_resurrect(struct thread *self) {
    struct mutator *mutator = &self->mutator;
    struct handle phoenix = hold(self, fake_new_valued(self, SHAPE_PAIR, 1));
    struct handle bystander = hold(self, fake_new_valued(self, SHAPE_LEAF, 2));
    struct handle inner = refer(self, SHAPE_WEAK, bystander), egg = hold(self, fake_new_valued(self, SHAPE_LEAF, 3));
    field_store_ref(mutator, handle_get(phoenix), LEFT, handle_get(inner));
    field_store_ref(mutator, handle_get(phoenix), RIGHT, handle_get(egg));
    struct handle weak = refer(self, SHAPE_WEAK, phoenix), phantom = refer(self, SHAPE_PHANTOM, phoenix);
    struct handle final = refer(self, SHAPE_FINAL, phoenix), egg_final = refer(self, SHAPE_FINAL, egg);
    narrow_ref *weak_root = root_new(ROOT_WEAK, handle_get(phoenix));
    handle_set(phoenix, NULL);
    handle_set(inner, NULL);
    handle_set(egg, NULL);
    shake_heap(self);
    shake_heap(self);

    require_cleared(weak, "a weak reference to a finalizable object");
    REQUIRE(times_enqueued(handle_get(final)) == 1, "a final reference is enqueued when its referent dies");
    REQUIRE(collector->leaks_cycles || times_enqueued(handle_get(egg_final)) == 1,
            "objects that die together are finalized together");
    handle_set(phoenix, get(self, final));
    require_valued(handle_get(phoenix), 1, "an object that waits for its finalizer");
    require_valued(field_load_ref(mutator, handle_get(phoenix), RIGHT), 3, "what a finalizable object holds");
    REQUIRE(referent_load(mutator, field_load_ref(mutator, handle_get(phoenix), LEFT)) == handle_get(bystander),
            "a weak reference inside a resurrected object follows its referent");

    field_store_ref(mutator, handle_get(final), REFERENT_OFFSET, NULL);
    shake_heap(self);
    REQUIRE(peek_referent(handle_get(phantom)) == handle_get(phoenix) && root_load(weak_root) == handle_get(phoenix),
            "phantom references and weak roots follow an object that was resurrected");
    handle_set(phoenix, NULL);
    fake_collect_fully(self);
    require_cleared(phantom, "a phantom reference to a finalized object");
    REQUIRE(*weak_root == 0, "a weak root of a finalized object is cleared by a full collection");
}

static void weak_roots_are_weak(struct thread *self) {
    enum { KEPT = 300, BLOCK_BYTES = 2000 };
    static narrow_ref *kept[KEPT];
    for (uint32_t i = 0; i < KEPT; i++)
        kept[i] = root_new(ROOT_WEAK, handle_get(hold(self, fake_new_valued(self, SHAPE_LEAF, i))));
    narrow_ref *last = NULL;
    for (size_t total_bytes = 0; total_bytes < 2 * host.max_bytes; total_bytes += BLOCK_BYTES)
        last = root_new(ROOT_WEAK, fake_new(self, SHAPE_BYTES, BLOCK_BYTES));
    fake_collect_fully(self);
    REQUIRE(last != NULL && *last == 0, "a weak root of a dead object is cleared by a full collection");
    for (uint32_t i = 0; i < KEPT; i++)
        require_valued(weak_root_get(&self->mutator, kept[i]), i, "a live object in a weak root");
}

const struct scenario reference_scenarios[] = {
    {"weak", "a reference follows a live object, and is enqueued once for a dead one", weak_references_clear_once,
     NEEDS_RECLAIMING},
    {"null-store", "storing null lets go of the old value", null_stores_release, NEEDS_RECLAIMING},
    {"cycles", "a cycle dies", cycles_die, NEEDS_TRACING},
    {"soft-chain", "soft references are followed to a fixed point", soft_references_chain},
    {"soft-pressure", "soft references give way before memory runs out", soft_references_give_way, NEEDS_RECLAIMING},
    {"finalizers", "a finalizer gets its object whole, and phantoms wait for it", finalizers_resurrect,
     NEEDS_RECLAIMING},
    {"weak-roots", "interned strings and weak handles keep nothing alive", weak_roots_are_weak, NEEDS_RECLAIMING},
    {NULL},
};
