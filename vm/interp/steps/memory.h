/* Moves, constants, fields and array elements. Every heap load is an acquire and every store a release, which costs
 * nothing on x86-64; so only a volatile store needs an op of its own. */
#ifndef VM_INTERP_STEPS_MEMORY_H
#define VM_INTERP_STEPS_MEMORY_H

#include "vm/heap/access.h"
#include "vm/interp/slow_paths.h"
#include "vm/library/known.h"

ALWAYS_INLINE bool is_null(const struct machine *m, unsigned position) {
    return UNLIKELY(in_ref(m, position) == 0);
}

ALWAYS_INLINE struct object *in_object(const struct machine *m, unsigned position) {
    return ref_decode(in_ref(m, position));
}

/* An array is the operand at `position`, and its index the next. */
ALWAYS_INLINE size_t in_index(const struct machine *m, unsigned position) {
    return (uint32_t)in_i(m, position + 1);
}

/* NULL if that element exists, else the slow path that throws. */
ALWAYS_INLINE handler *check_element(const struct machine *m, unsigned position, handler *slow_index) {
    if (is_null(m, position))
        return slow_null;
    return UNLIKELY((uint32_t)in_index(m, position) >= array_length(in_object(m, position))) ? slow_index : NULL;
}

STEP(move) {
    return out_bits(m, in_bits(m, 1));
}

STEP(const32) {
    return out_i(m, m->pc->constant);
}

STEP(const64) {
    return out_bits(m, m->pc->wide_constant);
}

STEP(root) {
    return out_i(m, root_peek(m->pc->root));
}

/* A load under any barriers. Their calls are left to the slow path, so that the step needs no C frame. */
ALWAYS_INLINE handler *load_with_any_barriers(struct machine *m, narrow_ref value, handler *slow_load) {
    bool calls = UNLIKELY(heap_barriers.kinds & BARRIER_CALL_READ) || barrier_is_stale(&heap_barriers, value);
    return calls ? slow_load : out_i(m, value);
}

STEP(healed_root) {
    return load_with_any_barriers(m, root_peek(m->pc->root), slow_root);
}

/* Under a read barrier this is spelt out as a root and two loads. */
STEP(constant) {
    narrow_ref constants = HEAP_LOAD(narrow_ref, ref_decode(root_peek(m->pc->root)), m->pc->constants_offset);
    return out_i(m, HEAP_LOAD(narrow_ref, ref_decode(constants), m->pc->offset_bytes));
}

#define READ_STEPS(name, type, t)                                                                                \
    STEP(get_##name) {                                                                                           \
        return is_null(m, 1) ? slow_null : out_##t(m, HEAP_LOAD(type, in_object(m, 1), m->pc->offset_bytes));    \
    }                                                                                                            \
    STEP(load_##name) {                                                                                          \
        handler *slow = check_element(m, 1, slow_load_index);                                                    \
        if (slow != NULL)                                                                                        \
            return slow;                                                                                         \
        return out_##t(m, HEAP_LOAD(type, in_object(m, 1), array_element_offset(sizeof(type), in_index(m, 1)))); \
    }

READ_STEPS(i8, int8_t, i)
READ_STEPS(u16, uint16_t, i)
READ_STEPS(i16, int16_t, i)
READ_STEPS(32, uint32_t, i)
READ_STEPS(64, uint64_t, l)

#define PUT_STEP(name, type, value, order)                                                             \
    STEP(put_##name) {                                                                                 \
        if (is_null(m, 0))                                                                             \
            return slow_null;                                                                          \
        __atomic_store_n(&FIELD_AT(type, in_object(m, 0), m->pc->offset_bytes), (type)(value), order); \
        return NULL;                                                                                   \
    }

#define STORE_STEP(name, type, value)                                                                     \
    STEP(store_##name) {                                                                                  \
        handler *slow = check_element(m, 0, slow_store_index);                                            \
        if (slow == NULL)                                                                                 \
            HEAP_STORE(type, in_object(m, 0), array_element_offset(sizeof(type), in_index(m, 0)), value); \
        return slow;                                                                                      \
    }

