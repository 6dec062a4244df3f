/* The passes that run once the graph is built and its loops are known, in this order. */
#ifndef VM_COMPILER_PASSES_PASSES_H
#define VM_COMPILER_PASSES_PASSES_H

#include "vm/compiler/compilation.h"

/* Drops the phis that have one value, and numbers the values again. */
void simplify(struct compilation *compilation);
/* Escape analysis. Returns whether it removed an allocation; another round may then remove more. */
bool replace_scalars(struct compilation *compilation);
/* Returns whether it unrolled a loop; the one around that may then be unrolled too. */
bool unroll_constant_loops(struct compilation *compilation);
/* Loop-invariant code motion. */
void hoist_invariants(struct compilation *compilation);
void hoist_from(struct graph *graph, const struct loop *loop);
void eliminate_range_checks(struct compilation *compilation);
void reduce_divisions(struct compilation *compilation);
/* Also drops the pins and the facts, which have done their work. */
void eliminate_dead_code(struct compilation *compilation);
void convert_branches(struct compilation *compilation);
/* Returns whether it made a version of a loop for each outcome of an invariant branch. */
bool unswitch_loops(struct compilation *compilation);
/* Unrolling and vectorisation. Dead code is left after these two. */
void add_main_loops(struct compilation *compilation);
void share_addresses(struct compilation *compilation);
void drop_fences(struct compilation *compilation);
void find_fresh_stores(struct compilation *compilation);

/* The node that ends the loop's preheader, but for its jump. Its state is NULL if guards may not be hoisted, and its
 * event is HISTORY_GUESSED if those that only guess may not. */
static inline struct node *loop_entry_of(const struct loop *loop) {
    return loop->header->predecessors[0]->last->previous;
}

static inline bool is_invariant(const struct loop *loop, const struct node *value) {
    return value->block == NULL || !loop_contains(loop, value->block);
}

/* Whether only the profile says that it holds; otherwise its failure would be an exception. */
bool guard_is_guess(const struct node *guard);
/* Makes it a guard of the loop as a whole. If it fails, the interpreter runs the loop, and later code keeps it inside.
 */
void guard_before_loop(const struct loop *loop, struct node *guard);
/* For a guard that is known to pass. What was pinned below it stays there. */
void guard_to_fact(struct node *guard);

#endif
