/* The order of the blocks. Each comes after its predecessors, the likeliest successor first, and a loop's blocks lie
 * together. Then the cold ones move to the end, out of the way of the rest. */
#include "vm/compiler/allocate/allocation.h"

static const float COLD_SHARE = 0.04F;

struct ordering {
    struct allocation *allocation;
    uint32_t *waiting; /* by block: how many of its predecessors are not placed yet, back edges aside */
    uint32_t count;
};

typedef VECTOR(struct basic_block *) block_list;

/* A loop's exit is seldom taken, but it is cold only if it is also seldom how the loop ends. */
static bool is_cold(const struct basic_block *block) {
    if (block->predecessor_count == 1) {
        const struct basic_block *from = block->predecessors[0], *reference = from;
        while (reference->loop != NULL && !loop_contains(reference->loop, block))
            reference = reference->loop->header->predecessors[0];
        return from->allocation->is_cold ||
               (from->successor_count > 1 &&
                (block->frequency < COLD_SHARE * reference->frequency || block->last->kind == NODE_trap));
    }
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        if (block->predecessors[i]->id < block->id && !block->predecessors[i]->allocation->is_cold)
            return false;
    return block->predecessor_count != 0;
}

/* Keeps the part of the list from `start` on in order of rising frequency. */
static void push_ready(block_list *ready, size_t start, struct basic_block *block) {
    struct basic_block **place = VECTOR_ADD(ready);
    for (; place > ready->items + start && place[-1]->frequency > block->frequency; place--)
        *place = place[-1];
    *place = block;
}

/* Places the loop's blocks, or all for NULL, and adds those outside it that become ready to `exits`. */
static void place_region(struct ordering *ordering, const struct loop *loop, struct basic_block *first,
                         block_list *exits) {
    block_list ready = {0};
    VECTOR_PUSH(&ready, first);
    while (ready.count != 0) {
        struct basic_block *block = ready.items[--ready.count];
        size_t start = ready.count;
        if (loop != NULL && !loop_contains(loop, block)) {
            VECTOR_PUSH(exits, block);
        } else if (block->loop != loop) {
            block_list inner_exits = {0};
            place_region(ordering, block->loop, block, &inner_exits);
            for (size_t i = 0; i < inner_exits.count; i++)
                push_ready(&ready, start, inner_exits.items[i]);
            VECTOR_FREE(&inner_exits);
        } else {
            ordering->allocation->ranked[ordering->count++] = block;
            for (uint32_t i = 0; i < block->successor_count; i++)
                if (block->successors[i]->id > block->id && --ordering->waiting[block->successors[i]->id] == 0)
                    push_ready(&ready, start, block->successors[i]);
        }
    }
    VECTOR_FREE(&ready);
}

void lay_out_blocks(struct allocation *allocation) {
    struct graph *graph = allocation->graph;
    struct ordering ordering = {allocation, GRAPH_ARRAY(graph, uint32_t, graph->blocks.count)};
    allocation->ranked = GRAPH_ARRAY(graph, struct basic_block *, graph->blocks.count);
    allocation->layout = GRAPH_ARRAY(graph, struct basic_block *, graph->blocks.count);
    FOR_EACH_BLOCK (block, graph) {
        block->allocation = GRAPH_ARRAY(graph, struct block_allocation, 1);
        block->allocation->is_cold = is_cold(block);
        ordering.waiting[block->id] = block_is_loop_header(block) ? 1 : block->predecessor_count;
    }
    place_region(&ordering, NULL, graph->blocks.items[0], NULL);
    CHECK(ordering.count == graph->blocks.count);
    uint32_t count = 0;
    for (int are_cold = 0; are_cold < 2; are_cold++)
        for (uint32_t i = 0; i < ordering.count; i++)
            if (allocation->ranked[i]->allocation->is_cold == are_cold)
                allocation->layout[count++] = allocation->ranked[i];
}
