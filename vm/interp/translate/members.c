/* Translating the bytecodes that name constants, fields and classes. What is not resolved yet becomes a `link` and the
 * instructions that it will complete, in the order that linkage.c expects them. */
#include "vm/interp/translate/body.h"

#include "vm/interp/binding.h"
#include "vm/interp/translate/translate.h"
#include "vm/loader/resolving/constants.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/objects.h"

struct ir *emit_link(struct body *body, enum op_kind kind, struct operand *inputs) {
    struct ir *link = emit_op(body, kind, NO_SLOT, inputs);
    bool counts = body->translation->generation != 0 && translation_counts(body->translation);
    link->op.k = counts ? translator_countdown(body->translation->generation) : INT32_MAX;
    link->op.cell = profile_cell(body);
    body->is_block_cold |= kind == DO_link;
    return link;
}

/* A static method runs only once its class is initialised, or on the thread that is initialising it. */
bool class_is_ready(const struct body *body, const struct class *class) {
    return class_is_initialized(class) || (class == body->method->holder && (body->method->access & ACC_STATIC));
}

/* A position of 0 leaves it for a link to complete. */
void emit_constant(struct body *body, uint16_t slot, uint32_t position) {
    struct operand loaded = operand_slot(slot);
    for (unsigned part = 0; part < constant_op_count(); part++) {
        struct ir *ir = emit_op(body, part == 0 ? DO_root : DO_get_ref, slot, &loaded);
        ir->kind = bind_constant(&ir->op, part, body->method->holder, position);
        ir->is_linked_later = position == 0;
    }
}

static void emit_root(struct body *body, uint16_t slot, const struct class *class) {
    struct ir *ir = emit_op(body, DO_root, slot, NULL);
    ir->is_linked_later = class == NULL;
    if (class != NULL)
        bind_root(&ir->op, class);
}

void translate_ldc(struct body *body, uint32_t index) {
    struct class *holder = body->method->holder;
    enum constant_tag tag = holder->file->tags[index];
    if (tag <= CONSTANT_DOUBLE) {
        operand_push(body, operand_constant(holder->file->constants[index].bits),
                     tag >= CONSTANT_LONG ? TYPE_LONG : TYPE_INT);
        return;
    }
    enum type type =
        tag == CONSTANT_DYNAMIC ? type_of_letter(pool_member_descriptor(holder->file, index)->text[0]) : TYPE_REF;
    const struct class *class = tag == CONSTANT_CLASS ? resolved_class(holder, index) : NULL;
    uint32_t position = tag == CONSTANT_CLASS ? 0 : resolved_constant(holder, index);
    if (class == NULL && position == 0)
        emit_link(body, DO_link, NULL);
    struct operand result = operand_slot(result_slot(body));
    result.is_nonnull = tag != CONSTANT_DYNAMIC;
    if (tag == CONSTANT_CLASS)
        emit_root(body, result.slot, class);
    else
        emit_constant(body, result.slot, position);
    if (type != TYPE_REF) {
        struct ir *unbox = emit_op(body, DO_get_32, result.slot, &result);
        unbox->kind = bind_get(&unbox->op, type, sizeof(struct object));
    }
    operand_push(body, result, type);
}

static bool is_constant_now(const struct field *field) {
    return (field->access & ACC_STATIC) && (field->access & ACC_FINAL) && field->type != TYPE_REF &&
           class_is_initialized(field->holder);
}

void translate_field(struct body *body, enum opcode opcode, uint32_t index) {
    enum type type = type_of_letter(pool_member_descriptor(body->method->holder->file, index)->text[0]);
    bool is_static = opcode <= OP_putstatic, is_store = opcode == OP_putstatic || opcode == OP_putfield;
    const struct field *field = resolved_field(body->method, index, opcode);
    if (field != NULL && is_static && !class_is_ready(body, field->holder))
        field = NULL;
    if (field != NULL && !is_store && is_constant_now(field)) {
        union value value = value_load(NULL, class_mirror(field->holder), field->offset_bytes, type);
        operand_push(body, operand_constant(type_is_wide(type) ? value.bits : (uint32_t)value.i), type);
        return;
    }
    struct operand inputs[2];
    if (is_store)
        inputs[1] = operand_pop(body, type);
    inputs[0] = is_static ? operand_slot(use_slot(body, body->end_slot)) : operand_pop(body, TYPE_REF);
    load_inputs(body, inputs, 1 + is_store);
    if (field == NULL)
        emit_link(body, DO_link, NULL);
    if (is_static)
        emit_root(body, inputs[0].slot, field == NULL ? NULL : field->holder);
    struct ir *access =
        is_store ? emit_op(body, DO_put_32, NO_SLOT, inputs) : emit_value(body, DO_get_32, type, inputs);
    access->is_linked_later = field == NULL;
    if (field != NULL)
        access->kind = bind_field(&access->op, field, is_store);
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

static struct ir *emit_type_test(struct body *body, enum opcode opcode, const struct class *class) {
    struct operand original = operand_pop(body, TYPE_REF), object = original;
    load_inputs(body, &object, 1);
    if (class == NULL)
        emit_link(body, DO_link_unless_null, &object);
    if (opcode == OP_instanceof)
        return emit_value(body, DO_is_other, TYPE_INT, &object);
    operand_push(body, original, TYPE_REF);
    return emit_op(body, DO_cast_other, NO_SLOT, &object);
}

static struct ir *emit_allocation(struct body *body, const struct instruction *instruction, struct class *class) {
    enum op_kind kind = instruction->opcode == OP_new              ? DO_new
                        : instruction->opcode == OP_multianewarray ? DO_new_multi
                                                                   : DO_new_array;
    struct operand length;
    if (kind == DO_new_array) {
        length = operand_pop(body, TYPE_INT);
        load_inputs(body, &length, 1);
    }
    for (int32_t i = instruction->value; kind == DO_new_multi && i-- > 0;) {
        size_t start = body->translation->ir.count;
        emit_move(body, use_slot(body, body->end_slot + i), operand_pop(body, TYPE_INT));
        body->translation->ir.items[start].is_needed = true;
    }
    if (class == NULL)
        emit_link(body, DO_link, NULL);
    struct ir *ir = emit_value(body, kind, TYPE_REF, &length);
    if (kind == DO_new_multi) {
        ir->op.r[1] = (uint16_t)body->end_slot;
        ir->op.r[2] = (uint16_t)instruction->value;
    }
    body->stack[body->depth - 1].is_nonnull = true;
    body->stack[body->depth - 1].exact = class;
    return ir;
}

void translate_class_use(struct body *body, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    struct class *class = class_to_use(body, instruction);
    if (opcode == OP_checkcast && class == known.object_class)
        return;
    bool is_test = opcode == OP_checkcast || opcode == OP_instanceof;
    struct ir *ir = is_test ? emit_type_test(body, opcode, class) : emit_allocation(body, instruction, class);
    ir->is_linked_later = class == NULL;
    if (class != NULL)
        ir->kind = bind_class(&ir->op, opcode == OP_newarray ? OP_anewarray : opcode, class);
}
