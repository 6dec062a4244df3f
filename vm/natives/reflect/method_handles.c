/* java.lang.invoke.MethodHandleNatives. The library never calls getMembers, and calls copyOutBootstrapArguments only
 * for a VM that withholds a bootstrap method's arguments, which midden does not. */
#include "vm/code/dependencies.h"
#include "vm/loader/call_sites/linkers.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/binding.h"
#include "vm/natives/reflect/members.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"

enum { LOOKUP_UNCONDITIONAL = 0x20 }; /* the mode of the public lookup, and part of the trusted one's */

/* From a Field, a Method or a Constructor. A signature-polymorphic method is left for the library to fill in. */
BUILTIN(member_init) {
    struct object *member = argument_object(arguments, 0), *reflected = argument_object(arguments, 1);
    if (object_class(reflected) == known.reflect_field_class) {
        member_name_set_field(&self->mutator, member, reflected_field(&self->mutator, reflected));
        return VALUE_VOID;
    }
    struct method *target = reflected_method(&self->mutator, reflected);
    if (!name_is_polymorphic(target->holder->name, target->name))
        member_name_set_method(&self->mutator, member, target);
    return VALUE_VOID;
}

BUILTIN(member_expand) {
    member_name_expand(self, handle_of(&arguments[0]));
    return VALUE_VOID;
}

BUILTIN(member_resolve) {
    bool is_checked = arguments[1].ref != 0 && !(arguments[2].i & LOOKUP_UNCONDITIONAL);
    bool is_speculative = arguments[3].i;
    if (member_name_resolve(self, handle_of(&arguments[0]),
                            is_checked ? mirror_class(argument_object(arguments, 1)) : NULL, is_speculative))
        return arguments[0];
    if (is_speculative && exception_is(self, EXC_LINKAGE))
        exception_take(self);
    return VALUE_VOID;
}

BUILTIN(member_field_offset) {
    return value_long(member_name_field(argument_object(arguments, 0))->offset_bytes);
}

BUILTIN(member_field_base) {
    return value_object(class_mirror(member_name_field(argument_object(arguments, 0))->holder));
}

/* For the library's assertions: an index that is negative only for a call without dispatch, and the target. */
BUILTIN(get_vm_info) {
    struct handle member = handle_of(&arguments[0]);
    enum handle_kind kind = member_name_kind(handle_get(member));
    struct field *field = kind <= HANDLE_PUT_STATIC ? member_name_field(handle_get(member)) : NULL;
    int64_t index = VTABLE_DIRECT;
    if (field != NULL) {
        index = field->offset_bytes;
    } else if (kind == HANDLE_INVOKE_VIRTUAL || kind == HANDLE_INVOKE_INTERFACE) {
        index = 0;
    }
    HANDLE_SCOPE(scope, &self->handles);
    struct handle info = handle_new(&scope, array_new(self, known.arrays[TYPE_REF], 2));
    bool is_filled = fill_element(self, info, 1, field != NULL ? class_mirror(field->holder) : handle_get(member)) &&
                     fill_element(self, info, 0, box_new(self, TYPE_LONG, value_long(index)));
    return is_filled ? handle_value(info) : VALUE_VOID;
}

BUILTIN(set_call_site_target) {
    /* The fences make it a volatile store, which also serves for the plain one. */
    __atomic_thread_fence(__ATOMIC_RELEASE);
    field_store_ref(&self->mutator, argument_object(arguments, 0), known.call_site_target_offset,
                    argument_object(arguments, 1));
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    dependencies_break(self, call_site_key(object_identity_hash(argument_object(arguments, 0))));
    return VALUE_VOID;
}

/* Only reflection and JNI reach the body of a signature-polymorphic method. */
BUILTIN(refuse_reflection) {
    throw_new(self, EXC_UNSUPPORTED_OPERATION, "cannot reflectively invoke MethodHandle");
    return VALUE_VOID;
}
