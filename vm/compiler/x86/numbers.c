/* Arithmetic, conversions and the functions of numbers. The result may share a register with an input that dies. */
#include "vm/compiler/x86/emitter.h"

static ZydisMnemonic by_width(enum type type, ZydisMnemonic narrow, ZydisMnemonic wide) {
    return type_is_wide(type) ? wide : narrow;
}

#define SCALAR(type, name) by_width(type, ZYDIS_MNEMONIC_##name##SS, ZYDIS_MNEMONIC_##name##SD)

static struct x86_operand result_operand(const struct node *node) {
    return reg(result_register(node), width_of(node->type));
}

static void copy_first_input(struct emitter *emitter, const struct node *node, int to) {
    emit_move_to_register(emitter, to, input_location(node, 0));
}

/* For an instruction that overwrites its first operand. */
static void emit_two_address(struct emitter *emitter, const struct node *node, ZydisMnemonic mnemonic) {
    int result = result_register(node), scratch = type_is_floating(node->type) ? FLOATING_SCRATCH : SCRATCH;
    if (emitter->folded != NULL) {
        unsigned other = node->inputs[0] == emitter->folded;
        emit_move_to_register(emitter, result, input_location(node, other));
        ASSEMBLE(&emitter->assembler, mnemonic, result_operand(node), input_operand(emitter, node, !other));
        return;
    }
    bool overwrites_second = input_register(node, 1) == result && input_register(node, 0) != result;
    if (overwrites_second && operation_commutes(node->operation) && input_register(node, 0) != NO_REGISTER) {
        ASSEMBLE(&emitter->assembler, mnemonic, result_operand(node), input_operand(emitter, node, 0));
        return;
    }
    int work = overwrites_second ? scratch : result;
    copy_first_input(emitter, node, work);
    ASSEMBLE(&emitter->assembler, mnemonic, reg(work, width_of(node->type)), input_operand(emitter, node, 1));
    emit_move_to_register(emitter, result, (struct location){(struct node *)node, (int8_t)work});
}

/* Without BMI2, a distance that is no constant has to be in cl. */
static void emit_shift(struct emitter *emitter, const struct node *node, ZydisMnemonic mnemonic,
                       ZydisMnemonic with_bmi2) {
    unsigned size_bytes = width_of(node->type);
    struct x86_operand distance = input_operand(emitter, node, 1);
    if (distance.kind == X86_IMMEDIATE) {
        copy_first_input(emitter, node, result_register(node));
        ASSEMBLE(&emitter->assembler, mnemonic, result_operand(node), imm(distance.value & (size_bytes * 8 - 1)));
    } else if (with_bmi2 != ZYDIS_MNEMONIC_INVALID && __builtin_cpu_supports("bmi2") && distance.kind == X86_REGISTER &&
               input_register(node, 0) != NO_REGISTER) {
        ASSEMBLE(&emitter->assembler, with_bmi2, result_operand(node), input_operand(emitter, node, 0),
                 reg(distance.base, size_bytes));
    } else {
        copy_first_input(emitter, node, SCRATCH);
        EMIT(emitter, PUSH, r64(RCX));
        emit_move_to_register(emitter, RCX, input_location(node, 1));
        ASSEMBLE(&emitter->assembler, mnemonic, reg(SCRATCH, size_bytes), reg(RCX, 1));
        EMIT(emitter, POP, r64(RCX));
        EMIT(emitter, MOV, result_operand(node), reg(SCRATCH, size_bytes));
    }
}

