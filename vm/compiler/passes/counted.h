/* Counted loops and their induction variables.
 *
 * A value is affine if it changes by the same amount, its stride, on every turn: it is then `first + stride * turn`, in
 * Java's wrapping arithmetic. A loop is counted if every turn tests such a value, its counter, against a limit. */
#ifndef VM_COMPILER_PASSES_COUNTED_H
#define VM_COMPILER_PASSES_COUNTED_H

#include "vm/compiler/ir/cursor.h"
#include "vm/compiler/passes/passes.h"

struct counted_loop {
    struct graph *graph;
    const struct loop *loop;
    struct node *test;            /* a branch out of the loop, or a guard if the loop has never been left there */
    struct node *counter, *limit; /* ints or longs; the limit need not be invariant */
    int32_t step;                 /* the counter's stride */
    uint8_t relation;             /* LT, LE or NE: what keeps the loop going, mirrored if the step is negative */
};

#define FOR_EACH_LOOP_BLOCK(block, graph, loop)                                             \
    for (struct basic_block *block = (loop)->header; block != NULL;                         \
         block = block->id < (loop)->last_id ? (graph)->blocks.items[block->id + 1] : NULL) \
        if (loop_contains(loop, block))

bool counted_loop_find(struct counted_loop *counted, struct graph *graph, const struct loop *loop);
struct cursor cursor_before_loop(struct graph *graph, const struct loop *loop);
/* Whether it has no loop inside it and calls nothing, so that its poll is the only safepoint that it comes back from.
 */
bool loop_is_plain(const struct graph *graph, const struct loop *loop);
/* How many turns the profile expects each time that the loop is entered. */
float loop_expected_turns(const struct loop *loop);
/* NULL unless the value is affine. A stride that is no constant is computed before the loop. */
struct node *affine_stride(const struct counted_loop *counted, struct node *value);
/* An affine value on the turn when the header's phis are `phis[id]`; on the first turn if that is NULL. */
struct node *affine_value(const struct counted_loop *counted, struct cursor at, struct node *value,
                          struct node *const *phis);
/* Whether `to - from`, which are ints, is the same small constant whatever they are made from. */
bool differ_by_constant(struct node *from, struct node *to, int32_t *difference);

#endif
