/* Numbering the nodes and their values, and finding where each value is live and where it is used. */
#include "vm/compiler/allocate/allocation.h"

#include <string.h>

/* A loop's usual turn runs the blocks that have at least this share of its header's frequency. */
static const float USUAL_SHARE = 0.3F;

static void track(struct allocation *allocation, struct node *node) {
    if (node->allocation != NULL)
        return;
    struct node_allocation *place = node->allocation = GRAPH_ARRAY(allocation->graph, struct node_allocation, 1);
    place->reg = place->hint = place->result_register = NO_REGISTER;
    place->slot = NO_SPILL_SLOT;
    if (node->type != TYPE_VOID) {
        place->number = (uint32_t)allocation->values.count;
        VECTOR_PUSH(&allocation->values, node);
    }
}

static void count_state_value(void *context, __attribute__((unused)) struct node **value) {
    ((struct node_allocation *)context)->state_value_count++;
}

static void list_state_value(void *context, struct node **value) {
    struct node_allocation *site = context;
    site->state_values[site->state_value_count++] = (struct location){*value, NO_REGISTER};
}

static void list_state(struct graph *graph, struct node *node) {
    struct node_allocation *site = node->allocation;
    node_visit_state(node, count_state_value, site);
    site->state_values = GRAPH_ARRAY(graph, struct location, site->state_value_count);
    site->state_value_count = 0;
    node_visit_state(node, list_state_value, site);
}

static void note_in_loops(const struct basic_block *block, uint32_t clobbers) {
    for (const struct loop *loop = block->loop; loop != NULL; loop = loop->outer) {
        struct block_allocation *header = loop->header->allocation;
        if (header->is_cold == block->allocation->is_cold)
            header->loop_end = block->allocation->last_position;
        if (block->frequency >= USUAL_SHARE * loop->header->frequency)
            header->loop_clobbers |= clobbers;
    }
}

static void number_nodes(struct allocation *allocation) {
    struct graph *graph = allocation->graph;
    uint32_t position = 0, rank = 0;
    for (size_t i = 0; i < graph->blocks.count; i++) {
        struct basic_block *block = allocation->layout[i];
        uint32_t clobbers = 0;
        block->allocation->first_position = ++position;
        FOR_EACH_NODE (node, block) {
            track(allocation, node);
            node->allocation->position = ++position;
            for (uint32_t n = 0; n < node->input_count; n++)
                if (is_tracked_input(node, n))
                    track(allocation, node->inputs[n]);
            if (node->state != NULL)
                list_state(graph, node);
            struct demands demands = machine_demands(node);
            clobbers |= demands.clobbered | demands.reserved;
        }
        block->allocation->last_position = position;
        note_in_loops(block, clobbers);
    }
    for (size_t i = 0; i < graph->blocks.count; i++) {
        struct basic_block *block = allocation->ranked[i];
        block->allocation->first_rank = ++rank;
        FOR_EACH_NODE (node, block)
            node->allocation->rank = ++rank;
        block->allocation->last_rank = rank;
    }
}

/* Goes through the uses in a block twice: to count them, and then to list them. */
struct use_scan {
    bool lists;
    uint32_t *used; /* the values that the block uses before it defines them */
    const struct basic_block *block;
};

static void note_use(struct use_scan *scan, struct node *value, const struct node *user, bool wants_register) {
    struct node_allocation *place = value->allocation;
    if (scan->lists) {
        if (wants_register)
            place->uses[place->use_count++] = user->allocation->position;
        return;
    }
    place->use_count += wants_register;
    place->user_count++;
    if (user->allocation->rank > place->last_rank)
        place->last_rank = user->allocation->rank;
    if (value->block != scan->block)
        value_set_add(scan->used, value);
}

/* A phi's input is used at the end of the matching predecessor. */
static void scan_uses(struct use_scan *scan, const struct basic_block *block) {
    scan->block = block;
    scan->used = block->allocation->live_in;
    FOR_EACH_NODE (node, block) {
        for (uint32_t i = 0; node->kind != NODE_phi && i < node->input_count; i++) {
            if (!is_tracked_input(node, i))
                continue;
            note_use(scan, node->inputs[i], node, node->kind != NODE_keep);
            if (scan->lists && node->inputs[i]->allocation->hint == NO_REGISTER)
                node->inputs[i]->allocation->hint = machine_input_hint(node, i);
        }
        for (uint32_t i = 0; !scan->lists && i < node->allocation->state_value_count; i++)
            if (node->allocation->state_values[i].value->block != NULL)
                note_use(scan, node->allocation->state_values[i].value, node, false);
    }
    if (block->last->kind != NODE_jump)
        return;
    uint32_t position = predecessor_position(block->successors[0], block);
    for (const struct node *phi = block->successors[0]->first; phi->kind == NODE_phi; phi = phi->next)
        if (!node_is_constant(phi->inputs[position])) {
            note_use(scan, phi->inputs[position], block->last, true);
            value_set_add(block->allocation->live_out, phi->inputs[position]);
        }
}

/* Returns whether the block's `live_in` grew. */
static bool propagate(const struct allocation *allocation, const struct basic_block *block, const uint32_t *defined) {
    struct block_allocation *sets = block->allocation;
    uint32_t grown = 0;
    for (uint32_t i = 0; i < block->successor_count; i++)
        for (uint32_t word = 0; word < allocation->set_words; word++)
            sets->live_out[word] |= block->successors[i]->allocation->live_in[word];
    for (uint32_t word = 0; word < allocation->set_words; word++) {
        grown |= sets->live_out[word] & ~defined[word] & ~sets->live_in[word];
        sets->live_in[word] |= sets->live_out[word] & ~defined[word];
    }
    return grown != 0;
}

void find_live_values(struct allocation *allocation) {
    struct graph *graph = allocation->graph;
    number_nodes(allocation);
    size_t words = allocation->set_words = (uint32_t)(allocation->values.count + 31) / 32, count = graph->blocks.count;
    uint32_t *defined = GRAPH_ARRAY(graph, uint32_t, count * words);
    FOR_EACH_BLOCK (block, graph) {
        block->allocation->live_in = GRAPH_ARRAY(graph, uint32_t, words);
        block->allocation->live_out = GRAPH_ARRAY(graph, uint32_t, words);
        scan_uses(&(struct use_scan){false}, block);
    }
    for (size_t i = 0; i < allocation->values.count; i++) {
        struct node *value = allocation->values.items[i];
        value->allocation->uses = GRAPH_ARRAY(graph, uint32_t, value->allocation->use_count);
        value->allocation->use_count = 0;
        if (value->block != NULL)
            value_set_add(&defined[value->block->id * words], value);
    }
    for (size_t i = 0; i < count; i++)
        scan_uses(&(struct use_scan){true}, allocation->layout[i]);
    /* Backwards, only a header is seen by a block before its own set is known. */
    for (bool is_stale = true; is_stale;) {
        is_stale = false;
        for (size_t i = count; i-- > 0;)
            is_stale |= propagate(allocation, graph->blocks.items[i], &defined[i * words]) &&
                        block_is_loop_header(graph->blocks.items[i]);
    }
}
