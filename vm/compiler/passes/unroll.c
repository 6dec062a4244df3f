/* Unrolling: a main loop with several copies of the original's body, which lack the test of the counter. A load that an
 * earlier copy has made or stored is not made again.
 *
 * A copy that would leave the loop in another way goes to the original, which runs that turn again and so leaves. That
 * is right only if the turn has stored nothing yet. */
#include "vm/compiler/passes/main_loop.h"

#include "vm/compiler/ir/memory.h"

enum { MAX_COPIES = 8, MAX_CONSTANT_TURNS = 16, REFERENCE_STORE_NODES = 8, DIVISION_NODES = 30 };

/* The end of a copied block. The block is NULL if this turn cannot get there. */
struct way {
    struct basic_block *block;
    struct known_memory memory;
};

struct unrolling {
    struct main_loop *main;
    struct graph *graph;
    const struct loop *loop;
    struct map ways; /* from each of the original's blocks */
    struct way now;
    const struct node *decided; /* a branch that is known to take */
    int decided_side;           /* this successor */
    bool has_pins;              /* Then a value is copied as it is, for `simplify` to fold. */
};

static unsigned weight_of(const struct node *node) {
    if (node->kind == NODE_store && node->access.type == TYPE_REF)
        return REFERENCE_STORE_NODES;
    if ((node->kind == NODE_arithmetic && (node->operation == OPERATION_DIV || node->operation == OPERATION_REM)) ||
        (node->kind == NODE_function && node->function == FUNCTION_SQRT))
        return DIVISION_NODES; /* Beside it, the loop's own cost is nothing. */
    return node->kind != NODE_phi && node->kind != NODE_jump && node->kind != NODE_poll && node->kind != NODE_pin &&
           node->kind != NODE_fact;
}

static bool leaves(const struct loop *loop, const struct node *node) {
    return node->kind == NODE_branch &&
           !(loop_contains(loop, node->block->successors[0]) && loop_contains(loop, node->block->successors[1]));
}

/* The size of the body, or 0 if it cannot be copied. */
static unsigned measure(const struct counted_loop *counted, bool may_leave) {
    unsigned size = 0;
    bool has_stored = false;
    FOR_EACH_LOOP_BLOCK (block, counted->graph, counted->loop)
        FOR_EACH_NODE (node, block) {
            if (node == counted->test)
                continue;
            has_stored |= node->kind == NODE_store;
            if ((leaves(counted->loop, node) && (has_stored || !may_leave)) || node->kind == NODE_switch ||
                node_clobbers_memory(node) || (node->kind == NODE_load && (node->access.flags & ~ACCESS_FINAL)))
                return 0;
            size += weight_of(node);
        }
    return size;
}

static struct way *way_out_of(struct unrolling *unrolling, const struct basic_block *original) {
    struct way *way = map_get(&unrolling->ways, original);
    if (way == NULL)
        map_put(&unrolling->ways, original, way = GRAPH_ARRAY(unrolling->graph, struct way, 1));
    return way;
}

static bool has_constant(const struct node *node, enum operation operation) {
    return node->kind == NODE_arithmetic && node->operation == operation && !type_is_floating(node->type) &&
           node_current(node->inputs[1])->kind == NODE_constant;
}

static uint64_t constant_in(const struct node *node) {
    return node_current(node->inputs[1])->bits;
}

/* Sums and products with constants are taken from the phi, not from the last copy, which then need not be waited for.
 * So it is with a counter, and with a linear congruential generator. */
static struct node *from_phi(struct cursor at, const struct node *node) {
    struct node *last = node->inputs[0];
    if (!has_constant(last, OPERATION_ADD))
        return NULL;
    struct node *inner = node_current(last->inputs[0]);
    if (has_constant(node, OPERATION_ADD))
        return cursor_with_constant(at, OPERATION_ADD, inner, (int64_t)(constant_in(last) + constant_in(node)));
    if (!has_constant(node, OPERATION_MUL) || !has_constant(inner, OPERATION_MUL))
        return NULL;
    struct node *product = cursor_with_constant(at, OPERATION_MUL, node_current(inner->inputs[0]),
                                                (int64_t)(constant_in(inner) * constant_in(node)));
    return cursor_with_constant(at, OPERATION_ADD, product, (int64_t)(constant_in(last) * constant_in(node)));
}

