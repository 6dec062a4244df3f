/* The scan itself: which register each value has at each node. See allocation.h. */
#include "vm/compiler/allocate/allocation.h"

#include "vm/library/known.h"

#include <string.h>

/* A loop starts with this many registers of each class still free, for the values that it makes. */
enum { LOOP_SPARE_REGISTERS = 3, BEYOND_LOOP_DISTANCE = 1 << 24 };

struct scan {
    struct allocation *allocation;
    struct graph *graph;
    struct basic_block *block;
    uint32_t position;
    struct node *held[REGISTER_COUNT];
    uint32_t occupied, locked; /* sets of registers; a locked one belongs to the current node */
    uint32_t usable;
    uint32_t *live;
};

static uint32_t class_of(const struct scan *scan, enum type type) {
    return scan->usable & (type_is_floating(type) ? FLOATING_REGISTERS : INTEGER_REGISTERS);
}

static void assign(struct scan *scan, struct node *value, int8_t reg) {
    ASSERT(scan->held[reg] == NULL && value->allocation->reg == NO_REGISTER);
    scan->held[reg] = value;
    scan->occupied |= 1U << reg;
    value->allocation->reg = reg;
}

static void release(struct scan *scan, struct node *value) {
    int8_t reg = value->allocation->reg;
    if (reg == NO_REGISTER)
        return;
    scan->held[reg] = NULL;
    scan->occupied &= ~(1U << reg);
    value->allocation->reg = NO_REGISTER;
}

/* The value is live in that block but has no register, so it must have been stored by then. */
static void require_spill(struct node *value, struct basic_block *block) {
    struct node_allocation *place = value->allocation;
    if (!node_is_constant(value) && !place->is_born_in_slot)
        place->spill_block = place->spill_block == NULL ? block : common_dominator(place->spill_block, block);
}

static void evict(struct scan *scan, struct node *value) {
    require_spill(value, scan->block);
    release(scan, value);
}

/* How long until the value next wants a register. In a loop, that may be on the next turn. */
static uint32_t distance_to_use(const struct scan *scan, const struct node *value) {
    struct node_allocation *place = value->allocation;
    while (place->next_use < place->use_count && place->uses[place->next_use] < scan->position)
        place->next_use++;
    uint32_t next = place->next_use < place->use_count ? place->uses[place->next_use] : 2 * BEYOND_LOOP_DISTANCE;
    const struct block_allocation *header = scan->block->loop == NULL ? NULL : scan->block->loop->header->allocation;
    if (header == NULL || next <= header->loop_end || scan->position > header->loop_end)
        return next - scan->position;
    uint32_t last = place->next_use == 0 ? 0 : place->uses[place->next_use - 1];
    if (last >= header->first_position && value_set_has(header->live_in, value))
        return header->loop_end - scan->position + last - header->first_position;
    return next + BEYOND_LOOP_DISTANCE;
}

/* A free register among `wanted`, the hinted one if it can be; NO_REGISTER if there is none. */
static int8_t find_free(const struct scan *scan, uint32_t wanted, int8_t hint) {
    uint32_t free = wanted & ~scan->occupied & ~scan->locked;
    if (hint != NO_REGISTER && (free >> hint & 1))
        return hint;
    return free == 0 ? NO_REGISTER : (int8_t)__builtin_ctz(free);
}

static int8_t take(struct scan *scan, enum type type, int8_t hint) {
    int8_t reg = find_free(scan, class_of(scan, type), hint);
    if (reg == NO_REGISTER) {
        uint32_t furthest = 0;
        for (uint32_t set = class_of(scan, type) & ~scan->locked; set != 0; set &= set - 1) {
            const struct node *value = scan->held[__builtin_ctz(set)];
            /* A constant is cheaper to evict, as it needs no store. */
            uint32_t distance = (distance_to_use(scan, value) + 1) * (node_is_constant(value) ? 2 : 1);
            if (distance > furthest) {
                furthest = distance;
                reg = (int8_t)__builtin_ctz(set);
            }
        }
        CHECK(reg != NO_REGISTER);
        evict(scan, scan->held[reg]);
    }
    scan->locked |= 1U << reg;
    return reg;
}

