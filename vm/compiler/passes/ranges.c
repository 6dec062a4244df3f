/* Range-check elimination, for counted loops. An affine index is in range on every turn if it is on the first and on
 * the last, which one guard before the loop tests. That is computed in longs, so that it cannot wrap.
 *
 * The same goes for any other guard that bounds an affine value, such as the tests that an iterator makes.
 *
 * Each requirement is a margin, a long that must not be negative. The bitwise or of margins is then one too. */
#include "vm/compiler/passes/counted.h"

#include "vm/code/profile.h"

static const float GUARD_SHARE = 0.3F; /* of the turns, that a check must be on to be worth a guard before the loop */
static const float MIN_TURNS = 3, MIN_TURNS_TO_GUESS = 8;
/* A larger constant is more likely to drop a sign than to be the size of a table. */
enum { MAX_TABLE_MASK = 0x3FFF };

struct predicate {
    struct counted_loop counted;
    struct cursor at;
    bool *is_fenced;        /* by block: see `note_fences` */
    struct node *last_turn; /* the last that passes the test, from 0; negative if none does */
    bool is_guess;
    struct node *always;    /* the margins that are required in any case */
    struct node *if_passed; /* and those that are only if some turn passes the test */
};

static struct node *widened(const struct predicate *predicate, struct node *value) {
    return cursor_convert(predicate->at, value, TYPE_LONG);
}

static void require(const struct predicate *predicate, struct node **margins, struct node *margin) {
    *margins = cursor_arithmetic(predicate->at, OPERATION_OR, *margins, margin);
}

static void require_int(struct predicate *predicate, struct node *value) {
    struct node *raised = cursor_with_constant(predicate->at, OPERATION_SUB, value, INT32_MIN);
    struct node *excess = cursor_with_constant(predicate->at, OPERATION_USHR, raised, 32);
    require(predicate, &predicate->always, cursor_arithmetic(predicate->at, OPERATION_NEG, excess, NULL));
}

/* How far past the limit the counter can be when it fails the test, with the step's sign. */
static int64_t overshoot(const struct counted_loop *counted) {
    return counted->relation == RELATION_LE ? counted->step : counted->step - (counted->step > 0 ? 1 : -1);
}

static bool cannot_wrap(const struct counted_loop *counted, const struct node *limit) {
    int64_t furthest = (counted->step > 0 ? limit->max : limit->min) + overshoot(counted);
    return furthest >= INT32_MIN && furthest <= INT32_MAX;
}

/* Also requires what makes that count right: that the counter reaches the limit without wrapping. */
static void count_turns(struct predicate *predicate) {
    const struct counted_loop *counted = &predicate->counted;
    struct cursor at = predicate->at;
    struct node *first = widened(predicate, affine_value(counted, at, counted->counter, NULL));
    struct node *limit = widened(predicate, node_unpinned(counted->limit));
    struct node *distance = counted->step > 0 ? cursor_arithmetic(at, OPERATION_SUB, limit, first)
                                              : cursor_arithmetic(at, OPERATION_SUB, first, limit);
    predicate->always = predicate->if_passed = constant_of(at.graph, TYPE_LONG, 0);
    if (counted->relation == RELATION_NE)
        require(predicate, &predicate->always, distance);
    if (counted->counter->type == TYPE_LONG) {
        require_int(predicate, first);
        require_int(predicate, limit);
    } else if (!cannot_wrap(counted, node_unpinned(counted->limit))) {
        require_int(predicate, cursor_with_constant(at, OPERATION_ADD, limit, overshoot(counted)));
    }
    int32_t step = abs(counted->step);
    struct node *rounded_up =
        cursor_with_constant(at, OPERATION_ADD, distance, step - (counted->relation != RELATION_LE));
    predicate->last_turn =
        cursor_with_constant(at, OPERATION_SUB, cursor_with_constant(at, OPERATION_DIV, rounded_up, step), 1);
}

/* That `index + excess` is less than the guard's length. */
static void require_room(struct predicate *predicate, struct node **margins, const struct node *guard,
                         struct node *index, struct node *excess) {
    struct cursor at = predicate->at;
    struct node *end = cursor_arithmetic(at, OPERATION_ADD, index, cursor_with_constant(at, OPERATION_ADD, excess, 1));
    require(predicate, margins,
            cursor_arithmetic(at, OPERATION_SUB, widened(predicate, node_unpinned(guard->inputs[1])), end));
}

