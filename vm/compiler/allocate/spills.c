/* Where each spilled value is stored, and in which slot. Values whose lives do not overlap share a slot. */
#include "vm/compiler/allocate/allocation.h"

/* The least frequent block on the way down from the definition to the evictions, if the value is in a register there.
 */
static void place_store(struct node *value) {
    struct node_allocation *place = value->allocation;
    struct basic_block *best = value->block;
    for (struct basic_block *block = place->spill_block; block != value->block; block = block->dominator)
        if (block->frequency < best->frequency &&
            register_holding(block->allocation->entry_registers, value) != NO_REGISTER)
            best = block;
    place->spill_block = best;
    if (best != value->block) {
        place->next_spilled = best->allocation->spilled;
        best->allocation->spilled = value;
    }
}

struct life {
    struct node *value;
    uint32_t first_rank, last_rank;
};

/* A phi's slot is written at the end of each predecessor. */
static struct life life_of(struct node *value) {
    struct life life = {value, value->allocation->rank, value->allocation->last_rank};
    for (uint32_t i = 0; value->kind == NODE_phi && i < value->block->predecessor_count; i++) {
        uint32_t rank = value->block->predecessors[i]->allocation->last_rank;
        life.first_rank = rank < life.first_rank ? rank : life.first_rank;
        life.last_rank = rank > life.last_rank ? rank : life.last_rank;
    }
    return life;
}

static int compare_starts(const void *left, const void *right) {
    const struct life *a = left, *b = right;
    return a->first_rank != b->first_rank ? (int)a->first_rank - (int)b->first_rank
                                          : (int)a->value->id - (int)b->value->id;
}

static void extend_lives(const struct allocation *allocation, const uint32_t *spilled) {
    FOR_EACH_BLOCK (block, allocation->graph)
        for (uint32_t word = 0; word < allocation->set_words; word++)
            for (uint32_t bits = block->allocation->live_out[word] & spilled[word]; bits != 0; bits &= bits - 1) {
                struct node_allocation *place = allocation->values.items[word * 32 + __builtin_ctz(bits)]->allocation;
                if (block->allocation->last_rank > place->last_rank)
                    place->last_rank = block->allocation->last_rank;
            }
}

void assign_spill_slots(struct allocation *allocation) {
    struct graph *graph = allocation->graph;
    uint32_t *spilled = GRAPH_ARRAY(graph, uint32_t, allocation->set_words), count = 0;
    for (size_t i = 0; i < allocation->values.count; i++) {
        struct node *value = allocation->values.items[i];
        struct node_allocation *place = value->allocation;
        if (place->spill_block != NULL)
            place_store(value);
        if (value->kind == NODE_parameter && place->is_born_in_slot) {
            place->slot = (int32_t)value->slot;
        } else if (place->is_born_in_slot || place->spill_block != NULL) {
            value_set_add(spilled, value);
            count++;
        }
    }
    extend_lives(allocation, spilled);
    struct life *lives = GRAPH_ARRAY(graph, struct life, count), *end = lives;
    FOR_EACH_VALUE(number, allocation, spilled)
    *end++ = life_of(allocation->values.items[number]);
    qsort(lives, count, sizeof *lives, compare_starts);
    uint32_t *busy_until = GRAPH_ARRAY(graph, uint32_t, count), slot_count = 0;
    for (const struct life *life = lives; life < end; life++) {
        uint32_t slot = 0;
        while (slot < slot_count && busy_until[slot] >= life->first_rank)
            slot++;
        slot_count += slot == slot_count;
        busy_until[slot] = life->last_rank > life->first_rank ? life->last_rank : life->first_rank;
        life->value->allocation->slot = (int32_t)(graph->parameter_slots + slot);
    }
    allocation->slot_count = graph->parameter_slots + slot_count;
}

void allocate(struct compilation *compilation, struct allocation *allocation) {
    allocation->graph = &compilation->graph;
    lay_out_blocks(allocation);
    find_live_values(allocation);
    scan_registers(allocation);
    assign_spill_slots(allocation);
}
