/* One method's body as it is translated, alone or inlined: its locals, and a stack of operands that stands in for the
 * operand stack. Loads and constants emit nothing; they push an operand that a later instruction reads in place.
 *
 * Each stack position has a home slot. Between blocks, every operand is at home. Within a block an operand may be a
 * constant, a local, or a lower position's home; only after dup_x or swap (`is_shuffled`) may it be a higher one's. */
#ifndef VM_INTERP_TRANSLATE_BODY_H
#define VM_INTERP_TRANSLATE_BODY_H

#include "vm/interp/translate/blocks.h"
#include "vm/interp/translate/ir.h"
#include "vm/library/known.h"

struct operand {
    enum { OPERAND_SLOT, OPERAND_CONSTANT, OPERAND_FILLER } kind; /* a filler sits above a long or a double */
    uint16_t slot;
    bool is_ref;     /* set when it is popped as one */
    bool is_nonnull; /* known, if it is a reference */
    union {
        uint64_t bits;       /* a constant's */
        struct class *exact; /* the class of a slot's object, if known */
    };
};

struct body {
    struct translation *translation;
    struct body *caller; /* NULL unless inlined */
    struct method *method;
    struct profile_cell *profile;
    uint16_t scope;
    struct block_graph graph;
    VECTOR(uint32_t) late_blocks; /* reached after their turn in bytecode order */

    struct operand *locals, *stack;
    uint32_t depth, max_depth;
    bool is_shuffled;
    uint32_t stack_slot, end_slot; /* the first home; and where scratch slots and callees' frames start */

    uint32_t block, bci, next_bci;
    uint32_t catches, outer_catches; /* the handlers here, and those of what encloses the method's own */
    bool is_block_cold;

    struct operand lock;  /* of a synchronized method */
    uint16_t result_slot; /* where an inlined body leaves its result, */
    uint32_t exit_label;  /* and where it then goes */
};

/* operands.c */
static inline struct operand operand_slot(uint32_t slot) {
    return (struct operand){.kind = OPERAND_SLOT, .slot = (uint16_t)slot};
}

static inline struct operand operand_constant(uint64_t bits) {
    return (struct operand){.kind = OPERAND_CONSTANT, .bits = bits};
}

static inline uint32_t new_label(struct body *body) {
    return ++body->translation->label_count;
}

static inline const struct block *current_block(const struct body *body) {
    return &body->graph.blocks.items[body->block];
}

static inline struct profile_cell *profile_cell(const struct body *body) {
    return &body->profile[body->bci / PROFILE_CELL_BYTES];
}

void operand_push(struct body *body, struct operand operand, enum type type);
struct operand operand_pop(struct body *body, enum type type);
void shuffle_stack(struct body *body, enum opcode opcode);
void send_stack_home(struct body *body);
void store_local(struct body *body, uint32_t local, enum type type);
/* Before a local's slot is written: operands that stand for it take a copy. */
void detach_from_local(struct body *body, uint32_t local);

/* Makes sure that the frame has this slot. */
uint16_t use_slot(struct body *body, uint32_t slot);
/* A slot for a result that will be pushed now: if the next bytecode stores or returns it, the place it ends up. */
uint16_t result_slot(struct body *body);
/* Puts constants among the inputs in scratch slots. */
void load_inputs(struct body *body, struct operand *inputs, unsigned count);

/* These return the new instruction, which is good until the next is emitted. `emit_op` takes as many inputs as its kind
 * reads, and the slot that it writes, if any. */
struct ir *emit_op(struct body *body, enum op_kind kind, uint16_t written, struct operand *inputs);
struct ir *emit_to_label(struct body *body, enum op_kind kind, uint32_t label, struct operand *inputs);
void emit_move(struct body *body, uint16_t slot, struct operand from);
/* Emits an instruction and pushes its result. */
struct ir *emit_value(struct body *body, enum op_kind kind, enum type type, struct operand *inputs);
void emit_keep(struct body *body, struct operand reference);

/* flow.c. A label for the block at `bci`, which the current stack flows into. */
uint32_t flow_to(struct body *body, uint32_t context, uint32_t bci);
struct ir *emit_to_block(struct body *body, enum op_kind kind, uint32_t bci, struct operand *inputs);
void emit_exit(struct body *body, enum type type);
/* Marks the instructions from `start` on as seldom run. */
void mark_cold(struct translation *translation, size_t start);
/* Translates the whole body. `arguments` is NULL unless it is inlined; `first_slot` is the first that it may use. */
void translate_body(struct body *body, const struct operand *arguments, uint32_t first_slot);

/* bytecodes.c: returns false if the instruction ends the block's flow. */
bool translate_instruction(struct body *body, const struct instruction *instruction);
/* branches.c */
bool translate_branch(struct body *body, const struct instruction *instruction);
bool translate_comparison(struct body *body, enum opcode opcode);

/* members.c */
struct ir *emit_link(struct body *body, enum op_kind kind, struct operand *inputs);
/* Whether code here may use the class with no initialisation check. */
bool class_is_ready(const struct body *body, const struct class *class);
void emit_constant(struct body *body, uint16_t slot, uint32_t position);
void translate_ldc(struct body *body, uint32_t index);
void translate_field(struct body *body, enum opcode opcode, uint32_t index);
void translate_class_use(struct body *body, const struct instruction *instruction);

/* invokes.c */
void translate_invoke(struct body *body, const struct instruction *instruction);
static inline bool is_object_constructor(const struct method *method) {
    return method->holder == known.object_class && method->name == known.init_name;
}

/* Object's constructor is empty, but for making the object finalizable. */
void emit_object_constructor(struct body *body, struct operand object);
/* The bodies of methods that have no bytecode. */
void translate_bodiless(struct body *body);

/* translate.c */
struct translator_options {
    uint64_t countdown;
    bool inlines;
};
extern struct translator_options translator_options;

/* Whether this translation may ask for another, and whether the profile has seen enough of a place. */
bool translation_counts(const struct translation *translation);
bool is_warm(const struct translation *translation, uint16_t count);

#endif
