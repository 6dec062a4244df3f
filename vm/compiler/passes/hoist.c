/* Loop-invariant code motion. A node moves to the loop's preheader once its inputs are all outside the loop; a load
 * only if nothing in the loop may write what it reads. A guard that moves is a speculation: it may fail before a loop
 * that would never have reached it. Inner loops go first, so that a node can move out of several. */
#include "vm/compiler/passes/passes.h"

#include "vm/code/profile.h"
#include "vm/compiler/ir/memory.h"
#include "vm/compiler/ir/values.h"

/* A guard moves only from a block that at least this share of the turns run. */
static const float GUARD_SHARE = 0.3F;

struct hoisting {
    struct graph *graph;
    const struct loop *loop;
    struct node *entry;
    bool clobbers_memory;
    struct map written;          /* the locations that the loop stores to */
    struct known_memory hoisted; /* the loads that have moved */
};

static bool is_guess(const struct node *guard) {
    return guard->event & (HISTORY_UNTAKEN | HISTORY_CLASS | HISTORY_GUESSED);
}

void guard_before_loop(const struct loop *loop, struct node *guard) {
    const struct node *entry = loop_entry_of(loop);
    guard->state = entry->state;
    guard->virtuals = entry->virtuals;
    guard->event = is_guess(guard) ? HISTORY_GUESSED : HISTORY_HOISTED;
}

static void note_writes(struct hoisting *hoisting, const struct basic_block *block) {
    FOR_EACH_NODE (node, block) {
        if (node_clobbers_memory(node))
            hoisting->clobbers_memory = true;
        else if (node->kind == NODE_store)
            map_put(&hoisting->written, node->access.location, node);
    }
}

static bool may_move(const struct hoisting *hoisting, const struct node *node) {
    if (node->kind == NODE_guard)
        return hoisting->entry->state != NULL && !(is_guess(node) && hoisting->entry->event == HISTORY_GUESSED) &&
               node->block->frequency >= GUARD_SHARE * hoisting->loop->header->frequency;
    if (node->kind != NODE_load)
        return node->kind == NODE_pin || (node_traits(node) & NODE_PURE);
    unsigned flags = node->access.flags;
    return !(flags & (ACCESS_VOLATILE | ACCESS_IN_PLACE | ACCESS_REFERENT)) &&
           (!hoisting->clobbers_memory || (flags & ACCESS_FINAL)) &&
           map_get(&hoisting->written, node->access.location) == NULL;
}

static void try_hoisting(struct hoisting *hoisting, struct node *node) {
    if (!may_move(hoisting, node))
        return;
    node_update_inputs(node);
    for (uint32_t i = 0; i < node->input_count; i++)
        if (!is_invariant(hoisting->loop, node->inputs[i]))
            return;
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
