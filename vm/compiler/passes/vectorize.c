/* Vectorisation: a main loop that hands its turns, a batch at a time, to a `vector_loop`.
 *
 * A vector does one access for several turns before it does the next access for any. That changes the order of two
 * accesses only if the later one in the body touches, on an earlier turn, the element that the other touches. If that
 * cannot be ruled out here, it is tested before the loop, and the main loop is closed when it would happen. */
#include "vm/compiler/passes/main_loop.h"

#include "vm/compiler/passes/lanes.h"
#include "vm/compiler/x86/machine.h"

/* A batch is what runs between two polls. Fewer turns than the least are quicker one by one. */
enum { BATCH_TURNS = 8192, LEAST_TURNS = 12, MAX_HAZARDS = 12 };

struct vectorizer {
    struct main_loop *main;
    struct lanes lanes;
    struct node *limit;
    unsigned hazard_count;
};

/* One path, on which only the counter is tested. */
static bool is_straight(const struct counted_loop *counted) {
    FOR_EACH_LOOP_BLOCK (block, counted->graph, counted->loop)
        FOR_EACH_NODE (node, block)
            if (node != counted->test && !(node_traits(node) & NODE_PURE) && node->kind != NODE_phi &&
                node->kind != NODE_poll && node->kind != NODE_jump && node->kind != NODE_load &&
                node->kind != NODE_store)
                return false;
    return true;
}

/* The narrowest lanes that will do are the most at once. */
static bool plan(struct vectorizer *vectorizer) {
    static const enum type int_types[] = {TYPE_BYTE, TYPE_SHORT, TYPE_INT};
    for (size_t i = 0; i < COUNT_OF(int_types); i++) {
        vectorizer->lanes = (struct lanes){&vectorizer->main->counted, int_types[i]};
        if (lanes_translate(&vectorizer->lanes) && machine_plan_kernel(&vectorizer->lanes.kernel))
            return true;
    }
    return false;
}

/* The later access's index less the earlier one's is unsafe if it is among `count` values from `least` on. Downwards,
 * the kernel reverses a whole batch, so there any distance within one is unsafe but 0. */
struct unsafe_distances {
    int32_t least, count;
};

static struct unsafe_distances unsafe_distances(const struct lanes *lanes) {
    return lanes->direction > 0 ? (struct unsafe_distances){1, (int32_t)lanes->kernel.lane_count - 1}
                                : (struct unsafe_distances){1 - BATCH_TURNS, 2 * BATCH_TURNS - 1};
}

static struct node *first_index(const struct vectorizer *vectorizer, struct cursor at, const struct node *access) {
    return affine_value(&vectorizer->main->counted, at, access->inputs[1], NULL);
}

/* Returns false if the two are sure to be reordered, or if the tests are too many. */
static bool keep_order(struct vectorizer *vectorizer, const struct node *earlier, const struct node *later) {
    const struct counted_loop *counted = &vectorizer->main->counted;
    if (earlier->access.location != later->access.location || (earlier->kind == NODE_load && later->kind == NODE_load))
        return true;
    if (earlier->access.type != later->access.type || earlier->access.offset_bytes != later->access.offset_bytes ||
        access_index(earlier) == NULL || access_index(later) == NULL)
        return false;
    struct cursor at = cursor_before_loop(counted->graph, counted->loop);
    struct unsafe_distances unsafe = unsafe_distances(&vectorizer->lanes);
    struct node *closed = main_loop_closed_limit(vectorizer->main), *if_same_array = closed;
    int32_t distance;
    if (is_invariant(counted->loop, earlier->inputs[1]) || is_invariant(counted->loop, later->inputs[1])) {
        /* A load from a fixed place is made once for the batch. */
    } else if (!differ_by_constant(earlier->inputs[1], later->inputs[1], &distance)) {
        struct node *from = first_index(vectorizer, at, earlier), *to = first_index(vectorizer, at, later);
        struct node *excess =
            cursor_with_constant(at, OPERATION_SUB, cursor_arithmetic(at, OPERATION_SUB, to, from), unsafe.least);
        struct condition is_unsafe = {RELATION_BELOW, excess, constant_int(at.graph, unsafe.count)};
        if_same_array = cursor_select(at, is_unsafe, closed, vectorizer->limit);
    } else if (distance == 0 || distance < unsafe.least || distance >= unsafe.least + unsafe.count) {
        return true;
    }
    struct condition is_same_array = {RELATION_EQ, earlier->inputs[0], later->inputs[0]};
    vectorizer->limit = cursor_select(at, is_same_array, if_same_array, vectorizer->limit);
    return vectorizer->limit != closed && ++vectorizer->hazard_count <= MAX_HAZARDS;
}

static bool keep_dependences(struct vectorizer *vectorizer) {
    const struct lanes *lanes = &vectorizer->lanes;
    vectorizer->limit = vectorizer->main->counted.limit;
    for (unsigned later = 1; later < lanes->access_count; later++)
        for (unsigned earlier = 0; earlier < later; earlier++)
            if (!keep_order(vectorizer, lanes->accesses[earlier], lanes->accesses[later]))
                return false;
    return true;
}

