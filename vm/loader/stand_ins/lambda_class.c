/* Writes the class of a lambda. Beside what the library's has, it has a factory for the call site to call, and a field
 * for the one instance of a lambda that captures nothing. */
#include "vm/loader/stand_ins/lambda_class.h"

#include "vm/library/rows/generated.h"
#include "vm/loader/call_sites/synthetic.h"
#include "vm/loader/stand_ins/conversions.h"

#define FACTORY SECRET_NAME("make")
#define INSTANCE SECRET_NAME("instance")

enum { SCRATCH_SLOTS = 4, WRITE_REPLACE_STACK_SLOTS = 16 };

/* Declares the field of a captured value if `opcode` is OP_nop, and else accesses it. */
static void use_capture(struct class_writer *writer, const struct lambda *lambda, unsigned position,
                        enum opcode opcode) {
    SCOPED_FREE char *name = text_format("arg$%u", position + 1);
    SCOPED_FREE char *descriptor = class_descriptor(lambda->site->type.parameters[position]);
    if (opcode == OP_nop)
        writer_add_field(writer, ACC_PRIVATE | ACC_FINAL, name, descriptor);
    else
        emit_member(writer, opcode, writer->name, name, descriptor);
}

static void emit_capture(struct class_writer *writer, const struct lambda *lambda, unsigned position) {
    emit_load(writer, TYPE_REF, 0);
    use_capture(writer, lambda, position, OP_getfield);
}

/* Returns the next slot. */
static unsigned emit_parameter(struct class_writer *writer, const struct class *type, unsigned slot) {
    emit_load(writer, type->type, slot);
    return slot + 1 + type_is_wide(type->type);
}

static void write_constructor(struct class_writer *writer, const struct lambda *lambda, const char *descriptor) {
    const struct signature *captured = &lambda->site->type;
    emit_load(writer, TYPE_REF, 0);
    emit_member(writer, OP_invokespecial, known.object_class->name->text, "<init>", "()V");
    for (unsigned i = 0, slot = 1; i < captured->count; i++) {
        use_capture(writer, lambda, i, OP_nop);
        emit_load(writer, TYPE_REF, 0);
        slot = emit_parameter(writer, captured->parameters[i], slot);
        use_capture(writer, lambda, i, OP_putfield);
    }
    emit_return(writer, TYPE_VOID);
    writer_end_method(writer, ACC_PRIVATE, "<init>", descriptor, SCRATCH_SLOTS);
}

static void write_factory(struct class_writer *writer, const struct lambda *lambda, const char *constructor) {
    const struct signature *captured = &lambda->site->type;
    emit_class(writer, OP_new, writer->name);
    emit(writer, OP_dup);
    unsigned slot = 0;
    for (unsigned i = 0; i < captured->count; i++)
        slot = emit_parameter(writer, captured->parameters[i], slot);
    emit_member(writer, OP_invokespecial, writer->name, "<init>", constructor);
    if (captured->count == 0) {
        const char *interface = descriptor_result(captured->descriptor->text);
        writer_add_field(writer, ACC_PRIVATE | ACC_STATIC | ACC_FINAL, INSTANCE, interface);
        emit_member(writer, OP_putstatic, writer->name, INSTANCE, interface);
        emit_return(writer, TYPE_VOID);
        writer_end_method(writer, ACC_STATIC, "<clinit>", "()V", 2);
        emit_member(writer, OP_getstatic, writer->name, INSTANCE, interface);
    }
    emit_return(writer, TYPE_REF);
    writer_end_method(writer, ACC_PRIVATE | ACC_STATIC, FACTORY, captured->descriptor->text, slot + 2);
}

/* A nestmate calls even a private method with invokevirtual or invokeinterface. */
static enum opcode call_opcode(const struct lambda_body *body) {
    if (body->kind == HANDLE_INVOKE_STATIC || body->kind == HANDLE_NEW_INVOKE_SPECIAL)
        return handle_kind_opcode(body->kind);
    return class_is_interface(body->class) ? OP_invokeinterface : OP_invokevirtual;
}

