/* Division by a constant, with shifts or by multiplying with its reciprocal (Granlund and Montgomery, 1994). Those
 * round down, and Java rounds towards zero, so a dividend that may be negative needs a correction. */
#include "vm/compiler/passes/passes.h"

#include "vm/compiler/ir/cursor.h"

static int bits_of(const struct node *value) {
    return value->type == TYPE_LONG ? 64 : 32;
}

/* Of a division or a remainder by a constant: that constant without its sign. 0 for any other node. */
static uint64_t divisor_magnitude(const struct node *node) {
    if (node->kind != NODE_arithmetic || type_is_floating(node->type) ||
        (node->operation != OPERATION_DIV && node->operation != OPERATION_REM))
        return 0;
    const struct node *divisor = node_unpinned(node->inputs[1]);
    if (divisor->kind != NODE_constant)
        return 0;
    return node_integer(divisor) < 0 ? -(uint64_t)node_integer(divisor) : (uint64_t)node_integer(divisor);
}

static bool is_natural(struct cursor at, struct node *value) {
    struct node *zero = constant_of(at.graph, value->type, 0), *witness;
    return condition_truth(at.graph, (struct condition){RELATION_GE, value, zero}, at.block, &witness) ==
               TRUTH_ALWAYS ||
           condition_truth(at.graph, (struct condition){RELATION_GT, value, zero}, at.block, &witness) == TRUTH_ALWAYS;
}

/* -1 if it is negative, else 0. */
static struct node *sign_of(struct cursor at, struct node *value) {
    return is_natural(at, value) ? constant_of(at.graph, value->type, 0)
                                 : cursor_with_constant(at, OPERATION_SHR, value, bits_of(value) - 1);
}

static struct node *quotient_by_power(struct cursor at, struct node *dividend, int exponent) {
    struct node *bias = cursor_with_constant(at, OPERATION_USHR, sign_of(at, dividend), bits_of(dividend) - exponent);
    return cursor_with_constant(at, OPERATION_SHR, cursor_arithmetic(at, OPERATION_ADD, dividend, bias), exponent);
}

/* The factor is 2^shift / divisor rounded up, with the least shift at which its error cannot reach the quotient. */
static struct node *quotient_by_reciprocal(struct cursor at, struct node *dividend, uint64_t divisor) {
    const unsigned __int128 one = 1;
    int bits = bits_of(dividend), shift = bits;
    while (divisor - (one << shift) % divisor > one << (shift - bits + 1))
        shift++;
    int64_t factor = (int64_t)((one << shift) / divisor + 1);
    struct node *floor;
    if (dividend->type == TYPE_INT) {
        struct node *product = cursor_with_constant(at, OPERATION_MUL, cursor_convert(at, dividend, TYPE_LONG), factor);
        floor = cursor_convert(at, cursor_with_constant(at, OPERATION_SHR, product, shift), TYPE_INT);
    } else {
        struct node sketch = NODE(function, TYPE_LONG, dividend, constant_of(at.graph, TYPE_LONG, factor));
        sketch.function = FUNCTION_MULTIPLY_HIGH;
        struct node *high = value_add(at.graph, sketch, at.block, at.next);
        if (factor < 0) /* It was taken as 2^64 less than it is. */
            high = cursor_arithmetic(at, OPERATION_ADD, high, dividend);
        floor = cursor_with_constant(at, OPERATION_SHR, high, shift - bits);
    }
    return cursor_arithmetic(at, OPERATION_SUB, floor, sign_of(at, dividend));
}

static struct node *without_division(struct cursor at, const struct node *node, uint64_t magnitude) {
    struct node *dividend = node_current(node->inputs[0]);
    struct node *quotient = __builtin_popcountll(magnitude) == 1
                                ? quotient_by_power(at, dividend, __builtin_ctzll(magnitude))
                                : quotient_by_reciprocal(at, dividend, magnitude);
    if (node->operation == OPERATION_REM)
        return cursor_arithmetic(at, OPERATION_SUB, dividend,
                                 cursor_with_constant(at, OPERATION_MUL, quotient, (int64_t)magnitude));
    bool is_negated = node_integer(node_unpinned(node->inputs[1])) < 0;
    return is_negated ? cursor_arithmetic(at, OPERATION_NEG, quotient, NULL) : quotient;
}

/* Whether x % 2^k is 0 depends on the low bits alone. The test still names the remainder that was replaced. */
static void simplify_divisibility_test(struct cursor at, struct node *test) {
    const struct node *remainder = test->inputs[0];
    uint64_t magnitude = divisor_magnitude(remainder);
    if (test->relation <= RELATION_NE && node_is_integer(node_current(test->inputs[1]), 0) &&
        __builtin_popcountll(magnitude) == 1 && remainder->operation == OPERATION_REM)
        test->inputs[0] =
            cursor_with_constant(at, OPERATION_AND, node_current(remainder->inputs[0]), (int64_t)(magnitude - 1));
}

static bool has_divisions(const struct graph *graph) {
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block)
            if (divisor_magnitude(node) > 1)
                return true;
    return false;
}

/* The values are numbered afresh, so that none is found above where it is computed. */
void reduce_divisions(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    if (!has_divisions(graph))
        return;
    values_forget(graph);
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block) {
            struct cursor at = {graph, block, node};
            if (node->kind == NODE_branch || node->kind == NODE_guard)
                simplify_divisibility_test(at, node);
            if (divisor_magnitude(node) > 1)
                node_replace(node, without_division(at, node, divisor_magnitude(node)));
            else if ((node_traits(node) & NODE_PURE) || node->kind == NODE_fact || node->kind == NODE_guard)
                value_remember(graph, node);
        }
}