/* Brings the value from wherever it is into that register, just before `user`. */
static void add_reload(struct scan *scan, struct node *value, int8_t reg, struct node *user) {
    struct node sketch = NODE(reload, TYPE_VOID, value), *reload = node_new(scan->graph, &sketch);
    reload->allocation = GRAPH_ARRAY(scan->graph, struct node_allocation, 1);
    reload->allocation->input_registers = arena_copy(&scan->graph->arena, &value->allocation->reg, 1);
    reload->allocation->result_register = reg;
    node_insert(reload, scan->block, user);
    release(scan, value);
    assign(scan, value, reg);
}

static bool dies_here(const struct scan *scan, const struct node *value) {
    return value->allocation->last_use <= scan->position && !value_set_has(scan->block->allocation->live_out, value);
}

static bool is_needed_throughout(const struct scan *scan, const struct node *value) {
    return !dies_here(scan, value) || value->allocation->state_use == scan->position;
}

/* Empties those registers, into others if any are free. With `keeps_inputs`, even of values that die at the node. */
static void vacate(struct scan *scan, uint32_t registers, struct node *node, bool keeps_inputs) {
    for (uint32_t set = registers & scan->occupied; set != 0; set &= set - 1) {
        struct node *value = scan->held[__builtin_ctz(set)];
        if (!keeps_inputs && !is_needed_throughout(scan, value)) {
            release(scan, value);
            continue;
        }
        int8_t other = node_is_constant(value) ? NO_REGISTER
                                               : find_free(scan, class_of(scan, value->type) & ~registers, NO_REGISTER);
        if (other != NO_REGISTER)
            add_reload(scan, value, other, node);
        else
            evict(scan, value);
    }
}

static void place_inputs(struct scan *scan, struct node *node) {
    int8_t *registers = node->allocation->input_registers = GRAPH_ARRAY(scan->graph, int8_t, node->input_count);
    for (uint32_t i = 0; i < node->input_count; i++)
        if (is_tracked_input(node, i) && node->inputs[i]->allocation->reg != NO_REGISTER)
            scan->locked |= 1U << node->inputs[i]->allocation->reg;
    for (uint32_t i = 0; i < node->input_count; i++) {
        struct node *input = node->inputs[i];
        if (machine_needs_register(node, i) && input->allocation->reg == NO_REGISTER)
            add_reload(scan, input, take(scan, input->type, input->allocation->hint), node);
    }
    for (uint32_t i = 0; i < node->input_count; i++)
        registers[i] = is_tracked_input(node, i) ? node->inputs[i]->allocation->reg : NO_REGISTER;
}

/* A guard or a trap never comes back, so only its state's references matter. */
static void record_site(struct scan *scan, struct node *node, bool has_lost_inputs) {
    struct node_allocation *site = node->allocation;
    for (struct location *location = site->state_values; location < site->state_values + site->state_value_count;
         location++)
        if (location->value->block != NULL)
            location->reg = location->value->allocation->reg;
    if (node->kind == NODE_guard || node->kind == NODE_trap)
        return;
    if (node->kind == NODE_call && known.continuation_class != NULL)
        site->live = arena_copy(&scan->graph->arena, scan->live, scan->allocation->set_words * sizeof *scan->live);
    for (int pass = 0; pass < 2; pass++) {
        site->references = GRAPH_ARRAY(scan->graph, struct location, site->reference_count);
        site->reference_count = 0;
        FOR_EACH_VALUE(number, scan->allocation, scan->live) {
            struct node *value = scan->allocation->values.items[number];
            if (!node_is_traced(value) || (has_lost_inputs && !is_needed_throughout(scan, value)))
                continue;
            if (pass == 1)
                site->references[site->reference_count] = (struct location){value, value->allocation->reg};
            site->reference_count++;
        }
    }
}

static void retire_if_dead(struct scan *scan, struct node *value) {
    if (dies_here(scan, value)) {
        release(scan, value);
        value_set_remove(scan->live, value);
    }
}

