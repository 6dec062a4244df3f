/* Finding the stores that initialise an object: those into an instance that was allocated since the last safepoint. A
 * collector may declare that it needs no barriers for them (`barriers.skipped_when_fresh`). */
#include "vm/compiler/passes/passes.h"

void find_fresh_stores(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    /* By block: the instance that is fresh at its end. Each allocation may be a safepoint, so there is only one. */
    const struct node **fresh_at_end = GRAPH_ARRAY(graph, const struct node *, graph->blocks.count);
    FOR_EACH_BLOCK (block, graph) {
        const struct node *fresh = block->predecessor_count == 0 ? NULL : fresh_at_end[block->predecessors[0]->id];
        for (uint32_t i = 1; i < block->predecessor_count; i++)
            if (fresh_at_end[block->predecessors[i]->id] != fresh)
                fresh = NULL;
        FOR_EACH_NODE (node, block) {
            if (node->kind == NODE_store && node->inputs[0] == fresh && node->access.location != NULL)
                node->access.flags |= ACCESS_TO_FRESH;
            else if (node->state != NULL && node->kind != NODE_guard)
                fresh = node->kind == NODE_new ? node : NULL;
        }
        fresh_at_end[block->id] = fresh;
    }
}
