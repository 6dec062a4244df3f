/* The stand-in for LambdaMetafactory: reads a site's arguments, and accepts only what the library would. The class is
 * not verified, so these checks are what keep it type-safe. False is a refusal, which may have thrown. */
#include "vm/library/rows/generated.h"
#include "vm/loader/call_sites/call_sites.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/loader/stand_ins/conversions.h"
#include "vm/loader/stand_ins/lambda_class.h"
#include "vm/runtime/call.h"
#include "vm/runtime/strings.h"

enum { FLAG_SERIALIZABLE = 1 << 0, FLAG_MARKERS = 1 << 1, FLAG_BRIDGES = 1 << 2 };

/* Far inside the limits of a class file's pool and methods. */
enum { PARAMETERS_MAX = 100, EXTRAS_MAX = 16, NAME_BYTES_MAX = 4096 };

static bool take_signature(struct thread *self, struct site_request *site, struct signature *signature) {
    unsigned index = site_take_argument(site, CONSTANT_METHOD_TYPE);
    return index != 0 && signature_load(self, site->from, pool_text(site->from->file, index), &site->arena, signature);
}

static bool take_method_type(struct thread *self, struct lambda *lambda) {
    struct signature type;
    if (!take_signature(self, lambda->site, &type))
        return false;
    for (size_t i = 0; i < lambda->method_types.count; i++)
        if (lambda->method_types.items[i].descriptor == type.descriptor)
            return false;
    VECTOR_PUSH(&lambda->method_types, type);
    return true;
}

/* Whether a nestmate's instruction does what the handle would. The library forwards the others to the handle. */
static bool is_plain_call(const struct class *from, const struct lambda_body *body) {
    const struct method *method = body->method;
    if (body->kind == HANDLE_INVOKE_SPECIAL &&
        !(body->class == from && method->holder == from && (method->access & ACC_PRIVATE)))
        return false;
    if (body->kind == HANDLE_NEW_INVOKE_SPECIAL && method->holder != body->class)
        return false;
    return (!(method->access & ACC_PROTECTED) || classes_share_package(from, method->holder)) &&
           !(method->info->member.hints & HINT_CALLER_SENSITIVE);
}

static bool take_body(struct thread *self, struct site_request *site, struct lambda_body *body) {
    struct class *from = site->from;
    const struct classfile *file = from->file;
    unsigned index = site_take_argument(site, CONSTANT_METHOD_HANDLE), member = file->constants[index].second;
    if (index == 0 || file->tags[member] == CONSTANT_FIELDREF || pool_is_polymorphic(file, member))
        return false;
    body->kind = file->constants[index].first;
    body->class = resolve_class(self, from, file->constants[member].first);
    if (body->class == NULL || body->class->component != NULL ||
        (file->tags[member] == CONSTANT_METHODREF) != !class_is_interface(body->class))
        return false;
    const struct symbol *descriptor = pool_member_descriptor(file, member);
    if (!signature_load(self, from, descriptor, &site->arena, &body->type))
        return false;
    body->method = resolve_method_in(self, from, body->class, pool_member_name(file, member), descriptor,
                                     handle_kind_opcode(body->kind));
    if (body->method == NULL || !is_plain_call(from, body) || !class_check_access(self, from, body->method->holder))
        return false;
    if (body->kind == HANDLE_NEW_INVOKE_SPECIAL)
        body->type.result = body->class;
    else if (body->kind != HANDLE_INVOKE_STATIC)
        signature_prepend(&body->type, body->class);
    return true;
}

static bool add_interface(struct lambda *lambda, struct class *interface) {
    if (interface == NULL || !class_is_interface(interface))
        return false;
    for (size_t i = 0; i < lambda->interfaces.count; i++)
        if (lambda->interfaces.items[i] == interface)
            return true;
    VECTOR_PUSH(&lambda->interfaces, interface);
    return true;
}

static bool take_marker(struct thread *self, struct lambda *lambda) {
    unsigned index = site_take_argument(lambda->site, CONSTANT_CLASS);
    return index != 0 && add_interface(lambda, resolve_class(self, lambda->site->from, index));
}

static bool take_int(struct site_request *site, uint32_t *number) {
    unsigned index = site_take_argument(site, CONSTANT_INTEGER);
    *number = (uint32_t)site->from->file->constants[index].bits;
    return index != 0;
}

/* A count, and then that many arguments. */
static bool take_list(struct thread *self, struct lambda *lambda,
                      bool (*take)(struct thread *self, struct lambda *lambda)) {
    uint32_t count;
    bool is_taken = take_int(lambda->site, &count) && count <= EXTRAS_MAX;
    for (uint32_t i = 0; is_taken && i < count; i++)
        is_taken = take(self, lambda);
    return is_taken;
}

