/* The machine code of a `vector_loop`, in AVX2 or in AVX-512. Its widest lanes fill a register, and narrower ones use a
 * part of one, so all its vectors have as many lanes.
 *
 * AVX-512 can mask lanes off. So it takes any number of turns, and starts a long run with just enough of them to align
 * one stream with the cache's lines. */
#include "vm/compiler/x86/emitter.h"

enum level { NO_VECTORS, AVX2 = 2, AVX512 };
enum {
    TURN = RAX,
    WORK = RCX,
    END = RDX,
    VECTOR_SCRATCH = FLOATING_SCRATCH,
    ALIGNED_RUN_VECTORS = 6,
    LOOP_ALIGNMENT_BYTES = 32
};
enum { LESS = 1, ORDERED = 7, GREATER = 30 }; /* comparisons */
enum { ACTIVE_LANES = K0 + 1, TESTED_LANES };

static const int8_t stream_registers[KERNEL_MAX_STREAMS] = {R10, R9, R8, RDI, RSI, R14, R13, R12};
const int8_t total_registers[KERNEL_MAX_TOTALS] = {RAX, RCX, RDX};

/* The columns of the tables. A char is held as a short, and a boolean as a byte. */
enum lane { BYTES, SHORTS, INTS, LONGS, FLOATS, DOUBLES, LANE_LIMIT };

