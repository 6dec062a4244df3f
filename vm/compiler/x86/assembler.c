/* The one file that calls Zydis. Only the compile thread assembles. */
#include "vm/compiler/x86/assembler.h"

#include "vm/code/cache.h"
#include "vm/compiler/options.h"

#include <Zydis/Zydis.h>

#include <stdio.h>
#include <string.h>

enum { UNBOUND = UINT32_MAX, MEMO_ENTRIES = 4096, SHORT_JUMP_BYTES = 2 };

enum form { FORM_PLAIN, FORM_LOCKED, FORM_SHORT_BRANCH, FORM_NEAR_BRANCH };

struct request {
    uint32_t mnemonic, form;
    struct x86_operand operands[3];
};

/* The same few thousand instructions come up again and again, and looking one up is quicker than encoding it. */
static struct encoding {
    struct request request;
    uint8_t length_bytes, bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
} memo[MEMO_ENTRIES];

bool is_within_reach(const void *address) {
    intptr_t distance_bytes = (const char *)address - code_cache.base;
    return distance_bytes < INT32_MAX && distance_bytes - (intptr_t)code_cache.size_bytes > INT32_MIN;
}

static ZydisRegister zydis_register(int number, unsigned size_bytes) {
    if (number == NO_REGISTER)
        return ZYDIS_REGISTER_NONE;
    if (number >= K0)
        return ZydisRegisterEncode(ZYDIS_REGCLASS_MASK, (ZyanU8)(number - K0));
    if (number >= XMM0)
        return ZydisRegisterEncode(size_bytes == 64   ? ZYDIS_REGCLASS_ZMM
                                   : size_bytes == 32 ? ZYDIS_REGCLASS_YMM
                                                      : ZYDIS_REGCLASS_XMM,
                                   (ZyanU8)(number - XMM0));
    if (size_bytes == 1) /* Zydis counts ah, ch, dh and bh as the second four. */
        return ZydisRegisterEncode(ZYDIS_REGCLASS_GPR8, (ZyanU8)(number < RSP ? number : number + 4));
    return ZydisRegisterEncode(size_bytes == 2   ? ZYDIS_REGCLASS_GPR16
                               : size_bytes == 4 ? ZYDIS_REGCLASS_GPR32
                                                 : ZYDIS_REGCLASS_GPR64,
                               (ZyanU8)number);
}

static ZydisEncoderOperand zydis_operand(struct x86_operand operand) {
    switch (operand.kind) {
    case X86_REGISTER:
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER,
                                     .reg.value = zydis_register(operand.base, operand.size_bytes)};
    case X86_IMMEDIATE:
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.s = operand.value};
    case X86_MEMORY:
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                                     .mem = {zydis_register(operand.base, 8), zydis_register(operand.index, 8),
                                             (ZyanU8)operand.scale, operand.value, operand.size_bytes}};
    default:
        return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                                     .mem = {.base = ZYDIS_REGISTER_RIP, .size = operand.size_bytes}};
    }
}

bool has_avx(void) {
    return compiler_options.avx_level != 0 && __builtin_cpu_supports("avx");
}

/* An instruction of SSE keeps the upper half of its register. Once a library has left those halves in use, even a load
 * waits for the register's last value, and a loop of floats can run at a quarter of its speed. */
static struct request in_avx_form(struct request request) {
#define MOVES(name)                                \
    case ZYDIS_MNEMONIC_##name:                    \
        request.mnemonic = ZYDIS_MNEMONIC_V##name; \
        return request;
#define COMBINES(name)                             \
    case ZYDIS_MNEMONIC_##name:                    \
        request.mnemonic = ZYDIS_MNEMONIC_V##name; \
        break;
#define BOTH(form, name) form(name##SS) form(name##SD)
    /* clang-format off */
    switch (request.mnemonic) {
    MOVES(MOVAPS) MOVES(MOVD) MOVES(MOVQ) BOTH(MOVES, MOV) BOTH(MOVES, UCOMI)
    MOVES(CVTTSS2SI) MOVES(CVTTSD2SI) MOVES(ROUNDPD)
    BOTH(COMBINES, ADD) BOTH(COMBINES, SUB) BOTH(COMBINES, MUL) BOTH(COMBINES, DIV) BOTH(COMBINES, SQRT)
    BOTH(COMBINES, MIN) BOTH(COMBINES, MAX) BOTH(COMBINES, CVTSI2) COMBINES(CVTSS2SD) COMBINES(CVTSD2SS)
    COMBINES(ANDPS) COMBINES(ORPS) COMBINES(XORPS)
    default: return request;
    }
    /* clang-format on */
    if (request.operands[2].kind == X86_NONE) {
        request.operands[2] = request.operands[1];
        request.operands[1] = request.operands[0];
    }
    return request;
}

