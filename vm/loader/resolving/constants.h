/* Constants that are objects. Each class keeps them in an array that hangs from its mirror, behind the ordinary
 * barriers, and code names one by its position there. */
#ifndef VM_LOADER_RESOLVING_CONSTANTS_H
#define VM_LOADER_RESOLVING_CONSTANTS_H

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

/* Positions start at 1; these return 0 when they have thrown. */
MUST_CHECK uint32_t constants_add(struct thread *self, struct class *class, struct handle object);
/* For a string, method type, method handle or dynamic constant; a primitive dynamic constant is kept boxed. */
MUST_CHECK uint32_t resolve_constant(struct thread *self, struct class *from, unsigned index);
/* 0 if it is not resolved yet. */
uint32_t resolved_constant(struct class *from, unsigned index);

ALWAYS_INLINE struct object *constants_get(struct mutator *mutator, const struct class *class, uint32_t position) {
    return array_load_ref(mutator, field_load_ref(mutator, class_mirror(class), known.class_constants_offset),
                          position);
}

/* Resolution errors, kept under any non-zero key of the caller's: pool indices are taken. `record` keeps the pending
 * exception if it is a LinkageError; `rethrow` throws the one kept, and returns false if there is none. */
void resolution_error_record(struct thread *self, struct class *class, uint64_t key);
bool resolution_error_rethrow(struct thread *self, struct class *class, uint64_t key);
bool resolution_error_is_kept(const struct class *class, uint64_t key);
void resolution_errors_free(struct class *class);

#endif