PUT_STEP(bit, uint8_t, in_i(m, 1) & 1, __ATOMIC_RELEASE)
PUT_STEP(8, uint8_t, in_i(m, 1), __ATOMIC_RELEASE)
PUT_STEP(16, uint16_t, in_i(m, 1), __ATOMIC_RELEASE)
PUT_STEP(32, uint32_t, in_i(m, 1), __ATOMIC_RELEASE)
PUT_STEP(64, uint64_t, in_l(m, 1), __ATOMIC_RELEASE)
PUT_STEP(fenced_32, uint32_t, in_i(m, 1), __ATOMIC_SEQ_CST)
PUT_STEP(fenced_64, uint64_t, in_l(m, 1), __ATOMIC_SEQ_CST)
STORE_STEP(8, uint8_t, object_class_index(in_object(m, 0)) == m->pc->boolean_array_index ? in_i(m, 2) & 1 : in_i(m, 2))
STORE_STEP(16, uint16_t, in_i(m, 2))
STORE_STEP(32, uint32_t, in_i(m, 2))
STORE_STEP(64, uint64_t, in_l(m, 2))

/* For the other volatile fields. Below its offset, `offset_bytes` holds the field's type in this many bits. */
enum { VOLATILE_TYPE_BITS = 4 };

STEP(put_volatile) {
    return is_null(m, 0) ? slow_null : slow_put_volatile;
}

STEP(length) {
    return is_null(m, 1) ? slow_null : out_i(m, array_length(in_object(m, 1)));
}

STEP(get_ref) {
    if (is_null(m, 1))
        return slow_null;
    return load_with_any_barriers(m, HEAP_LOAD(narrow_ref, in_object(m, 1), m->pc->offset_bytes), slow_get_ref);
}

STEP(get_referent) {
    return is_null(m, 1) ? slow_null : out_i(m, ref_encode(referent_load(&m->self->mutator, in_object(m, 1))));
}

STEP(load_ref) {
    handler *slow = check_element(m, 1, slow_load_index);
    if (slow != NULL)
        return slow;
    size_t offset_bytes = array_element_offset(sizeof(narrow_ref), in_index(m, 1));
    return load_with_any_barriers(m, HEAP_LOAD(narrow_ref, in_object(m, 1), offset_bytes), slow_load_ref);
}

STEP(put_card) {
    if (is_null(m, 0))
        return slow_null;
    struct object *object = in_object(m, 0);
    barrier_store(&heap_barriers, BARRIER_CARD_MARK, &m->self->mutator, object,
                  object_slot(object, m->pc->offset_bytes), in_ref(m, 1));
    return NULL;
}

/* A store under any barriers. Their calls are left to slow paths, so that the step needs no C frame: `slow_store` makes
 * the whole store, and `slow_remember` only the barrier after it. */
ALWAYS_INLINE handler *store_with_any_barriers(struct machine *m, struct object *holder, narrow_ref *slot,
                                               narrow_ref value, handler *slow_store, handler *slow_remember) {
    if (UNLIKELY(barrier_calls_before_write(&heap_barriers, slot)))
        return slow_store;
    barrier_store(&heap_barriers, heap_barriers.kinds & BARRIER_CARD_MARK, &m->self->mutator, holder, slot, value);
    return barrier_calls_after_write(&heap_barriers, heap_barriers.kinds, slot, value) ? slow_remember : NULL;
}

STEP(put_ref) {
    if (is_null(m, 0))
        return slow_null;
    struct object *object = in_object(m, 0);
    return store_with_any_barriers(m, object, object_slot(object, m->pc->offset_bytes), in_ref(m, 1), slow_put_ref,
                                   slow_remember_field);
}

/* NULL in the usual cases; slow_store_ref if a search of the value's supertypes is needed. */
ALWAYS_INLINE handler *check_reference_store(const struct machine *m) {
    handler *slow = check_element(m, 0, slow_store_index);
    if (slow != NULL || in_ref(m, 2) == 0)
        return slow;
    const struct class *component = object_class(in_object(m, 0))->component;
    return LIKELY(object_class(in_object(m, 2))->display[component->display_slot] == component) ? NULL : slow_store_ref;
}

ALWAYS_INLINE handler *store_with(struct machine *m, uint32_t barrier_kinds) {
    handler *slow = check_reference_store(m);
    struct object *array = in_object(m, 0);
    if (slow == NULL)
        barrier_store(&heap_barriers, barrier_kinds, &m->self->mutator, array, &array_slots(array)[in_index(m, 0)],
                      in_ref(m, 2));
    return slow;
}

STEP(store_plain) {
    return store_with(m, 0);
}

STEP(store_card) {
    return store_with(m, BARRIER_CARD_MARK);
}

STEP(store_ref) {
    handler *slow = check_reference_store(m);
    struct object *array = in_object(m, 0);
    return slow != NULL ? slow
                        : store_with_any_barriers(m, array, &array_slots(array)[in_index(m, 0)], in_ref(m, 2),
                                                  slow_store_ref, slow_remember_element);
}

#endif
