/* Reading and writing a root: a reference that is kept outside the heap, in a handle, a thread's record or a root
 * table. The VM's C code goes through these, as it goes through vm/heap/access.h for fields, so a collector that moves
 * objects while the program runs needs its load barrier on roots in this one place. */
#ifndef VM_MODEL_ROOT_ACCESS_H
#define VM_MODEL_ROOT_ACCESS_H

#include "vm/model/value.h"

/* By a running thread, or while the world is stopped. */
ALWAYS_INLINE struct object *root_load(const narrow_ref *root) {
    return ref_decode(*root);
}

ALWAYS_INLINE void root_store(narrow_ref *root, const struct object *object) {
    *root = ref_encode(object);
}

#endif
