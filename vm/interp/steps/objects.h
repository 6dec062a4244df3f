/* Allocation and type tests. */
#ifndef VM_INTERP_STEPS_OBJECTS_H
#define VM_INTERP_STEPS_OBJECTS_H

#include "vm/interp/steps/memory.h"

STEP(new) {
    struct object *object = mutator_try_allocate(&m->self->mutator, m->pc->size_bytes);
    if (UNLIKELY(object == NULL))
        return slow_new;
    FIELD_AT(uint64_t, object, 0) = m->pc->header;
    return out_i(m, ref_encode(object));
}

STEP(new_array) {
    int32_t length = in_i(m, 1);
    if (UNLIKELY(length < 0))
        return slow_new_array;
    struct object *array = mutator_try_allocate(
        &m->self->mutator, object_align(((size_t)length << m->pc->element_shift) + m->pc->base_bytes));
    if (UNLIKELY(array == NULL))
        return slow_new_array;
    FIELD_AT(uint64_t, array, 0) = m->pc->header;
    array_set_length(array, length);
    return out_i(m, ref_encode(array));
}

STEP(new_slowly) {
    return slow_new;
}

STEP(new_array_slowly) {
    return slow_new_array;
}

STEP(new_multi) {
    return slow_new_multi;
}

/* Object's constructor: JLS 12.6.1 makes an object finalizable when that completes. */
STEP(constructed) {
    return UNLIKELY(object_class(ref_decode(in_ref(m, 0)))->has_finalizer) ? slow_constructed : NULL;
}

STEP(null_check) {
    return UNLIKELY(in_ref(m, 0) == 0) ? slow_null : NULL;
}

/* For a class that every subclass has in its display. */
ALWAYS_INLINE bool is_in_display(const struct machine *m, narrow_ref object) {
    return object_class(ref_decode(object))->display[m->pc->display_depth] == m->pc->class;
}

STEP(cast_class) {
    narrow_ref object = in_ref(m, 0);
    return object == 0 || LIKELY(is_in_display(m, object)) ? NULL : slow_cast;
}

STEP(is_class) {
    narrow_ref object = in_ref(m, 1);
    return out_i(m, object != 0 && is_in_display(m, object));
}

/* For other types the op remembers one answer: twice the class index tested, plus 1 if it passed. */
ALWAYS_INLINE uint32_t remembered_answer(const struct machine *m, narrow_ref object) {
    return __atomic_load_n(&m->pc->last_answer, __ATOMIC_RELAXED) - 2 * object_class_index(ref_decode(object));
}

STEP(cast_other) {
    narrow_ref object = in_ref(m, 0);
    return object == 0 || LIKELY(remembered_answer(m, object) == 1) ? NULL : slow_cast_other;
}

STEP(is_other) {
    narrow_ref object = in_ref(m, 1);
    uint32_t answer = object == 0 ? 0 : remembered_answer(m, object);
    return LIKELY(answer <= 1) ? out_i(m, answer) : slow_is_other;
}

#endif
