/* Threaded code in the making: a list of ops, with labels for branches. Label n stands at block n of the translation,
 * and the binder's own labels follow those. */
#ifndef VM_INTERP_BINDER_DRAFT_H
#define VM_INTERP_BINDER_DRAFT_H

#include "vm/interp/binder/binder.h"

struct draft_op {
    struct op op;                /* all but the handler and branch distances */
    uint16_t kind, opposite;     /* enum op_kind; one that TESTS has an opposite */
    uint16_t written;            /* a slot, or NO_SLOT */
    bool is_cold;                /* goes after all the others */
    bool is_linked_later;        /* a `link` before it replaces its handler */
    bool is_back_edge;           /* must stay a branch that is taken, so that it polls */
    uint32_t label;              /* that it branches to, or that it is */
    const struct insn *insn;     /* that it is part of */
    const uint32_t *case_labels; /* of a switch */
    const struct block *polled;  /* if it is a poll that was added at the start of this block */
};

struct draft_loop {
    uint32_t label;
    bool is_counted;
};

struct draft {
    struct translation *translation;
    const struct binding_plan *plan;
    VECTOR(struct draft_op) ops;
    VECTOR(struct draft_loop) loops;
    uint32_t label_count, frame_slots;

    /* While lowering. */
    const struct insn *insn;
    bool is_block_cold;
    VECTOR(struct draft_op) detours; /* cold ops, which go after the blocks */
};

static inline unsigned draft_traits(const struct draft_op *op) {
    return op_infos[op->kind].traits;
}

static inline bool draft_takes_space(const struct draft_op *op) {
    return op_infos[op->kind].size_bytes != 0;
}

static inline uint32_t draft_case_count(const struct draft_op *op) {
    return op->case_labels == NULL ? 0 : op->insn->case_count;
}

static inline uint32_t draft_new_label(struct draft *draft) {
    return draft->label_count++;
}

#define DRAFT_ARRAY(draft, type, count) ARENA_ARRAY(&(draft)->translation->arena, type, count)

/* lower.c */
void draft_lower(struct draft *draft);
/* The binder's scratch slots, by number. A callee's frame starts after the first. */
uint16_t scratch_slot(struct draft *draft, uint32_t number);
/* These return the new op, which is good until the next is added. `add_op` takes as many inputs as its kind reads, and
 * puts the constants among them in scratch slots. */
struct draft_op *add_op(struct draft *draft, enum op_kind kind, uint16_t written, const struct operand *inputs);
struct draft_op *add_to_label(struct draft *draft, enum op_kind kind, uint32_t label, const struct operand *inputs);
void add_move(struct draft *draft, uint16_t slot, struct operand from);
/* Moves the ops from `start` on out of line. */
void make_detour(struct draft *draft, size_t start);
/* In profiling code, counts the class of the instruction's first input. */
void add_class_counter(struct draft *draft);

/* lower_members.c */
void lower_member_use(struct draft *draft);
void add_link(struct draft *draft, enum op_kind kind);
/* A position of 0 leaves it for a link to complete. */
void add_constant(struct draft *draft, uint16_t slot, uint32_t position);
/* `inputs` are the object and, for a store, the value. */
void add_field_access(struct draft *draft, const struct field *field, const struct operand *inputs, bool is_store);

/* lower_calls.c */
void lower_call(struct draft *draft);

void draft_optimize(struct draft *draft);
const struct code *draft_assemble(struct draft *draft);

#endif
