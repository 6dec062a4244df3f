/* Dropping the fences of volatile stores. A fence keeps a later volatile load from passing the store, and costs as much
 * as any locked instruction. A store needs none if such an instruction comes before the next volatile load anyway, or
 * if no other thread can reach its object yet. Code that leaves for the interpreter is fenced on its way there. */
#include "vm/compiler/passes/passes.h"

static bool is_volatile_store(const struct node *node) {
    return node->kind == NODE_store && (node->access.flags & ACCESS_VOLATILE);
}

static void drop_fence(struct node *store) {
    store->access.flags = (store->access.flags & ~ACCESS_VOLATILE) | ACCESS_IN_PLACE;
}

/* An instance is private until it is used as anything but the base of an access. Each use that can run before a store
 * comes before it in the blocks' order, unless a loop has begun since the allocation. */
static void unfence_private_stores(struct graph *graph) {
    uint32_t *private_in = GRAPH_ARRAY(graph, uint32_t, graph->node_count), stretch = 1;
    FOR_EACH_BLOCK (block, graph) {
        stretch += block_is_loop_header(block);
        FOR_EACH_NODE (node, block) {
            for (uint32_t i = node->kind == NODE_load || node->kind == NODE_store; i < node->input_count; i++)
                private_in[node->inputs[i]->id] = 0;
            if (node->kind == NODE_new)
                private_in[node->id] = stretch;
            if (is_volatile_store(node) && private_in[node->inputs[0]->id] == stretch)
                drop_fence(node);
        }
    }
}

static bool is_fence(const struct node *node) {
    return is_volatile_store(node) || node->kind == NODE_compare_and_set || node->kind == NODE_fetch_and_add ||
           node->kind == NODE_trap;
}

/* It is a volatile load, or may lead to one. */
static bool needs_fence_before(const struct node *node) {
    return (node_kind_traits[node->kind] & NODE_CLOBBERS) || node->kind == NODE_leaf_call ||
           node->kind == NODE_return || node->kind == NODE_raise || node->kind == NODE_unlock ||
           (node->kind == NODE_load && (node->access.flags & (ACCESS_VOLATILE | ACCESS_IN_PLACE)));
}

/* Goes backwards, so a loop's header counts as unfenced at the loop's end. An unlock is a locked instruction only for
 * the last hold, so it is told when a store counts on it, which is only within a block. */
static void unfence_covered_stores(struct graph *graph) {
    bool *starts_fenced = GRAPH_ARRAY(graph, bool, graph->blocks.count);
    for (size_t id = graph->blocks.count; id-- > 0;) {
        const struct basic_block *block = graph->blocks.items[id];
        bool is_fenced = true; /* on every path from here, before any volatile load */
        for (uint32_t i = 0; i < block->successor_count; i++)
            is_fenced &= starts_fenced[block->successors[i]->id];
        struct node *unlock = NULL;
        for (struct node *node = block->last; node != NULL; node = node->previous) {
            bool fences = is_fence(node);
            if (is_volatile_store(node) && (is_fenced || unlock != NULL))
                drop_fence(node);
            if (fences && unlock != NULL && node->kind == NODE_store)
                unlock->must_fence = true;
            if (fences || needs_fence_before(node)) {
                is_fenced = fences;
                unlock = node->kind == NODE_unlock ? node : NULL;
            }
        }
        starts_fenced[id] = is_fenced;
    }
}

void drop_fences(struct compilation *compilation) {
    unfence_private_stores(&compilation->graph);
    unfence_covered_stores(&compilation->graph);
}
