/* Dead code elimination: whatever no effect depends on goes. Afterwards every input is the value itself. */
#include "vm/compiler/passes/passes.h"

struct marking {
    bool *is_live; /* by node */
    VECTOR(struct node *) pending;
};

static void mark(void *context, struct node **value) {
    struct marking *marking = context;
    *value = node_unpinned(*value);
    /* A constant, or an object that escape analysis removed, is in no block. */
    if ((*value)->block != NULL && !marking->is_live[(*value)->id]) {
        marking->is_live[(*value)->id] = true;
        VECTOR_PUSH(&marking->pending, *value);
    }
}

/* A load through Unsafe may be there only to touch its page. */
static bool has_effect(const struct node *node) {
    return node->kind == NODE_load ? (node->access.flags & ACCESS_VOLATILE) || node->access.location == NULL
                                   : (node_traits(node) & NODE_EFFECT) && node->kind != NODE_loop_entry;
}

void eliminate_dead_code(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    struct marking marking = {GRAPH_ARRAY(graph, bool, graph->node_count)};
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block) {
            /* A type test must remember that its object is not null, as the pin that says so is about to go. */
            if ((node->kind == NODE_guard || node->kind == NODE_branch) && node->relation >= RELATION_LIMIT)
                node->is_nonnull |= node_current(node->inputs[0])->is_nonnull;
            if (has_effect(node))
                mark(&marking, &node);
        }
    while (marking.pending.count != 0) {
        struct node *node = marking.pending.items[--marking.pending.count];
        for (uint32_t i = 0; i < node->input_count; i++)
            mark(&marking, &node->inputs[i]);
        node_visit_state(node, mark, &marking);
    }
    FOR_EACH_BLOCK (block, graph)
        FOR_EACH_NODE (node, block)
            if (!marking.is_live[node->id])
                node_remove(node);
    VECTOR_FREE(&marking.pending);
}