static bool take_options(struct thread *self, struct lambda *lambda) {
    uint32_t flags;
    if (!take_int(lambda->site, &flags))
        return false;
    lambda->is_serializable = flags & FLAG_SERIALIZABLE;
    return (!(flags & FLAG_MARKERS) || take_list(self, lambda, take_marker)) &&
           (!(flags & FLAG_BRIDGES) || take_list(self, lambda, take_method_type));
}

/* A lambda that is serializable only by accident gets methods that refuse, from the library. */
static bool settle_serialization(struct lambda *lambda) {
    for (size_t i = 0; i < lambda->interfaces.count; i++)
        if (class_is_subtype(lambda->interfaces.items[i], known.serializable_class))
            return lambda->is_serializable;
    return !lambda->is_serializable || add_interface(lambda, known.serializable_class);
}

static bool is_assignable(const struct class *from, const struct class *to) {
    return from == to || (from->type == TYPE_REF && to->type == TYPE_REF && class_is_subtype(from, to));
}

static bool body_fits(const struct lambda *lambda) {
    const struct signature *captured = &lambda->site->type, *dynamic = &lambda->dynamic_type,
                           *body = &lambda->body.type;
    if (body->count != captured->count + dynamic->count || body->count > PARAMETERS_MAX)
        return false;
    bool has_receiver = lambda->body.kind != HANDLE_INVOKE_STATIC && lambda->body.kind != HANDLE_NEW_INVOKE_SPECIAL;
    for (unsigned i = 0; i < body->count; i++) {
        const struct class *given =
            i < captured->count ? captured->parameters[i] : dynamic->parameters[i - captured->count];
        const struct class *wanted = body->parameters[i];
        if (i == 0 && has_receiver ? !is_assignable(given, wanted)
            : i < captured->count  ? given != wanted
                                   : !class_adapts_to(given, wanted, true))
            return false;
    }
    return dynamic->result->type == TYPE_VOID || class_adapts_to(body->result, dynamic->result, false);
}

static bool specializes(const struct signature *dynamic, const struct signature *declared) {
    if (dynamic->count != declared->count)
        return false;
    for (unsigned i = 0; i < dynamic->count; i++)
        if (!is_assignable(dynamic->parameters[i], declared->parameters[i]))
            return false;
    return is_assignable(dynamic->result, declared->result);
}

static bool is_valid(const struct lambda *lambda) {
    const struct site_request *site = lambda->site;
    for (size_t i = 0; i < lambda->method_types.count; i++)
        if (!specializes(&lambda->dynamic_type, &lambda->method_types.items[i]))
            return false;
    /* No other class can name a hidden one. */
    return site->argument_count == 0 && !site->from->is_hidden && site->from->name->length <= NAME_BYTES_MAX &&
           strpbrk(site->name->text, "<>") == NULL && strcmp(site->name->text, "writeReplace") != 0 &&
           body_fits(lambda);
}

/* Whether the command line leaves the library's options for lambda classes alone; only the library obeys them. */
static bool has_default_settings(struct thread *self) {
    static const char *const properties[] = {LAMBDA_PROPERTIES};
    static bool is_confirmed; /* Relaxed: any thread may work it out again. */
    if (__atomic_load_n(&is_confirmed, __ATOMIC_RELAXED))
        return true;
    for (size_t i = 0; i < COUNT_OF(properties); i++) {
        struct object *key = string_from_utf8(self, properties[i]);
        if (key == NULL || CALL(self, known.misc_vm_saved_property_method, value_object(key)).ref != 0 ||
            exception_pending(self))
            return false;
    }
    __atomic_store_n(&is_confirmed, true, __ATOMIC_RELAXED);
    return true;
}

static struct method *link_with(struct thread *self, struct site_request *site, bool has_options) {
    struct lambda lambda = {.site = site};
    bool is_accepted =
        has_default_settings(self) && add_interface(&lambda, site->type.result) && take_method_type(self, &lambda) &&
        take_body(self, site, &lambda.body) && take_signature(self, site, &lambda.dynamic_type) &&
        (!has_options || take_options(self, &lambda)) && settle_serialization(&lambda) && is_valid(&lambda);
    struct method *factory = is_accepted ? lambda_class_define(self, &lambda) : NULL;
    VECTOR_FREE(&lambda.method_types);
    VECTOR_FREE(&lambda.interfaces);
    return factory;
}

struct method *link_lambda(struct thread *self, struct site_request *request) {
    return link_with(self, request, false);
}

struct method *link_alternative_lambda(struct thread *self, struct site_request *request) {
    return link_with(self, request, true);
}
