/* Linkage that the class library carries out (JVMS 5.4.3.5, 5.4.3.6). Its classes are initialised on first need. */
#include "vm/loader/call_sites/upcalls.h"

#include "vm/library/calls.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

static bool require_library(struct thread *self) {
    return class_require_known(self, &known.method_handle_class) != NULL &&
           class_require_known(self, &known.member_name_class) != NULL &&
           class_require_known(self, &known.linkage_class) != NULL;
}

/* Keeps `value` in the scope, unless making it has thrown. */
static bool hold(const struct thread *thread, struct handle_scope *scope, struct handle *handle,
                 const struct object *value) {
    *handle = handle_new(scope, value);
    return !exception_pending(thread);
}

static struct object *method_type_new(struct thread *self, struct class *from, const struct symbol *descriptor) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle parameters, result;
    if (!hold(self, &scope, &parameters, parameter_mirrors(self, from, descriptor, TYPES_ACCESSIBLE)) ||
        !hold(self, &scope, &result, type_mirror(self, from, descriptor_result(descriptor->text), TYPES_ACCESSIBLE)))
        return NULL;
    return ref_decode(CALL(self, known.linkage_method_type_method, handle_value(result), handle_value(parameters)).ref);
}

/* The name of a field, method or dynamic entry, and its Class or MethodType. */
struct name_and_type {
    struct handle name, type;
};

static bool hold_name_and_type(struct thread *self, struct handle_scope *scope, struct class *from, unsigned index,
                               struct name_and_type *held) {
    const struct symbol *descriptor = pool_member_descriptor(from->file, index);
    return hold(self, scope, &held->name, string_intern_symbol(self, pool_member_name(from->file, index))) &&
           hold(self, scope, &held->type,
                descriptor->text[0] == '(' ? method_type_new(self, from, descriptor)
                                           : type_mirror(self, from, descriptor->text, TYPES_ACCESSIBLE));
}

static struct object *method_handle_new(struct thread *self, struct class *from, unsigned index) {
    const struct classfile *file = from->file;
    unsigned kind = file->constants[index].first, member = file->constants[index].second;
    struct class *class = resolve_class(self, from, file->constants[member].first);
    if (class == NULL)
        return NULL;
    bool is_interface = class_is_interface(class);
    if (file->tags[member] == (is_interface ? CONSTANT_METHODREF : CONSTANT_INTERFACE_METHODREF)) {
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE,
                  "Inconsistent constant pool data in classfile for class %s. Method '%s%s' at index %u should be "
                  "CONSTANT_%sMethodRef",
                  class->external_name, pool_member_name(file, member)->text,
                  pool_member_descriptor(file, member)->text, index, is_interface ? "Interface" : "");
        return NULL;
    }
    HANDLE_SCOPE(scope, &self->handles);
    struct name_and_type held;
    if (!hold_name_and_type(self, &scope, from, member, &held))
        return NULL;
    return ref_decode(CALL(self, known.linkage_method_handle_method, value_object(class_mirror(from)), value_int(kind),
                           value_object(class_mirror(class)), handle_value(held.name), handle_value(held.type))
                          .ref);
}

/* Any loadable entry, boxed if it is a number. */
static struct object *loadable_constant(struct thread *self, struct class *from, unsigned index) {
    static const uint8_t number_types[] = {[CONSTANT_INTEGER] = TYPE_INT,
                                           [CONSTANT_FLOAT] = TYPE_FLOAT,
                                           [CONSTANT_LONG] = TYPE_LONG,
                                           [CONSTANT_DOUBLE] = TYPE_DOUBLE};
    uint8_t tag = from->file->tags[index];
    if (tag <= CONSTANT_DOUBLE)
        return box_new(self, number_types[tag], (union value){.bits = from->file->constants[index].bits});
    if (tag == CONSTANT_CLASS)
        return mirror_or_null(resolve_class(self, from, index));
    uint32_t position = resolve_constant(self, from, index);
    return position == 0 ? NULL : constants_get(&self->mutator, from, position);
}

struct bootstrap_call {
    struct handle method, arguments;
    struct name_and_type target;
};

