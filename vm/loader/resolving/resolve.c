/* Resolving classes, fields and methods. One function serves each `resolve_` and its `resolved_` twin: with no `self`
 * it loads nothing and throws nothing, and gives up where it would have had to.
 *
 * `class->resolved` keeps what an entry resolved to, stored with release. The checks that depend on the instruction are
 * cheap, and are made at each use. Only failures to resolve a class are kept: the others follow from loaded classes, so
 * they recur by themselves. */
#include "vm/loader/resolving/resolve.h"

#include "vm/base/text.h"
#include "vm/loader/loading/class_log.h"
#include "vm/loader/loading/constraints.h"
#include "vm/loader/loading/describe.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/select.h"
#include "vm/runtime/exceptions.h"

#include <stdarg.h>
#include <stdio.h>

/* Throws, if there is a `self`. Returns NULL. */
static PRINTF_LIKE(3) void *fail(struct thread *self, enum exception kind, const char *format, ...) {
    if (self == NULL)
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    SCOPED_FREE char *message = NULL;
    CHECK(vasprintf(&message, format, arguments) >= 0);
    va_end(arguments);
    throw_new(self, kind, "%s", message);
    return NULL;
}

static void *kept(const struct class *from, unsigned index) {
    return __atomic_load_n(&from->resolved[index], __ATOMIC_ACQUIRE);
}

static void *keep(struct class *from, unsigned index, void *result) {
    __atomic_store_n(&from->resolved[index], result, __ATOMIC_RELEASE);
    return result;
}

static struct class *keep_class(struct class *from, unsigned index, struct class *class) {
    class_log("Resolved", class->name, " for '%s'", from->name->text);
    return keep(from, index, class);
}

struct class *resolved_class(struct class *from, unsigned index) {
    struct class *class = kept(from, index);
    if (class != NULL)
        return class;
    class = class_find_resolvable(from->loader, pool_text(from->file, index));
    if (class == NULL || !class_is_accessible(from, class) || !class_check_package_access(NULL, from, class) ||
        resolution_error_is_kept(from, index))
        return NULL;
    /* The log names the instruction that resolves a class, and here the stack may not be fit to walk. */
    return class_log_wants(class->name) ? NULL : keep(from, index, class);
}

struct class *resolve_class(struct thread *self, struct class *from, unsigned index) {
    struct class *class = resolved_class(from, index);
    if (class != NULL || resolution_error_rethrow(self, from, index))
        return class;
    class = class_load(self, from->loader, pool_text(from->file, index));
    if (class != NULL && class_check_package_access(self, from, class) && class_check_access(self, from, class))
        return resolution_error_rethrow(self, from, index) ? NULL : keep_class(from, index, class);
    /* All threads see one outcome, so another's success stands. */
    class = kept(from, index);
    if (class != NULL && exception_is(self, EXC_LINKAGE)) {
        exception_take(self);
        return class;
    }
    resolution_error_record(self, from, index);
    return NULL;
}

static struct class *member_class(struct thread *self, struct class *from, unsigned index) {
    unsigned class_index = from->file->constants[index].first;
    return self == NULL ? resolved_class(from, class_index) : resolve_class(self, from, class_index);
}

/* `member` is as the message has it: "field A.x", "method 'void A.m()'". */
static void throw_inaccessible(struct thread *self, const struct class *from, const struct class *holder,
                               uint16_t access, const char *member) {
    SCOPED_FREE char *origins = classes_describe_origins(&self->mutator, from, holder);
    const char *first = access & ACC_PRIVATE ? from->nest_host_problem : NULL;
    const char *second = access & ACC_PRIVATE ? holder->nest_host_problem : NULL;
    SCOPED_FREE char *nests = first == NULL && second == NULL ? NULL
                                                              : text_format(", (%s%s%s)", first != NULL ? first : "",
                                                                            first != NULL && second != NULL ? ", " : "",
                                                                            second != NULL ? second : "");
    throw_new(self, EXC_ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s%s (%s)%s", from->external_name,
              access & ACC_ABSTRACT ? "abstract " : "", access & ACC_PROTECTED ? "protected " : "",
              access & ACC_PRIVATE ? "private " : "", member, origins, nests == NULL ? "" : nests);
}

static bool check_field(struct thread *self, struct class *from, const struct class *named, const struct field *field) {
    struct class *holder = field->holder;
    if (!member_is_accessible(self, from, named, holder, field->access)) {
        if (self != NULL && !exception_pending(self)) {
            SCOPED_FREE char *member = text_format("field %s.%s", holder->external_name, field->name->text);
            throw_inaccessible(self, from, holder, field->access, member);
        }
        return false;
    }
    SCOPED_FREE char *type = constraints_impose(from->loader, holder->loader, field->descriptor, self != NULL);
    if (type != NULL && self != NULL) {
        text_replace(type, '/', '.');
        struct disagreement words = disagreement_describe(&self->mutator, from, holder);
        throw_new(self, EXC_LINKAGE,
                  "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of the "
                  "current class, %s, and the class loader %s for the field's defining %s, %s, have different Class "
                  "objects for type %s (%s)",
                  field->name->text, type, words.left_loader, from->external_name, words.right_loader,
                  class_kind_name(holder), holder->external_name, type, words.origins);
        disagreement_free(&words);
    }
    return type == NULL;
}

