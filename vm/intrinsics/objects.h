/* Intrinsics for the methods of Object and of Reference. */
#ifndef VM_INTRINSICS_OBJECTS_H
#define VM_INTRINSICS_OBJECTS_H

#include "vm/base/bytes.h"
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

/* Whether a clone takes no more than an allocation and a copy. */
ALWAYS_INLINE bool instance_clones_plainly(const struct class *class) {
    return class->is_cloneable && !class->has_finalizer && !(layout_table[class->index].traits & LAYOUT_REFERENCE);
}

INTRINSIC(object_clone) {
    struct object *object = OBJECT_ARGUMENT(0);
    if (UNLIKELY(object == NULL))
        return DECLINED;
    const struct layout *layout = layout_of(layout_table, object);
    bool is_array = layout->traits & LAYOUT_ARRAY;
    if (!is_array && !instance_clones_plainly(object_class(object)))
        return DECLINED;
    uint32_t length = is_array ? array_length(object) : 0;
    struct object *copy = try_allocating(call.self, object_class_index(object), length);
    if (UNLIKELY(copy == NULL))
        return DECLINED;
    size_t size_bytes = (is_array ? layout_array_bytes(layout, length) : layout->base_bytes) - sizeof *object;
    if (size_bytes <= SHORT_MOVE_BYTES && fresh_copy_needs_no_barriers())
        bytes_move_short(copy + 1, object + 1, size_bytes);
    else
        object_copy_body(&call.self->mutator, object, copy);
    return give_i(ref_encode(copy));
}

#endif
