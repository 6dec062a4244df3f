/* Finding the method that a method handle, or a MemberName, stands for. */
#ifndef VM_INTRINSICS_METHOD_HANDLES_H
#define VM_INTRINSICS_METHOD_HANDLES_H

#include "vm/heap/access.h"
#include "vm/library/known.h"

ALWAYS_INLINE struct method *member_target(const struct object *member_name) {
    return __atomic_load_n(&FIELD_AT(struct method *, member_name, known.member_name_target_offset), __ATOMIC_ACQUIRE);
}

/* What invokeBasic runs: the entry of the handle's lambda form. */
ALWAYS_INLINE struct method *handle_target(struct mutator *mutator, struct object *handle) {
    struct object *form = field_load_ref(mutator, handle, known.method_handle_form_offset);
    return member_target(field_load_ref(mutator, form, known.lambda_form_entry_offset));
}

#endif
