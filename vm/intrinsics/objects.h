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

INTRINSIC(class_is_instance) {
    const struct object *mirror = OBJECT_ARGUMENT(0), *object = OBJECT_ARGUMENT(1);
    if (UNLIKELY(mirror == NULL))
        return DECLINED;
    const struct class *class = FIELD_AT(struct class *, mirror, known.class_pointer_offset);
    return give_i(object != NULL && class_is_subtype(object_class(object), class));
}

#endif
