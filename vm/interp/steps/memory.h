/* Moves, constants, fields and array elements. Every heap load is an acquire and every store a release, which costs
 * nothing on x86-64; so only a volatile store needs an instruction of its own. */
#ifndef VM_INTERP_STEPS_MEMORY_H
#define VM_INTERP_STEPS_MEMORY_H

#include "vm/heap/access.h"
#include "vm/interp/slow_paths.h"
#include "vm/library/known.h"

#define HEAP_LOAD(type, object, offset) __atomic_load_n(&FIELD_AT(type, object, offset), __ATOMIC_ACQUIRE)
#define HEAP_STORE(type, object, offset, value) \
    __atomic_store_n(&FIELD_AT(type, object, offset), (type)(value), __ATOMIC_RELEASE)

/* Declares the object that an operand names, or leaves the step if it is null. */
#define OBJECT_IN(name, position)                \
    narrow_ref name##_ref = in_ref(m, position); \
    if (UNLIKELY(name##_ref == 0))               \
        return slow_null;                        \
    struct object *name = ref_decode(name##_ref)

/* Declares `array` and `index` from two operands, or leaves the step. */
#define ELEMENT_IN(position, slow_index)                  \
    OBJECT_IN(array, position);                           \
    size_t index = (uint32_t)in_i(m, (position) + 1);     \
    if (UNLIKELY((uint32_t)index >= array_length(array))) \
    return slow_index

#define ELEMENT_OFFSET(type) \
    ((sizeof(type) == 1 || sizeof(type) == 8 ? ARRAY_WIDE_BASE_OFFSET : ARRAY_BASE_OFFSET) + index * sizeof(type))

STEP(move) {
    return out_bits(m, in_bits(m, 1));
}

STEP(const32) {
    return out_i(m, m->pc->k);
}

STEP(const64) {
    return out_bits(m, m->pc->bits);
}

STEP(root) {
    return out_i(m, *m->pc->root);
}

/* Under a read barrier the translator spells this out as a root and two loads. */
STEP(constant) {
    narrow_ref constants = HEAP_LOAD(narrow_ref, ref_decode(*m->pc->root), m->pc->r[1]);
    return out_i(m, HEAP_LOAD(narrow_ref, ref_decode(constants), (uint32_t)m->pc->k));
}

#define READ_STEPS(name, type, t)                                        \
    STEP(get_##name) {                                                   \
        OBJECT_IN(object, 1);                                            \
        return out_##t(m, HEAP_LOAD(type, object, (uint32_t)m->pc->k));  \
    }                                                                    \
    STEP(load_##name) {                                                  \
        ELEMENT_IN(1, slow_load_index);                                  \
        return out_##t(m, HEAP_LOAD(type, array, ELEMENT_OFFSET(type))); \
    }

READ_STEPS(i8, int8_t, i)
READ_STEPS(u16, uint16_t, i)
READ_STEPS(i16, int16_t, i)
READ_STEPS(32, uint32_t, i)
READ_STEPS(64, uint64_t, l)

#define PUT_STEP(name, type, value)                          \
    STEP(put_##name) {                                       \
        OBJECT_IN(object, 0);                                \
        HEAP_STORE(type, object, (uint32_t)m->pc->k, value); \
        return NULL;                                         \
    }

#define STORE_STEP(name, type, value)                         \
    STEP(store_##name) {                                      \
        ELEMENT_IN(0, slow_store_index);                      \
        HEAP_STORE(type, array, ELEMENT_OFFSET(type), value); \
        return NULL;                                          \
    }

PUT_STEP(bit, uint8_t, in_i(m, 1) & 1)
PUT_STEP(8, uint8_t, in_i(m, 1))
PUT_STEP(16, uint16_t, in_i(m, 1))
PUT_STEP(32, uint32_t, in_i(m, 1))
PUT_STEP(64, uint64_t, in_l(m, 1))
/* r[3] is the class index of boolean[], whose elements take only the lowest bit. */
STORE_STEP(8, uint8_t, object_class_index(array) == m->pc->r[3] ? in_i(m, 2) & 1 : in_i(m, 2))
STORE_STEP(16, uint16_t, in_i(m, 2))
STORE_STEP(32, uint32_t, in_i(m, 2))
STORE_STEP(64, uint64_t, in_l(m, 2))

STEP(length) {
    OBJECT_IN(array, 1);
    return out_i(m, array_length(array));
}

STEP(get_ref) {
    OBJECT_IN(object, 1);
    return out_i(m, ref_encode(field_load_ref(&m->self->mutator, object, (uint32_t)m->pc->k)));
}

STEP(get_referent) {
    OBJECT_IN(reference, 1);
    return out_i(m, ref_encode(referent_load(&m->self->mutator, reference)));
}

STEP(load_ref) {
    ELEMENT_IN(1, slow_load_index);
    return out_i(m, ref_encode(array_load_ref(&m->self->mutator, array, index)));
}

STEP(put_card) {
    OBJECT_IN(object, 0);
    barrier_store(&heap_barriers, BARRIER_CARD_MARK, &m->self->mutator, object, object_slot(object, (uint32_t)m->pc->k),
                  in_ref(m, 1));
    return NULL;
}

/* For any barriers. Their calls are left to the slow path, so that the step needs no C frame. */
ALWAYS_INLINE bool try_store(struct machine *m, struct object *holder, narrow_ref *slot, narrow_ref value) {
    if (UNLIKELY(barrier_may_call(&heap_barriers, slot, value)))
        return false;
    barrier_store(&heap_barriers, heap_barriers.kinds & BARRIER_CARD_MARK, &m->self->mutator, holder, slot, value);
    return true;
}

STEP(put_ref) {
    OBJECT_IN(object, 0);
    return try_store(m, object, object_slot(object, (uint32_t)m->pc->k), in_ref(m, 1)) ? NULL : slow_put_ref;
}

#define FENCED_STEP(width, t)                                                                                    \
    STEP(put_fenced_##width) {                                                                                   \
        OBJECT_IN(object, 0);                                                                                    \
        __atomic_store_n(&FIELD_AT(int##width##_t, object, (uint32_t)m->pc->k), in_##t(m, 1), __ATOMIC_SEQ_CST); \
        return NULL;                                                                                             \
    }

FENCED_STEP(32, i)
FENCED_STEP(64, l)

/* For the other volatile fields. `k` holds the field's offset and, in its lowest bits, its type. */
enum { VOLATILE_TYPE_BITS = 4 };

STEP(put_volatile) {
    return in_ref(m, 0) == 0 ? slow_null : slow_put_volatile;
}

/* True in the usual cases; false means that a search is needed. */
ALWAYS_INLINE bool is_plainly_storable(const struct object *array, narrow_ref value) {
    if (value == 0)
        return true;
    const struct class *component = object_class(array)->component;
    return LIKELY(object_class(ref_decode(value))->display[component->display_slot] == component);
}

ALWAYS_INLINE handler *store_with(struct machine *m, uint32_t barrier_kinds) {
    ELEMENT_IN(0, slow_store_index);
    narrow_ref value = in_ref(m, 2);
    if (UNLIKELY(!is_plainly_storable(array, value)))
        return slow_store_ref;
    barrier_store(&heap_barriers, barrier_kinds, &m->self->mutator, array, &array_slots(array)[index], value);
    return NULL;
}

STEP(store_plain) {
    return store_with(m, 0);
}

STEP(store_card) {
    return store_with(m, BARRIER_CARD_MARK);
}

STEP(store_ref) {
    ELEMENT_IN(0, slow_store_index);
    narrow_ref value = in_ref(m, 2);
    return is_plainly_storable(array, value) && try_store(m, array, &array_slots(array)[index], value) ? NULL
                                                                                                       : slow_store_ref;
}

#endif
