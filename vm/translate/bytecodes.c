/* Translating one bytecode; here, those that name nothing in the constant pool and do not branch. */
#include "vm/translate/body.h"

/* The bytecodes that become one instruction with the same inputs and result. */
struct plain {
    uint8_t kind; /* never INSN_entry, so that 0 means no row */
    uint8_t operation, element_type;
};

/* clang-format off */
#define INTEGERS(name, kind, operation) \
    [OP_i##name] = {INSN_##kind, OPERATION_##operation}, [OP_l##name] = {INSN_##kind, OPERATION_##operation}
#define FLOATS(name, operation) \
    [OP_f##name] = {INSN_arithmetic, OPERATION_##operation}, [OP_d##name] = {INSN_arithmetic, OPERATION_##operation}
#define CONVERSION(name, type) [OP_##name] = {INSN_convert, .element_type = TYPE_##type}
#define ELEMENTS(letter, type) \
    [OP_##letter##aload] = {INSN_array_load, .element_type = TYPE_##type}, \
    [OP_##letter##astore] = {INSN_array_store, .element_type = TYPE_##type}

static const struct plain plains[OPCODE_LIMIT] = {
    INTEGERS(add, arithmetic, ADD), INTEGERS(sub, arithmetic, SUB), INTEGERS(mul, arithmetic, MUL),
    INTEGERS(div, division, DIV),   INTEGERS(rem, division, REM),   INTEGERS(neg, arithmetic, NEG),
    INTEGERS(shl, arithmetic, SHL), INTEGERS(shr, arithmetic, SHR), INTEGERS(ushr, arithmetic, USHR),
    INTEGERS(and, arithmetic, AND), INTEGERS(or, arithmetic, OR),   INTEGERS(xor, arithmetic, XOR),
    FLOATS(add, ADD), FLOATS(sub, SUB), FLOATS(mul, MUL), FLOATS(div, DIV), FLOATS(rem, REM), FLOATS(neg, NEG),
    CONVERSION(i2l, LONG),  CONVERSION(i2f, FLOAT),  CONVERSION(i2d, DOUBLE), CONVERSION(l2i, INT),
    CONVERSION(l2f, FLOAT), CONVERSION(l2d, DOUBLE), CONVERSION(f2i, INT),    CONVERSION(f2l, LONG),
    CONVERSION(f2d, DOUBLE), CONVERSION(d2i, INT),   CONVERSION(d2l, LONG),   CONVERSION(d2f, FLOAT),
    CONVERSION(i2b, BYTE),  CONVERSION(i2c, CHAR),   CONVERSION(i2s, SHORT),
    ELEMENTS(i, INT), ELEMENTS(l, LONG), ELEMENTS(f, FLOAT), ELEMENTS(d, DOUBLE),
    ELEMENTS(a, REF), ELEMENTS(b, BYTE), ELEMENTS(c, CHAR),  ELEMENTS(s, SHORT),
    [OP_arraylength] = {INSN_array_length}, [OP_athrow] = {INSN_throw},
    [OP_monitorenter] = {INSN_lock},        [OP_monitorexit] = {INSN_unlock},
};

static const uint8_t loaded_types[OPCODE_LIMIT] = {
    [OP_iload] = TYPE_INT, [OP_lload] = TYPE_LONG, [OP_fload] = TYPE_FLOAT, [OP_dload] = TYPE_DOUBLE,
    [OP_aload] = TYPE_REF,
};
/* clang-format on */

static void translate_plain(struct body *body, enum opcode opcode) {
    const struct plain *plain = &plains[opcode];
    CHECK(plain->kind != 0);
    if (opcode == OP_i2l && body->stack[body->depth - 1].is_constant) {
        operand_push(body, operand_constant(TYPE_LONG, (int32_t)operand_pop(body).bits));
        return;
    }
    /* An effect is the inputs' letters, '>', and the result's letter if there is one. */
    const char *effect = opcode_infos[opcode].effect, *result = strchr(effect, '>') + 1;
    struct insn *insn = emit_from_stack(body, plain->kind, (unsigned)(result - 1 - effect),
                                        *result == '\0' ? TYPE_VOID : type_of_letter(*result));
    insn->operation = plain->operation;
    insn->element_type = plain->element_type;
}

/* The specification numbers each family of these by its values. */
static struct operand small_constant(enum opcode opcode) {
    if (opcode == OP_aconst_null)
        return operand_constant(TYPE_REF, 0);
    if (opcode <= OP_lconst_1)
        return operand_constant(TYPE_LONG, opcode - OP_lconst_0);
    if (opcode <= OP_fconst_2)
        return operand_constant(TYPE_FLOAT, (union value){.f = (float)(opcode - OP_fconst_0)}.ref);
    return operand_constant(TYPE_DOUBLE, (union value){.d = opcode - OP_dconst_0}.bits);
}

static void translate_increment(struct body *body, uint32_t local, int32_t amount) {
    detach_from_local(body, local);
    struct operand inputs[] = {operand_slot(TYPE_INT, body->translation->local_slots[local]),
                               operand_constant(TYPE_INT, (uint32_t)amount)};
    struct insn *insn = emit_insn(body, INSN_arithmetic, inputs, 2);
    insn->operation = OPERATION_ADD;
    insn_set_result(insn, inputs[0]);
}

bool translate_instruction(struct body *body, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_nop:
        break;
    case OP_aconst_null:
    case OP_lconst_0 ... OP_dconst_1:
        operand_push(body, small_constant(opcode));
        break;
    case OP_sipush:
        operand_push(body, operand_constant(TYPE_INT, (uint32_t)instruction->value));
        break;
    case OP_ldc:
    case OP_ldc2_w:
        translate_ldc(body, instruction->index);
        break;
    case OP_iload ... OP_aload:
        operand_push(body, operand_slot(loaded_types[opcode], body->translation->local_slots[instruction->index]));
        break;
    case OP_istore ... OP_astore:
        store_local(body, instruction->index);
        break;
    case OP_iinc:
        translate_increment(body, instruction->index, instruction->value);
        break;
    case OP_pop ... OP_swap:
        shuffle_stack(body, opcode);
        break;
    case OP_lcmp ... OP_dcmpg:
        return translate_comparison(body, opcode);
    case OP_ifeq ... OP_lookupswitch:
    case OP_ifnull:
    case OP_ifnonnull:
        translate_branch(body, instruction);
        return false;
    case OP_ireturn ... OP_return:
        translate_return(body);
        return false;
    case OP_getstatic ... OP_putfield:
        translate_field(body, opcode, instruction->index);
        break;
    case OP_invokevirtual ... OP_invokedynamic:
        translate_invoke(body, instruction);
        break;
    case OP_new ... OP_anewarray:
    case OP_checkcast:
    case OP_instanceof:
    case OP_multianewarray:
        translate_class_use(body, instruction);
        break;
    default:
        translate_plain(body, opcode);
        return opcode != OP_athrow;
    }
    return true;
}