static bool hold_bootstrap_call(struct thread *self, struct handle_scope *scope, struct class *from, unsigned index,
                                struct bootstrap_call *call) {
    /* A dynamic constant may be among its own arguments, and that cycle runs no Java code. */
    if (!c_stack_has_room(self))
        return false;
    const struct bootstrap_info *bootstrap = &from->file->bootstraps[from->file->constants[index].first];
    call->arguments = NULL_HANDLE;
    if (!hold(self, scope, &call->method, loadable_constant(self, from, bootstrap->method_handle)) ||
        !hold_name_and_type(self, scope, from, index, &call->target))
        return false;
    if (bootstrap->argument_count > 0 &&
        !hold(self, scope, &call->arguments, array_new(self, known.arrays[TYPE_REF], bootstrap->argument_count)))
        return false;
    for (unsigned i = 0; i < bootstrap->argument_count; i++)
        if (!fill_element(self, call->arguments, i, loadable_constant(self, from, bootstrap->arguments[i])))
            return false;
    return true;
}

static struct object *call_bootstrap(struct thread *self, struct method *upcall, struct class *from, unsigned index,
                                     struct handle appendix_box) {
    HANDLE_SCOPE(scope, &self->handles);
    struct bootstrap_call call;
    if (!hold_bootstrap_call(self, &scope, from, index, &call))
        return NULL;
    struct bootstrap_request request = {.caller = value_object(class_mirror(from)),
                                        .pool_index = index,
                                        .method = handle_value(call.method),
                                        .name = handle_value(call.target.name),
                                        .type = handle_value(call.target.type),
                                        .arguments = handle_value(call.arguments),
                                        .appendix_box = handle_value(appendix_box)};
    return ref_decode(call_library(self, call_to_bootstrap(upcall, &request)).ref);
}

struct object *invoke_constant_new(struct thread *self, struct class *from, unsigned index) {
    if (!require_library(self))
        return NULL;
    switch (from->file->tags[index]) {
    case CONSTANT_METHOD_TYPE:
        return method_type_new(self, from, pool_text(from->file, index));
    case CONSTANT_METHOD_HANDLE:
        return method_handle_new(self, from, index);
    default:
        return call_bootstrap(self, known.linkage_dynamic_constant_method, from, index, NULL_HANDLE);
    }
}

bool call_site_keep_target(struct thread *self, struct class *from, const struct call_site *site) {
    struct class *holder = site->target->holder;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle mirror = handle_new(&scope, class_mirror(holder));
    return class_initialize(self, holder) && (class_outlives(holder, from) || constants_add(self, from, mirror) != 0);
}

/* Takes the library's answer: the MemberName of an invoker, and the appendix that it left in the box. */
static bool adopt(struct thread *self, struct class *from, struct object *invoker, struct handle appendix_box,
                  struct call_site *site) {
    if (exception_pending(self))
        return false;
    site->target = member_name_method(invoker);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle appendix = handle_new(&scope, array_load_ref(&self->mutator, handle_get(appendix_box), 0));
    if (!call_site_keep_target(self, from, site))
        return false;
    if (handle_get(appendix) != NULL)
        site->appendix = constants_add(self, from, appendix);
    return !exception_pending(self);
}

bool upcall_link_call_site(struct thread *self, struct class *from, unsigned index, struct call_site *site) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle box;
    if (!require_library(self) || !hold(self, &scope, &box, array_new(self, known.arrays[TYPE_REF], 1)))
        return false;
    return adopt(self, from, call_bootstrap(self, known.linkage_call_site_method, from, index, box), box, site);
}

bool upcall_link_polymorphic(struct thread *self, struct class *from, struct class *class, unsigned index,
                             struct call_site *site) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle box;
    struct name_and_type held;
    if (!require_library(self) || !hold(self, &scope, &box, array_new(self, known.arrays[TYPE_REF], 1)) ||
        !hold_name_and_type(self, &scope, from, index, &held))
        return false;
    union value invoker =
        CALL(self, known.linkage_polymorphic_method, value_object(class_mirror(from)), value_int(HANDLE_INVOKE_VIRTUAL),
             value_object(class_mirror(class)), handle_value(held.name), handle_value(held.type), handle_value(box));
    return adopt(self, from, ref_decode(invoker.ref), box, site);
}