static void write_forwarder(struct class_writer *writer, const struct lambda *lambda, const struct signature *type) {
    const struct lambda_body *body = &lambda->body;
    unsigned captured_count = lambda->site->type.count;
    if (body->kind == HANDLE_NEW_INVOKE_SPECIAL) {
        emit_class(writer, OP_new, body->class->name->text);
        emit(writer, OP_dup);
    }
    for (unsigned i = 0; i < captured_count; i++)
        emit_capture(writer, lambda, i);
    for (unsigned i = 0, slot = 1; i < type->count; i++) {
        slot = emit_parameter(writer, type->parameters[i], slot);
        emit_conversion(writer, type->parameters[i], lambda->dynamic_type.parameters[i],
                        body->type.parameters[captured_count + i]);
    }
    emit_call(writer, call_opcode(body), body->class, body->method);
    emit_conversion(writer, body->type.result, type->result, type->result);
    emit_return(writer, type->result->type);
    writer_end_method(writer, ACC_PUBLIC, lambda->site->name->text, type->descriptor->text,
                      descriptor_parameter_slots(body->method->descriptor->text) + SCRATCH_SLOTS);
}

/* The kind and the class that Lookup.revealDirect reports, and $deserializeLambda$ compares. */
static void emit_revealed_body(struct class_writer *writer, const struct lambda_body *body) {
    const struct class *class = body->method->holder;
    enum handle_kind kind = body->kind;
    if (kind == HANDLE_INVOKE_VIRTUAL && class_is_interface(class))
        class = body->class;
    if (kind == HANDLE_INVOKE_INTERFACE && class == known.object_class)
        kind = HANDLE_INVOKE_VIRTUAL;
    emit_int(writer, kind);
    emit_string(writer, class->name->text);
    emit_string(writer, body->method->name->text);
    emit_string(writer, body->method->descriptor->text);
}

static void write_replacement(struct class_writer *writer, const struct lambda *lambda) {
    const struct site_request *site = lambda->site;
    emit_class(writer, OP_new, SERIALIZED_LAMBDA_CLASS);
    emit(writer, OP_dup);
    emit_class(writer, OP_ldc_w, site->from->name->text);
    emit_string(writer, site->type.result->name->text);
    emit_string(writer, site->name->text);
    emit_string(writer, lambda->method_types.items[0].descriptor->text);
    emit_revealed_body(writer, &lambda->body);
    emit_string(writer, lambda->dynamic_type.descriptor->text);
    emit_int(writer, site->type.count);
    emit_class(writer, OP_anewarray, known.object_class->name->text);
    for (unsigned i = 0; i < site->type.count; i++) {
        emit(writer, OP_dup);
        emit_int(writer, i);
        emit_capture(writer, lambda, i);
        emit_conversion(writer, site->type.parameters[i], known.object_class, known.object_class);
        emit(writer, OP_aastore);
    }
    emit_member(writer, OP_invokespecial, SERIALIZED_LAMBDA_INIT);
    emit_return(writer, TYPE_REF);
    writer_end_method(writer, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT_TYPE, WRITE_REPLACE_STACK_SLOTS);
}

struct method *lambda_class_define(struct thread *self, const struct lambda *lambda) {
    struct class_writer writer = writer_open(lambda->site->from, "Lambda");
    for (size_t i = 0; i < lambda->interfaces.count; i++)
        writer_add_interface(&writer, lambda->interfaces.items[i]);
    const char *factory = lambda->site->type.descriptor->text;
    SCOPED_FREE char *constructor = text_format("%.*sV", (int)(descriptor_result(factory) - factory), factory);
    write_constructor(&writer, lambda, constructor);
    write_factory(&writer, lambda, constructor);
    for (size_t i = 0; i < lambda->method_types.count; i++)
        write_forwarder(&writer, lambda, &lambda->method_types.items[i]);
    if (lambda->is_serializable)
        write_replacement(&writer, lambda);
    return writer_define(self, &writer, FACTORY);
}
