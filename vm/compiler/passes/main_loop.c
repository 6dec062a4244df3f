/* Choosing the loops that get a main loop, and the part of it that unrolling and vectorisation share. */
#include "vm/compiler/passes/main_loop.h"

/* A loop is worth the compile time if it makes this many turns, both when it is entered and for each call. */
static const float MIN_TURNS = 8;

static void map_value(void *context, struct node **value) {
    *value = main_loop_copy_of(context, *value);
}

struct node *main_loop_copy(const struct main_loop *main, const struct node *node) {
    struct arena *arena = &main->counted.graph->arena;
    struct node *copy = node_new(main->counted.graph, node);
    copy->block = NULL;
    for (uint32_t i = 0; i < copy->input_count; i++)
        copy->inputs[i] = main_loop_copy_of(main, copy->inputs[i]);
    for (struct frame_state **state = &copy->state; *state != NULL; state = &(*state)->caller) {
        *state = arena_copy(arena, *state, sizeof **state);
        (*state)->values = arena_copy(arena, (*state)->values, (*state)->count * sizeof *(*state)->values);
    }
    for (struct virtual_object **object = &copy->virtuals; *object != NULL; object = &(*object)->next)
        *object = arena_copy(arena, *object, sizeof **object + (*object)->field_count * sizeof *(*object)->fields);
    node_visit_state(copy, map_value, (void *)main);
    return copy;
}

struct node *main_loop_closed_limit(const struct main_loop *main) {
    const struct counted_loop *counted = &main->counted;
    int64_t greatest = counted->counter->type == TYPE_LONG ? INT64_MAX : INT32_MAX;
    return constant_of(counted->graph, counted->counter->type, counted->step > 0 ? ~greatest : greatest);
}

/* A counter that is strictly short of this has that many turns left. Where moving the limit would wrap, none is. */
static struct node *nearer_limit(const struct main_loop *main, struct node *limit, unsigned turns) {
    const struct counted_loop *counted = &main->counted;
    struct cursor at = cursor_before_loop(counted->graph, counted->loop);
    int64_t distance = (int64_t)(turns - 1) * abs(counted->step) - (counted->relation == RELATION_LE);
    distance = counted->step > 0 ? distance : -distance;
    struct node *closed = main_loop_closed_limit(main);
    struct condition would_wrap = {counted->step > 0 ? RELATION_LT : RELATION_GT, limit,
                                   cursor_with_constant(at, OPERATION_ADD, closed, distance)};
    return cursor_select(at, would_wrap, closed, cursor_with_constant(at, OPERATION_SUB, limit, distance));
}

/* Gives `to` a phi for each of the original header's, in the same order, whose first input is that one's copy. */
static void add_phis(struct main_loop *main, struct basic_block *to, uint32_t capacity) {
    const struct node *phi = main->counted.loop->header->first;
    while (phi->next->kind == NODE_phi)
        phi = phi->next;
    for (; phi != NULL; phi = phi->previous) {
        struct node *copy = phi_new(main->counted.graph, to, phi->type, capacity);
        if (phi->type == TYPE_INT) {
            copy->min = phi->min;
            copy->max = phi->max;
        }
    }
}

static void add_phi_inputs(struct main_loop *main, struct basic_block *to) {
    struct node *copy = to->first;
    for (struct node *phi = main->counted.loop->header->first; phi->kind == NODE_phi; phi = phi->next) {
        copy->inputs[copy->input_count++] = main->copies[phi->id];
        copy = copy->next;
    }
}

struct basic_block *main_loop_open(struct main_loop *main, struct node *limit, unsigned turns) {
    struct graph *graph = main->counted.graph;
    struct basic_block *original = main->counted.loop->header, *preheader = original->predecessors[0];
    limit = nearer_limit(main, limit, turns);
    main->share = 1.0F / (float)turns;
    main->header = preheader->successors[0] = block_new(graph, preheader, original->frequency * main->share);
    add_phis(main, main->header, 2);
    struct node *node = original->first;
    for (struct node *copy = main->header->first; copy != NULL; copy = copy->next, node = node->next) {
        copy->inputs[copy->input_count++] = node->inputs[0];
        main->copies[node->id] = copy;
    }
    CHECK(node->kind == NODE_poll);
    node_insert(main_loop_copy(main, node), main->header, NULL);
    main->counter =
        affine_value(&main->counted, (struct cursor){graph, main->header}, main->counted.counter, main->copies);
    struct node branch = NODE(branch, TYPE_VOID, main->counter, limit);
    branch.relation = main->counted.step > 0 ? RELATION_LT : RELATION_GT;
    block_end(graph, main->header, &branch, 2);
    main->header->successors[1]->frequency = preheader->frequency;
    main_loop_leave(main, main->header->successors[1]);
    return main->header->successors[0];
}