/* The last turn that reaches the guard. `*margins` gets the set that its requirements belong to. */
static struct node *last_turn_at(struct predicate *predicate, const struct node *guard, struct node ***margins) {
    struct cursor at = predicate->at;
    if (predicate->last_turn == NULL)
        count_turns(predicate);
    *margins = &predicate->if_passed;
    if (node_dominates(predicate->counted.test, guard))
        return predicate->last_turn;
    *margins = &predicate->always; /* The turn that fails the test gets this far too. */
    struct node *zero = constant_of(at.graph, TYPE_LONG, 0),
                *next = cursor_with_constant(at, OPERATION_ADD, predicate->last_turn, 1);
    return cursor_select(at, (struct condition){RELATION_GT, next, zero}, next, zero);
}

static void predicate_check(struct predicate *predicate, const struct node *guard, struct node *stride) {
    struct cursor at = predicate->at;
    struct node **margins, *turn = last_turn_at(predicate, guard, &margins);
    struct node *start = affine_value(&predicate->counted, at, guard->inputs[0], NULL),
                *first = widened(predicate, start);
    struct node *change = cursor_arithmetic(at, OPERATION_MUL, turn, widened(predicate, stride));
    if (start->min < 0)
        require(predicate, margins, first);
    if (stride->max >= 0)
        require_room(predicate, margins, guard, first, change);
    if (stride->min < 0) {
        require(predicate, margins, cursor_arithmetic(at, OPERATION_ADD, first, change));
        require_room(predicate, margins, guard, first, constant_of(at.graph, TYPE_LONG, 0));
    }
}

static void add_guard(struct predicate *predicate) {
    struct cursor at = predicate->at;
    struct node *some_pass = cursor_with_constant(at, OPERATION_XOR, predicate->last_turn, -1); /* in its sign */
    require(predicate, &predicate->always, cursor_arithmetic(at, OPERATION_AND, predicate->if_passed, some_pass));
    struct node sketch = NODE(guard, TYPE_VOID, predicate->always, constant_of(at.graph, TYPE_LONG, 0));
    sketch.relation = RELATION_GE;
    struct node *guard = node_new(at.graph, &sketch);
    guard->event = predicate->is_guess ? HISTORY_GUESSED : 0;
    guard_before_loop(predicate->counted.loop, guard);
    node_insert(guard, at.block, at.next);
}

static bool is_moving(const struct counted_loop *counted, struct node *value) {
    return !is_invariant(counted->loop, node_unpinned(value)) && affine_stride(counted, value) != NULL;
}

/* A block is fenced if a branch on an induction variable leads to it, as in `if (i > 0) a[i - 1]`. Such a branch is
 * likely to be what keeps the index in range, so a guard for all turns would fail. */
static void note_fences(struct predicate *predicate, const struct basic_block *block) {
    const struct counted_loop *counted = &predicate->counted;
    const struct node *branch = block->predecessors[0]->last;
    predicate->is_fenced[block->id] =
        block != counted->loop->header &&
        (predicate->is_fenced[block->dominator->id] ||
         (branch->kind == NODE_branch && branch != counted->test &&
          (is_moving(counted, branch->inputs[0]) || is_moving(counted, branch->inputs[1]))));
}

/* An index that is masked by an invariant is in range if the mask is. */
static bool try_predicating_mask(struct predicate *predicate, const struct node *guard) {
    const struct node *index = node_unpinned(guard->inputs[0]);
    if (index->kind != NODE_arithmetic || index->operation != OPERATION_AND)
        return false;
    struct node *mask = node_unpinned(index->inputs[1]);
    mask = is_invariant(predicate->counted.loop, mask) ? mask : node_unpinned(index->inputs[0]);
    if (!is_invariant(predicate->counted.loop, mask) || (mask->kind == NODE_constant && mask->bits > MAX_TABLE_MASK))
        return false;
    if (predicate->last_turn == NULL)
        count_turns(predicate);
    mask = widened(predicate, mask);
    require(predicate, &predicate->always, mask);
    require_room(predicate, &predicate->always, guard, mask, constant_of(predicate->at.graph, TYPE_LONG, 0));
    return true;
}

static bool try_predicating_index(struct predicate *predicate, const struct node *guard) {
    if (!is_invariant(predicate->counted.loop, node_unpinned(guard->inputs[1])))
        return false;
    struct node *stride = affine_stride(&predicate->counted, guard->inputs[0]);
    if (stride == NULL)
        return try_predicating_mask(predicate, guard);
    predicate_check(predicate, guard, stride);
    return true;
}

