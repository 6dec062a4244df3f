/* Intrinsics for questions about classes, and for making objects of a class that is given as a value. */
#ifndef VM_INTRINSICS_CLASSES_H
#define VM_INTRINSICS_CLASSES_H

#include "vm/intrinsics/arrays.h"

/* The class that the argument stands for; NULL for null. */
ALWAYS_INLINE struct class *class_argument(struct intrinsic_call call, unsigned position) {
    const struct object *mirror = OBJECT_ARGUMENT(position);
    return UNLIKELY(mirror == NULL) ? NULL : FIELD_AT(struct class *, mirror, known.class_pointer_offset);
}

#define CLASS_QUESTION(name, answer)                         \
    INTRINSIC(class_##name) {                                \
        const struct class *class = class_argument(call, 0); \
        return class == NULL ? DECLINED : give_i(answer);    \
    }

CLASS_QUESTION(is_instance, OBJECT_ARGUMENT(1) != NULL && class_is_subtype(object_class(OBJECT_ARGUMENT(1)), class))
CLASS_QUESTION(is_array, class->component != NULL)
CLASS_QUESTION(is_primitive, class->type != TYPE_REF)
CLASS_QUESTION(is_interface, class_is_interface(class))
CLASS_QUESTION(is_hidden, class->is_hidden)
CLASS_QUESTION(get_modifiers, class->modifiers)
CLASS_QUESTION(get_superclass,
               class->super == NULL || class_is_interface(class) ? 0 : ref_encode(class_mirror(class->super)))

INTRINSIC(class_is_assignable_from) {
    const struct class *target = class_argument(call, 0), *class = class_argument(call, 1);
    if (UNLIKELY(target == NULL || class == NULL))
        return DECLINED;
    return give_i(target->type == TYPE_REF && class->type == TYPE_REF ? class_is_subtype(class, target)
                                                                      : class == target);
}

INTRINSIC(length_of_array) {
    const struct object *array = OBJECT_ARGUMENT(0);
    bool is_array = array != NULL && (layout_of(layout_table, array)->traits & LAYOUT_ARRAY);
    return LIKELY(is_array) ? give_i(array_length(array)) : DECLINED;
}

INTRINSIC(new_array_of) {
    const struct class *component = class_argument(call, 0);
    const struct class *class = component == NULL ? NULL : __atomic_load_n(&component->array_class, __ATOMIC_ACQUIRE);
    struct object *array =
        class == NULL || ARGUMENT(1).i < 0 ? NULL : try_allocating(call.self, class->index, ARGUMENT(1).i);
    return UNLIKELY(array == NULL) ? DECLINED : give_i(ref_encode(array));
}

/* Arrays.copyOf and copyOfRange for references, where every element is sure to fit. The rest of the copy is null. */
ALWAYS_INLINE struct intrinsic_result give_copy(struct intrinsic_call call, int32_t start, int32_t length,
                                                const struct class *class) {
    struct object *from = OBJECT_ARGUMENT(0);
    if (!array_has_range(from, start, 0) || length < 0 || class == NULL ||
        (class->index != object_class_index(from) && class != known.arrays[TYPE_REF]))
        return DECLINED;
    struct object *copy = try_allocating(call.self, class->index, length);
    if (UNLIKELY(copy == NULL))
        return DECLINED;
    size_t rest = array_length(from) - start, count = rest < (size_t)length ? rest : (size_t)length;
    if (count * sizeof(narrow_ref) <= SHORT_MOVE_BYTES && fresh_copy_needs_no_barriers())
        bytes_move_short(array_slots(copy), array_slots(from) + start, count * sizeof(narrow_ref));
    else
        array_copy_refs(&call.self->mutator, from, start, copy, 0, count);
    return give_i(ref_encode(copy));
}

INTRINSIC(copy_of) {
    return give_copy(call, 0, ARGUMENT(1).i, class_argument(call, 2));
}

INTRINSIC(copy_of_range) {
    return give_copy(call, ARGUMENT(1).i, count_up_to(call, 2), class_argument(call, 3));
}

/* Whether Unsafe.allocateInstance has nothing to do but allocate. */
static inline bool class_is_ready_to_allocate(const struct class *class) {
    return class->file != NULL && !(class->access & (ACC_ABSTRACT | ACC_INTERFACE)) && class != known.class_class &&
           class_is_initialized(class);
}

INTRINSIC(unsafe_allocate) {
    const struct class *class = class_argument(call, 1);
    struct object *object = ARGUMENT(0).ref == 0 || class == NULL || !class_is_ready_to_allocate(class)
                                ? NULL
                                : try_allocating(call.self, class->index, 0);
    return UNLIKELY(object == NULL) ? DECLINED : give_i(ref_encode(object));
}

#endif