/* The hardware traps on the least value divided by -1. */
static void emit_division(struct emitter *emitter, const struct node *node) {
    unsigned size_bytes = width_of(node->type);
    uint32_t divide = new_label(emitter), done = new_label(emitter);
    copy_first_input(emitter, node, RAX);
    emit_move_to_register(emitter, SCRATCH, input_location(node, 1));
    EMIT(emitter, CMP, reg(SCRATCH, size_bytes), imm(-1));
    skip(emitter, IF_NOT_EQUAL, divide);
    if (node->operation == OPERATION_DIV)
        EMIT(emitter, NEG, reg(RAX, size_bytes));
    else
        EMIT(emitter, XOR, r32(RAX), r32(RAX));
    skip(emitter, ALWAYS, done);
    bind(emitter, divide);
    ASSEMBLE(&emitter->assembler, by_width(node->type, ZYDIS_MNEMONIC_CDQ, ZYDIS_MNEMONIC_CQO), {0});
    EMIT(emitter, IDIV, reg(SCRATCH, size_bytes));
    if (node->operation == OPERATION_REM)
        EMIT(emitter, MOV, reg(RAX, size_bytes), reg(RDX, size_bytes));
    bind(emitter, done);
}

/* Applies a mask that is only the sign bit, or is all the others. */
static void emit_sign_operation(struct emitter *emitter, const struct node *node, ZydisMnemonic mnemonic,
                                bool is_inverted) {
    uint64_t sign = node->type == TYPE_DOUBLE ? 1ULL << 63 : 1ULL << 31;
    EMIT(emitter, MOV, r64(SCRATCH), imm((int64_t)(is_inverted ? sign - 1 : sign)));
    EMIT(emitter, MOVQ, r64(FLOATING_SCRATCH), r64(SCRATCH));
    copy_first_input(emitter, node, result_register(node));
    ASSEMBLE(&emitter->assembler, mnemonic, result_operand(node), r64(FLOATING_SCRATCH));
}

static void emit_floating_arithmetic(struct emitter *emitter, const struct node *node) {
    enum type type = node->type;
    ZydisMnemonic mnemonic = node->operation == OPERATION_ADD   ? SCALAR(type, ADD)
                             : node->operation == OPERATION_SUB ? SCALAR(type, SUB)
                             : node->operation == OPERATION_MUL ? SCALAR(type, MUL)
                                                                : SCALAR(type, DIV);
    bool is_swapped = node->inputs[0] == emitter->folded;
    if (node->operation == OPERATION_NEG)
        emit_sign_operation(emitter, node, ZYDIS_MNEMONIC_XORPS, false);
    else if (has_avx())
        ASSEMBLE(&emitter->assembler, mnemonic, result_operand(node), input_operand(emitter, node, is_swapped),
                 input_operand(emitter, node, !is_swapped));
    else
        emit_two_address(emitter, node, mnemonic);
}

/* A multiplication takes three cycles, and these forms take one or two. */
static void emit_constant_product(struct emitter *emitter, const struct node *node, int source, int64_t factor) {
    struct x86_operand result = result_operand(node), value = reg(source, result.size_bytes),
                       original = source == result.base ? reg(SCRATCH, result.size_bytes) : value;
    if (factor == 3 || factor == 5 || factor == 9) {
        EMIT(emitter, LEA, result, indexed(8, source, source, factor - 1, 0));
    } else if (factor > 3 && (__builtin_popcountll(factor - 1) == 1 || __builtin_popcountll(factor + 1) == 1)) {
        bool adds = __builtin_popcountll(factor - 1) == 1;
        EMIT(emitter, MOV, source == result.base ? original : result, value);
        EMIT(emitter, SHL, result, imm(__builtin_ctzll(adds ? factor - 1 : factor + 1)));
        ASSEMBLE(&emitter->assembler, adds ? ZYDIS_MNEMONIC_ADD : ZYDIS_MNEMONIC_SUB, result, original);
    } else {
        EMIT(emitter, IMUL, result, value, imm(factor));
    }
}

