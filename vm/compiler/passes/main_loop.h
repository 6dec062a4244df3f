/* A hot counted loop gets a main loop in front of it, which takes several of its turns at once: unrolled, or in
 * vectors. The original loop stays as it is, and takes the turns that are left.
 *
 *     for (; i < limit - 3; i += 4) { four turns }     the main loop
 *     for (; i < limit; i++) { one turn }              the original
 *
 * The main loop only ever leaves to the start of a turn of the original, so nothing after the loop has to change. It
 * polls once for all the turns that it takes at once. This happens once the pins are gone, so nothing moves any more.
 */
#ifndef VM_COMPILER_PASSES_MAIN_LOOP_H
#define VM_COMPILER_PASSES_MAIN_LOOP_H

#include "vm/compiler/passes/counted.h"

struct main_exit {
    struct basic_block *block;
    struct node **values; /* for the original header's phis */
};

struct main_loop {
    struct counted_loop counted; /* the original */
    struct node **copies;        /* by node of the original: what it is on the turn that is being copied */
    struct basic_block *header;
    uint32_t phi_count;
    VECTOR(struct main_exit) exits;
    struct node *counter; /* as the header tests it */
    float share;          /* a copied block's frequency over its original's */
};

static inline struct node *main_loop_copy_of(const struct main_loop *main, struct node *value) {
    value = node_current(value);
    return is_invariant(main->counted.loop, value) ? value : main->copies[value->id];
}

/* Whether the profile says that the loop makes that many turns. A stress test takes any loop as long. */
static inline bool main_loop_expects(const struct main_loop *main, float turns) {
    return compiler_options.stress_seed != 0 || loop_expected_turns(main->counted.loop) >= turns;
}

/* Makes the header, whose phis become the copies of the original's. Returns the block that runs if at least that many
 * turns remain before the counter reaches `limit`. */
struct basic_block *main_loop_open(struct main_loop *main, struct node *limit, unsigned turns);
/* The copies of the header's phis say where the next turn starts. Closing also ends the blocks that were left from. */
void main_loop_leave(struct main_loop *main, struct basic_block *block);
void main_loop_close(struct main_loop *main, struct basic_block *block);
/* Without a header: makes the block the original's preheader. */
void main_loop_precede(const struct main_loop *main, struct basic_block *block);
/* A copy of the node in no block, which uses the copies of its inputs and of the values in its state. */
struct node *main_loop_copy(const struct main_loop *main, const struct node *node);
/* The limit that no counter passes. */
struct node *main_loop_closed_limit(const struct main_loop *main);

bool main_loop_is_worthwhile(const struct main_loop *main);
/* Notes that the original now makes about that many turns. */
void main_loop_leave_over(const struct main_loop *main, float turns);

/* Each of these changes nothing if the loop does not suit it. */
bool vectorize_loop(struct main_loop *main);
void unroll_loop(struct main_loop *main);
/* Makes two main loops, one for each outcome of an invariant branch. Each may later get a main loop of its own. */
void unswitch_loop(struct main_loop *main);
/* If the loop makes a small and constant number of turns, puts copies of them all in its place. */
void unroll_fully(struct main_loop *main);

#endif