/* An instruction, which may be marked as one that AVX2 lacks; 0 if there is none. */
typedef uint32_t instruction;
enum { ONLY_AVX512 = 1 << 16 };
#define V(name) ZYDIS_MNEMONIC_V##name
#define Z(name) (ZYDIS_MNEMONIC_V##name | ONLY_AVX512)
#define BITWISE(name) \
    { V(name##PS), V(name##PS), V(name##PS), V(name##PS), V(name##PS), V(name##PS) }

/* clang-format off */
static const instruction operations[KERNEL_OPERATION_LIMIT][LANE_LIMIT] = {
    [OPERATION_ADD]  = {V(PADDB), V(PADDW),  V(PADDD),  V(PADDQ),  V(ADDPS), V(ADDPD)},
    [OPERATION_SUB]  = {V(PSUBB), V(PSUBW),  V(PSUBD),  V(PSUBQ),  V(SUBPS), V(SUBPD)},
    [OPERATION_MUL]  = {0,        V(PMULLW), V(PMULLD), Z(PMULLQ), V(MULPS), V(MULPD)},
    [OPERATION_DIV]  = {[FLOATS] = V(DIVPS), V(DIVPD)},
    [OPERATION_SHL]  = {[INTS] = V(PSLLVD), V(PSLLVQ)},
    [OPERATION_SHR]  = {[INTS] = V(PSRAVD), Z(PSRAVQ)},
    [OPERATION_USHR] = {[INTS] = V(PSRLVD), V(PSRLVQ)},
    [OPERATION_MIN]  = {[INTS] = V(PMINSD), Z(PMINSQ), Z(RANGEPS), Z(RANGEPD)},
    [OPERATION_MAX]  = {[INTS] = V(PMAXSD), Z(PMAXSQ), Z(RANGEPS), Z(RANGEPD)},
    [OPERATION_AND]  = BITWISE(AND), [OPERATION_OR] = BITWISE(OR), [OPERATION_XOR] = BITWISE(XOR),
};

static const instruction conversions[LANE_LIMIT][LANE_LIMIT] = { /* from, to */
    [BYTES]   = {[INTS] = V(PMOVSXBD)},
    [SHORTS]  = {[INTS] = V(PMOVSXWD)},
    [INTS]    = {Z(PMOVDB), Z(PMOVDW), 0,            V(PMOVSXDQ),  V(CVTDQ2PS), V(CVTDQ2PD)},
    [LONGS]   = {0,         0,         Z(PMOVQD),    0,            Z(CVTQQ2PS), Z(CVTQQ2PD)},
    [FLOATS]  = {0,         0,         Z(CVTTPS2DQ), Z(CVTTPS2QQ), 0,           V(CVTPS2PD)},
    [DOUBLES] = {0,         0,         Z(CVTTPD2DQ), Z(CVTTPD2QQ), V(CVTPD2PS), 0},
};

static const instruction functions[][LANE_LIMIT] = {
    [FUNCTION_SQRT]          = {[FLOATS] = V(SQRTPS), V(SQRTPD)},
    [FUNCTION_FLOOR]         = {[DOUBLES] = Z(RNDSCALEPD)},
    [FUNCTION_CEIL]          = {[DOUBLES] = Z(RNDSCALEPD)},
    [FUNCTION_RINT]          = {[DOUBLES] = Z(RNDSCALEPD)},
    [FUNCTION_FMA]           = {[FLOATS] = V(FMADD231PS), V(FMADD231PD)},
    [FUNCTION_SAME_BITS]     = {[INTS] = V(MOVAPS), V(MOVAPS), V(MOVAPS), V(MOVAPS)},
    [FUNCTION_LEADING_ZEROS] = {[INTS] = Z(PLZCNTD), Z(PLZCNTQ)},
    [FUNCTION_BIT_COUNT]     = {[INTS] = Z(POPCNTD), Z(POPCNTQ)},
    [FUNCTION_ROTATE_LEFT]   = {[INTS] = Z(PROLVD), Z(PROLVQ)},
};

static const instruction masked_moves[LANE_LIMIT] = {Z(MOVDQU8), Z(MOVDQU16), V(MOVUPS), V(MOVUPD), V(MOVUPS), V(MOVUPD)};
static const instruction broadcasts[] = {V(PBROADCASTB), V(PBROADCASTW), V(PBROADCASTD), V(PBROADCASTQ)};
/* clang-format on */

static enum level level(void) {
    if (compiler_options.avx_level >= AVX512 && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("bmi2"))
        return AVX512;
    return compiler_options.avx_level >= AVX2 && __builtin_cpu_supports("avx2") ? AVX2 : NO_VECTORS;
}

static enum lane lane_of(enum type type) {
    return type_is_floating(type) ? (type == TYPE_FLOAT ? FLOATS : DOUBLES) : (enum lane)type_size_shift(type);
}

static enum type input_type(const struct kernel *kernel, const struct kernel_step *step, unsigned position) {
    return kernel->steps[step->inputs[position]].type;
}

static instruction plain_move(enum type type) {
    return level() == AVX512 ? masked_moves[lane_of(type)] : V(MOVUPS);
}

static instruction access_instruction(const struct kernel *kernel, const struct kernel_step *step) {
    enum type element = kernel->stream_types[step->source];
    if (lane_of(element) == lane_of(step->type))
        return plain_move(element);
    if (step->kind == STEP_STORE)
        return conversions[INTS][lane_of(element)];
    return element == TYPE_CHAR ? V(PMOVZXWD) : conversions[lane_of(element)][INTS];
}

/* The one that does the step's main work. */
static instruction instruction_of(const struct kernel *kernel, const struct kernel_step *step) {
    enum lane lane = lane_of(step->type);
    switch (step->kind) {
    case STEP_LOAD:
    case STEP_STORE:
        return access_instruction(kernel, step);
    case STEP_ACCUMULATE:
        return plain_move(step->type);
    case STEP_ARITHMETIC:
        return operations[step->variant][lane];
    case STEP_CONVERT:
        return conversions[lane_of(input_type(kernel, step, 0))][lane];
    case STEP_FUNCTION:
        if (step->variant == FUNCTION_BIT_COUNT && !__builtin_cpu_supports("avx512vpopcntdq"))
            return 0;
        return step->variant < COUNT_OF(functions) ? functions[step->variant][lane] : 0;
    case STEP_SELECT:
        return type_is_wide(step->type) ? Z(BLENDMPD) : Z(BLENDMPS);
    default:
        return broadcasts[type_size_shift(step->type)];
    }
}

static bool lasts_throughout(const struct kernel_step *step) {
    return step->kind == STEP_UNIFORM || step->kind == STEP_TOTAL;
}

static bool take_register(struct kernel *kernel, uint32_t *free, struct kernel_step *step) {
    if (*free == 0)
        return false;
    step->reg = (int8_t)(31 - __builtin_clz(*free)); /* The allocator starts from the other end. */
    *free &= ~(1U << step->reg);
    kernel->registers |= 1U << step->reg;
    return true;
}

/* A result never shares a register with an input. */
static bool assign_registers(struct kernel *kernel) {
    uint32_t free = FLOATING_REGISTERS & ~(1U << VECTOR_SCRATCH);
    unsigned last_uses[KERNEL_MAX_STEPS];
    for (unsigned i = 0; i < kernel->step_count; i++) {
        struct kernel_step *step = &kernel->steps[i];
        last_uses[i] = i;
        for (unsigned n = 0; n < step->input_count; n++)
            last_uses[step->inputs[n]] = i;
        if (lasts_throughout(step) && !take_register(kernel, &free, step))
            return false;
    }
    for (unsigned i = 0; i < kernel->step_count; i++) {
        struct kernel_step *step = &kernel->steps[i];
        bool has_result = step->kind != STEP_STORE && step->kind != STEP_ACCUMULATE;
        if (!has_result)
            step->reg = NO_REGISTER;
        else if (!lasts_throughout(step) && !take_register(kernel, &free, step))
            return false;
        for (unsigned n = 0; n <= i; n++)
            if (last_uses[n] == i && !lasts_throughout(&kernel->steps[n]) && kernel->steps[n].reg != NO_REGISTER)
                free |= 1U << kernel->steps[n].reg;
    }
    return true;
}

bool machine_plan_kernel(struct kernel *kernel) {
    unsigned widest_shift = 0;
    for (const struct kernel_step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++) {
        instruction main = instruction_of(kernel, step);
        if (main == 0 || level() < (main & ONLY_AVX512 ? AVX512 : AVX2))
            return false;
        widest_shift = type_size_shift(step->type) > widest_shift ? type_size_shift(step->type) : widest_shift;
    }
    kernel->lane_count = (level() == AVX512 ? 64 : 32) >> widest_shift;
    kernel->granule = level() == AVX512 ? 1 : kernel->lane_count;
    kernel->registers = 1U << TURN | 1U << WORK | 1U << END;
    for (unsigned i = 0; i < kernel->stream_count; i++)
        kernel->registers |= 1U << stream_registers[i];
    return assign_registers(kernel);
}

struct vector_emitter {
    struct emitter *emitter;
    const struct kernel *kernel;
    int8_t all_lanes; /* as a mask: K0, or in AVX2 none */
};

#define EMIT_MASKED(vectors, instruction, mask, zeroes, ...)                                    \
    assemble_vector(&(vectors)->emitter->assembler, (instruction) & ~ONLY_AVX512, mask, zeroes, \
                    (const struct x86_operand[4]){__VA_ARGS__})
#define EMIT_VECTOR(vectors, instruction, ...) \
    EMIT_MASKED(vectors, instruction, (vectors)->all_lanes, false, __VA_ARGS__)

static struct x86_operand vector(const struct vector_emitter *vectors, int number, enum type type) {
    return reg(number, vectors->kernel->lane_count << type_size_shift(type));
}

static struct x86_operand step_input(const struct vector_emitter *vectors, const struct kernel_step *step,
                                     unsigned position) {
    const struct kernel_step *input = &vectors->kernel->steps[step->inputs[position]];
    return vector(vectors, input->reg, input->type);
}

static struct x86_operand elements(const struct vector_emitter *vectors, const struct kernel_step *access) {
    unsigned shift = type_size_shift(vectors->kernel->stream_types[access->source]);
    return indexed(vectors->kernel->lane_count << shift, stream_registers[access->source], TURN, 1U << shift,
                   access->offset_bytes);
}

static void emit_broadcast(const struct vector_emitter *vectors, const struct kernel_step *step, int from) {
    if (from < XMM0 && vectors->all_lanes != K0) {
        EMIT(vectors->emitter, VMOVQ, r64(step->reg), r64(from));
        from = step->reg;
    }
    EMIT_VECTOR(vectors, instruction_of(vectors->kernel, step), vector(vectors, step->reg, step->type),
                reg(from, width_of(step->type)));
}

/* The processor gives the least integer for NaN and for all that is out of range. */
static void emit_truncation(const struct vector_emitter *vectors, const struct kernel_step *step) {
    enum { NOT_THIRD = 0x55 };
    enum type from = input_type(vectors->kernel, step, 0);
    instruction compare = from == TYPE_FLOAT ? Z(CMPPS) : Z(CMPPD);
    struct x86_operand input = step_input(vectors, step, 0), result = vector(vectors, step->reg, step->type);
    struct x86_operand tested = r64(TESTED_LANES), zero = r64(VECTOR_SCRATCH);
    EMIT_VECTOR(vectors, compare, tested, input, input, imm(ORDERED));
    EMIT_MASKED(vectors, instruction_of(vectors->kernel, step), TESTED_LANES, true, result, input);
    EMIT(vectors->emitter, VXORPS, zero, zero, zero);
    EMIT_VECTOR(vectors, compare, tested, input, vector(vectors, VECTOR_SCRATCH, from), imm(GREATER));
    EMIT_MASKED(vectors, step->type == TYPE_INT ? Z(PCMPD) : Z(PCMPQ), TESTED_LANES, false, tested, result,
                vector(vectors, VECTOR_SCRATCH, step->type), imm(LESS));
    EMIT_MASKED(vectors, step->type == TYPE_INT ? Z(PTERNLOGD) : Z(PTERNLOGQ), TESTED_LANES, false, result, result,
                result, imm(NOT_THIRD));
}

int lane_predicate(enum relation relation) {
    static const uint8_t predicates[RELATION_LIMIT] = {
        [RELATION_EQ] = 0,    [RELATION_LT] = 1,       [RELATION_LE] = 2,     [RELATION_NE] = 4,
        [RELATION_GE] = 5,    [RELATION_GT] = 6,       [RELATION_NOT_LT] = 5, [RELATION_NOT_LE] = 6,
        [RELATION_BELOW] = 1, [RELATION_NOT_BELOW] = 5};
    return predicates[relation];
}

static void emit_lane_test(const struct vector_emitter *vectors, const struct kernel_step *step) {
    static const instruction comparisons[2][LANE_LIMIT] = {{[INTS] = Z(PCMPD), Z(PCMPQ), Z(CMPPS), Z(CMPPD)},
                                                           {[INTS] = Z(PCMPUD), Z(PCMPUQ)}};
    EMIT_VECTOR(vectors, comparisons[step->variant >= RELATION_BELOW][lane_of(input_type(vectors->kernel, step, 0))],
                r64(TESTED_LANES), step_input(vectors, step, 0), step_input(vectors, step, 1),
                imm(lane_predicate(step->variant)));
}

static void emit_turn_numbers(const struct vector_emitter *vectors, const struct kernel_step *step) {
    static const _Alignas(64) int32_t lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    struct x86_operand result = vector(vectors, step->reg, TYPE_INT);
    emit_broadcast(vectors, step, TURN);
    emit_address(vectors->emitter, SCRATCH, lane_numbers);
    EMIT_VECTOR(vectors, V(PADDD), result, result, at(result.size_bytes, SCRATCH, 0));
}

/* vrange orders the zeros as Java does, but passes over a NaN, which vfixupimm then takes from either input. */
static void emit_operation(const struct vector_emitter *vectors, const struct kernel_step *step,
                           struct x86_operand result, struct x86_operand a, struct x86_operand b) {
    enum { LESSER = 4, GREATER_ONE = 5, NAN_ONLY = 0x11 };
    static const _Alignas(64)
        int32_t fixes[] = {NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY,
                           NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY, NAN_ONLY};
    instruction main = operations[step->variant][lane_of(step->type)];
    if (step->variant < OPERATION_LIMIT || !type_is_floating(step->type)) {
        EMIT_VECTOR(vectors, main, result, a, b);
        return;
    }
    instruction fix = step->type == TYPE_FLOAT ? Z(FIXUPIMMPS) : Z(FIXUPIMMPD);
    struct x86_operand table = at(result.size_bytes < 16 ? 16 : result.size_bytes, SCRATCH, 0);
    emit_address(vectors->emitter, SCRATCH, fixes);
    EMIT_VECTOR(vectors, main, result, a, b, imm(step->variant == OPERATION_MIN ? LESSER : GREATER_ONE));
    EMIT_VECTOR(vectors, fix, result, b, table, imm(0));
    EMIT_VECTOR(vectors, fix, result, a, table, imm(0));
}

static void emit_lane_function(const struct vector_emitter *vectors, const struct kernel_step *step) {
    struct x86_operand result = vector(vectors, step->reg, step->type), last = {0};
    if (step->variant == FUNCTION_FMA)
        EMIT_VECTOR(vectors, V(MOVAPS), result, step_input(vectors, step, 2));
    if (step->input_count > 1)
        last = step_input(vectors, step, 1);
    else if (rounding_mode(step->variant) != 0)
        last = imm(rounding_mode(step->variant));
    EMIT_VECTOR(vectors, instruction_of(vectors->kernel, step), result, step_input(vectors, step, 0), last);
}

/* Only the lanes in the mask are read, written, or added to a total. */
static void emit_step(const struct vector_emitter *vectors, const struct kernel_step *step, int8_t mask) {
    instruction main = instruction_of(vectors->kernel, step);
    struct x86_operand result = vector(vectors, step->reg, step->type);
    if (step->kind == STEP_TURN) {
        emit_turn_numbers(vectors, step);
    } else if (step->kind == STEP_LOAD) {
        EMIT_MASKED(vectors, main, mask, mask > K0, result, elements(vectors, step));
    } else if (step->kind == STEP_STORE) {
        EMIT_MASKED(vectors, main, mask, false, elements(vectors, step), step_input(vectors, step, 0));
    } else if (step->kind == STEP_ACCUMULATE) {
        EMIT_MASKED(vectors, main, mask, false, step_input(vectors, step, 0), step_input(vectors, step, 1));
    } else if (step->kind == STEP_SELECT) {
        emit_lane_test(vectors, step);
        EMIT_MASKED(vectors, main, TESTED_LANES, false, result, step_input(vectors, step, 3),
                    step_input(vectors, step, 2));
    } else if (step->kind == STEP_CONVERT && type_is_floating(input_type(vectors->kernel, step, 0)) &&
               !type_is_floating(step->type)) {
        emit_truncation(vectors, step);
    } else if (step->kind == STEP_CONVERT) {
        EMIT_VECTOR(vectors, main, result, step_input(vectors, step, 0));
    } else if (step->kind == STEP_FUNCTION) {
        emit_lane_function(vectors, step);
    } else if (step->kind == STEP_ARITHMETIC) {
        emit_operation(vectors, step, result, step_input(vectors, step, 0), step_input(vectors, step, 1));
    }
}

static void emit_steps(const struct vector_emitter *vectors, int8_t mask) {
    for (unsigned i = 0; i < vectors->kernel->step_count; i++)
        emit_step(vectors, &vectors->kernel->steps[i], mask);
}

/* Loading a constant array may call a barrier, so the streams come before any vector. */
static void emit_setup(const struct vector_emitter *vectors, const struct node *node) {
    struct emitter *emitter = vectors->emitter;
    const struct kernel *kernel = vectors->kernel;
    for (unsigned i = 0; i < kernel->stream_count; i++) {
        int stream = stream_registers[i];
        emit_move_to_register(emitter, stream, input_location(node, kernel_stream_input(i)));
        EMIT(emitter, SHL, r64(stream), imm(OBJECT_ALIGN_SHIFT));
        emit_move_to_register(emitter, WORK, input_location(node, kernel_stream_input(i) + 1));
        EMIT(emitter, LEA, r64(stream), indexed(8, stream, WORK, 1U << type_size_shift(kernel->stream_types[i]), 0));
    }
    for (const struct kernel_step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++) {
        if (!lasts_throughout(step))
            continue;
        struct location from = input_location(node, kernel_uniform_input(kernel, step->source));
        if (from.reg == NO_REGISTER)
            emit_move_to_register(emitter, WORK, from);
        emit_broadcast(vectors, step, from.reg == NO_REGISTER ? WORK : from.reg);
    }
    emit_move_to_register(emitter, END, input_location(node, 0));
    EMIT(emitter, XOR, r32(TURN), r32(TURN));
}

/* A store is best aligned, if there is one. */
static const struct kernel_step *access_to_align(const struct kernel *kernel) {
    const struct kernel_step *best = NULL;
    for (const struct kernel_step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++)
        if (step->kind == STEP_STORE || (step->kind == STEP_LOAD && best == NULL))
            best = step;
    return best;
}

/* Sets WORK to the turns that come before the access is aligned, and jumps to `whole` if it is not worth it. */
static void emit_alignment_count(const struct vector_emitter *vectors, uint32_t whole) {
    struct emitter *emitter = vectors->emitter;
    const struct kernel_step *access = access_to_align(vectors->kernel);
    if (access == NULL) {
        jump(emitter, ALWAYS, whole);
        return;
    }
    EMIT(emitter, CMP, r32(END), imm((ALIGNED_RUN_VECTORS - 1) * vectors->kernel->lane_count));
    jump(emitter, IF_LESS, whole);
    EMIT(emitter, LEA, r32(WORK), at(8, stream_registers[access->source], access->offset_bytes));
    EMIT(emitter, NEG, r32(WORK));
    EMIT(emitter, SHR, r32(WORK), imm(type_size_shift(vectors->kernel->stream_types[access->source])));
    EMIT(emitter, AND, r32(WORK), imm(vectors->kernel->lane_count - 1));
}

/* END is the last turn at which a whole vector can start. */
static void emit_turns(const struct vector_emitter *vectors) {
    struct emitter *emitter = vectors->emitter;
    int64_t lane_count = vectors->kernel->lane_count;
    uint32_t partial = new_label(emitter), whole = new_label(emitter), again = new_label(emitter),
             rest = new_label(emitter);
    EMIT(emitter, SUB, r32(END), imm(lane_count));
    if (vectors->all_lanes == K0) {
        emit_alignment_count(vectors, whole);
        bind(emitter, partial); /* WORK turns */
        EMIT(emitter, MOV, r64(SCRATCH), imm(-1));
        EMIT(emitter, BZHI, r64(SCRATCH), r64(SCRATCH), r64(WORK));
        EMIT(emitter, KMOVQ, r64(ACTIVE_LANES), r64(SCRATCH));
        emit_steps(vectors, ACTIVE_LANES);
        EMIT(emitter, ADD, r32(TURN), r32(WORK));
        bind(emitter, whole);
        EMIT(emitter, CMP, r32(TURN), r32(END));
        jump(emitter, IF_GREATER, rest);
    }
    assemble_alignment(&emitter->assembler, LOOP_ALIGNMENT_BYTES);
    bind(emitter, again);
    emit_steps(vectors, vectors->all_lanes);
    EMIT(emitter, ADD, r32(TURN), imm(lane_count));
    EMIT(emitter, CMP, r32(TURN), r32(END));
    jump(emitter, IF_NOT_GREATER, again);
    if (vectors->all_lanes == K0) {
        bind(emitter, rest);
        EMIT(emitter, LEA, r32(WORK), at(8, END, lane_count));
        EMIT(emitter, SUB, r32(WORK), r32(TURN));
        jump(emitter, IF_NOT_EQUAL, partial);
    }
}

/* Combines the upper half of the lanes with the lower, until one is left. It goes to and fro between the registers of
 * the total and of its last value, which is no longer needed. */
static void emit_total(const struct vector_emitter *vectors, const struct kernel_step *accumulation, int to) {
    enum { HIGH_LONG = 0x0E, SECOND_INT = 0x01 };
    const struct kernel_step *total = &vectors->kernel->steps[accumulation->inputs[0]];
    int from = total->reg, spare = vectors->kernel->steps[accumulation->inputs[1]].reg;
    unsigned lane_bytes = width_of(total->type);
    for (unsigned bytes = vectors->kernel->lane_count * lane_bytes / 2; bytes >= lane_bytes; bytes /= 2) {
        struct x86_operand low = reg(from, bytes), high = reg(VECTOR_SCRATCH, bytes);
        if (bytes == 32)
            EMIT_VECTOR(vectors, Z(EXTRACTI64X4), high, reg(from, 64), imm(1));
        else if (bytes == 16)
            EMIT(vectors->emitter, VEXTRACTI128, high, reg(from, 32), imm(1));
        else
            EMIT(vectors->emitter, VPSHUFD, high, low, imm(bytes == 8 ? HIGH_LONG : SECOND_INT));
        emit_operation(vectors, total, reg(spare, bytes), low, high);
        from = spare;
        spare = low.base;
    }
    ASSEMBLE(&vectors->emitter->assembler, lane_bytes == 8 ? V(MOVQ) : V(MOVD), reg(to, lane_bytes), r64(from));
}

void emit_vector_loop(struct emitter *emitter, const struct node *node) {
    const struct kernel *kernel = node->kernel;
    struct vector_emitter vectors = {emitter, kernel, level() == AVX512 ? K0 : NO_REGISTER};
    emit_setup(&vectors, node);
    emit_turns(&vectors);
    const int8_t *result = total_registers;
    for (const struct kernel_step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++)
        if (step->kind == STEP_ACCUMULATE)
            emit_total(&vectors, step, *result++);
    EMIT(emitter, VZEROUPPER, {0}); /* The rest of the VM uses SSE, which is slow while the upper halves are in use. */
}