/* The value is nearest to its bound on the first turn or on the last, if it does not wrap in between. */
static bool try_predicating_bound(struct predicate *predicate, const struct node *guard) {
    const struct counted_loop *counted = &predicate->counted;
    unsigned side = is_invariant(counted->loop, node_unpinned(guard->inputs[0]));
    struct node *bound = node_unpinned(guard->inputs[!side]), *stride;
    if (guard == counted->test || loop_entry_of(counted->loop)->event == HISTORY_GUESSED ||
        loop_expected_turns(counted->loop) < MIN_TURNS_TO_GUESS || !is_invariant(counted->loop, bound) ||
        (stride = affine_stride(counted, guard->inputs[side])) == NULL || stride->kind != NODE_constant)
        return false;
    struct cursor at = predicate->at;
    enum relation relation = side == 0 ? guard->relation : relation_mirrored(guard->relation);
    bool is_upper = relation == RELATION_LT || relation == RELATION_LE, approaches = is_upper == (stride->min > 0);
    struct node **margins, *turn = last_turn_at(predicate, guard, &margins);
    struct node *first = widened(predicate, affine_value(counted, at, guard->inputs[side], NULL));
    struct node *last =
        cursor_arithmetic(at, OPERATION_ADD, first, cursor_with_constant(at, OPERATION_MUL, turn, stride->min));
    struct node *pair[2] = {approaches ? last : first, widened(predicate, bound)};
    struct node *room = cursor_arithmetic(at, OPERATION_SUB, pair[is_upper], pair[!is_upper]);
    require(predicate, margins,
            cursor_with_constant(at, OPERATION_SUB, room, relation == RELATION_LT || relation == RELATION_GT));
    if (!approaches)
        require(predicate, margins,
                is_upper ? cursor_with_constant(at, OPERATION_SUB, last, INT32_MIN)
                         : cursor_arithmetic(at, OPERATION_SUB, constant_of(at.graph, TYPE_LONG, INT32_MAX), last));
    return predicate->is_guess = true;
}

static bool try_predicating(struct predicate *predicate, const struct node *guard) {
    if (predicate->is_fenced[guard->block->id] ||
        guard->block->frequency < GUARD_SHARE * predicate->counted.loop->header->frequency)
        return false;
    if (guard->relation == RELATION_BELOW)
        return try_predicating_index(predicate, guard);
    return guard->relation >= RELATION_LT && guard->relation <= RELATION_LE && try_predicating_bound(predicate, guard);
}

/* A counter that cannot wrap stays between its first value and the value that ends the loop. */
static void narrow_counter(const struct counted_loop *counted) {
    struct node *phi = counted->counter;
    const struct node *limit = counted->limit;
    if (phi->kind != NODE_phi || phi->type != TYPE_INT || counted->relation == RELATION_NE ||
        !cannot_wrap(counted, limit))
        return;
    const struct node *first = node_current(phi->inputs[0]);
    int32_t end = (int32_t)((counted->step > 0 ? limit->max : limit->min) + overshoot(counted));
    phi->min = counted->step < 0 && end < first->min ? end : first->min;
    phi->max = counted->step > 0 && end > first->max ? end : first->max;
}

/* The usual `for (i = 0; i < a.length; i++)` needs no guard at all. */
static bool is_implied_by_test(const struct counted_loop *counted, const struct node *guard) {
    return guard->relation == RELATION_BELOW && counted->step > 0 && counted->relation == RELATION_LT &&
           node_unpinned(guard->inputs[0]) == counted->counter && counted->counter->min >= 0 &&
           node_unpinned(guard->inputs[1]) == node_unpinned(counted->limit) && node_dominates(counted->test, guard);
}

static void eliminate_checks(struct predicate *predicate) {
    const struct counted_loop *counted = &predicate->counted;
    const struct loop *loop = counted->loop;
    narrow_counter(counted);
    bool may_predicate = is_invariant(loop, node_unpinned(counted->limit)) && loop_entry_of(loop)->state != NULL &&
                         loop_expected_turns(loop) >= MIN_TURNS;
    FOR_EACH_LOOP_BLOCK (block, counted->graph, loop) {
        if (may_predicate)
            note_fences(predicate, block);
        FOR_EACH_NODE (node, block)
            if (node->kind == NODE_guard && node->inputs[0]->type == TYPE_INT &&
                (is_implied_by_test(counted, node) || (may_predicate && try_predicating(predicate, node))))
                guard_to_fact(node);
    }
    if (predicate->last_turn != NULL)
        add_guard(predicate);
}

void eliminate_range_checks(struct compilation *compilation) {
    struct graph *graph = &compilation->graph;
    bool *is_fenced = GRAPH_ARRAY(graph, bool, graph->blocks.count);
    bool *has_new_guards = GRAPH_ARRAY(graph, bool, graph->blocks.count); /* by loop header */
    for (size_t i = 0; i < graph->loops.count; i++) {
        const struct loop *loop = graph->loops.items[i];
        if (has_new_guards[loop->header->id] && compiler_options.hoists)
            hoist_from(graph, loop);
        struct predicate predicate = {.at = cursor_before_loop(graph, loop), .is_fenced = is_fenced};
        if (counted_loop_find(&predicate.counted, graph, loop))
            eliminate_checks(&predicate);
        if (predicate.last_turn != NULL && loop->outer != NULL)
            has_new_guards[loop->outer->header->id] = true;
    }
}
