/* Range-check elimination, for counted loops: those with an int that changes by a constant each turn, and that is
 * tested against a limit before each change. Where that test has passed, the counter lies between its first value and
 * the limit. An index that is the counter plus an invariant is then in range on every turn if it is at those two ends,
 * which one guard before the loop tests. The ends are computed in longs, so that they cannot wrap. */
#include "vm/compiler/passes/passes.h"

#include "vm/compiler/ir/values.h"

static const float GUARD_SHARE = 0.3F; /* of the turns, that a check must be on to be worth a guard before the loop */

struct counter {
    struct graph *graph;
    const struct loop *loop;
    struct node *phi, *first;
    int32_t step;
    struct node *test, *limit; /* the fact that it has not passed the limit */
    bool reaches_limit;        /* the test is <= or >= */
    bool is_guarded;           /* it is known not to wrap */
};

static bool find_step(struct counter *counter) {
    struct node *phi = counter->phi, *next = node_unpinned(phi->inputs[1]);
    for (uint32_t i = 2; i < phi->input_count; i++)
        if (node_unpinned(phi->inputs[i]) != next)
            return false;
    if (phi->type != TYPE_INT || next->kind != NODE_arithmetic || next->operation != OPERATION_ADD ||
        node_unpinned(next->inputs[0]) != phi || node_current(next->inputs[1])->kind != NODE_constant)
        return false;
    counter->first = node_current(phi->inputs[0]);
    counter->step = (int32_t)node_current(next->inputs[1])->bits;
    return counter->step != 0;
}

static bool is_limit_test(struct counter *counter, struct node *fact) {
    if (fact->kind != NODE_fact && !(fact->kind == NODE_guard && fact->relation != RELATION_BELOW))
        return false;
    node_update_inputs(fact);
    bool is_on_right = node_unpinned(fact->inputs[1]) == counter->phi;
    if (fact->relation >= RELATION_BELOW || (!is_on_right && node_unpinned(fact->inputs[0]) != counter->phi))
        return false;
    enum relation relation = is_on_right ? relation_mirrored(fact->relation) : fact->relation;
    if (counter->step < 0)
        relation = relation_mirrored(relation);
    counter->test = fact;
    counter->limit = fact->inputs[!is_on_right];
    counter->reaches_limit = relation == RELATION_LE;
    return relation == RELATION_LT || relation == RELATION_LE;
}

/* Searches the blocks that every turn runs, and takes the earliest test. */
static bool find_limit(struct counter *counter) {
    struct basic_block *header = counter->loop->header, *block = header->predecessors[1];
    for (uint32_t i = 2; i < header->predecessor_count; i++)
        block = common_dominator(block, header->predecessors[i]);
    struct counter found = {0};
    for (; block != header->dominator; block = block->dominator)
        for (struct node *node = block->last; node != NULL; node = node->previous)
            if (is_limit_test(counter, node))
                found = *counter;
    *counter = found;
    return found.test != NULL;
}

static struct node *add_before_loop(const struct counter *counter, struct node sketch) {
    struct node *entry = loop_entry_of(counter->loop);
    return value_add(counter->graph, sketch, entry->block, entry);
}

static struct node *widened(const struct counter *counter, struct node *value) {
    struct node sketch = NODE(convert, TYPE_LONG, value);
    sketch.element_type = TYPE_LONG;
    return add_before_loop(counter, sketch);
}

static struct node *combined(const struct counter *counter, enum operation operation, struct node *a, struct node *b) {
    struct node sketch = NODE(arithmetic, TYPE_LONG, a, b);
    sketch.operation = operation;
    return add_before_loop(counter, sketch);
}

static struct node *plus(const struct counter *counter, struct node *value, int64_t amount) {
    return combined(counter, OPERATION_ADD, value, constant_of(counter->graph, TYPE_LONG, amount));
}

/* How far from the limit the last value that passes the test can be. */
static int last_offset(const struct counter *counter) {
    return counter->reaches_limit ? 0 : counter->step > 0 ? -1 : 1;
}

/* Guards that `margin` is not negative, or else that the loop's test fails at once. */
static void require_natural(const struct counter *counter, struct node *margin) {
    struct node *first = widened(counter, counter->first);
    struct node *last = plus(counter, widened(counter, counter->limit), last_offset(counter));
    struct node *span = counter->step > 0 ? combined(counter, OPERATION_SUB, last, first)
                                          : combined(counter, OPERATION_SUB, first, last);
    struct node *not_span = combined(counter, OPERATION_XOR, span, constant_of(counter->graph, TYPE_LONG, -1));
    struct node sketch = NODE(guard, TYPE_VOID, combined(counter, OPERATION_AND, margin, not_span),
                              constant_of(counter->graph, TYPE_LONG, 0));
    sketch.relation = RELATION_GE;
    struct node *entry = loop_entry_of(counter->loop), *guard = node_new(counter->graph, &sketch);
    guard_before_loop(counter->loop, guard);
    node_insert(guard, entry->block, entry);
}

