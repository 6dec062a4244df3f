/* A method's body as it is translated: its locals, and a stack of operands that stands in for the operand stack. Loads
 * and constants emit nothing; they push an operand that a later instruction reads in place.
 *
 * Each stack position has a home slot. Between blocks, every operand is at home. Within a block an operand may be a
 * constant, a local, or a lower position's home; only after dup_x or swap (`is_shuffled`) may it be a higher one's.
 * A long or a double takes two positions, as in the bytecode; the upper one is a filler, of TYPE_NONE. */
#ifndef VM_TRANSLATE_BODY_H
#define VM_TRANSLATE_BODY_H

#include "vm/translate/blocks.h"
#include "vm/translate/translation.h"

struct body {
    struct translation *translation;
    struct method *method;
    struct block_graph graph;
    VECTOR(uint32_t) late_blocks; /* reached after their turn in bytecode order */

    struct operand *stack;
    uint32_t depth, max_depth;
    bool is_shuffled;

    uint32_t source_block, bci, next_bci;
    uint32_t catches, outer_catches; /* the handlers here, and the one that unlocks a synchronized method */
    struct operand lock;             /* of a synchronized method */
    bool has_failed;                 /* a limit was passed */
};

static inline struct operand operand_slot(enum type type, uint32_t slot) {
    return (struct operand){.type = type, .slot = (uint16_t)slot};
}

static inline struct operand operand_constant(enum type type, uint64_t bits) {
    return (struct operand){.type = type, .is_constant = true, .slot = NO_SLOT, .bits = bits};
}

static inline const struct source_block *current_block(const struct body *body) {
    return &body->graph.blocks.items[body->source_block];
}

static inline uint32_t home_slot(const struct body *body, uint32_t position) {
    return body->translation->local_count + position;
}

/* operands.c */
void operand_push(struct body *body, struct operand operand);
struct operand operand_pop(struct body *body);
void shuffle_stack(struct body *body, enum opcode opcode);
void send_stack_home(struct body *body);
void store_local(struct body *body, uint32_t local);
/* Before a local's slot is written: operands that stand for it take a copy. */
void detach_from_local(struct body *body, uint32_t local);
/* A new set, of the slots where the stack's operands hold references. */
uint32_t *stack_references(struct body *body);

/* These return the new instruction, which is good until the next is emitted. */
struct insn *emit_insn(struct body *body, enum insn_kind kind, const struct operand *inputs, unsigned input_count);
/* Pops the inputs, and pushes a result of that type unless it is TYPE_VOID. */
struct insn *emit_from_stack(struct body *body, enum insn_kind kind, unsigned input_count, enum type result_type);
void insn_set_result(struct insn *insn, struct operand result);
void emit_move(struct body *body, uint16_t slot, struct operand from);

/* flow.c. The block of the translation for the bytecode at `bci`, which the current stack flows into. */
uint32_t flow_to(struct body *body, uint32_t context, uint32_t bci);
void translate_return(struct body *body);

/* bytecodes.c and branches.c. These return false if the instruction has ended the block. */
bool translate_instruction(struct body *body, const struct instruction *instruction);
bool translate_comparison(struct body *body, enum opcode opcode);
void translate_branch(struct body *body, const struct instruction *instruction);

/* members.c */
void translate_ldc(struct body *body, uint32_t index);
void translate_field(struct body *body, enum opcode opcode, uint32_t index);
void translate_class_use(struct body *body, const struct instruction *instruction);
void translate_invoke(struct body *body, const struct instruction *instruction);

/* references.c. Adds the locals to each block's and each instruction's `references`. */
void find_references_in_locals(struct translation *translation);

#endif
