/* Register allocation, by linear scan in its second-chance form (Traub, Holloway and Smith, 1998). One walk over the
 * blocks keeps each value in a register until that is wanted for a value that is needed sooner. The evicted one gets
 * another at its next use. Moves on the edges reconcile a block's registers with its predecessors'.
 *
 * A value never changes, so it is stored to its spill slot once, in a block that dominates all of its evictions. From
 * there on the slot is good, whether or not the value is in a register too. No register survives a call of Java code.
 */
#ifndef VM_COMPILER_ALLOCATE_ALLOCATION_H
#define VM_COMPILER_ALLOCATE_ALLOCATION_H

#include "vm/compiler/compilation.h"
#include "vm/compiler/x86/machine.h"

enum { NO_SPILL_SLOT = -1 };

/* Where a value is at some point: in that register, or else in its spill slot. A constant has no slot. */
struct location {
    struct node *value;
    int8_t reg;
};

struct node_allocation {
    /* Of the node. Positions rise in the order that the code is laid out; ranks, in an order that keeps cold blocks in
     * their place, so that a value's ranks run from its definition to its last use. */
    uint32_t position, rank;
    int8_t *input_registers;
    int8_t result_register, temporaries[MAX_TEMPORARIES];
    /* If it has a state: its values in the order of node_visit_state; and the references that are live across it. */
    struct location *state_values, *references;
    uint32_t state_value_count, reference_count;
    const uint32_t *live; /* if it is a call whose frame may be frozen: all the values that are live there */

    /* Of its value. */
    uint32_t number; /* its bit in sets of values */
    uint32_t *uses;  /* the positions where a register would help, rising */
    uint32_t use_count, next_use;
    uint32_t user_count;          /* of any kind */
    uint32_t last_use, state_use; /* positions in the current block */
    uint32_t last_rank;
    int8_t reg, hint;
    bool is_born_in_slot;            /* a parameter on the stack, or a phi that got no register */
    struct basic_block *spill_block; /* NULL if it is never stored */
    struct node *next_spilled;       /* in that block's list, if it is not the value's own */
    int32_t slot;
};

struct block_allocation {
    uint32_t *live_in, *live_out;
    struct node *entry_registers[REGISTER_COUNT], *exit_registers[REGISTER_COUNT];
    struct node *spilled; /* the values that are stored as it starts */
    uint32_t first_position, last_position, first_rank, last_rank;
    bool is_cold, is_allocated;
    /* Of a loop's header. */
    uint32_t loop_end;      /* the last position of the blocks that lie together with it */
    uint32_t loop_clobbers; /* the registers that the usual turn destroys */
    uint32_t label;         /* the emitter's */
};

struct allocation {
    struct graph *graph;
    struct basic_block **layout, **ranked; /* all the blocks, in the two orders */
    VECTOR(struct node *) values;          /* by number */
    uint32_t set_words;
    uint32_t slot_count; /* the parameters' and the spill slots */
};

void allocate(struct compilation *compilation, struct allocation *allocation);

/* Its steps, in order. */
void lay_out_blocks(struct allocation *allocation);
void find_live_values(struct allocation *allocation);
void scan_registers(struct allocation *allocation);
void assign_spill_slots(struct allocation *allocation);

/* Whether the node's input is a value that needs a place; a small constant does not, nor does a removed object. */
static inline bool is_tracked_input(const struct node *node, uint32_t position) {
    return !node_is_constant(node->inputs[position]) || machine_needs_register(node, position);
}

static inline bool value_set_has(const uint32_t *set, const struct node *value) {
    return set[value->allocation->number / 32] >> value->allocation->number % 32 & 1;
}

static inline void value_set_add(uint32_t *set, const struct node *value) {
    set[value->allocation->number / 32] |= 1U << value->allocation->number % 32;
}

static inline void value_set_remove(uint32_t *set, const struct node *value) {
    set[value->allocation->number / 32] &= ~(1U << value->allocation->number % 32);
}

/* The number of the next value in the set, from `number` on; the count of all values if there is none. */
static inline uint32_t value_set_next(const struct allocation *allocation, const uint32_t *set, uint32_t number) {
    for (; number < allocation->values.count; number = (number | 31) + 1)
        if (set[number / 32] >> number % 32 != 0)
            return number + __builtin_ctz(set[number / 32] >> number % 32);
    return (uint32_t)allocation->values.count;
}

#define FOR_EACH_VALUE(number, allocation, set)                                                     \
    for (uint32_t number = value_set_next(allocation, set, 0); number < (allocation)->values.count; \
         number = value_set_next(allocation, set, number + 1))

static inline int8_t register_holding(struct node *const registers[REGISTER_COUNT], const struct node *value) {
    for (int reg = 0; reg < REGISTER_COUNT; reg++)
        if (registers[reg] == value)
            return reg;
    return NO_REGISTER;
}

static inline uint32_t predecessor_position(const struct basic_block *block, const struct basic_block *predecessor) {
    uint32_t position = 0;
    while (block->predecessors[position] != predecessor)
        position++;
    return position;
}

/* Whether the value's slot has been written on every path to that block's nodes. */
static inline bool is_in_slot_at(const struct node *value, const struct basic_block *block) {
    const struct node_allocation *place = value->allocation;
    return place->is_born_in_slot || (place->spill_block != NULL && block_dominates(place->spill_block, block));
}

#endif