void emit_arithmetic(struct emitter *emitter, const struct node *node) {
    static const ZydisMnemonic mnemonics[OPERATION_LIMIT][2] = {
        [OPERATION_ADD] = {ZYDIS_MNEMONIC_ADD},
        [OPERATION_SUB] = {ZYDIS_MNEMONIC_SUB},
        [OPERATION_MUL] = {ZYDIS_MNEMONIC_IMUL},
        [OPERATION_AND] = {ZYDIS_MNEMONIC_AND},
        [OPERATION_OR] = {ZYDIS_MNEMONIC_OR},
        [OPERATION_XOR] = {ZYDIS_MNEMONIC_XOR},
        [OPERATION_SHL] = {ZYDIS_MNEMONIC_SHL, ZYDIS_MNEMONIC_SHLX},
        [OPERATION_SHR] = {ZYDIS_MNEMONIC_SAR, ZYDIS_MNEMONIC_SARX},
        [OPERATION_USHR] = {ZYDIS_MNEMONIC_SHR, ZYDIS_MNEMONIC_SHRX},
    };
    enum operation operation = node->operation;
    if (type_is_floating(node->type)) {
        emit_floating_arithmetic(emitter, node);
        return;
    }
    if (emitter->folded != NULL && emitter->folded->access.type == TYPE_BYTE) { /* b & 0xff */
        EMIT(emitter, MOVZX, result_operand(node), input_operand(emitter, node, 0));
        return;
    }
    if (emitter->folded != NULL) {
        emit_two_address(emitter, node, mnemonics[operation][0]);
        return;
    }
    struct x86_operand first = input_operand(emitter, node, 0),
                       second = input_operand(emitter, node, node->input_count - 1);
    bool keeps_first = first.kind == X86_REGISTER && first.base != result_register(node);
    if (operation == OPERATION_NEG) {
        copy_first_input(emitter, node, result_register(node));
        EMIT(emitter, NEG, result_operand(node));
    } else if (operation == OPERATION_DIV || operation == OPERATION_REM) {
        emit_division(emitter, node);
    } else if (operation_is_shift(operation)) {
        emit_shift(emitter, node, mnemonics[operation][0], mnemonics[operation][1]);
    } else if (operation == OPERATION_ADD && keeps_first && second.kind == X86_IMMEDIATE) {
        EMIT(emitter, LEA, result_operand(node), at(8, first.base, second.value));
    } else if (operation == OPERATION_ADD && keeps_first && second.kind == X86_REGISTER) {
        EMIT(emitter, LEA, result_operand(node), indexed(8, first.base, second.base, 1, 0));
    } else if (operation == OPERATION_MUL && second.kind == X86_IMMEDIATE) {
        int source = first.kind == X86_REGISTER ? first.base : result_register(node);
        copy_first_input(emitter, node, source);
        emit_constant_product(emitter, node, source, second.value);
    } else {
        emit_two_address(emitter, node, mnemonics[operation][0]);
    }
}

/* The processor gave the least integer, as it does for NaN and for all that is out of range. */
static void emit_saturation(struct emitter *emitter, const struct deferred *deferred) {
    const struct node *node = deferred->node;
    uint32_t is_nan = new_label(emitter);
    EMIT(emitter, XORPS, r64(FLOATING_SCRATCH), r64(FLOATING_SCRATCH));
    ASSEMBLE(&emitter->assembler, SCALAR(node->inputs[0]->type, UCOMI), r64(input_register(node, 0)),
             r64(FLOATING_SCRATCH));
    skip(emitter, IF_PARITY, is_nan);
    jump(emitter, IF_BELOW, deferred->resume);
    EMIT(emitter, NOT, result_operand(node));
    jump(emitter, ALWAYS, deferred->resume);
    bind(emitter, is_nan);
    EMIT(emitter, XOR, r32(result_register(node)), r32(result_register(node)));
    jump(emitter, ALWAYS, deferred->resume);
}

