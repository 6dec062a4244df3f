/* If-conversion. A branch that goes both ways often, and whose sides only compute a value or two, becomes conditional
 * moves, which cannot be mispredicted. It runs once the pins are gone, so it moves nothing that needs a check. */
#include "vm/compiler/passes/passes.h"

enum { MAX_SIDE_NODES = 2, MAX_PHIS = 2 };
static const float MIN_SHARE = 0.15F;

static bool is_cheap(const struct node *node) {
    if (node->kind == NODE_convert)
        return !type_is_floating(node->type) && !type_is_floating(node->inputs[0]->type);
    return node->kind == NODE_arithmetic && node->operation != OPERATION_DIV && node->operation != OPERATION_REM;
}

static bool is_small_side(const struct basic_block *side) {
    unsigned count = 0;
    for (const struct node *node = side->first; node != side->last; node = node->next)
        if (!is_cheap(node) || ++count > MAX_SIDE_NODES)
            return false;
    return side->last->kind == NODE_jump && side->frequency >= MIN_SHARE * side->predecessors[0]->frequency;
}

/* The block where the two sides meet, if the branch can be converted. */
static struct basic_block *convertible_join(const struct basic_block *block) {
    const struct node *branch = block->last;
    if (branch->kind != NODE_branch || branch->relation >= RELATION_LIMIT ||
        (type_is_floating(branch->inputs[0]->type) && branch->relation <= RELATION_NE) ||
        !is_small_side(block->successors[0]) || !is_small_side(block->successors[1]))
        return NULL;
    struct basic_block *join = block->successors[0]->successors[0];
    if (join != block->successors[1]->successors[0] || join->predecessor_count != 2 || join->id <= block->id)
        return NULL;
    unsigned count = 0;
    for (const struct node *phi = join->first; phi->kind == NODE_phi; phi = phi->next)
        if ((type_is_floating(phi->type) && phi->type != branch->inputs[0]->type) || ++count > MAX_PHIS)
            return NULL;
    return join;
}

/* The first side stays, empty, as the way to the join. Each phi becomes its selection in place, so its users keep it.
 */
static void convert(struct graph *graph, struct basic_block *block, struct basic_block *join) {
    struct node *branch = block->last;
    for (int i = 0; i < 2; i++)
        while (block->successors[i]->first != block->successors[i]->last) {
            struct node *node = block->successors[i]->first;
            node_remove(node);
            node_insert(node, block, branch);
            if (node->type == TYPE_INT) { /* Its range may have held on that side only. */
                node->min = INT32_MIN;
                node->max = INT32_MAX;
            }
        }
    unsigned taken = join->predecessors[1] == block->successors[0];
    for (struct node *phi = join->first; phi->kind == NODE_phi; phi = phi->next) {
        struct node *inputs[] = {branch->inputs[0], branch->inputs[1], phi->inputs[taken], phi->inputs[!taken]};
        phi->kind = NODE_select;
        phi->relation = branch->relation;
        phi->inputs = arena_copy(&graph->arena, inputs, sizeof inputs);
        phi->input_count = COUNT_OF(inputs);
    }
    branch->kind = NODE_jump;
    branch->input_count = 0;
    block->successors[1]->is_unreachable = true;
    block->successor_count = join->predecessor_count = 1;
    join->predecessors[0] = block->successors[0];
    block->successors[0]->frequency = block->frequency;
}

void convert_branches(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    FOR_EACH_BLOCK (block, graph) {
        struct basic_block *join = convertible_join(block);
        if (join != NULL)
            convert(graph, block, join);
    }
    size_t kept = 0;
    for (size_t i = 0; i < graph->blocks.count; i++)
        if (!graph->blocks.items[i]->is_unreachable) {
            graph->blocks.items[i]->id = (uint32_t)kept;
            graph->blocks.items[kept++] = graph->blocks.items[i];
        }
    graph->blocks.count = kept;
}
