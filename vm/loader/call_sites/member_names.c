/* Resolving MemberNames. The flags are those of MethodHandleNatives.Constants. */
#include "vm/loader/call_sites/member_names.h"

#include "vm/base/memory.h"
#include "vm/loader/call_sites/linkers.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"

#include <stdio.h>

enum {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_CALLER_SENSITIVE = 1 << 20,
    MEMBER_TRUSTED_FINAL = 1 << 21,
    MEMBER_HIDDEN = 1 << 22,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 0xf,
};

enum opcode handle_kind_opcode(enum handle_kind kind) {
    switch (kind) {
    case HANDLE_INVOKE_VIRTUAL:
        return OP_invokevirtual;
    case HANDLE_INVOKE_STATIC:
        return OP_invokestatic;
    case HANDLE_INVOKE_INTERFACE:
        return OP_invokeinterface;
    default:
        return OP_invokespecial;
    }
}

static int32_t flags_of(struct object *member) {
    return FIELD_AT(int32_t, member, known.member_name_flags_offset);
}

enum handle_kind member_name_kind(struct object *member) {
    return flags_of(member) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK;
}

static void set_target(struct mutator *mutator, struct object *member, struct class *class, void *target, int32_t flags,
                       enum handle_kind kind) {
    FIELD_AT(void *, member, known.member_name_target_offset) = target;
    FIELD_AT(int32_t, member, known.member_name_flags_offset) = flags | kind << MEMBER_KIND_SHIFT;
    field_store_ref(mutator, member, known.member_name_class_offset, class_mirror(class));
}

int32_t member_flags_of(const struct method *method) {
    int32_t flags = method->access & METHOD_MODIFIERS;
    flags |= method->name == known.init_name ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD;
    if (method_has_hint(method, HINT_CALLER_SENSITIVE))
        flags |= MEMBER_CALLER_SENSITIVE;
    if (method_has_hint(method, HINT_HIDDEN) || method->holder->is_hidden)
        flags |= MEMBER_HIDDEN;
    return flags;
}

/* The kind says how the method is called, which may be more directly than was asked. An interface's method that was
 * found `through` a class is called virtually, and counts as that class's. */
static void set_method(struct mutator *mutator, struct object *member, struct method *method, struct class *through,
                       bool is_exact) {
    struct class *class = method->holder;
    enum handle_kind kind = HANDLE_INVOKE_VIRTUAL;
    if (method->access & ACC_STATIC)
        kind = HANDLE_INVOKE_STATIC;
    else if (is_exact || method->vtable_index == VTABLE_DIRECT || (class->access & ACC_FINAL))
        kind = HANDLE_INVOKE_SPECIAL;
    else if (class->access & through->access & ACC_INTERFACE)
        kind = HANDLE_INVOKE_INTERFACE;
    if (kind == HANDLE_INVOKE_VIRTUAL && class_is_interface(class)) {
        class = through;
        method = method_called_virtually(method);
    }
    set_target(mutator, member, class, method, member_flags_of(method), kind);
}

void member_name_set_method(struct mutator *mutator, struct object *member, struct method *method) {
    set_method(mutator, member, method, method->holder, false);
}

static void set_field(struct mutator *mutator, struct object *member, struct field *field, bool is_setter) {
    enum handle_kind kind = is_setter ? HANDLE_PUT_FIELD : HANDLE_GET_FIELD;
    if (field->access & ACC_STATIC)
        kind = is_setter ? HANDLE_PUT_STATIC : HANDLE_GET_STATIC;
    int32_t flags = (field->access & FIELD_MODIFIERS) | MEMBER_IS_FIELD;
    if (field_is_trusted_final(field))
        flags |= MEMBER_TRUSTED_FINAL;
    set_target(mutator, member, field->holder, field, flags, kind);
}

void member_name_set_field(struct mutator *mutator, struct object *member, struct field *field) {
    set_field(mutator, member, field, false);
}

bool fill_if_null(struct thread *self, struct handle member, size_t offset_bytes, const struct symbol *text) {
    return field_load_ref(&self->mutator, handle_get(member), offset_bytes) != NULL ||
           fill_field(self, member, offset_bytes, string_intern_symbol(self, text));
}

