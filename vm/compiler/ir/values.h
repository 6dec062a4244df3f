/* Value numbering: finding the node that already computes a value, or a simpler one that does. The builder asks as it
 * goes, and a pass asks again once the loops are known. Pins are seen through, since a pinned value is the same value.
 */
#ifndef VM_COMPILER_IR_VALUES_H
#define VM_COMPILER_IR_VALUES_H

#include "vm/compiler/ir/graph.h"

/* An int is zero-extended, and a null reference is 0. */
struct node *constant_of(struct graph *graph, enum type type, uint64_t bits);

static inline struct node *constant_int(struct graph *graph, int32_t value) {
    return constant_of(graph, TYPE_INT, (uint32_t)value);
}

static inline struct node *constant_address(struct graph *graph, const void *address) {
    return constant_of(graph, TYPE_LONG, (uintptr_t)address);
}

/* For a pure node at the end of `block`: another that has the same value there. Otherwise it returns NULL, and may have
 * rewritten this one in a simpler form and narrowed its range. */
struct node *value_find(struct graph *graph, struct node *node, const struct basic_block *block);
/* Makes a pure node, a fact or a guard known to the blocks that it dominates. */
void value_remember(struct graph *graph, struct node *node);
/* Forgets all but the constants. */
void values_forget(struct graph *graph);
/* The value of a pure sketch: one that is found, or else a copy, inserted in `block` before `next`. */
struct node *value_add(struct graph *graph, struct node sketch, struct basic_block *block, struct node *next);

struct condition {
    uint8_t relation;
    struct node *left, *right;
};

static inline struct condition node_condition(const struct node *node) {
    return (struct condition){node->relation, node->inputs[0], node->inputs[1]};
}

struct condition condition_negated(struct condition condition);
/* The same condition in the one form that facts are kept in. */
struct condition condition_simplified(struct graph *graph, struct condition condition);

enum truth { TRUTH_UNKNOWN, TRUTH_ALWAYS, TRUTH_NEVER };

/* Of a simplified condition. `*witness` gets the fact or guard that decides it; NULL if its operands alone do. */
enum truth condition_truth(struct graph *graph, struct condition condition, const struct basic_block *block,
                           struct node **witness);

/* fold.c: the part of the above that looks at nothing but a node's own inputs. */
struct node *node_folded(struct graph *graph, struct node *node);
enum truth condition_folded(struct condition condition);
/* Gives an int node the range of a value of that type. */
void node_set_range(struct node *node, enum type type);

#endif