static struct node *copy_value(struct unrolling *unrolling, const struct node *node) {
    struct node *inputs[node->input_count];
    for (uint32_t i = 0; i < node->input_count; i++)
        inputs[i] = main_loop_copy_of(unrolling->main, node->inputs[i]);
    struct node sketch = node_sketch(node->kind, node->type, inputs, node->input_count);
    sketch.variant = node->variant;
    struct node *value = from_phi((struct cursor){unrolling->graph, unrolling->now.block}, &sketch);
    return value != NULL ? value : value_add(unrolling->graph, sketch, unrolling->now.block, NULL);
}

static struct node *copy_effect(struct unrolling *unrolling, const struct node *node) {
    struct known_memory *memory = &unrolling->now.memory;
    struct node *copy = main_loop_copy(unrolling->main, node);
    struct node *known = node->kind == NODE_load && node->type != TYPE_REF ? memory_find(memory, copy) : NULL;
    if (known != NULL)
        return known;
    node_insert(copy, unrolling->now.block, NULL);
    if (node->kind == NODE_load) {
        memory_note(memory, copy, copy);
    } else if (node->kind == NODE_store) {
        struct cursor at = {unrolling->graph, unrolling->now.block};
        enum type type = node->access.type;
        memory_note(memory, copy, cursor_convert(at, stored_value(copy), type == TYPE_BOOLEAN ? TYPE_BYTE : type));
    }
    return copy;
}

/* The induction variables are computed on the way out, so that the turns that stay need not. */
static void copy_exit(struct unrolling *unrolling, struct basic_block *block) {
    struct main_loop *main = unrolling->main;
    main_loop_leave(main, block);
    struct node **values = main->exits.items[main->exits.count - 1].values;
    for (struct node **value = values; value < values + main->phi_count; value++)
        if (has_constant(*value, OPERATION_ADD))
            node_insert(*value = node_new(unrolling->graph, *value), block, NULL);
}

/* The successor that the copy of the branch would take, or -1 if that is not known. */
static int known_side(const struct unrolling *unrolling, const struct node *branch) {
    if (branch == unrolling->main->counted.test)
        return !loop_contains(unrolling->loop, branch->block->successors[0]);
    if (branch == unrolling->decided)
        return unrolling->decided_side;
    struct condition condition = {branch->relation, main_loop_copy_of(unrolling->main, branch->inputs[0]),
                                  main_loop_copy_of(unrolling->main, branch->inputs[1])};
    if (condition.left->kind != NODE_constant || condition.right->kind != NODE_constant ||
        leaves(unrolling->loop, branch))
        return -1;
    return condition_folded(condition) == TRUTH_NEVER;
}

/* Until a successor is copied, its way out holds the way into it. */
static void copy_branch(struct unrolling *unrolling, const struct node *branch) {
    struct basic_block *from = unrolling->now.block;
    int side = from == NULL ? 0 : known_side(unrolling, branch);
    if (side < 0)
        block_end(unrolling->graph, from, main_loop_copy(unrolling->main, branch), 2);
    for (int i = 0; i < 2; i++) {
        const struct basic_block *original = branch->block->successors[i];
        unrolling->now.block = side < 0 ? from->successors[i] : side == i ? from : NULL;
        if (side < 0)
            unrolling->now.block->frequency = original->frequency * unrolling->main->share;
        if (loop_contains(unrolling->loop, original))
            *way_out_of(unrolling, original) = unrolling->now;
        else if (side < 0)
            copy_exit(unrolling, unrolling->now.block);
    }
}

