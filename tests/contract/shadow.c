/* The comparison pairs each shadow with one address and each address with one shadow. It goes in three rounds, through
 * strong, soft and weak edges, so that it knows how reachable an object was when an edge to it is found cleared. */
#include "tests/contract/shadow.h"

#include "vm/base/map.h"

struct comparison {
    struct shadow_heap *heap;
    struct mutator *mutator;
    struct map by_address;
    VECTOR(struct shadow *) grey, references;
    size_t reached_bytes;
};

/* The words that hold no reference are those from `first` to `end`, less the slots. */
static void for_each_value(const struct shadow *shadow, struct object *object,
                           void (*act)(const struct shadow *shadow, struct object *object, size_t offset_bytes)) {
    if (shadow->shape == SHAPE_REFS || shape_is_reference(shadow->shape))
        return;
    size_t first = shadow->shape == SHAPE_BYTES ? 16 : shadow->shape == SHAPE_INTS ? 12 : 8;
    size_t end =
        first == 8 ? shape_bytes(shadow->shape, 0) : first + (first == 16 ? shadow->length & ~3U : 4 * shadow->length);
    size_t slot = 0, slot_count = shape_slot_count(shadow->shape, 0);
    for (size_t offset = first; offset < end; offset += offset < 1024 || offset + 1024 > end ? 4 : 508) {
        if (slot < slot_count && offset == shape_slot_offset(shadow->shape, slot))
            slot++;
        else
            act(shadow, object, offset);
    }
}

static uint32_t value_at(const struct shadow *shadow, size_t offset_bytes) {
    return (shadow->pattern + (uint32_t)offset_bytes) * 0x9e3779b1;
}

static void write_value(const struct shadow *shadow, struct object *object, size_t offset_bytes) {
    FIELD_AT(uint32_t, object, offset_bytes) = value_at(shadow, offset_bytes);
}

static void check_value(const struct shadow *shadow, struct object *object, size_t offset_bytes) {
    REQUIRE(FIELD_AT(uint32_t, object, offset_bytes) == value_at(shadow, offset_bytes),
            "a live object keeps its contents, but offset %zu of the %s at %p has changed", offset_bytes,
            shape_name(shadow->shape), (void *)object);
}

struct shadow *shadow_new(struct shadow_heap *heap, struct object *object, uint32_t length) {
    enum shape shape = object_class_index(object);
    struct shadow *shadow = arena_new(&heap->arena, sizeof *shadow + shape_slot_count(shape, length) * sizeof(void *));
    *shadow = (struct shadow){.shape = shape, .length = length, .pattern = ++heap->births * 7919, .address = object};
    for_each_value(shadow, object, write_value);
    return shadow;
}

static bool is_reached(const struct comparison *comparison, const struct shadow *shadow) {
    return shadow->compared == comparison->heap->comparisons;
}

static const char *describe(const struct shadow *holder, size_t offset_bytes) {
    return holder == NULL ? "a root"
                          : text_format("the slot at offset %zu of the %s at %p", offset_bytes,
                                        shape_name(holder->shape), (void *)holder->address);
}

static void match(struct comparison *comparison, struct shadow *shadow, struct object *object,
                  const struct shadow *holder, size_t offset_bytes) {
    REQUIRE((shadow == NULL) == (object == NULL), "a slot keeps its value, but %s should %sbe null",
            describe(holder, offset_bytes), shadow == NULL ? "" : "not ");
    if (shadow == NULL)
        return;
    if (is_reached(comparison, shadow)) {
        REQUIRE(
            shadow->address == object,
            "an object that is reached twice is copied once, but %s points to %p and another slot to the same %s at %p",
            describe(holder, offset_bytes), (void *)object, shape_name(shadow->shape), (void *)shadow->address);
        return;
    }
    bool is_array = shadow->shape >= SHAPE_BYTES && shadow->shape <= SHAPE_REFS;
    REQUIRE((uintptr_t)object - (uintptr_t)host.heap_base < host.reserved_bytes &&
                object_class_index(object) == shadow->shape && !object_is_forwarded(object) &&
                (!is_array || array_length(object) == shadow->length) && !map_get(&comparison->by_address, object),
            "a reachable object is kept and its slots are updated, but %s points to %p, which is no longer its %s",
            describe(holder, offset_bytes), (void *)object, shape_name(shadow->shape));
    REQUIRE(collector->moves_objects || shadow->address == object,
            "a collector that moves objects sets `moves_objects`, but a %s went from %p to %p",
            shape_name(shadow->shape), (void *)shadow->address, (void *)object);
    REQUIRE(object->hash == shadow->hash && (object->status & STATUS_LOCK_MASK) == shadow->lock_bits,
            "an object keeps its identity hash and lock bits, but the %s at %p has %x and %u in place of %x and %u",
            shape_name(shadow->shape), (void *)object, object->hash, object->status & STATUS_LOCK_MASK, shadow->hash,
            shadow->lock_bits);
    for_each_value(shadow, object, check_value);
    shadow->address = object;
    shadow->compared = comparison->heap->comparisons;
    comparison->reached_bytes += shape_bytes(shadow->shape, shadow->length);
    map_put(&comparison->by_address, object, shadow);
    VECTOR_PUSH(&comparison->grey, shadow);
    if (shadow->referent != NULL)
        VECTOR_PUSH(&comparison->references, shadow);
}

