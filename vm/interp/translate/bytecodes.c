/* Translating one bytecode; here, those that name nothing in the constant pool and do not branch. */
#include "vm/interp/translate/body.h"

#include "vm/heap/access.h"
#include "vm/interp/binding.h"
#include "vm/library/known.h"

/* The order of the typed bytecodes: iload, lload, fload, dload, aload. */
static const enum type typed[] = {TYPE_INT, TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE, TYPE_REF};

/* The bytecodes that are one instruction with the same inputs and result. 0 is a branch, so it means none. */
#define SAME(name) [OP_##name] = DO_##name,
#define SAME_FOR_NUMBERS(name) SAME(i##name) SAME(l##name) SAME(f##name) SAME(d##name)
#define SAME_FOR_INTEGERS(name) SAME(i##name) SAME(l##name)
/* clang-format off */
static const uint16_t plain_kinds[OPCODE_LIMIT] = {
    SAME_FOR_NUMBERS(add) SAME_FOR_NUMBERS(sub) SAME_FOR_NUMBERS(mul) SAME_FOR_NUMBERS(div) SAME_FOR_NUMBERS(rem)
    SAME_FOR_NUMBERS(neg) SAME_FOR_INTEGERS(shl) SAME_FOR_INTEGERS(shr) SAME_FOR_INTEGERS(ushr) SAME_FOR_INTEGERS(and)
    SAME_FOR_INTEGERS(or) SAME_FOR_INTEGERS(xor) SAME(i2l) SAME(i2f) SAME(i2d) SAME(l2i) SAME(l2f) SAME(l2d) SAME(f2i)
    SAME(f2l) SAME(f2d) SAME(d2i) SAME(d2l) SAME(d2f) SAME(i2b) SAME(i2c) SAME(i2s)
    [OP_iaload] = DO_load_32, [OP_laload] = DO_load_64, [OP_faload] = DO_load_32, [OP_daload] = DO_load_64,
    [OP_aaload] = DO_load_ref, [OP_baload] = DO_load_i8, [OP_caload] = DO_load_u16, [OP_saload] = DO_load_i16,
    [OP_iastore] = DO_store_32, [OP_lastore] = DO_store_64, [OP_fastore] = DO_store_32, [OP_dastore] = DO_store_64,
    [OP_aastore] = DO_store_ref, [OP_bastore] = DO_store_8, [OP_castore] = DO_store_16, [OP_sastore] = DO_store_16,
    [OP_arraylength] = DO_length, [OP_athrow] = DO_throw, [OP_monitorenter] = DO_lock, [OP_monitorexit] = DO_unlock,
};
/* clang-format on */

static enum op_kind for_barriers(enum op_kind kind) {
    uint32_t barriers = heap_barriers.kinds;
    if (kind == DO_load_ref && !(barriers & BARRIER_CALL_READ))
        return DO_load_32;
    if (kind == DO_store_ref && (barriers & ~BARRIER_CARD_MARK) == 0)
        return barriers == 0 ? DO_store_plain : DO_store_card;
    return kind;
}

/* Emits the form of an integer operation that holds its second input, if that is a constant that fits. */
static bool emit_with_constant(struct body *body, enum op_kind kind, enum type type, struct operand inputs[2]) {
#define WITH_CONSTANT(name) [DO_i##name - DO_iadd] = DO_i##name##_k,
    static const uint16_t constant_kinds[DO_ladd - DO_iadd] = {
        [DO_isub - DO_iadd] = DO_iadd_k,
        WITH_CONSTANT(add) WITH_CONSTANT(mul) WITH_CONSTANT(div) WITH_CONSTANT(rem) WITH_CONSTANT(and) WITH_CONSTANT(or)
            WITH_CONSTANT(xor) WITH_CONSTANT(shl) WITH_CONSTANT(shr) WITH_CONSTANT(ushr)};
    int family = type == TYPE_LONG ? DO_ladd - DO_iadd : 0;
    kind -= family;
    bool commutes = kind == DO_iadd || kind == DO_imul || (kind >= DO_iand && kind <= DO_ixor);
    int position = commutes && inputs[0].kind == OPERAND_CONSTANT ? 0 : 1;
    if (inputs[position].kind != OPERAND_CONSTANT)
        return false;
    int64_t constant =
        type == TYPE_LONG && kind < DO_ishl ? (int64_t)inputs[position].bits : (int32_t)inputs[position].bits;
    if (constant <= INT32_MIN || constant > INT32_MAX ||
        ((kind == DO_idiv || kind == DO_irem) && (constant == 0 || constant == -1)))
        return false;
    emit_value(body, constant_kinds[kind - DO_iadd] + family, type, &inputs[1 - position])->op.k =
        (int32_t)(kind == DO_isub ? -constant : constant);
    return true;
}

