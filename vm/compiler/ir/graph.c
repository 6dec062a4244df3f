/* Making and changing blocks and nodes, and the dominator tree, which grows with the graph. */
#include "vm/compiler/ir/graph.h"

#include <string.h>

#define AS_TRAITS(name, traits) [NODE_##name] = traits,
const uint8_t node_kind_traits[NODE_KIND_LIMIT] = {NODE_KINDS(AS_TRAITS)};
#define AS_NAME(name, traits) [NODE_##name] = #name,
const char *const node_kind_names[NODE_KIND_LIMIT] = {NODE_KINDS(AS_NAME)};

void graph_free(struct graph *graph) {
    VECTOR_FREE(&graph->blocks);
    VECTOR_FREE(&graph->loops);
    VECTOR_FREE(&graph->objects);
    arena_free(&graph->arena);
}

/* The ancestors are spaced as in a skew-binary list (Myers, 1983), so a climb takes logarithmic time. */
static void set_dominator(struct basic_block *block, struct basic_block *dominator) {
    const struct basic_block *far = dominator->ancestor;
    bool are_even =
        dominator->dominator_depth - far->dominator_depth == far->dominator_depth - far->ancestor->dominator_depth;
    block->dominator = dominator;
    block->dominator_depth = dominator->dominator_depth + 1;
    block->ancestor = are_even ? far->ancestor : dominator;
}

static const struct basic_block *climb(const struct basic_block *block, uint32_t depth) {
    while (block->dominator_depth > depth)
        block = block->ancestor->dominator_depth >= depth ? block->ancestor : block->dominator;
    return block;
}

bool block_dominates(const struct basic_block *dominator, const struct basic_block *block) {
    return climb(block, dominator->dominator_depth) == dominator;
}

struct basic_block *common_dominator(struct basic_block *left, struct basic_block *right) {
    left = (struct basic_block *)climb(left, right->dominator_depth);
    right = (struct basic_block *)climb(right, left->dominator_depth);
    while (left != right) {
        bool is_far = left->ancestor != right->ancestor;
        left = is_far ? left->ancestor : left->dominator;
        right = is_far ? right->ancestor : right->dominator;
    }
    return left;
}

static void add_predecessor(struct graph *graph, struct basic_block *block, struct basic_block *predecessor) {
    if (block->predecessor_count == block->predecessor_capacity) {
        block->predecessor_capacity = 2 * block->predecessor_capacity + 1;
        struct basic_block **old = block->predecessors;
        block->predecessors = GRAPH_ARRAY(graph, struct basic_block *, block->predecessor_capacity);
        for (uint32_t i = 0; i < block->predecessor_count; i++)
            block->predecessors[i] = old[i];
    }
    block->predecessors[block->predecessor_count++] = predecessor;
    struct basic_block *dominator =
        block->dominator == NULL ? predecessor : common_dominator(block->dominator, predecessor);
    if (dominator != block->dominator)
        set_dominator(block, dominator);
}

struct basic_block *block_new(struct graph *graph, struct basic_block *predecessor, float frequency) {
    struct basic_block *block = GRAPH_ARRAY(graph, struct basic_block, 1);
    block->frequency = frequency;
    block->ancestor = block;
    block->is_unreachable = predecessor == NULL ? graph->blocks.count != 0 : predecessor->is_unreachable;
    if (predecessor != NULL)
        add_predecessor(graph, block, predecessor);
    if (!block->is_unreachable) {
        block->id = (uint32_t)graph->blocks.count;
        VECTOR_PUSH(&graph->blocks, block);
    }
    return block;
}

struct node *block_end(struct graph *graph, struct basic_block *block, const struct node *sketch, uint32_t successors) {
    struct node *last = node_new(graph, sketch);
    node_insert(last, block, NULL);
    block->successors = GRAPH_ARRAY(graph, struct basic_block *, successors + 1);
    for (block->successor_count = 0; block->successor_count < successors; block->successor_count++)
        block->successors[block->successor_count] = block_new(graph, block, block->frequency);
    return last;
}

