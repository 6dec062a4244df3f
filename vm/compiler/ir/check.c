/* -XX:+VerifyIR: the invariants of graph.h. */
#include "vm/compiler/ir/graph.h"

struct checker {
    const struct graph *graph;
    const char *pass;
    bool *is_defined; /* by node: it has been passed */
    const struct node *user;
};

static void require(const struct checker *checker, bool holds, const char *rule) {
    if (holds)
        return;
    graph_print(checker->graph);
    fatal("after %s, node %u (%s) breaks the rule that %s", checker->pass, checker->user->id,
          node_kind_names[checker->user->kind], rule);
}

static void check_use(const struct checker *checker, const struct node *value, const struct basic_block *block) {
    if (!node_is_constant(value))
        require(checker,
                value->block != NULL && block_dominates(value->block, block) &&
                    (value->block != block || checker->is_defined[value->id]),
                "a value dominates its uses");
}

static void check_state_value(void *context, struct node **slot) {
    const struct checker *checker = context;
    const struct node *value = node_unpinned(*slot);
    for (const struct virtual_object *object = checker->user->virtuals; object != NULL; object = object->next)
        if (object->allocation == value)
            return;
    require(checker, value->type != TYPE_VOID, "a state holds values");
    check_use(checker, value, checker->user->block);
}

static void check_node(struct checker *checker, const struct node *node, const struct basic_block *block) {
    checker->user = node;
    require(checker, node->block == block && node->replacement == NULL, "a node knows its block");
    require(checker, !!(node_traits(node) & NODE_ENDS) == (node == block->last), "exactly the last node ends a block");
    if (node->kind == NODE_phi) {
        require(checker, node->previous == NULL || node->previous->kind == NODE_phi, "phis come first");
        require(checker, node->input_count == block->predecessor_count, "a phi has an input for each predecessor");
    } else {
        for (uint32_t i = 0; i < node->input_count; i++)
            check_use(checker, node_current(node->inputs[i]), block);
    }
    node_visit_state(node, check_state_value, checker);
    checker->is_defined[node->id] = true;
}

static void check_edges(struct checker *checker, const struct basic_block *block) {
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const struct basic_block *predecessor = block->predecessors[i];
        checker->user = predecessor->last;
        require(checker, block->predecessor_count == 1 || predecessor->successor_count == 1, "no edge is critical");
        require(checker, predecessor->id < block->id || (i != 0 && block_dominates(block, predecessor)),
                "a block comes after its predecessors, but for back edges");
        for (checker->user = block->first; checker->user->kind == NODE_phi; checker->user = checker->user->next) {
            const struct node *input = node_current(checker->user->inputs[i]);
            require(checker, input->type == checker->user->type, "a phi's inputs have its type");
            check_use(checker, input, predecessor);
        }
    }
}

void graph_check(const struct graph *graph, const char *after_pass) {
    struct checker checker = {graph, after_pass, memory_new(graph->node_count)};
    FOR_EACH_BLOCK (block, graph) {
        CHECK(block->last != NULL);
        FOR_EACH_NODE (node, block)
            check_node(&checker, node, block);
    }
    FOR_EACH_BLOCK (block, graph)
        check_edges(&checker, block);
    free(checker.is_defined);
}