/* Joins the copies of the block's predecessors from `first` on, and copies its phis, all at once. */
static void copy_join(struct unrolling *unrolling, const struct basic_block *original, uint32_t first) {
    struct basic_block *ways[original->predecessor_count];
    uint32_t positions[original->predecessor_count], count = 0, phi_count = 0;
    unrolling->now.block = NULL;
    for (uint32_t i = first; i < original->predecessor_count; i++) {
        const struct way *way = way_out_of(unrolling, original->predecessors[i]);
        if (way->block == NULL)
            continue;
        if (count == 0)
            unrolling->now = *way;
        else
            memory_meet(&unrolling->now.memory, &way->memory);
        positions[count] = i;
        ways[count++] = way->block;
    }
    if (count == 0)
        return;
    unrolling->now.block = blocks_join(unrolling->graph, ways, count, original->frequency * unrolling->main->share);
    for (const struct node *phi = original->first; phi->kind == NODE_phi; phi = phi->next)
        phi_count++;
    struct node *joined[phi_count + 1], *values[count], **next = joined;
    for (const struct node *phi = original->first; phi->kind == NODE_phi; phi = phi->next) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = main_loop_copy_of(unrolling->main, phi->inputs[positions[i]]);
        *next++ = values_join(unrolling->graph, unrolling->now.block, values, count);
    }
    next = joined;
    for (const struct node *phi = original->first; phi->kind == NODE_phi; phi = phi->next)
        unrolling->main->copies[phi->id] = *next++;
}

static bool may_fold(const struct unrolling *unrolling, const struct node *node) {
    for (uint32_t i = 0; unrolling->has_pins && i < node->input_count; i++)
        if (main_loop_copy_of(unrolling->main, node->inputs[i])->kind != NODE_constant)
            return false;
    return node_traits(node) & NODE_PURE;
}

static void copy_turn(struct unrolling *unrolling) {
    struct main_loop *main = unrolling->main;
    FOR_EACH_LOOP_BLOCK (block, unrolling->graph, unrolling->loop) {
        if (block->predecessors[0]->last->kind == NODE_branch)
            unrolling->now = *way_out_of(unrolling, block);
        else if (block != unrolling->loop->header)
            copy_join(unrolling, block, 0);
        for (const struct node *node = block->first; unrolling->now.block != NULL && node != block->last;
             node = node->next)
            if (node->kind != NODE_phi && node->kind != NODE_poll && node != main->counted.test)
                main->copies[node->id] =
                    may_fold(unrolling, node) ? copy_value(unrolling, node) : copy_effect(unrolling, node);
        if (block->last->kind == NODE_branch)
            copy_branch(unrolling, block->last);
        else
            *way_out_of(unrolling, block) = unrolling->now;
    }
    copy_join(unrolling, unrolling->loop->header, 1);
}

void unroll_loop(struct main_loop *main) {
    const struct counted_loop *counted = &main->counted;
    unsigned size = measure(counted, true), turns = MAX_COPIES;
    while (turns > 1 && (turns * size > compiler_options.unroll_limit || !main_loop_expects(main, 2 * (float)turns)))
        turns /= 2;
    if (size == 0 || turns == 1)
        return;
    struct unrolling unrolling = {main, counted->graph, counted->loop};
    unrolling.now.block = main_loop_open(main, counted->limit, turns);
    for (unsigned turn = 0; turn < turns; turn++)
        copy_turn(&unrolling);
    main_loop_close(main, unrolling.now.block);
    main_loop_leave_over(main, (float)turns / 2);
    map_free(&unrolling.ways);
}

static const struct node *invariant_branch(const struct counted_loop *counted) {
    FOR_EACH_LOOP_BLOCK (block, counted->graph, counted->loop) {
        const struct node *branch = block->last;
        if (branch->kind == NODE_branch && branch->relation < RELATION_LIMIT && !leaves(counted->loop, branch) &&
            !type_is_floating(branch->inputs[0]->type) && is_invariant(counted->loop, branch->inputs[0]) &&
            is_invariant(counted->loop, branch->inputs[1]) && 2 * block->frequency > counted->loop->header->frequency)
            return branch;
    }
    return NULL;
}