/* The counter is short of the limit, so their distance is right as a number without a sign. */
static struct node *batch_turns(const struct vectorizer *vectorizer, struct cursor at) {
    const struct main_loop *main = vectorizer->main;
    struct node *limit = main->counted.limit;
    struct node *left = main->counted.step > 0 ? cursor_arithmetic(at, OPERATION_SUB, limit, main->counter)
                                               : cursor_arithmetic(at, OPERATION_SUB, main->counter, limit);
    bool reaches_limit = main->counted.relation == RELATION_LE;
    struct node *most = constant_of(at.graph, left->type, BATCH_TURNS - reaches_limit);
    left = cursor_convert(at, cursor_select(at, (struct condition){RELATION_BELOW, left, most}, left, most), TYPE_INT);
    return cursor_with_constant(at, OPERATION_AND, cursor_with_constant(at, OPERATION_ADD, left, reaches_limit),
                                -(int)vectorizer->lanes.kernel.granule);
}

/* Moves the copies of the induction variables on by that many turns. */
static void advance(struct main_loop *main, struct cursor at, struct node *turns) {
    for (struct node *phi = main->counted.loop->header->first; phi->kind == NODE_phi; phi = phi->next) {
        struct node *stride = affine_stride(&main->counted, phi);
        if (stride != NULL)
            main->copies[phi->id] =
                cursor_arithmetic(at, OPERATION_ADD, main->copies[phi->id],
                                  cursor_arithmetic(at, OPERATION_MUL, cursor_convert(at, turns, phi->type), stride));
    }
}

static struct node *uniform_value(const struct main_loop *main, struct cursor at, struct node *value) {
    if (value->kind != NODE_load || is_invariant(main->counted.loop, value))
        return main_loop_copy_of(main, value);
    struct node *load = main_loop_copy(main, value);
    node_insert(load, at.block, NULL);
    return load;
}

static void add_vector_loop(const struct vectorizer *vectorizer, struct cursor at, struct node *turns) {
    const struct lanes *lanes = &vectorizer->lanes;
    const struct main_loop *main = vectorizer->main;
    uint32_t count = kernel_uniform_input(&lanes->kernel, lanes->uniform_count);
    struct node *inputs[count];
    inputs[0] = turns;
    for (unsigned i = 0; i < lanes->kernel.stream_count; i++) {
        inputs[kernel_stream_input(i)] = lanes->streams[i]->inputs[0];
        inputs[kernel_stream_input(i) + 1] =
            affine_value(&main->counted, at, lanes->streams[i]->inputs[1], main->copies);
    }
    for (unsigned i = 0; i < lanes->uniform_count; i++)
        inputs[kernel_uniform_input(&lanes->kernel, i)] = uniform_value(main, at, lanes->uniforms[i]);
    struct node sketch = node_sketch(NODE_vector_loop, TYPE_VOID, inputs, count);
    sketch.kernel = arena_copy(&at.graph->arena, &lanes->kernel, sizeof lanes->kernel);
    node_insert(node_new(at.graph, &sketch), at.block, NULL);
}

static void add_totals(const struct vectorizer *vectorizer, struct cursor at) {
    const struct lanes *lanes = &vectorizer->lanes;
    struct node *totals[KERNEL_MAX_TOTALS];
    for (unsigned i = 0; i < lanes->kernel.total_count; i++) {
        struct node sketch = NODE(vector_total, type_is_wide(lanes->totals[i]->type) ? TYPE_LONG : TYPE_INT);
        sketch.slot = i;
        node_insert(totals[i] = node_new(at.graph, &sketch), at.block, NULL);
    }
    const struct kernel_step *step = lanes->kernel.steps;
    for (unsigned i = 0; i < lanes->kernel.total_count; i++, step++) {
        while (step->kind != STEP_TOTAL)
            step++;
        struct node **phi = &vectorizer->main->copies[lanes->totals[i]->id];
        if (type_is_floating(step->type)) {
            struct node same_bits = NODE(function, step->type, totals[i]);
            same_bits.function = FUNCTION_SAME_BITS;
            totals[i] = value_add(at.graph, same_bits, at.block, NULL);
        }
        *phi = step->variant < OPERATION_LIMIT ? cursor_arithmetic(at, step->variant, *phi, totals[i]) : totals[i];
    }
}

bool vectorize_loop(struct main_loop *main) {
    struct vectorizer vectorizer = {main};
    if (abs(main->counted.step) != 1 || !main_loop_expects(main, LEAST_TURNS) || !is_straight(&main->counted) ||
        !plan(&vectorizer) || !keep_dependences(&vectorizer))
        return false;
    unsigned granule = vectorizer.lanes.kernel.granule;
    struct cursor at = {main->counted.graph,
                        main_loop_open(main, vectorizer.limit, granule > LEAST_TURNS ? granule : LEAST_TURNS)};
    at.block->frequency = main->header->frequency = main->header->predecessors[0]->frequency; /* A batch is long. */
    struct node *turns = batch_turns(&vectorizer, at);
    bool is_reversed = vectorizer.lanes.direction < 0;
    if (is_reversed)
        advance(main, at, cursor_with_constant(at, OPERATION_SUB, turns, 1));
    add_vector_loop(&vectorizer, at, turns);
    add_totals(&vectorizer, at);
    advance(main, at, is_reversed ? constant_int(at.graph, 1) : turns);
    main_loop_close(main, at.block);
    main_loop_leave_over(main, (float)(granule + 1) / 2);
    return true;
}