static void *fail_no_field(struct thread *self, const struct class *class, const struct symbol *name,
                           const struct symbol *descriptor) {
    if (self == NULL || !jdk_release->describes_missing_fields)
        return fail(self, EXC_NO_SUCH_FIELD, "%s", name->text);
    SCOPED_FREE char *type = descriptor_source_name(descriptor->text);
    return fail(self, EXC_NO_SUCH_FIELD, "Class %s does not have member field '%s %s'", class->external_name, type,
                name->text);
}

struct field *resolve_field_in(struct thread *self, struct class *from, struct class *class, const struct symbol *name,
                               const struct symbol *descriptor) {
    struct field *field = class_lookup_field(class, name, descriptor);
    if (field == NULL)
        return fail_no_field(self, class, name, descriptor);
    return from == NULL || check_field(self, from, class, field) ? field : NULL;
}

static struct field *check_final_write(struct thread *self, const struct method *from, struct field *field,
                                       const struct class *named) {
    bool is_static = field->access & ACC_STATIC;
    const char *kind = is_static ? "static" : "non-static";
    const struct symbol *initializer = is_static ? known.clinit_name : known.init_name;
    if (field->holder != from->holder)
        return fail(self, EXC_ILLEGAL_ACCESS_ERROR,
                    "Update to %s final field %s.%s attempted from a different class (%s) than the field's declaring "
                    "class",
                    kind, named->external_name, field->name->text, from->holder->external_name);
    if (from->name != initializer && from->holder->file->major >= JAVA_9)
        return fail(self, EXC_ILLEGAL_ACCESS_ERROR,
                    "Update to %s final field %s.%s attempted from a different method (%s) than the initializer method "
                    "%s ",
                    kind, named->external_name, field->name->text, from->name->text, initializer->text);
    return field;
}

struct field *resolve_field(struct thread *self, struct method *from, unsigned index, enum opcode opcode) {
    struct class *user = from->holder;
    struct class *named = member_class(self, user, index);
    if (named == NULL)
        return NULL;
    struct field *field = kept(user, index);
    if (field == NULL) {
        field = resolve_field_in(self, user, named, pool_member_name(user->file, index),
                                 pool_member_descriptor(user->file, index));
        if (field == NULL)
            return NULL;
        keep(user, index, field);
    }
    bool wants_static = opcode == OP_getstatic || opcode == OP_putstatic;
    if (wants_static != ((field->access & ACC_STATIC) != 0))
        return fail(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Expected %s field %s.%s",
                    wants_static ? "static" : "non-static", named->external_name, field->name->text);
    if (field->access & ACC_FINAL && (opcode == OP_putfield || opcode == OP_putstatic))
        return check_final_write(self, from, field, named);
    return field;
}

struct field *resolved_field(struct method *from, unsigned index, enum opcode opcode) {
    return resolve_field(NULL, from, index, opcode);
}

struct method_reference {
    struct class *class;
    const struct symbol *name, *descriptor;
};

static void *fail_quoting(struct thread *self, enum exception kind, const char *before,
                          struct method_reference reference, const char *after) {
    if (self == NULL)
        return NULL;
    SCOPED_FREE char *name = method_reference_name(reference.class, reference.name, reference.descriptor);
    return fail(self, kind, "%s'%s'%s", before, name, after);
}

static bool check_method(struct thread *self, struct class *from, struct method_reference reference,
                         const struct method *method) {
    struct class *holder = method->holder;
    bool is_array_clone = reference.class->component != NULL && strcmp(method->name->text, "clone") == 0;
    if (!is_array_clone && !member_is_accessible(self, from, reference.class, holder, method->access)) {
        if (self != NULL && !exception_pending(self)) {
            SCOPED_FREE char *name = method_source_name(method);
            SCOPED_FREE char *member = text_format("method '%s'", name);
            throw_inaccessible(self, from, holder, method->access, member);
        }
        return false;
    }
    SCOPED_FREE char *type = constraints_impose(from->loader, holder->loader, method->descriptor, self != NULL);
    if (type != NULL && self != NULL) {
        SCOPED_FREE char *name = method_reference_name(reference.class, method->name, method->descriptor);
        struct disagreement words = disagreement_describe(&self->mutator, from, holder);
        throw_new(self, EXC_LINKAGE,
                  "loader constraint violation: when resolving %smethod '%s' the class loader %s of the current class, "
                  "%s, and the class loader %s for the method's defining class, %s, have different Class objects for "
                  "the type %s used in the signature (%s)",
                  class_is_interface(reference.class) ? "interface " : "", name, words.left_loader, from->name->text,
                  words.right_loader, holder->name->text, type, words.origins);
        disagreement_free(&words);
    }
    return type == NULL;
}