static void retire_dead_inputs(struct scan *scan, const struct node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        if (is_tracked_input(node, i))
            retire_if_dead(scan, node->inputs[i]);
    for (uint32_t i = 0; i < node->allocation->state_value_count; i++)
        if (node->allocation->state_values[i].value->block != NULL)
            retire_if_dead(scan, node->allocation->state_values[i].value);
}

/* Most instructions overwrite their first input, so its register saves a move. */
static int8_t result_hint(const struct scan *scan, const struct node *node) {
    int8_t hint = node->allocation->hint,
           first = node->input_count == 0 ? NO_REGISTER : node->allocation->input_registers[0];
    bool is_first_free = first != NO_REGISTER && scan->held[first] == NULL && node->kind != NODE_load;
    return is_first_free && (hint == NO_REGISTER || scan->held[hint] != NULL) ? first : hint;
}

static void scan_node(struct scan *scan, struct node *node) {
    struct node_allocation *place = node->allocation;
    struct demands demands = machine_demands(node);
    scan->position = place->position;
    for (uint32_t i = 0; i < place->state_value_count; i++)
        if (place->state_values[i].value->block != NULL)
            place->state_values[i].value->allocation->state_use = scan->position;
    scan->locked = demands.reserved;
    vacate(scan, demands.reserved, node, true);
    place_inputs(scan, node);
    uint32_t temporaries = 0;
    for (unsigned i = 0; i < demands.temporary_count; i++)
        temporaries |= 1U << (place->temporaries[i] = take(scan, TYPE_LONG, NO_REGISTER));
    vacate(scan, demands.clobbered, node, false);

    bool has_result = node->type != TYPE_VOID && !demands.is_result_in_slot;
    int8_t result = demands.result;
    if (has_result && result == NO_REGISTER && demands.is_result_apart)
        result = take(scan, node->type, place->hint);
    if (node->state != NULL)
        record_site(scan, node, demands.clobbered != 0);
    retire_dead_inputs(scan, node);
    if (has_result && result == NO_REGISTER) {
        scan->locked = (scan->locked & scan->occupied) | temporaries | demands.reserved;
        result = take(scan, node->type, result_hint(scan, node));
    }
    if (node->type == TYPE_VOID)
        return;
    place->is_born_in_slot = demands.is_result_in_slot;
    if (has_result)
        assign(scan, node, place->result_register = result);
    value_set_add(scan->live, node);
    retire_if_dead(scan, node);
}

static const struct basic_block *likeliest_predecessor(const struct basic_block *block) {
    const struct basic_block *best = NULL;
    for (uint32_t i = 0; i < block->predecessor_count; i++) {
        const struct basic_block *predecessor = block->predecessors[i];
        if (predecessor->allocation->is_allocated && (best == NULL || predecessor->frequency > best->frequency))
            best = predecessor;
    }
    return best;
}

/* A phi takes the register that its input arrives in if it can, and tells its other inputs to aim for the same. */
static void place_phis(struct scan *scan, const struct basic_block *from, uint32_t preferred) {
    uint32_t position = predecessor_position(scan->block, from);
    for (int pass = 0; pass < 2; pass++)
        for (struct node *phi = scan->block->first; phi->kind == NODE_phi; phi = phi->next) {
            struct node_allocation *place = phi->allocation;
            if (place->reg != NO_REGISTER)
                continue;
            uint32_t class = class_of(scan, phi->type);
            int8_t arrival = register_holding(from->allocation->exit_registers, phi->inputs[position]);
            int8_t reg = find_free(scan, class & preferred, arrival);
            if (pass == 0 && reg != arrival)
                continue;
            if (pass == 1 && reg == NO_REGISTER && place->use_count != 0)
                reg = find_free(scan, class, arrival);
            value_set_add(scan->live, phi);
            place->is_born_in_slot = reg == NO_REGISTER;
            if (reg == NO_REGISTER)
                continue;
            assign(scan, phi, place->result_register = reg);
            for (uint32_t i = 0; i < phi->input_count; i++)
                if (!node_is_constant(phi->inputs[i]))
                    phi->inputs[i]->allocation->hint = reg;
        }
}

static uint32_t uses_in_loop(const struct node *value, const struct block_allocation *header) {
    uint32_t count = 0;
    const struct node_allocation *place = value->allocation;
    for (uint32_t i = place->next_use; i < place->use_count && place->uses[i] <= header->loop_end; i++)
        count += place->uses[i] >= header->first_position;
    return count;
}