void main_loop_leave(struct main_loop *main, struct basic_block *block) {
    struct node **values = GRAPH_ARRAY(main->counted.graph, struct node *, main->phi_count), **value = values;
    for (struct node *phi = main->counted.loop->header->first; phi->kind == NODE_phi; phi = phi->next)
        *value++ = main->copies[phi->id];
    VECTOR_PUSH(&main->exits, (struct main_exit){block, values});
}

void main_loop_precede(const struct main_loop *main, struct basic_block *block) {
    struct node jump = NODE(jump, TYPE_VOID);
    block_end(main->counted.graph, block, &jump, 0);
    block->successors[block->successor_count++] = main->counted.loop->header;
    main->counted.loop->header->predecessors[0] = block;
}

/* The exits meet in the original's new preheader. */
static void join_exits(struct main_loop *main) {
    struct graph *graph = main->counted.graph;
    struct basic_block *original = main->counted.loop->header, *ways[main->exits.count];
    for (size_t i = 0; i < main->exits.count; i++)
        ways[i] = main->exits.items[i].block;
    struct basic_block *join = blocks_join(graph, ways, main->exits.count, original->predecessors[0]->frequency);
    uint32_t position = 0;
    for (struct node *phi = original->first; phi->kind == NODE_phi; phi = phi->next, position++) {
        struct node *values[main->exits.count];
        for (size_t i = 0; i < main->exits.count; i++)
            values[i] = main->exits.items[i].values[position];
        phi->inputs[0] = values_join(graph, join, values, main->exits.count);
    }
    main_loop_precede(main, join);
    VECTOR_FREE(&main->exits);
}

void main_loop_close(struct main_loop *main, struct basic_block *block) {
    block_add_jump(main->counted.graph, block, main->header);
    add_phi_inputs(main, main->header);
    join_exits(main);
}

bool main_loop_is_worthwhile(const struct main_loop *main) {
    return compiler_options.stress_seed != 0 ||
           (main_loop_expects(main, MIN_TURNS) && main->counted.loop->header->frequency >= MIN_TURNS);
}

void main_loop_leave_over(const struct main_loop *main, float turns) {
    float share = fminf((1 + turns) / loop_expected_turns(main->counted.loop), 1);
    FOR_EACH_LOOP_BLOCK (block, main->counted.graph, main->counted.loop)
        block->frequency *= share;
}

static void try_adding_main_loop(struct main_loop *main) {
    if (!main_loop_is_worthwhile(main))
        return;
    if (!compiler_options.vectorizes || !vectorize_loop(main))
        unroll_loop(main);
}

/* Offers each plain counted loop to `rewrite`, which may add blocks in front of it and make its own unreachable.
 * Returns whether it added any. */
static bool rewrite_loops(struct graph *graph, void (*rewrite)(struct main_loop *main)) {
    size_t old_count = graph->blocks.count;
    struct node **copies = NULL;
    /* By block: where the blocks that belong in front of it start and end in the list. */
    struct span {
        size_t start, end;
    } *in_front = GRAPH_ARRAY(graph, struct span, old_count);
    for (size_t i = 0; i < graph->loops.count; i++) {
        const struct loop *loop = graph->loops.items[i];
        struct main_loop main = {0};
        if (!loop_is_plain(graph, loop) || !counted_loop_find(&main.counted, graph, loop) ||
            !is_invariant(loop, main.counted.limit))
            continue;
        main.copies = copies = copies != NULL ? copies : GRAPH_ARRAY(graph, struct node *, graph->node_count);
        for (const struct node *phi = loop->header->first; phi->kind == NODE_phi; phi = phi->next)
            main.phi_count++;
        in_front[loop->header->id].start = graph->blocks.count;
        rewrite(&main);
        in_front[loop->header->id].end = graph->blocks.count;
    }
    if (graph->blocks.count == old_count)
        return false;
    struct basic_block **order = GRAPH_ARRAY(graph, struct basic_block *, graph->blocks.count), **end = order;
    for (size_t i = 0; i < old_count; i++) {
        for (size_t added = in_front[i].start; added < in_front[i].end; added++)
            *end++ = graph->blocks.items[added];
        if (!graph->blocks.items[i]->is_unreachable)
            *end++ = graph->blocks.items[i];
    }
    graph->blocks.count = (size_t)(end - order);
    graph_reorder(graph, order);
    graph_find_loops(graph);
    return true;
}

bool unroll_constant_loops(struct compilation *compilation) {
    return rewrite_loops(&compilation->graph, unroll_fully);
}

bool unswitch_loops(struct compilation *compilation) {
    return rewrite_loops(&compilation->graph, unswitch_loop);
}

void add_main_loops(struct compilation *compilation) {
    rewrite_loops(&compilation->graph, try_adding_main_loop);
}