static void encode(struct encoding *encoding) {
    struct request chosen = has_avx() ? in_avx_form(encoding->request) : encoding->request, *request = &chosen;
    ZydisEncoderRequest zydis = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64, .mnemonic = request->mnemonic};
    zydis.prefixes = request->form == FORM_LOCKED ? ZYDIS_ATTRIB_HAS_LOCK : 0;
    if (request->form == FORM_SHORT_BRANCH || request->form == FORM_NEAR_BRANCH)
        zydis.branch_width = request->form == FORM_SHORT_BRANCH ? ZYDIS_BRANCH_WIDTH_8 : ZYDIS_BRANCH_WIDTH_32;
    for (; zydis.operand_count < 3 && request->operands[zydis.operand_count].kind != X86_NONE; zydis.operand_count++)
        zydis.operands[zydis.operand_count] = zydis_operand(request->operands[zydis.operand_count]);
    ZyanUSize length_bytes = sizeof encoding->bytes;
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&zydis, encoding->bytes, &length_bytes)))
        fatal("no %s takes operands of kinds %u, %u and %u, and of sizes %u and %u",
              ZydisMnemonicGetString(request->mnemonic), request->operands[0].kind, request->operands[1].kind,
              request->operands[2].kind, request->operands[0].size_bytes, request->operands[1].size_bytes);
    encoding->length_bytes = (uint8_t)length_bytes;
}

static void append(struct assembler *assembler, const void *bytes, size_t size_bytes) {
    while (assembler->bytes.count + size_bytes > assembler->bytes.capacity)
        assembler->bytes.items = vector_grow(assembler->bytes.items, &assembler->bytes.capacity, 1);
    memcpy(assembler->bytes.items + assembler->bytes.count, bytes, size_bytes);
    assembler->bytes.count += size_bytes;
}