static void drain(struct comparison *comparison) {
    while (comparison->grey.count > 0) {
        const struct shadow *holder = comparison->grey.items[--comparison->grey.count];
        for (size_t i = 0, count = shape_slot_count(holder->shape, holder->length); i < count; i++) {
            size_t offset = shape_slot_offset(holder->shape, i);
            match(comparison, holder->slots[i], field_load_ref(comparison->mutator, holder->address, offset), holder,
                  offset);
        }
    }
}

static void accept_clearing(const struct comparison *comparison, struct shadow **target, const char *edge) {
    REQUIRE(!is_reached(comparison, *target), "a %s is not cleared while its %s is strongly reachable", edge,
            shape_name((*target)->shape));
    *target = NULL;
}

static void accept_cleared_edges(struct comparison *comparison) {
    for (size_t i = 0; i < comparison->references.count; i++) {
        struct shadow *reference = comparison->references.items[i];
        if (peek_referent(reference->address) == NULL)
            accept_clearing(comparison, &reference->referent, shape_name(reference->shape));
    }
    for (struct shadow_root *root = comparison->heap->weak_roots; root < comparison->heap->weak_roots + TABLE_ROOTS;
         root++)
        if (root->shadow != NULL && root_peek(root->slot) == 0)
            accept_clearing(comparison, &root->shadow, "weak root");
}

static void follow_referents(struct comparison *comparison, enum shape weakest) {
    for (size_t i = 0; i < comparison->references.count; i++) {
        struct shadow *reference = comparison->references.items[i];
        struct object *referent = peek_referent(reference->address);
        if (referent == NULL)
            reference->referent = NULL;
        if (reference->shape <= weakest)
            match(comparison, reference->referent, referent, reference, REFERENT_OFFSET);
        drain(comparison);
    }
}

static void follow_roots(struct comparison *comparison, const struct shadow_root *roots, size_t count) {
    for (size_t i = 0; i < count; i++)
        match(comparison, roots[i].shadow, root_load(roots[i].slot), NULL, 0);
    drain(comparison);
}

/* A concurrent collector may be clearing them now. */
static void follow_weak_roots(struct comparison *comparison) {
    for (size_t i = 0; i < TABLE_ROOTS; i++) {
        struct shadow_root *root = &comparison->heap->weak_roots[i];
        struct object *object = root_load(root->slot);
        if (object != NULL)
            match(comparison, root->shadow, object, NULL, 0);
    }
    drain(comparison);
}

struct shadow_summary shadow_compare(struct shadow_heap *heap, struct mutator *mutator) {
    struct comparison comparison = {.heap = heap, .mutator = mutator};
    heap->comparisons++;
    follow_roots(&comparison, heap->registers, REGISTERS);
    follow_roots(&comparison, &heap->attic, 1);
    follow_roots(&comparison, heap->globals, TABLE_ROOTS);
    accept_cleared_edges(&comparison);
    follow_referents(&comparison, SHAPE_SOFT);

    struct shadow_summary summary = {.live_bytes = comparison.reached_bytes};
    for (size_t i = 0; i < comparison.references.count + TABLE_ROOTS; i++) {
        const struct shadow *target =
            i < TABLE_ROOTS ? heap->weak_roots[i].shadow : comparison.references.items[i - TABLE_ROOTS]->referent;
        summary.weakly_held_count += target != NULL && !is_reached(&comparison, target);
    }
    follow_weak_roots(&comparison);
    follow_referents(&comparison, SHAPE_PHANTOM);
    map_free(&comparison.by_address);
    VECTOR_FREE(&comparison.grey);
    VECTOR_FREE(&comparison.references);
    return summary;
}