static struct method *find_method(struct thread *self, struct class *from, struct method_reference reference) {
    struct method *method = class_lookup_method(reference.class, reference.name, reference.descriptor);
    if (method == NULL)
        return fail_quoting(self, EXC_NO_SUCH_METHOD, "", reference, "");
    return from == NULL || check_method(self, from, reference, method) ? method : NULL;
}

static bool check_class_kind(struct thread *self, const struct class *class, enum opcode opcode) {
    if (opcode == OP_invokevirtual && class_is_interface(class))
        return fail(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Found interface %s, but class was expected",
                    class->external_name);
    if (opcode == OP_invokeinterface && !class_is_interface(class))
        return fail(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Found class %s, but interface was expected",
                    class->external_name);
    return true;
}

static bool is_direct_interface(const struct class *class, const struct class *interface) {
    for (uint32_t i = 0; i < class->direct_interface_count; i++)
        if (class->interfaces[i] == interface)
            return true;
    return false;
}

static struct method *bind_special(struct thread *self, const struct class *from, struct method_reference reference,
                                   struct method *method) {
    const struct class *named = reference.class;
    if (method->name == known.init_name) {
        if (method->holder == named || self == NULL)
            return method->holder == named ? method : NULL;
        SCOPED_FREE char *name = method_reference_name(NULL, method->name, method->descriptor);
        return fail(self, EXC_NO_SUCH_METHOD, "%s: method '%s' not found", named->external_name, name);
    }
    if (from == NULL || from == named)
        return method_select_special(self, named, method);
    if (!class_is_interface(named))
        return method_select_special(self, class_is_subtype(from, named) ? from->super : named, method);
    if (from->is_magic_accessor || is_direct_interface(from, named))
        return method_select_special(self, named, method);
    SCOPED_FREE char *after = text_format(", is in an indirect superinterface of %s", from->external_name);
    return fail_quoting(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Interface method reference: ", reference, after);
}

static struct method *bind(struct thread *self, const struct class *from, struct method_reference reference,
                           struct method *method, enum opcode opcode) {
    if ((opcode == OP_invokestatic) != ((method->access & ACC_STATIC) != 0))
        return fail_quoting(self, EXC_INCOMPATIBLE_CLASS_CHANGE,
                            opcode == OP_invokestatic    ? "Expected static method "
                            : opcode == OP_invokevirtual ? "Expecting non-static method "
                                                         : "Expected instance not static method ",
                            reference, "");
    return opcode == OP_invokespecial ? bind_special(self, from, reference, method) : method;
}

struct method *resolve_method_in(struct thread *self, struct class *from, struct class *class,
                                 const struct symbol *name, const struct symbol *descriptor, enum opcode opcode) {
    struct method_reference reference = {class, name, descriptor};
    struct method *method = check_class_kind(self, class, opcode) ? find_method(self, from, reference) : NULL;
    return method == NULL ? NULL : bind(self, from, reference, method, opcode);
}

static struct method *resolve_and_keep(struct thread *self, struct class *from, struct class *class, unsigned index,
                                       enum opcode opcode) {
    struct method *method = kept(from, index);
    if (method != NULL)
        return bind(self, from, (struct method_reference){class, method->name, method->descriptor}, method, opcode);

    const struct classfile *file = from->file;
    struct method_reference reference = {class, pool_member_name(file, index), pool_member_descriptor(file, index)};
    if (class_is_interface(class) != (file->tags[index] == CONSTANT_INTERFACE_METHODREF))
        return fail_quoting(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "Method ", reference,
                            class_is_interface(class) ? " must be InterfaceMethodref constant"
                                                      : " must be Methodref constant");
    method = find_method(self, from, reference);
    return method == NULL ? NULL : bind(self, from, reference, keep(from, index, method), opcode);
}

struct method *resolve_method(struct thread *self, struct class *from, unsigned index, enum opcode opcode) {
    struct class *class = member_class(self, from, index);
    if (class == NULL || !check_class_kind(self, class, opcode))
        return NULL;
    struct method *method = resolve_and_keep(self, from, class, index, opcode);
    if (method != NULL && opcode == OP_invokevirtual)
        return method_called_virtually(method);
    return method != NULL && opcode == OP_invokeinterface ? method_seen_through(class, method) : method;
}

struct method *resolved_method(struct class *from, unsigned index, enum opcode opcode) {
    return resolve_method(NULL, from, index, opcode);
}