void block_add_jump(struct graph *graph, struct basic_block *from, struct basic_block *to) {
    struct node jump = NODE(jump, TYPE_VOID);
    block_end(graph, from, &jump, 0);
    from->successors[from->successor_count++] = to;
    add_predecessor(graph, to, from);
}

void graph_reorder(struct graph *graph, struct basic_block *const *order) {
    for (uint32_t id = 0; id < graph->blocks.count; id++)
        (graph->blocks.items[id] = order[id])->id = id;
    for (uint32_t id = 1; id < graph->blocks.count; id++) {
        struct basic_block *block = order[id], *dominator = block->predecessors[0];
        for (uint32_t i = 1; i < block->predecessor_count; i++)
            if (block->predecessors[i]->id < id)
                dominator = common_dominator(dominator, block->predecessors[i]);
        set_dominator(block, dominator);
    }
}

struct node *node_new(struct graph *graph, const struct node *sketch) {
    struct node *node = arena_new(&graph->arena, sizeof *node + sketch->input_count * sizeof *node->inputs);
    *node = *sketch;
    node->id = graph->node_count++;
    node->inputs = (struct node **)(node + 1);
    for (uint32_t i = 0; i < sketch->input_count; i++)
        node->inputs[i] = sketch->inputs[i];
    return node;
}

void node_insert(struct node *node, struct basic_block *block, struct node *next) {
    node->block = block;
    node->next = next;
    node->previous = next == NULL ? block->last : next->previous;
    *(next == NULL ? &block->last : &next->previous) = node;
    *(node->previous == NULL ? &block->first : &node->previous->next) = node;
}

bool node_dominates(const struct node *earlier, const struct node *node) {
    if (earlier->block != node->block)
        return block_dominates(earlier->block, node->block);
    while (node != NULL && node != earlier)
        node = node->previous;
    return node != NULL;
}

void node_remove(struct node *node) {
    *(node->previous == NULL ? &node->block->first : &node->previous->next) = node->next;
    *(node->next == NULL ? &node->block->last : &node->next->previous) = node->previous;
    node->block = NULL;
}

void node_replace(struct node *node, struct node *replacement) {
    node_remove(node);
    node->replacement = replacement;
}

void node_update_inputs(struct node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        node->inputs[i] = node_current(node->inputs[i]);
}

struct node *phi_new(struct graph *graph, struct basic_block *block, enum type type, uint32_t capacity) {
    struct node sketch = NODE(phi, type), *phi = node_new(graph, &sketch);
    phi->inputs = GRAPH_ARRAY(graph, struct node *, capacity);
    node_insert(phi, block, block->first);
    return phi;
}

struct basic_block *blocks_join(struct graph *graph, struct basic_block *const *ways, size_t count, float frequency) {
    if (count == 1)
        return ways[0];
    struct node jump = NODE(jump, TYPE_VOID);
    block_end(graph, ways[0], &jump, 1);
    struct basic_block *join = ways[0]->successors[0];
    join->frequency = frequency;
    for (size_t i = 1; i < count; i++)
        block_add_jump(graph, ways[i], join);
    return join;
}

struct node *values_join(struct graph *graph, struct basic_block *join, struct node *const *values, size_t count) {
    size_t same_count = 1;
    while (same_count < count && values[same_count] == values[0])
        same_count++;
    if (same_count == count)
        return values[0];
    struct node *phi = phi_new(graph, join, values[0]->type, (uint32_t)count);
    for (; phi->input_count < count; phi->input_count++)
        phi->inputs[phi->input_count] = values[phi->input_count];
    return phi;
}

void node_visit_state(const struct node *node, void (*visit)(void *context, struct node **value), void *context) {
    for (struct frame_state *state = node->state; state != NULL; state = state->caller)
        for (uint32_t i = 0; i < state->count; i++)
            visit(context, &state->values[i]);
    for (struct virtual_object *object = node->virtuals; object != NULL; object = object->next)
        for (uint32_t i = 0; i < object->field_count; i++)
            visit(context, &object->fields[i].value);
}
