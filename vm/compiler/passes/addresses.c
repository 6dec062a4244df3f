/* Cheaper addresses for the elements that an inner loop reads and writes.
 *
 * An array's reference is decoded once, before the loop. That `address` is the only kind of raw pointer that lives
 * across a safepoint, and only across a poll, whose slow path turns it back into a reference for the collector.
 *
 * Indices that differ by a constant, as in a[i] and a[i + 1], share one register. That needs the shared index not to be
 * negative, which holds once it has been used as an index. */
#include "vm/compiler/passes/counted.h"

#include "vm/heap/access.h"

enum { MAX_SHARED = 8 };
static const float MIN_TURNS = 2;

struct sharing {
    struct graph *graph;
    const struct loop *loop;
    const struct node *accesses[MAX_SHARED]; /* that have kept their index */
    struct node *addresses[MAX_SHARED];
    unsigned access_count, address_count;
};

static bool try_index(struct node *access, struct node *index) {
    int32_t difference;
    if (!differ_by_constant(index, access->inputs[1], &difference))
        return false;
    access->inputs[1] = index;
    access->access.offset_bytes += difference * (1 << type_size_shift(access->access.type));
    return true;
}

static void share_index(struct sharing *sharing, struct node *access) {
    for (struct node *phi = sharing->loop->header->first; phi->kind == NODE_phi; phi = phi->next)
        if (phi->type == TYPE_INT && phi->min >= 0 && try_index(access, phi))
            return;
    for (unsigned i = 0; i < sharing->access_count && i < MAX_SHARED; i++)
        if (block_dominates(sharing->accesses[i]->block, access->block) &&
            try_index(access, sharing->accesses[i]->inputs[1]))
            return;
    sharing->accesses[sharing->access_count++ % MAX_SHARED] = access;
}

static struct node *decoded(struct sharing *sharing, struct node *array) {
    for (unsigned i = 0; i < sharing->address_count; i++)
        if (sharing->addresses[i]->inputs[0] == array)
            return sharing->addresses[i];
    if (sharing->address_count == MAX_SHARED)
        return array;
    struct cursor at = cursor_before_loop(sharing->graph, sharing->loop);
    struct node sketch = NODE(address, TYPE_LONG, array), *address = node_new(at.graph, &sketch);
    node_insert(address, at.block, at.next);
    return sharing->addresses[sharing->address_count++] = address;
}

/* A barrier may need the array's reference, or take the slot's card from it. */
static bool is_plain_element_access(const struct node *node) {
    if ((node->kind != NODE_load && node->kind != NODE_store) || node->inputs[0]->type != TYPE_REF ||
        access_index(node) == NULL || access_index(node)->type != TYPE_INT)
        return false;
    return node->access.type != TYPE_REF || (node->kind == NODE_load && !(heap_barriers.kinds & BARRIER_CALL_READ));
}

void share_addresses(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    for (size_t i = 0; i < graph->loops.count; i++) {
        struct sharing sharing = {graph, graph->loops.items[i]};
        if (!loop_is_plain(graph, sharing.loop))
            continue;
        bool decodes = loop_expected_turns(sharing.loop) >= MIN_TURNS;
        FOR_EACH_LOOP_BLOCK (block, graph, sharing.loop)
            FOR_EACH_NODE (node, block) {
                if (!is_plain_element_access(node))
                    continue;
                if (!node_is_constant(node->inputs[1]))
                    share_index(&sharing, node);
                if (decodes && is_invariant(sharing.loop, node->inputs[0]))
                    node->inputs[0] = decoded(&sharing, node->inputs[0]);
            }
    }
}