void emit_numeric_conversion(struct emitter *emitter, const struct node *node) {
    enum type from = node->inputs[0]->type, to = node->element_type;
    struct x86_operand result = result_operand(node), input = input_operand(emitter, node, 0);
    if (type_is_floating(from) && type_is_floating(to)) {
        copy_first_input(emitter, node, result.base); /* so that it does not wait for the register's last value */
        ASSEMBLE(&emitter->assembler, by_width(to, ZYDIS_MNEMONIC_CVTSD2SS, ZYDIS_MNEMONIC_CVTSS2SD), result, result);
    } else if (type_is_floating(from)) {
        struct deferred saturation = *defer(emitter, node, emit_saturation);
        ASSEMBLE(&emitter->assembler, by_width(from, ZYDIS_MNEMONIC_CVTTSS2SI, ZYDIS_MNEMONIC_CVTTSD2SI), result,
                 input);
        EMIT(emitter, CMP, result, imm(1));
        jump(emitter, IF_OVERFLOW, saturation.entry);
        bind(emitter, saturation.resume);
    } else if (type_is_floating(to)) {
        EMIT(emitter, XORPS, result, result);
        ASSEMBLE(&emitter->assembler, SCALAR(to, CVTSI2), result, input);
    } else if (to == TYPE_LONG && node->inputs[0]->min >= 0) {
        copy_first_input(emitter, node, result.base);
    } else if (to == TYPE_LONG) {
        EMIT(emitter, MOVSXD, result, input);
    } else {
        ZydisMnemonic mnemonic = to == TYPE_INT    ? ZYDIS_MNEMONIC_MOV
                                 : to == TYPE_CHAR ? ZYDIS_MNEMONIC_MOVZX
                                                   : ZYDIS_MNEMONIC_MOVSX;
        ASSEMBLE(&emitter->assembler, mnemonic, result, reg(input.base, 1U << type_size_shift(to)));
    }
}

/* An unordered comparison of floats sets the flags as "below" does. */
void emit_comparison(struct emitter *emitter, const struct node *node) {
    enum type type = node->inputs[0]->type;
    struct x86_operand greater = reg(result_register(node), 1), less = reg(SCRATCH, 1);
    if (type == TYPE_LONG) {
        EMIT(emitter, CMP, input_operand(emitter, node, 0), input_operand(emitter, node, 1));
        EMIT(emitter, SETNLE, greater);
        EMIT(emitter, SETL, less);
    } else {
        bool is_swapped = node->unordered > 0;
        ASSEMBLE(&emitter->assembler, SCALAR(type, UCOMI), input_operand(emitter, node, is_swapped),
                 input_operand(emitter, node, !is_swapped));
        EMIT(emitter, SETNBE, is_swapped ? less : greater);
        EMIT(emitter, SETB, is_swapped ? greater : less);
    }
    EMIT(emitter, SUB, greater, less);
    EMIT(emitter, MOVSX, result_operand(node), greater);
}

/* bsr and bsf find a bit's position, and set the zero flag if there is none. */
static void emit_zero_count(struct emitter *emitter, const struct node *node, bool is_leading) {
    unsigned size_bytes = width_of(node->inputs[0]->type);
    int result = result_register(node);
    if (__builtin_cpu_supports("bmi2")) { /* Every processor that has it has these two. */
        ASSEMBLE(&emitter->assembler, is_leading ? ZYDIS_MNEMONIC_LZCNT : ZYDIS_MNEMONIC_TZCNT, reg(result, size_bytes),
                 input_operand(emitter, node, 0));
        return;
    }
    EMIT(emitter, MOV, r32(SCRATCH), imm(is_leading ? -1 : (int)size_bytes * 8));
    ASSEMBLE(&emitter->assembler, is_leading ? ZYDIS_MNEMONIC_BSR : ZYDIS_MNEMONIC_BSF, reg(result, size_bytes),
             input_operand(emitter, node, 0));
    EMIT(emitter, CMOVZ, r32(result), r32(SCRATCH));
    if (is_leading) {
        EMIT(emitter, NEG, r32(result));
        EMIT(emitter, ADD, r32(result), imm(size_bytes * 8 - 1));
    }
}

/* The two are equal or unordered. Equal ones differ at most in the sign of a zero; else the first NaN is the result. */
static void emit_tied_extreme(struct emitter *emitter, const struct deferred *deferred) {
    const struct node *node = deferred->node;
    struct x86_operand first = r64(FLOATING_SCRATCH), second = r64(input_register(node, 1));
    uint32_t unordered = new_label(emitter);
    skip(emitter, IF_PARITY, unordered);
    ASSEMBLE(&emitter->assembler, node->function == FUNCTION_MIN ? ZYDIS_MNEMONIC_ORPS : ZYDIS_MNEMONIC_ANDPS, first,
             second);
    jump(emitter, ALWAYS, deferred->resume);
    bind(emitter, unordered);
    ASSEMBLE(&emitter->assembler, SCALAR(node->type, UCOMI), first, first);
    jump(emitter, IF_PARITY, deferred->resume);
    EMIT(emitter, MOVAPS, first, second);
    jump(emitter, ALWAYS, deferred->resume);
}

