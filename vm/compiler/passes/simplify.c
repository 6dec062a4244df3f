/* Global value numbering again, with what has been learnt since the builder's: that a phi has one value, what a loop's
 * counter can be, or what a removed object's field held. */
#include "vm/compiler/passes/passes.h"

#include "vm/compiler/ir/values.h"

void guard_to_fact(struct node *guard) {
    guard->kind = NODE_fact;
    guard->state = NULL;
    guard->virtuals = NULL;
}

/* NULL unless it has one. A loop's phi claims nothing of its value, so pins may be seen through. Another phi may claim
 * what its inputs' pins do, and is then what holds its users below those checks. */
static struct node *only_value(struct node *phi) {
    node_update_inputs(phi);
    bool is_of_loop = block_is_loop_header(phi->block);
    struct node *first = phi->inputs[0];
    for (uint32_t i = 1; i < phi->input_count; i++) {
        struct node *input = phi->inputs[i];
        if (input != first &&
            !(is_of_loop && (node_unpinned(input) == phi || node_unpinned(input) == node_unpinned(first))))
            return NULL;
    }
    return first;
}

static bool drop_needless_phis(struct graph *graph) {
    bool has_dropped = false;
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block) {
            if (node->kind != NODE_phi)
                break;
            struct node *value = only_value(node);
            if (value != NULL) {
                node_replace(node, value);
                has_dropped = true;
            }
        }
    return has_dropped;
}

static void simplify_check(struct graph *graph, struct node *node) {
    struct condition condition = condition_simplified(graph, node_condition(node));
    node->relation = condition.relation;
    node->inputs[0] = condition.left;
    node->inputs[1] = condition.right;
    struct node *witness = NULL;
    if (node->kind == NODE_guard && condition_truth(graph, condition, node->block, &witness) == TRUTH_ALWAYS) {
        if (witness != NULL) {
            node_replace(node, witness);
            return;
        }
        guard_to_fact(node);
    }
    value_remember(graph, node);
}

/* A pin knows at least what its value does. */
static void simplify_pin(struct node *pin) {
    const struct node *value = pin->inputs[0];
    if (pin->type == TYPE_INT) {
        pin->min = value->min > pin->min ? value->min : pin->min;
        pin->max = value->max < pin->max ? value->max : pin->max;
    } else if (pin->type == TYPE_REF) {
        pin->is_nonnull |= value->is_nonnull;
        pin->bound = value->is_exact ? value->bound : pin->bound;
        pin->is_exact |= value->is_exact;
    }
}

/* A range that comes from a pin may have made a later check needless. Only the pin then keeps what that check guarded
 * in its place, so an equal value that lacks it is no substitute. */
static bool is_as_narrow(const struct node *value, const struct node *replaced) {
    return value->type != TYPE_INT || (value->min >= replaced->min && value->max <= replaced->max);
}

static void simplify_node(struct graph *graph, struct node *node) {
    node_update_inputs(node);
    if (node_traits(node) & NODE_PURE) {
        struct node *same = value_find(graph, node, node->block);
        if (same != NULL && is_as_narrow(same, node))
            node_replace(node, same);
        else
            value_remember(graph, node);
    } else if (node->kind == NODE_guard || node->kind == NODE_fact) {
        simplify_check(graph, node);
    } else if (node->kind == NODE_pin) {
        simplify_pin(node);
    } else if (node->kind == NODE_poll && node->action == ACTION_POLL && !block_is_loop_header(node->block)) {
        node_remove(node); /* Its back edges were never taken. */
    }
}

void simplify(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    while (drop_needless_phis(graph)) {
    }
    values_forget(graph);
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block)
            simplify_node(graph, node);
}
