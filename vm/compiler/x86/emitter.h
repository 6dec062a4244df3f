/* Emitting the machine code for an allocated graph, and the tables that describe its sites. What seldom runs, such as a
 * slow path or the call that deoptimises, is deferred to the end. */
#ifndef VM_COMPILER_X86_EMITTER_H
#define VM_COMPILER_X86_EMITTER_H

#include "vm/compiler/allocate/allocation.h"
#include "vm/compiler/runtime/compiled_code.h"
#include "vm/compiler/x86/assembler.h"

struct emitter;

struct deferred {
    void (*emit)(struct emitter *emitter, const struct deferred *deferred);
    const struct node *node;
    uint32_t entry, resume, other; /* labels; the entry is bound for it */
    int8_t reg;
};

struct emitter {
    struct compilation *compilation;
    struct allocation *allocation;
    struct assembler assembler;
    struct code_tables tables;
    uint32_t instruction_bytes; /* the switch tables follow */
    VECTOR(struct deferred) deferred;
    VECTOR(struct deferred) switch_tables;
    const struct basic_block *next_block; /* that the current one can fall into */
    const struct node *folded;            /* a load that the next node makes as its own operand */
    const struct node *last_guard;        /* whose exit is the last site, if `last_trap_label` is not 0 */
    uint32_t last_trap_label;
};

/* False, with the compilation's `failure` set, if the code is past a limit of its tables. */
bool emit_code(struct emitter *emitter);
void emitter_free(struct emitter *emitter);

/* The rest is for the files of this folder. */
#define EMIT(emitter, name, ...) ASSEMBLE(&(emitter)->assembler, ZYDIS_MNEMONIC_##name, __VA_ARGS__)
#define EMIT_LOCKED(emitter, name, ...) \
    assemble(&(emitter)->assembler, ZYDIS_MNEMONIC_##name, (const struct x86_operand[3]){__VA_ARGS__}, true)
#define THREAD_FIELD(member) at(sizeof((struct thread *)NULL)->member, THREAD, offsetof(struct thread, member))

static inline uint32_t new_label(struct emitter *emitter) {
    return label_new(&emitter->assembler);
}

static inline void bind(struct emitter *emitter, uint32_t label) {
    label_bind(&emitter->assembler, label);
}

static inline void jump(struct emitter *emitter, enum flags_test test, uint32_t label) {
    assemble_jump(&emitter->assembler, test, label);
}

static inline void skip(struct emitter *emitter, enum flags_test test, uint32_t label) {
    assemble_short_jump(&emitter->assembler, test, label);
}

static inline unsigned width_of(enum type type) {
    return type_is_wide(type) ? 8 : 4;
}

static inline int input_register(const struct node *node, uint32_t position) {
    return node->allocation->input_registers[position];
}

static inline int result_register(const struct node *node) {
    return node->allocation->result_register;
}

static inline int temporary(const struct node *node) {
    return node->allocation->temporaries[0];
}

static inline struct location input_location(const struct node *node, uint32_t position) {
    return (struct location){node->inputs[position], node->allocation->input_registers[position]};
}

/* A field of the object whose reference is in the register. */
static inline struct x86_operand field(unsigned size_bytes, int object, int32_t offset_bytes) {
    return indexed(size_bytes, NO_REGISTER, object, OBJECT_ALIGN_BYTES, offset_bytes);
}

static inline struct x86_operand slot_operand(unsigned size_bytes, uint32_t slot) {
    return at(size_bytes, FRAME, slot * sizeof(union value));
}

/* emit.c. The result is good until the next call. */
struct deferred *defer(struct emitter *emitter, const struct node *node,
                       void (*emit)(struct emitter *, const struct deferred *));
/* The label that stands for the block, or for what it only jumps to. */
uint32_t block_label(const struct basic_block *block);

/* moves.c */
struct move {
    struct location from;
    int8_t to;     /* a register, or NO_REGISTER for */
    uint32_t slot; /* this slot */
};

/* A register, a slot or an immediate, or the load that was folded. */
struct x86_operand input_operand(struct emitter *emitter, const struct node *node, uint32_t position);
/* These leave the flags alone, unless the value is a constant object. A float may move to or from an integer register.
 */
void emit_move_to_register(struct emitter *emitter, int to, struct location from);
void emit_move_to_slot(struct emitter *emitter, uint32_t slot, struct location from);
void emit_address(struct emitter *emitter, int to, const void *address);
bool move_is_needed(const struct move *move);
/* As if all at once. */
void emit_moves(struct emitter *emitter, struct move *moves, uint32_t count);

/* numbers.c */
void emit_arithmetic(struct emitter *emitter, const struct node *node);
void emit_numeric_conversion(struct emitter *emitter, const struct node *node);
void emit_comparison(struct emitter *emitter, const struct node *node);
void emit_function(struct emitter *emitter, const struct node *node);
/* The immediate that makes an instruction round as the function does; 0 for other functions. */
int rounding_mode(enum function function);

/* vectors.c */
/* The immediate of a comparison that gives a mask. */
int lane_predicate(enum relation relation);
void emit_vector_loop(struct emitter *emitter, const struct node *node);

/* control.c */
/* Jumps if the node's relation holds, or with `is_negated` if it does not. */
void emit_test(struct emitter *emitter, const struct node *node, bool is_negated, uint32_t label);
void emit_selection(struct emitter *emitter, const struct node *node);
void emit_switch(struct emitter *emitter, const struct node *node);
void emit_switch_table(struct emitter *emitter, const struct deferred *table);
void emit_java_call(struct emitter *emitter, const struct node *node);
void emit_leaf_call(struct emitter *emitter, const struct node *node);

/* objects.c */
struct x86_operand access_operand(struct emitter *emitter, const struct node *node);
void emit_memory_load(struct emitter *emitter, const struct node *node);
void emit_memory_store(struct emitter *emitter, const struct node *node);
void emit_atomic(struct emitter *emitter, const struct node *node);
void emit_class_index(struct emitter *emitter, int to, int object);

void emit_class_of(struct emitter *emitter, int to, int index);
void emit_allocation(struct emitter *emitter, const struct node *node);
void emit_lock(struct emitter *emitter, const struct node *node);
void emit_unlock(struct emitter *emitter, const struct node *node);
void emit_constructed(struct emitter *emitter, const struct node *node);

/* barriers.c: the fast paths of <midden/barrier.h>. */
void emit_reference_load(struct emitter *emitter, const struct node *node);
void emit_reference_store(struct emitter *emitter, const struct node *node);
void emit_root_load(struct emitter *emitter, int to, const struct node *constant);

/* sites.c */
/* Just after the call instruction whose return address the site belongs to. */
void record_site(struct emitter *emitter, const struct node *node, enum action action);
/* Calls the runtime, which does what the node's kind needs. */
void emit_slow_call(struct emitter *emitter, const struct node *node);
/* A deferred slow path that is only that call, and then goes back. */
void emit_slow_path(struct emitter *emitter, const struct deferred *deferred);
/* A deferred guard's call, which it shares with the last if their states are the same. */
void emit_guard_exit(struct emitter *emitter, const struct deferred *deferred);
uint32_t callee_distance_slots(const struct emitter *emitter);

#endif
