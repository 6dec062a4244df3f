/* Assembling x86-64 instructions into a buffer, with labels. Zydis does the encoding. */
#ifndef VM_COMPILER_X86_ASSEMBLER_H
#define VM_COMPILER_X86_ASSEMBLER_H

#include "vm/compiler/x86/machine.h"

#include <Zydis/Mnemonic.h>

enum x86_operand_kind { X86_NONE, X86_REGISTER, X86_IMMEDIATE, X86_MEMORY, X86_ADDRESS, X86_LABEL };

struct x86_operand {
    uint8_t kind; /* X86_ADDRESS and X86_LABEL are memory, reached relative to the instruction */
    uint8_t size_bytes;
    int8_t base, index; /* registers; `base` is also a register operand's */
    uint32_t scale;
    int64_t value; /* an immediate, a displacement, an address or a label */
};

/* Each has its opposite in the lowest bit, as in the processor's encoding. */
enum flags_test {
    IF_OVERFLOW,
    IF_BELOW = 2,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_SIGN,
    IF_PARITY = 10,
    IF_NOT_PARITY,
    IF_LESS,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
    ALWAYS
};

struct fixup {
    uint32_t field_bytes, from_bytes; /* where the displacement is, and what it is counted from */
    uint8_t size_bytes;
    uint32_t label;
    const void *address; /* or NULL for the label */
};

struct assembler {
    VECTOR(uint8_t) bytes;
    VECTOR(uint32_t) labels; /* their offsets */
    VECTOR(struct fixup) fixups;
};

static inline struct x86_operand reg(int number, unsigned size_bytes) {
    return (struct x86_operand){X86_REGISTER, (uint8_t)size_bytes, (int8_t)number};
}

static inline struct x86_operand r32(int number) {
    return reg(number, 4);
}

static inline struct x86_operand r64(int number) {
    return reg(number, 8);
}

static inline struct x86_operand imm(int64_t value) {
    return (struct x86_operand){.kind = X86_IMMEDIATE, .value = value};
}

/* Either register may be NO_REGISTER. */
static inline struct x86_operand indexed(unsigned size_bytes, int base, int index, unsigned scale,
                                         int64_t displacement) {
    return (struct x86_operand){
        X86_MEMORY, (uint8_t)size_bytes, (int8_t)base, (int8_t)index, index == NO_REGISTER ? 0 : scale, displacement};
}

static inline struct x86_operand at(unsigned size_bytes, int base, int64_t displacement) {
    return indexed(size_bytes, base, NO_REGISTER, 0, displacement);
}

/* For an address that `is_within_reach`. */
static inline struct x86_operand absolute(unsigned size_bytes, const void *address) {
    return (struct x86_operand){.kind = X86_ADDRESS, .size_bytes = (uint8_t)size_bytes, .value = (intptr_t)address};
}

static inline struct x86_operand at_label(uint32_t label) {
    return (struct x86_operand){.kind = X86_LABEL, .size_bytes = 8, .value = label};
}

/* Whether a 32-bit displacement reaches it from anywhere in the code cache. All of this library's addresses do. */
bool is_within_reach(const void *address);

/* If so, an instruction of SSE is assembled in its AVX form, and one that has two inputs may be given a third operand.
 */
bool has_avx(void);

void assemble(struct assembler *assembler, ZydisMnemonic mnemonic, const struct x86_operand operands[3],
              bool is_locked);
#define ASSEMBLE(assembler, mnemonic, ...) \
    assemble(assembler, mnemonic, (const struct x86_operand[3]){__VA_ARGS__}, false)

/* With a mask register, K0 for all lanes, it is an instruction of AVX-512, which may set the other lanes to zero. With
 * NO_REGISTER it is one of AVX2. */
void assemble_vector(struct assembler *assembler, ZydisMnemonic mnemonic, int mask, bool zeroes,
                     const struct x86_operand operands[4]);

static inline uint32_t assembler_offset(const struct assembler *assembler) {
    return (uint32_t)assembler->bytes.count;
}

uint32_t label_new(struct assembler *assembler);
void label_bind(struct assembler *assembler, uint32_t label);
void assemble_jump(struct assembler *assembler, enum flags_test test, uint32_t label);
/* To a label that will be bound within 127 bytes. */
void assemble_short_jump(struct assembler *assembler, enum flags_test test, uint32_t label);
void assemble_call(struct assembler *assembler, const void *function);
/* Four bytes: the distance from `table` to the label. */
void assemble_table_entry(struct assembler *assembler, uint32_t table_bytes, uint32_t label);
void assemble_alignment(struct assembler *assembler, unsigned alignment_bytes);

/* Fills in the displacements, for code that will lie at `start`. */
void assembler_finish(struct assembler *assembler, const char *start);
void assembler_free(struct assembler *assembler);

/* Prints the instruction at that address, and returns its length. */
size_t disassemble(const char *address, size_t available_bytes);

#endif
