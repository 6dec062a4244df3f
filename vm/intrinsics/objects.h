/* Intrinsics for objects, classes and threads. */
#ifndef VM_INTRINSICS_OBJECTS_H
#define VM_INTRINSICS_OBJECTS_H

#include "vm/intrinsics/body.h"

INTRINSIC(object_get_class) {
    const struct object *object = OBJECT_ARGUMENT(0);
    const struct object *mirror =
        UNLIKELY(object == NULL) ? NULL : unless_stale(root_peek(object_class(object)->mirror));
    return UNLIKELY(mirror == NULL) ? DECLINED : give_i(ref_encode(mirror));
}

INTRINSIC(object_hash) {
    const struct object *object = OBJECT_ARGUMENT(0);
    uint32_t hash = UNLIKELY(object == NULL) ? 0 : __atomic_load_n(&object->hash, __ATOMIC_RELAXED);
    return UNLIKELY(hash == 0) ? DECLINED : give_i(hash);
}

INTRINSIC(identity_hash) {
    return intrinsic_object_hash(call);
}

INTRINSIC(reference_get) {
    struct object *reference = OBJECT_ARGUMENT(0);
    return UNLIKELY(reference == NULL) ? DECLINED : give_i(ref_encode(referent_load(&call.self->mutator, reference)));
}

INTRINSIC(referent_is) {
    struct object *reference = OBJECT_ARGUMENT(0);
    if (UNLIKELY(reference == NULL))
        return DECLINED;
    return give_i(field_load_ref(&call.self->mutator, reference, REFERENT_OFFSET) == OBJECT_ARGUMENT(1));
}

/* Being an argument has kept the object alive until here. */
INTRINSIC(reachability_fence) {
    return give_nothing();
}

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
CLASS_QUESTION(get_superclass,
               class->super == NULL || class_is_interface(class) ? 0 : ref_encode(class_mirror(class->super)))

INTRINSIC(class_is_assignable_from) {
    const struct class *target = class_argument(call, 0), *class = class_argument(call, 1);
    if (UNLIKELY(target == NULL || class == NULL || target->type != TYPE_REF || class->type != TYPE_REF))
        return DECLINED;
    return give_i(class_is_subtype(class, target));
}

INTRINSIC(object_clone) {
    struct object *object = OBJECT_ARGUMENT(0);
    const struct class *class = UNLIKELY(object == NULL) ? NULL : object_class(object);
    if (class == NULL || (class->component == NULL && (!class->is_cloneable || class->has_finalizer ||
                                                       (layout_table[class->index].traits & LAYOUT_REFERENCE))))
        return DECLINED;
    struct object *copy = try_allocating(call.self, class->index, class->component != NULL ? array_length(object) : 0);
    if (UNLIKELY(copy == NULL))
        return DECLINED;
    object_copy_body(&call.self->mutator, object, copy);
    return give_i(ref_encode(copy));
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

#endif