static void translate_plain(struct body *body, enum opcode opcode) {
    enum op_kind kind = for_barriers(plain_kinds[opcode]);
    const char *effect = opcode_infos[opcode].effect;
    unsigned count = op_infos[kind].read_count;
    struct operand inputs[3];
    for (unsigned i = count; i-- > 0;)
        inputs[i] = operand_pop(body, type_of_letter(effect[i]));
    enum type type = type_of_letter(effect[count + 1]);
    if (effect[count + 1] == '\0') {
        struct ir *ir = emit_op(body, kind, NO_SLOT, inputs);
        if (kind == DO_store_8)
            ir->op.r[3] = (uint16_t)known.arrays[TYPE_BOOLEAN]->index;
        if (kind == DO_lock)
            emit_keep(body, inputs[0]);
    } else if (kind == DO_i2l && inputs[0].kind == OPERAND_CONSTANT) {
        operand_push(body, operand_constant((int32_t)inputs[0].bits), type);
    } else if (kind < DO_iadd || kind >= DO_fadd || count != 2 || !emit_with_constant(body, kind, type, inputs)) {
        emit_value(body, kind, type, inputs);
    }
}

static void push_small_constant(struct body *body, enum opcode opcode) {
    if (opcode == OP_aconst_null)
        operand_push(body, operand_constant(0), TYPE_REF);
    else if (opcode <= OP_lconst_1)
        operand_push(body, operand_constant(opcode - OP_lconst_0), TYPE_LONG);
    else if (opcode <= OP_fconst_2)
        operand_push(body, operand_constant((union value){.f = (float)(opcode - OP_fconst_0)}.ref), TYPE_FLOAT);
    else
        operand_push(body, operand_constant((union value){.d = opcode - OP_dconst_0}.bits), TYPE_DOUBLE);
}

bool translate_instruction(struct body *body, const struct instruction *instruction) {
    enum opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_nop:
        break;
    case OP_aconst_null:
    case OP_lconst_0 ... OP_dconst_1:
        push_small_constant(body, opcode);
        break;
    case OP_sipush:
        operand_push(body, operand_constant((uint32_t)instruction->value), TYPE_INT);
        break;
    case OP_ldc:
    case OP_ldc2_w:
        translate_ldc(body, instruction->index);
        break;
    case OP_iload ... OP_aload:
        operand_push(body, body->locals[instruction->index], typed[opcode - OP_iload]);
        break;
    case OP_istore ... OP_astore:
        store_local(body, instruction->index, typed[opcode - OP_istore]);
        break;
    case OP_iinc:
        detach_from_local(body, instruction->index);
        emit_op(body, DO_iadd_k, body->locals[instruction->index].slot, &body->locals[instruction->index])->op.k =
            instruction->value;
        break;
    case OP_pop ... OP_swap:
        shuffle_stack(body, opcode);
        break;
    case OP_lcmp ... OP_dcmpg:
        return translate_comparison(body, opcode);
    case OP_ifeq ... OP_lookupswitch:
    case OP_ifnull:
    case OP_ifnonnull:
        return translate_branch(body, instruction);
    case OP_ireturn ... OP_return:
        emit_exit(body, opcode == OP_return ? TYPE_VOID : typed[opcode - OP_ireturn]);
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
        CHECK(plain_kinds[opcode] != 0);
        translate_plain(body, opcode);
        body->is_block_cold |= opcode == OP_athrow;
        return opcode != OP_athrow;
    }
    return true;
}
