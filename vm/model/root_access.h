/* Reading and writing a root: a reference that is kept outside the heap, in a handle, a thread's record or a root
 * table. The VM's C code goes through these, as it goes through vm/heap/access.h for fields, so this is the one place
 * where roots meet the load barrier. */
#ifndef VM_MODEL_ROOT_ACCESS_H
#define VM_MODEL_ROOT_ACCESS_H

#include "vm/model/value.h"

#include <midden/barrier.h>

/* The heap layer fills in both, before any object exists. */
extern struct barriers heap_barriers __attribute__((visibility("hidden")));
extern narrow_ref (*root_heal)(narrow_ref *root, narrow_ref value) __attribute__((visibility("hidden")));

/* With no barrier: for a caller that tests `barrier_is_stale` itself, or knows that the collector has no such barrier.
 * Acquire: pairs with the release that publishes an object or its copy. */
ALWAYS_INLINE narrow_ref root_peek(const narrow_ref *root) {
    return __atomic_load_n(root, __ATOMIC_ACQUIRE);
}

/* By a running thread, or while the world is stopped. */
ALWAYS_INLINE struct object *root_load(const narrow_ref *root) {
    narrow_ref value = root_peek(root);
    return ref_decode(barrier_is_stale(&heap_barriers, value) ? root_heal((narrow_ref *)root, value) : value);
}

ALWAYS_INLINE void root_store(narrow_ref *root, const struct object *object) {
    *root = ref_encode(object);
}

#endif
