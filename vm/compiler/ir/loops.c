/* Finding the natural loops. An edge to a block that is listed earlier is a back edge, and the loop is what reaches
 * that edge without passing the header. An inner loop's header is listed after the outer one's, so it is found first.
 */
#include "vm/compiler/ir/graph.h"

static struct loop *outermost(struct loop *loop) {
    while (loop->outer != NULL)
        loop = loop->outer;
    return loop;
}

static void find_body(struct loop *loop) {
    VECTOR(struct basic_block *) pending = {0};
    struct basic_block *header = loop->header;
    header->loop = loop;
    loop->last_id = header->id;
    for (uint32_t i = 1; i < header->predecessor_count; i++)
        VECTOR_PUSH(&pending, header->predecessors[i]);
    while (pending.count != 0) {
        struct basic_block *block = pending.items[--pending.count];
        uint32_t last_id = block->loop == NULL ? block->id : outermost(block->loop)->last_id;
        loop->last_id = last_id > loop->last_id ? last_id : loop->last_id;
        if (block->loop == NULL) {
            block->loop = loop;
            for (uint32_t i = 0; i < block->predecessor_count; i++)
                VECTOR_PUSH(&pending, block->predecessors[i]);
        } else if (outermost(block->loop) != loop) {
            struct loop *inner = outermost(block->loop);
            inner->outer = loop;
            VECTOR_PUSH(&pending, inner->header->predecessors[0]);
        }
    }
    VECTOR_FREE(&pending);
}

void graph_find_loops(struct graph *graph) {
    graph->loops.count = 0;
    FOR_EACH_BLOCK (block, graph)
        block->loop = NULL;
    for (size_t i = graph->blocks.count; i-- > 0;) {
        struct basic_block *block = graph->blocks.items[i];
        if (block->predecessor_count > 1 && block->predecessors[1]->id >= block->id) {
            struct loop *loop = GRAPH_ARRAY(graph, struct loop, 1);
            loop->header = block;
            VECTOR_PUSH(&graph->loops, loop);
            find_body(loop);
        }
    }
    for (size_t i = graph->loops.count; i-- > 0;) {
        struct loop *loop = graph->loops.items[i];
        loop->depth = loop->outer == NULL ? 1 : loop->outer->depth + 1;
    }
}
