/* Loop-invariant code motion. A node moves to the loop's preheader once its inputs are all outside the loop; a load
 * only if the loop cannot write what it reads, or if what it writes there is known. A guard that moves is a
 * speculation: it may fail before a loop that would never have reached it. Inner loops go first, so that a node can
 * move out of several. */
#include "vm/compiler/passes/passes.h"

#include "vm/code/profile.h"
#include "vm/compiler/ir/memory.h"
#include "vm/compiler/ir/values.h"
#include "vm/library/known.h"

/* A guard moves only from a block that at least this share of the turns run. */
static const float GUARD_SHARE = 0.3F;

struct hoisting {
    struct graph *graph;
    const struct loop *loop;
    struct node *entry;
    bool clobbers_memory;
    struct map written;          /* from each location that the loop stores to: its only store, or else `entry` */
    struct known_memory hoisted; /* the loads that have moved */
};

bool guard_is_guess(const struct node *guard) {
    return guard->event & (HISTORY_UNTAKEN | HISTORY_CLASS | HISTORY_GUESSED);
}

void guard_before_loop(const struct loop *loop, struct node *guard) {
    const struct node *entry = loop_entry_of(loop);
    guard->state = entry->state;
    guard->virtuals = entry->virtuals;
    guard->event = guard_is_guess(guard) ? HISTORY_GUESSED : HISTORY_HOISTED;
}

/* A store through Unsafe may write anything. But one into a byte[] or outside the heap, as a buffer makes, does not. */
static bool writes_only_bytes(const struct node *node) {
    if (node->kind != NODE_store || node->access.location != NULL || (node->access.flags & ACCESS_VOLATILE))
        return false;
    const struct node *base = node_current(node->inputs[0]);
    return base->type == TYPE_REF && (base->kind == NODE_constant || base->bound == known.arrays[TYPE_BYTE]);
}

static void note_write(struct hoisting *hoisting, const void *location, struct node *store) {
    map_put(&hoisting->written, location, map_get(&hoisting->written, location) == NULL ? store : hoisting->entry);
}

static void note_writes(struct hoisting *hoisting, const struct basic_block *block) {
    FOR_EACH_NODE (node, block) {
        if (writes_only_bytes(node))
            note_write(hoisting, &known.arrays[TYPE_BYTE], node);
        else if (node_clobbers_memory(node))
            hoisting->clobbers_memory = true;
        else if (node->kind == NODE_store)
            note_write(hoisting, node->access.location, node);
    }
}

/* As in `total[k] += x`: the one store that may write what the load reads is to that very place, later on every turn.
 */
static bool is_stored_for_next_turn(const struct hoisting *hoisting, const struct node *load,
                                    const struct node *store) {
    const struct basic_block *header = hoisting->loop->header;
    if (store == hoisting->entry || store->block->loop != hoisting->loop || load->type == TYPE_REF ||
        store->access.flags != 0 || !memory_is_same(load, store))
        return false;
    for (uint32_t i = 1; i < header->predecessor_count; i++)
        if (!block_dominates(store->block, header->predecessors[i]))
            return false;
    return node_dominates(load, store);
}

/* The load is made once, before the loop, and from then on its value goes round in a phi. The store stays. */
static void carry_round(struct hoisting *hoisting, struct node *load, const struct node *store) {
    struct graph *graph = hoisting->graph;
    struct basic_block *header = hoisting->loop->header;
    struct node *phi = phi_new(graph, header, load->type, header->predecessor_count);
    struct node *first = node_new(graph, load), *next = node_current(stored_value(store));
    node_insert(first, hoisting->entry->block, hoisting->entry);
    if (load->access.type != load->type) {
        struct node sketch = NODE(convert, TYPE_INT, next);
        sketch.element_type = load->access.type == TYPE_BOOLEAN ? TYPE_BYTE : load->access.type;
        node_insert(next = node_new(graph, &sketch), store->block, store->next);
    }
    for (; phi->input_count < header->predecessor_count; phi->input_count++)
        phi->inputs[phi->input_count] = phi->input_count == 0 ? first : next;
    node_replace(load, phi);
}

static bool may_move(const struct hoisting *hoisting, const struct node *node) {
    if (node->kind == NODE_guard)
        return hoisting->entry->state != NULL && !(guard_is_guess(node) && hoisting->entry->event == HISTORY_GUESSED) &&
               node->block->frequency >= GUARD_SHARE * hoisting->loop->header->frequency;
    if (node->kind == NODE_fact) /* A guard that its operands made needless. Any other fact marks a place. */
        return node->event != 0 && condition_folded((struct condition){node->relation, node_current(node->inputs[0]),
                                                                       node_current(node->inputs[1])}) == TRUTH_ALWAYS;
    if (node->kind != NODE_load)
        return node->kind == NODE_pin || (node_traits(node) & NODE_PURE);
    unsigned flags = node->access.flags;
    const struct node *store = map_get(&hoisting->written, node->access.location);
    return !(flags & (ACCESS_VOLATILE | ACCESS_IN_PLACE | ACCESS_REFERENT)) &&
           (!hoisting->clobbers_memory || (flags & ACCESS_FINAL)) &&
           (store == NULL || is_stored_for_next_turn(hoisting, node, store));
}

static void try_hoisting(struct hoisting *hoisting, struct node *node) {
    if (!may_move(hoisting, node))
        return;
    node_update_inputs(node);
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(hoisting->loop, node->inputs[i]))
            return;
    const struct node *store = node->kind == NODE_load ? map_get(&hoisting->written, node->access.location) : NULL;
    if (store != NULL) {
        carry_round(hoisting, node, store);
        return;
    }
    struct basic_block *preheader = hoisting->entry->block;
    struct node *same = node->kind == NODE_load ? memory_find(&hoisting->hoisted, node) : NULL;
    if (same != NULL) {
        node_replace(node, same);
        return;
    }
    node_remove(node);
    node_insert(node, preheader, hoisting->entry);
    if (node->kind == NODE_load)
        memory_note(&hoisting->hoisted, node, node);
    if (node->kind == NODE_guard)
        guard_before_loop(hoisting->loop, node);
}

void hoist_from(struct graph *graph, const struct loop *loop) {
    struct hoisting hoisting = {.graph = graph, .loop = loop, .entry = loop_entry_of(loop)};
    struct basic_block **first = &graph->blocks.items[loop->header->id],
                       **end = &graph->blocks.items[loop->last_id + 1];
    for (struct basic_block **block = first; block < end; block++)
        if (loop_contains(loop, *block))
            note_writes(&hoisting, *block);
    for (struct basic_block **block = first; block < end; block++)
        if (loop_contains(loop, *block) && (*block)->frequency > hoisting.entry->block->frequency)
            FOR_EACH_NODE (node, *block)
                try_hoisting(&hoisting, node);
    map_free(&hoisting.written);
}

void hoist_invariants(struct compilation *compilation) {
    for (size_t i = 0; i < compilation->graph.loops.count; i++)
        hoist_from(&compilation->graph, compilation->graph.loops.items[i]);
}
