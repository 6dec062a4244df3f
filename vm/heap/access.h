/* The access layer: every read and write of a reference in the heap, with the collector's barriers. No safepoints. */
#ifndef VM_HEAP_ACCESS_H
#define VM_HEAP_ACCESS_H

#include "vm/model/root_access.h"

#include <midden/layout.h>

/* A primitive field or element, as an lvalue. */
#define FIELD_AT(type, object, offset_bytes) (*(type *)((char *)(object) + (offset_bytes)))

/* The same for one that other threads may use at once. */
#define HEAP_LOAD(type, object, offset_bytes) __atomic_load_n(&FIELD_AT(type, object, offset_bytes), __ATOMIC_ACQUIRE)
#define HEAP_STORE(type, object, offset_bytes, value) \
    __atomic_store_n(&FIELD_AT(type, object, offset_bytes), (type)(value), __ATOMIC_RELEASE)

ALWAYS_INLINE size_t array_element_offset(size_t element_bytes, size_t index) {
    return (element_bytes == 1 || element_bytes == 8 ? ARRAY_WIDE_BASE_OFFSET : ARRAY_BASE_OFFSET) +
           index * element_bytes;
}

ALWAYS_INLINE void *array_elements(const struct layout *layout, struct object *array) {
    return (char *)array + layout->base_bytes;
}

ALWAYS_INLINE struct object *field_load_ref(struct mutator *mutator, struct object *object, size_t offset_bytes) {
    return ref_decode(
        barrier_load(&heap_barriers, heap_barriers.kinds, mutator, object, object_slot(object, offset_bytes)));
}

ALWAYS_INLINE void field_store_ref(struct mutator *mutator, struct object *object, size_t offset_bytes,
                                   const struct object *value) {
    barrier_store(&heap_barriers, heap_barriers.kinds, mutator, object, object_slot(object, offset_bytes),
                  ref_encode(value));
}

ALWAYS_INLINE struct object *array_load_ref(struct mutator *mutator, struct object *array, size_t index) {
    return field_load_ref(mutator, array, ARRAY_BASE_OFFSET + index * sizeof(narrow_ref));
}

ALWAYS_INLINE void array_store_ref(struct mutator *mutator, struct object *array, size_t index,
                                   const struct object *value) {
    field_store_ref(mutator, array, ARRAY_BASE_OFFSET + index * sizeof(narrow_ref), value);
}

/* Reference.get: the caller may keep the result. */
ALWAYS_INLINE struct object *referent_load(struct mutator *mutator, struct object *reference) {
    narrow_ref referent = ref_encode(field_load_ref(mutator, reference, REFERENT_OFFSET));
    return ref_decode(barrier_weak_loaded(&heap_barriers, mutator, referent_slot(reference), referent));
}

/* For Unsafe, reflection and JNI, whose offset may be a referent's. */
struct object *field_load_unknown_ref(struct mutator *mutator, struct object *object, size_t offset_bytes);
/* Sequentially consistent. Returns the value found. */
struct object *field_compare_exchange_ref(struct mutator *mutator, struct object *object, size_t offset_bytes,
                                          const struct object *expected, const struct object *value);
/* Reference.clear: does not keep the old referent alive. */
void referent_clear(struct object *reference);

/* Stores the values in consecutive elements. */
void array_write_refs(struct mutator *mutator, struct object *array, size_t index, const narrow_ref *values,
                      size_t count);
/* Bounds and types are already checked. The ranges may overlap. */
void array_copy_refs(struct mutator *mutator, struct object *from, size_t from_index, struct object *to,
                     size_t to_index, size_t count);
/* For two arrays, where not every element of `from` need fit in `to`. False if it stopped at one that does not. */
bool array_copy_storable_refs(struct mutator *mutator, struct object *from, size_t from_index, struct object *to,
                              size_t to_index, size_t count);
/* For a new object that compiled code will initialise without the barriers of `skipped_when_fresh`. Unlike one from
 * the inline path it may be old, or a pause may have seen it, so this runs them now. */
void object_prepare_fresh_stores(struct mutator *mutator, struct object *object);
/* Object.clone: copies all but the header into a new object of the same class and length. */
void object_copy_body(struct mutator *mutator, struct object *from, struct object *to);

#endif