static void append_instruction(struct assembler *assembler, const struct request *request) {
    uint64_t words[sizeof *request / sizeof(uint64_t)], hash = 0;
    memcpy(words, request, sizeof words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * 0x9E3779B97F4A7C15U;
    struct encoding *encoding = &memo[(hash >> 32) % MEMO_ENTRIES];
    if (memcmp(&encoding->request, request, sizeof *request) != 0) {
        encoding->request = *request;
        encode(encoding);
    }
    append(assembler, encoding->bytes, encoding->length_bytes);
}

/* The displacement ends that many bytes before the end of the last instruction. */
static void add_fixup(struct assembler *assembler, uint32_t trailing_bytes, uint8_t size_bytes, uint32_t label,
                      const void *address) {
    uint32_t end = assembler_offset(assembler);
    VECTOR_PUSH(&assembler->fixups, (struct fixup){end - trailing_bytes - size_bytes, end, size_bytes, label, address});
}

void assemble(struct assembler *assembler, ZydisMnemonic mnemonic, const struct x86_operand operands[3],
              bool is_locked) {
    struct request request = {mnemonic, is_locked ? FORM_LOCKED : FORM_PLAIN, {operands[0], operands[1], operands[2]}};
    int relative = -1;
    for (int i = 0; i < 2; i++)
        if (operands[i].kind == X86_ADDRESS || operands[i].kind == X86_LABEL) {
            request.operands[i].value = 0;
            relative = i;
        }
    append_instruction(assembler, &request);
    if (relative < 0)
        return;
    bool has_immediate = operands[1].kind == X86_IMMEDIATE, is_label = operands[relative].kind == X86_LABEL;
    CHECK(!has_immediate || (mnemonic != ZYDIS_MNEMONIC_MOV && operands[1].value == (int8_t)operands[1].value));
    add_fixup(assembler, has_immediate, 4, is_label ? (uint32_t)operands[relative].value : 0,
              is_label ? NULL : (const void *)operands[relative].value);
}

void assemble_vector(struct assembler *assembler, ZydisMnemonic mnemonic, int mask, bool zeroes,
                     const struct x86_operand operands[4]) {
    ZydisEncoderRequest zydis = {.machine_mode = ZYDIS_MACHINE_MODE_LONG_64,
                                 .allowed_encodings =
                                     mask == NO_REGISTER ? ZYDIS_ENCODABLE_ENCODING_VEX : ZYDIS_ENCODABLE_ENCODING_EVEX,
                                 .mnemonic = mnemonic,
                                 .evex.zeroing_mask = zeroes};
    for (int i = 0; i < 4 && operands[i].kind != X86_NONE; i++) {
        zydis.operands[zydis.operand_count++] = zydis_operand(operands[i]);
        if (i == 0 && mask != NO_REGISTER)
            zydis.operands[zydis.operand_count++] = zydis_operand(r64(mask));
    }
    uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
    ZyanUSize length_bytes = sizeof bytes;
    if (!ZYAN_SUCCESS(ZydisEncoderEncodeInstruction(&zydis, bytes, &length_bytes)))
        fatal("no %s takes operands of sizes %u and %u", ZydisMnemonicGetString(mnemonic), operands[0].size_bytes,
              operands[1].size_bytes);
    append(assembler, bytes, length_bytes);
}

uint32_t label_new(struct assembler *assembler) {
    VECTOR_PUSH(&assembler->labels, UNBOUND);
    return (uint32_t)assembler->labels.count - 1;
}

void label_bind(struct assembler *assembler, uint32_t label) {
    assembler->labels.items[label] = assembler_offset(assembler);
}

static void append_jump(struct assembler *assembler, enum flags_test test, uint32_t label, bool is_short) {
    static const ZydisMnemonic mnemonics[] = {
        ZYDIS_MNEMONIC_JO,   ZYDIS_MNEMONIC_JNO,           ZYDIS_MNEMONIC_JB,   ZYDIS_MNEMONIC_JNB, ZYDIS_MNEMONIC_JZ,
        ZYDIS_MNEMONIC_JNZ,  ZYDIS_MNEMONIC_JBE,           ZYDIS_MNEMONIC_JNBE, ZYDIS_MNEMONIC_JS,  ZYDIS_MNEMONIC_JNS,
        ZYDIS_MNEMONIC_JP,   ZYDIS_MNEMONIC_JNP,           ZYDIS_MNEMONIC_JL,   ZYDIS_MNEMONIC_JNL, ZYDIS_MNEMONIC_JLE,
        ZYDIS_MNEMONIC_JNLE, [ALWAYS] = ZYDIS_MNEMONIC_JMP};
    append_instruction(assembler,
                       &(struct request){mnemonics[test], is_short ? FORM_SHORT_BRANCH : FORM_NEAR_BRANCH, {imm(0)}});
    add_fixup(assembler, 0, is_short ? 1 : 4, label, NULL);
}

void assemble_jump(struct assembler *assembler, enum flags_test test, uint32_t label) {
    uint32_t target = assembler->labels.items[label];
    append_jump(assembler, test, label,
                target != UNBOUND && assembler_offset(assembler) + SHORT_JUMP_BYTES - target <= -INT8_MIN);
}

void assemble_short_jump(struct assembler *assembler, enum flags_test test, uint32_t label) {
    append_jump(assembler, test, label, true);
}

void assemble_call(struct assembler *assembler, const void *function) {
    CHECK(is_within_reach(function));
    append_instruction(assembler, &(struct request){ZYDIS_MNEMONIC_CALL, FORM_NEAR_BRANCH, {imm(0)}});
    add_fixup(assembler, 0, 4, 0, function);
}

void assemble_table_entry(struct assembler *assembler, uint32_t table_bytes, uint32_t label) {
    VECTOR_PUSH(&assembler->fixups, (struct fixup){assembler_offset(assembler), table_bytes, 4, label, NULL});
    append(assembler, &(int32_t){0}, sizeof(int32_t));
}

void assemble_alignment(struct assembler *assembler, unsigned alignment_bytes) {
    uint8_t nops[CODE_SEGMENT_BYTES];
    size_t size_bytes = -assembler_offset(assembler) % alignment_bytes;
    CHECK(ZYAN_SUCCESS(ZydisEncoderNopFill(nops, size_bytes)));
    append(assembler, nops, size_bytes);
}

void assembler_finish(struct assembler *assembler, const char *start) {
    for (const struct fixup *fixup = assembler->fixups.items; fixup < assembler->fixups.items + assembler->fixups.count;
         fixup++) {
        int64_t target =
            fixup->address != NULL ? (const char *)fixup->address - start : assembler->labels.items[fixup->label];
        int64_t distance = target - fixup->from_bytes;
        CHECK(target != UNBOUND && distance == (fixup->size_bytes == 1 ? (int8_t)distance : (int32_t)distance));
        memcpy(assembler->bytes.items + fixup->field_bytes, &distance, fixup->size_bytes);
    }
}

void assembler_free(struct assembler *assembler) {
    VECTOR_FREE(&assembler->bytes);
    VECTOR_FREE(&assembler->labels);
    VECTOR_FREE(&assembler->fixups);
}

size_t disassemble(const char *address, size_t available_bytes) {
    ZydisDisassembledInstruction instruction;
    if (!ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, (uintptr_t)address, address, available_bytes,
                                            &instruction)))
        return available_bytes;
    printf("  %p  %s\n", (const void *)address, instruction.text);
    return instruction.info.length;
}
