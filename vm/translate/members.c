/* Translating the bytecodes that name constants, fields, classes and methods. What is resolved already is noted in the
 * instruction, but changes nothing else about it. */
#include "vm/translate/body.h"

#include "vm/library/known.h"
#include "vm/library/methods.h"
#include "vm/loader/call_sites/call_sites.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/resolve.h"

/* Whether this method may use the class with no check of its initialisation. A static method runs only once its own
 * class is initialised, or on the thread that is initialising it. */
static bool class_is_ready(const struct body *body, const struct class *class) {
    return class_is_initialized(class) || (class == body->method->holder && (body->method->access & ACC_STATIC));
}

static enum type type_of_member(const struct body *body, uint32_t index) {
    return type_of_letter(pool_member_descriptor(body->method->holder->file, index)->text[0]);
}

static enum type type_of_constant(const struct body *body, uint32_t index) {
    switch (body->method->holder->file->tags[index]) {
    case CONSTANT_INTEGER:
        return TYPE_INT;
    case CONSTANT_FLOAT:
        return TYPE_FLOAT;
    case CONSTANT_LONG:
        return TYPE_LONG;
    case CONSTANT_DOUBLE:
        return TYPE_DOUBLE;
    case CONSTANT_DYNAMIC:
        return type_of_member(body, index);
    default:
        return TYPE_REF;
    }
}

void translate_ldc(struct body *body, uint32_t index) {
    struct class *holder = body->method->holder;
    enum constant_tag tag = holder->file->tags[index];
    enum type type = type_of_constant(body, index);
    if (type != TYPE_REF && tag != CONSTANT_DYNAMIC) {
        operand_push(body, operand_constant(type, holder->file->constants[index].bits));
        return;
    }
    struct insn *insn = emit_from_stack(body, INSN_constant, 0, type);
    insn->element_type = type;
    insn->pool_index = (uint16_t)index;
    if (tag == CONSTANT_CLASS)
        insn->constant.class = resolved_class(holder, index);
    else
        insn->constant.position = resolved_constant(holder, index);
}

void translate_field(struct body *body, enum opcode opcode, uint32_t index) {
    enum type type = type_of_member(body, index);
    struct insn *insn = opcode == OP_getfield    ? emit_from_stack(body, INSN_get_field, 1, type)
                        : opcode == OP_putfield  ? emit_from_stack(body, INSN_put_field, 2, TYPE_VOID)
                        : opcode == OP_getstatic ? emit_from_stack(body, INSN_get_static, 0, type)
                                                 : emit_from_stack(body, INSN_put_static, 1, TYPE_VOID);
    insn->element_type = type;
    insn->pool_index = (uint16_t)index;
    const struct field *field = resolved_field(body->method, index, opcode);
    if (field != NULL && (!(field->access & ACC_STATIC) || class_is_ready(body, field->holder)))
        insn->field = field;
}

/* The class that the instruction needs, if it can be used at once. */
static struct class *class_to_use(const struct body *body, const struct instruction *instruction) {
    if (instruction->opcode == OP_newarray)
        return known.arrays[instruction->index];
    struct class *class = resolved_class(body->method->holder, instruction->index);
    if (class != NULL && instruction->opcode == OP_anewarray)
        return __atomic_load_n(&class->array_class, __ATOMIC_ACQUIRE);
    if (class != NULL && instruction->opcode == OP_new &&
        ((class->access & (ACC_ABSTRACT | ACC_INTERFACE)) || !class_is_ready(body, class)))
        return NULL;
    return class;
}

void translate_class_use(struct body *body, const struct instruction *instruction) {
    struct insn *insn;
    switch (instruction->opcode) {
    case OP_checkcast:
        insn = emit_insn(body, INSN_cast, &body->stack[body->depth - 1], 1);
        break;
    case OP_instanceof:
        insn = emit_from_stack(body, INSN_instance_of, 1, TYPE_INT);
        break;
    case OP_new:
        insn = emit_from_stack(body, INSN_new, 0, TYPE_REF);
        break;
    case OP_multianewarray:
        insn = emit_from_stack(body, INSN_new_multi, (unsigned)instruction->value, TYPE_REF);
        break;
    default:
        insn = emit_from_stack(body, INSN_new_array, 1, TYPE_REF);
    }
    insn->pool_index = (uint16_t)instruction->index;
    insn->class = class_to_use(body, instruction);
}

bool call_is_polymorphic(const struct classfile *file, const struct instruction *call) {
    if (!pool_is_polymorphic(file, call->index))
        return false;
    enum linker linker = linker_named(pool_member_name(file, call->index));
    return call->opcode ==
           (linker == LINKER_NONE || linker == LINKER_INVOKE_BASIC ? OP_invokevirtual : OP_invokestatic);
}

enum dispatch dispatch_of(enum opcode opcode, const struct method *method) {
    if (method->access & ACC_STATIC)
        return DISPATCH_STATIC;
    bool is_exact =
        opcode == OP_invokespecial || method->vtable_index == VTABLE_DIRECT || (method->holder->access & ACC_FINAL);
    return is_exact ? DISPATCH_DIRECT : DISPATCH_SELECTED;
}

static struct call_target target_of_site(const struct call_site *site) {
    if (site == NULL)
        return (struct call_target){.is_call_site = true};
    return (struct call_target){site->target, site->appendix, dispatch_of(OP_invokespecial, site->target), true};
}

static struct call_target target_of_call(const struct body *body, const struct instruction *instruction) {
    struct class *holder = body->method->holder;
    if (instruction->opcode == OP_invokedynamic)
        return target_of_site(resolved_call_site(body->method, body->bci));
    if (call_is_polymorphic(holder->file, instruction))
        return target_of_site(resolved_polymorphic(holder, instruction->index));
    struct method *method = resolved_method(holder, instruction->index, instruction->opcode);
    if (method == NULL || (instruction->opcode == OP_invokestatic && !class_is_ready(body, method->holder)))
        return (struct call_target){0};
    return (struct call_target){.method = method, .dispatch = dispatch_of(instruction->opcode, method)};
}

void translate_invoke(struct body *body, const struct instruction *instruction) {
    struct class *holder = body->method->holder;
    enum opcode opcode = instruction->opcode;
    unsigned count = opcode != OP_invokestatic && opcode != OP_invokedynamic, words = count;
    const char *text = pool_member_descriptor(holder->file, instruction->index)->text + 1;
    for (; *text != ')'; text = descriptor_skip(text), count++)
        words += type_is_wide(type_of_letter(*text)) ? 2 : 1;

    const struct operand *receiver = &body->stack[body->depth - words];
    struct call_target target = target_of_call(body, instruction);
    /* A signature-polymorphic call runs a static adapter, which would not test the receiver. */
    if (target.is_call_site && opcode == OP_invokevirtual)
        emit_insn(body, INSN_null_check, receiver, 1);
    /* The verifier lets any reference pass as an interface, so an interface's invokespecial tests its receiver. */
    if (opcode == OP_invokespecial && class_is_interface(holder) &&
        pool_member_name(holder->file, instruction->index) != known.init_name)
        emit_insn(body, INSN_cast, receiver, 1)->class = holder;

    struct insn *insn = emit_from_stack(body, INSN_call, count, type_of_letter(text[1]));
    insn->pool_index = (uint16_t)instruction->index;
    insn->call = target;
}