void unswitch_loop(struct main_loop *main) {
    const struct counted_loop *counted = &main->counted;
    const struct node *branch = main_loop_is_worthwhile(main) ? invariant_branch(counted) : NULL;
    unsigned size = branch == NULL ? 0 : measure(counted, true);
    if (size == 0 || 2 * size > compiler_options.unroll_limit)
        return;
    for (int side = 0; side < 2; side++) {
        struct node *limits[2] = {counted->limit, main_loop_closed_limit(main)};
        struct node *limit = cursor_select(cursor_before_loop(counted->graph, counted->loop), node_condition(branch),
                                           limits[side], limits[!side]);
        struct unrolling unrolling = {main, counted->graph, counted->loop, .decided = branch, .decided_side = side};
        /* A test of <= becomes one of <, which leaves the last turn to the original. */
        unrolling.now.block = main_loop_open(main, limit, 1 + (counted->relation == RELATION_LE));
        copy_turn(&unrolling);
        main_loop_close(main, unrolling.now.block);
        map_free(&unrolling.ways);
    }
    main_loop_leave_over(main, 0);
}

/* 0 unless that is known, and small. */
static unsigned constant_turns(const struct counted_loop *counted) {
    const struct node *limit = node_unpinned(counted->limit), *first = counted->counter;
    if (first->kind != NODE_phi || first->type != TYPE_INT || limit->kind != NODE_constant ||
        (first = node_unpinned(first->inputs[0]))->kind != NODE_constant)
        return 0;
    enum relation relation = counted->step < 0 ? relation_mirrored(counted->relation) : counted->relation;
    int32_t counter = (int32_t)first->bits;
    for (unsigned turns = 0; turns <= MAX_CONSTANT_TURNS; turns++) {
        if (!integers_relate(relation, counter, node_integer(limit)))
            return turns;
        counter = int_arithmetic(OPERATION_ADD, counter, counted->step);
    }
    return 0;
}

/* The header stays, as the turn that fails the test. */
static void drop_loop(const struct main_loop *main) {
    const struct counted_loop *counted = &main->counted;
    struct basic_block *header = counted->loop->header;
    FOR_EACH_LOOP_BLOCK (block, counted->graph, counted->loop)
        block->is_unreachable = block != header;
    while (header->first->kind == NODE_phi)
        node_replace(header->first, main->copies[header->first->id]);
    node_remove(header->first); /* the poll */
    counted->test->kind = NODE_jump;
    counted->test->input_count = 0;
    header->successors[0] = header->successors[header->successors[0]->is_unreachable];
    header->successor_count = header->predecessor_count = 1;
    header->frequency = header->successors[0]->frequency = header->predecessors[0]->frequency;
}

void unroll_fully(struct main_loop *main) {
    const struct counted_loop *counted = &main->counted;
    struct basic_block *header = counted->loop->header, *preheader = header->predecessors[0];
    unsigned turns = counted->test == header->last ? constant_turns(counted) : 0;
    unsigned size = turns == 0 ? 0 : measure(counted, false);
    if (size == 0 || turns * size > 2 * compiler_options.unroll_limit)
        return;
    main->share =
        preheader->frequency / header->successors[!loop_contains(counted->loop, header->successors[0])]->frequency;
    struct unrolling unrolling = {main, counted->graph, counted->loop, .has_pins = true};
    unrolling.now.block = preheader->successors[0] = block_new(counted->graph, preheader, preheader->frequency);
    for (struct node *phi = header->first; phi->kind == NODE_phi; phi = phi->next)
        main->copies[phi->id] = node_current(phi->inputs[0]);
    for (unsigned turn = 0; turn < turns; turn++)
        copy_turn(&unrolling);
    main_loop_precede(main, unrolling.now.block);
    drop_loop(main);
    map_free(&unrolling.ways);
}