static bool cannot_wrap(const struct counter *counter) {
    int64_t furthest =
        (int64_t)(counter->step > 0 ? counter->limit->max : counter->limit->min) + last_offset(counter) + counter->step;
    return furthest >= INT32_MIN && furthest <= INT32_MAX;
}

static void require_no_wrap(struct counter *counter) {
    if (counter->is_guarded)
        return;
    counter->is_guarded = true;
    struct node *furthest =
        plus(counter, widened(counter, counter->limit), last_offset(counter) + (int64_t)counter->step);
    require_natural(counter, counter->step > 0 ? combined(counter, OPERATION_SUB,
                                                          constant_of(counter->graph, TYPE_LONG, INT32_MAX), furthest)
                                               : plus(counter, furthest, -(int64_t)INT32_MIN));
}

/* What the index adds to the counter, as a long; NULL if it is not of that form. */
static struct node *index_offset(const struct counter *counter, struct node *index) {
    struct node *zero = constant_of(counter->graph, TYPE_LONG, 0);
    index = node_unpinned(index);
    if (index == counter->phi)
        return zero;
    if (index->kind != NODE_arithmetic || (index->operation != OPERATION_ADD && index->operation != OPERATION_SUB) ||
        is_invariant(counter->loop, index))
        return NULL;
    node_update_inputs(index);
    unsigned side = index->operation == OPERATION_ADD && is_invariant(counter->loop, node_unpinned(index->inputs[0]));
    struct node *addend = node_unpinned(index->inputs[!side]);
    struct node *offset = is_invariant(counter->loop, addend) ? index_offset(counter, index->inputs[side]) : NULL;
    return offset == NULL ? NULL : combined(counter, index->operation, offset, widened(counter, addend));
}

static bool comes_after(const struct node *earlier, const struct node *node) {
    if (earlier->block != node->block)
        return block_dominates(earlier->block, node->block);
    while (node != NULL && node != earlier)
        node = node->previous;
    return node != NULL;
}

static void try_predicating(struct counter *counter, struct node *guard) {
    struct node *length = node_unpinned(guard->inputs[1]);
    if (!is_invariant(counter->loop, length) || !comes_after(counter->test, guard) ||
        guard->block->frequency < GUARD_SHARE * counter->loop->header->frequency)
        return;
    struct node *offset = index_offset(counter, guard->inputs[0]);
    if (offset == NULL)
        return;
    require_no_wrap(counter);
    struct node *first = widened(counter, counter->first);
    struct node *last = plus(counter, widened(counter, counter->limit), last_offset(counter));
    struct node *lowest = combined(counter, OPERATION_ADD, counter->step > 0 ? first : last, offset);
    struct node *highest = combined(counter, OPERATION_ADD, counter->step > 0 ? last : first, offset);
    struct node *room = combined(counter, OPERATION_SUB, plus(counter, widened(counter, length), -1), highest);
    require_natural(counter, combined(counter, OPERATION_OR, lowest, room));
    guard_to_fact(guard);
}

/* The usual `for (i = 0; i < a.length; i++)` needs no guard at all. */
static bool follows_from_test(const struct counter *counter, const struct node *guard) {
    return counter->step > 0 && !counter->reaches_limit && counter->phi->min >= 0 &&
           node_unpinned(guard->inputs[0]) == counter->phi &&
           node_unpinned(guard->inputs[1]) == node_unpinned(counter->limit) && comes_after(counter->test, guard);
}

static void eliminate_checks(struct counter *counter) {
    const struct loop *loop = counter->loop;
    counter->is_guarded = cannot_wrap(counter);
    if (counter->is_guarded && counter->step > 0)
        counter->phi->min = counter->first->min;
    else if (counter->is_guarded)
        counter->phi->max = counter->first->max;
    counter->limit = node_unpinned(counter->limit);
    bool may_predicate = is_invariant(loop, counter->limit) && loop_entry_of(loop)->state != NULL;
    for (uint32_t id = loop->header->id; id <= loop->last_id; id++) {
        struct basic_block *block = counter->graph->blocks.items[id];
        if (!loop_contains(loop, block))
            continue;
        FOR_EACH_NODE (node, block) {
            if (node->kind != NODE_guard || node->relation != RELATION_BELOW || node->inputs[0]->type != TYPE_INT)
                continue;
            if (follows_from_test(counter, node))
                guard_to_fact(node);
            else if (may_predicate)
                try_predicating(counter, node);
        }
    }
}

void eliminate_range_checks(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    for (size_t i = 0; i < graph->loops.count; i++) {
        const struct loop *loop = graph->loops.items[i];
        for (struct node *phi = loop->header->first; phi->kind == NODE_phi; phi = phi->next) {
            struct counter counter = {.graph = graph, .loop = loop, .phi = phi};
            if (find_step(&counter) && find_limit(&counter))
                eliminate_checks(&counter);
        }
    }
}