void member_name_expand(struct thread *self, struct handle member) {
    const struct method *method = member_name_method(handle_get(member));
    const struct field *field = member_name_field(handle_get(member));
    if (method == NULL) {
        throw_new(self, EXC_INTERNAL, "nothing to expand");
        return;
    }
    bool is_field = flags_of(handle_get(member)) & MEMBER_IS_FIELD;
    if (field_load_ref(&self->mutator, handle_get(member), known.member_name_class_offset) == NULL)
        field_store_ref(&self->mutator, handle_get(member), known.member_name_class_offset,
                        class_mirror(is_field ? field->holder : method->holder));
    if (fill_if_null(self, member, known.member_name_name_offset, is_field ? field->name : method->name))
        fill_if_null(self, member, known.member_name_type_offset, is_field ? field->descriptor : method->descriptor);
}

static void print_type(FILE *out, const struct object *mirror) {
    SCOPED_FREE char *descriptor = class_descriptor(mirror_class(mirror));
    fputs(descriptor, out);
}

/* `type` is a Class, a MethodType or a descriptor. Counts a use. */
static const struct symbol *descriptor_of(struct mutator *mutator, struct object *type) {
    if (object_class(type) == known.string_class)
        return string_to_symbol(mutator, type);
    SCOPED_FREE char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    CHECK(out != NULL);
    if (object_class(type) == known.method_type_class) {
        struct object *parameters = field_load_ref(mutator, type, known.method_type_parameters_offset);
        fputc('(', out);
        for (uint32_t i = 0; i < array_length(parameters); i++)
            print_type(out, array_load_ref(mutator, parameters, i));
        fputc(')', out);
        type = field_load_ref(mutator, type, known.method_type_result_offset);
    }
    print_type(out, type);
    fclose(out);
    return symbol_intern(text, length);
}

struct request {
    struct class *from, *class;
    const struct symbol *name, *descriptor;
    enum handle_kind kind;
    bool is_speculative;
};

/* The class library checks a field's access and its kind itself, with better messages. */
static bool resolve_as_field(struct thread *self, struct handle member, const struct request *request) {
    struct field *field = resolve_field_in(self, NULL, request->class, request->name, request->descriptor);
    if (field != NULL)
        set_field(&self->mutator, handle_get(member), field, request->kind >= HANDLE_PUT_FIELD);
    return field != NULL;
}

/* NULL with nothing thrown if no MemberName can stand for it. */
static struct method *find_method(struct thread *self, const struct request *request) {
    if (name_is_polymorphic(request->class->name, request->name)) {
        enum linker linker = linker_named(request->name);
        if (linker == LINKER_NONE || (request->kind == HANDLE_INVOKE_STATIC) == (linker == LINKER_INVOKE_BASIC))
            return NULL;
        return linker_method(linker, request->descriptor);
    }
    if (request->name == known.clinit_name ||
        (request->is_speculative && class_lookup_method(request->class, request->name, request->descriptor) == NULL))
        return NULL;
    return resolve_method_in(self, request->from, request->class, request->name, request->descriptor,
                             handle_kind_opcode(request->kind));
}

static bool resolve_as_method(struct thread *self, struct handle member, const struct request *request) {
    struct method *method = find_method(self, request);
    if (method != NULL)
        set_method(&self->mutator, handle_get(member), method, request->class, request->kind == HANDLE_INVOKE_SPECIAL);
    return method != NULL;
}

bool member_name_resolve(struct thread *self, struct handle member, struct class *from, bool is_speculative) {
    struct object *raw = handle_get(member);
    if (member_name_method(raw) != NULL)
        return true;
    struct object *mirror = field_load_ref(&self->mutator, raw, known.member_name_class_offset);
    struct object *name_string = field_load_ref(&self->mutator, raw, known.member_name_name_offset);
    struct object *type = field_load_ref(&self->mutator, raw, known.member_name_type_offset);
    if (mirror == NULL || name_string == NULL || type == NULL) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "nothing to resolve");
        return false;
    }
    SCOPED_SYMBOL name = string_to_symbol(&self->mutator, name_string);
    SCOPED_SYMBOL descriptor = descriptor_of(&self->mutator, type);
    struct request request = {from, mirror_class(mirror), name, descriptor, member_name_kind(raw), is_speculative};
    if (request.class->component != NULL) { /* An array has Object's members, and its `clone` is public. */
        request.class = known.object_class;
        request.from = NULL;
    }
    bool is_field = flags_of(raw) & MEMBER_IS_FIELD;
    if (request.class->type == TYPE_REF && class_link(self, request.class) &&
        (is_field ? resolve_as_field : resolve_as_method)(self, member, &request))
        return true;
    if (!exception_pending(self) && !is_speculative)
        throw_new(self, is_field ? EXC_NO_SUCH_FIELD : EXC_NO_SUCH_METHOD, "%s resolution failed",
                  is_field ? "field" : "method");
    return false;
}