static void emit_extreme(struct emitter *emitter, const struct node *node) {
    struct deferred tie = *defer(emitter, node, emit_tied_extreme);
    struct x86_operand first = r64(FLOATING_SCRATCH), second = r64(input_register(node, 1));
    copy_first_input(emitter, node, FLOATING_SCRATCH);
    ASSEMBLE(&emitter->assembler, SCALAR(node->type, UCOMI), first, second);
    jump(emitter, IF_EQUAL, tie.entry);
    ASSEMBLE(&emitter->assembler, node->function == FUNCTION_MIN ? SCALAR(node->type, MIN) : SCALAR(node->type, MAX),
             first, second);
    bind(emitter, tie.resume);
    EMIT(emitter, MOVAPS, result_operand(node), first);
}

int rounding_mode(enum function function) {
    enum { TO_NEAREST = 8, DOWNWARDS, UPWARDS }; /* with no inexact exception */
    return function == FUNCTION_FLOOR  ? DOWNWARDS
           : function == FUNCTION_CEIL ? UPWARDS
           : function == FUNCTION_RINT ? TO_NEAREST
                                       : 0;
}

bool machine_has_fma(void) {
    return has_avx() && __builtin_cpu_supports("fma");
}

void emit_function(struct emitter *emitter, const struct node *node) {
    struct x86_operand result = result_operand(node);
    switch (node->function) {
    case FUNCTION_ABS:
        emit_sign_operation(emitter, node, ZYDIS_MNEMONIC_ANDPS, true);
        break;
    case FUNCTION_SQRT:
        copy_first_input(emitter, node, result.base);
        EMIT(emitter, SQRTSD, result, result);
        break;
    case FUNCTION_FLOOR:
    case FUNCTION_CEIL:
    case FUNCTION_RINT:
        copy_first_input(emitter, node, result.base);
        EMIT(emitter, ROUNDPD, result, result, imm(rounding_mode(node->function)));
        break;
    case FUNCTION_MIN:
    case FUNCTION_MAX:
        emit_extreme(emitter, node);
        break;
    case FUNCTION_FMA:
        emit_move_to_register(emitter, FLOATING_SCRATCH, input_location(node, 2));
        ASSEMBLE(&emitter->assembler, SCALAR(node->type, VFMADD231), r64(FLOATING_SCRATCH),
                 input_operand(emitter, node, 0), input_operand(emitter, node, 1));
        EMIT(emitter, MOVAPS, result, r64(FLOATING_SCRATCH));
        break;
    case FUNCTION_SAME_BITS:
        copy_first_input(emitter, node, result.base);
        break;
    case FUNCTION_LEADING_ZEROS:
    case FUNCTION_TRAILING_ZEROS:
        emit_zero_count(emitter, node, node->function == FUNCTION_LEADING_ZEROS);
        break;
    case FUNCTION_BIT_COUNT:
        EMIT(emitter, POPCNT, reg(result.base, width_of(node->inputs[0]->type)), input_operand(emitter, node, 0));
        break;
    case FUNCTION_REVERSE_BYTES:
        copy_first_input(emitter, node, result.base);
        EMIT(emitter, BSWAP, result);
        break;
    case FUNCTION_ROTATE_LEFT:
        emit_shift(emitter, node, ZYDIS_MNEMONIC_ROL, ZYDIS_MNEMONIC_INVALID);
        break;
    default:
        copy_first_input(emitter, node, RAX);
        EMIT(emitter, IMUL, input_operand(emitter, node, 1));
        EMIT(emitter, MOV, r64(RAX), r64(RDX));
    }
}
