/* Finding the stores that initialise an object: those into one that is *fresh*, which means that there has been no
 * safepoint since it was allocated, but in further allocations. A collector may declare that it needs no barriers for
 * them (`barriers.skipped_when_fresh`). An allocation's slow path makes up for that, by running the barriers ahead of
 * time on its own result and on each object that `stays_fresh` across it. */
#include "vm/compiler/passes/passes.h"

/* The objects that are fresh at some point, the newest first. */
struct fresh {
    struct node *object;
    const struct fresh *older;
};

static bool starts_fresh(const struct node *allocation) {
    return allocation->kind == NODE_new ||
           (allocation->inputs[0]->kind == NODE_constant && allocation->inputs[0]->bits <= MAX_FRESH_ELEMENTS);
}

static const struct fresh *after_allocation(struct graph *graph, const struct fresh *fresh, struct node *allocation) {
    return arena_copy(&graph->arena, &(struct fresh){starts_fresh(allocation) ? allocation : NULL, fresh},
                      sizeof *fresh);
}

static void mark_if_fresh(const struct fresh *newest, struct node *store) {
    enum { MAX_SEARCHED = 8 };
    const struct fresh *fresh = newest;
    for (unsigned i = 0; fresh != NULL && i < MAX_SEARCHED; i++, fresh = fresh->older)
        if (fresh->object == store->inputs[0]) {
            store->access.flags |= ACCESS_TO_FRESH;
            fresh->object->stays_fresh |= fresh != newest;
        }
}

void find_fresh_stores(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    const struct fresh **at_end = GRAPH_ARRAY(graph, const struct fresh *, graph->blocks.count);
    FOR_EACH_BLOCK (block, graph) {
        const struct fresh *fresh = block->predecessor_count == 0 ? NULL : at_end[block->predecessors[0]->id];
        for (uint32_t i = 1; i < block->predecessor_count; i++)
            if (at_end[block->predecessors[i]->id] != fresh)
                fresh = NULL;
        FOR_EACH_NODE (node, block) {
            if (node->kind == NODE_store && node->access.type == TYPE_REF && node->access.location != NULL)
                mark_if_fresh(fresh, node);
            else if (node->kind == NODE_new || node->kind == NODE_new_array)
                fresh = after_allocation(graph, fresh, node);
            else if (node->state != NULL && node->kind != NODE_guard)
                fresh = NULL;
        }
        at_end[block->id] = fresh;
    }
}