/* The values that the loop uses most get registers before it starts, and those that it does not use give theirs up. */
static void preload_loop(struct scan *scan, const struct basic_block *preheader) {
    const struct block_allocation *header = scan->block->allocation;
    if ((scan->usable & ~header->loop_clobbers) == 0)
        return;
    for (uint32_t least_uses = 2; least_uses > 0; least_uses--)
        FOR_EACH_VALUE(number, scan->allocation, header->live_in) {
            struct node *value = scan->allocation->values.items[number];
            uint32_t class = class_of(scan, value->type);
            if (value->allocation->reg != NO_REGISTER ||
                __builtin_popcount(class & ~scan->occupied) <= LOOP_SPARE_REGISTERS ||
                uses_in_loop(value, header) < least_uses)
                continue;
            int8_t reg = find_free(scan, class & ~header->loop_clobbers,
                                   register_holding(preheader->allocation->exit_registers, value));
            if (reg != NO_REGISTER)
                assign(scan, value, reg);
        }
}

static void start_block(struct scan *scan, struct basic_block *block) {
    struct block_allocation *sets = block->allocation;
    const struct basic_block *from = likeliest_predecessor(block);
    while (scan->occupied != 0)
        release(scan, scan->held[__builtin_ctz(scan->occupied)]);
    scan->block = block;
    scan->position = sets->first_position;
    scan->locked = 0;
    memcpy(scan->live, sets->live_in, scan->allocation->set_words * sizeof *scan->live);
    if (block_is_loop_header(block)) {
        place_phis(scan, from, ~sets->loop_clobbers);
        preload_loop(scan, from);
    } else if (from != NULL) {
        for (int reg = 0; reg < REGISTER_COUNT; reg++) {
            struct node *value = from->allocation->exit_registers[reg];
            if (value != NULL && value_set_has(sets->live_in, value))
                assign(scan, value, reg);
        }
        place_phis(scan, from, UINT32_MAX);
    }
    memcpy(sets->entry_registers, scan->held, sizeof scan->held);
}

static void find_last_uses(const struct basic_block *block) {
    FOR_EACH_NODE (node, block) {
        const struct node_allocation *place = node->allocation;
        for (uint32_t i = 0; node->kind != NODE_phi && i < node->input_count; i++)
            if (is_tracked_input(node, i))
                node->inputs[i]->allocation->last_use = place->position;
        for (uint32_t i = 0; i < place->state_value_count; i++)
            if (place->state_values[i].value->block != NULL)
                place->state_values[i].value->allocation->last_use = place->position;
    }
}

/* A value that arrives in a register, where the block expects it in its slot, is evicted on that edge. */
static void note_evictions_on_edges(const struct basic_block *block) {
    for (uint32_t i = 0; block->predecessor_count > 1 && i < block->predecessor_count; i++)
        for (int reg = 0; reg < REGISTER_COUNT; reg++) {
            struct node *value = block->predecessors[i]->allocation->exit_registers[reg];
            if (value != NULL && value_set_has(block->allocation->live_in, value) &&
                register_holding(block->allocation->entry_registers, value) == NO_REGISTER)
                require_spill(value, block->predecessors[i]);
        }
}

void scan_registers(struct allocation *allocation) {
    struct graph *graph = allocation->graph;
    struct scan scan = {.allocation = allocation,
                        .graph = graph,
                        .usable = machine_usable_registers(),
                        .live = GRAPH_ARRAY(graph, uint32_t, allocation->set_words)};
    for (size_t i = 0; i < graph->blocks.count; i++) {
        struct basic_block *block = allocation->layout[i];
        start_block(&scan, block);
        find_last_uses(block);
        FOR_EACH_NODE (node, block)
            if (node->kind != NODE_phi)
                scan_node(&scan, node);
        memcpy(block->allocation->exit_registers, scan.held, sizeof scan.held);
        block->allocation->is_allocated = true;
    }
    FOR_EACH_BLOCK (block, graph)
        note_evictions_on_edges(block);
}
