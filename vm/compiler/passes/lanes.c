/* Each function returns the step that computes a value. One that cannot sets `has_failed`, and returns any step. */
#include "vm/compiler/passes/lanes.h"

enum { MAX_CHAIN = 6, MAX_DEPTH = KERNEL_MAX_STEPS, NO_OPERATION = KERNEL_OPERATION_LIMIT };

static uint8_t fail(struct lanes *lanes) {
    lanes->has_failed = true;
    return 0;
}

static uint8_t add_step(struct lanes *lanes, struct kernel_step step) {
    if (lanes->kernel.step_count == KERNEL_MAX_STEPS)
        return fail(lanes);
    lanes->kernel.steps[lanes->kernel.step_count] = step;
    return (uint8_t)lanes->kernel.step_count++;
}

static bool is_narrow(const struct lanes *lanes) {
    return lanes->int_type != TYPE_INT;
}

static enum type lane_type(struct lanes *lanes, enum type type) {
    if (type == TYPE_REF || (is_narrow(lanes) && type != TYPE_INT))
        fail(lanes);
    return type == TYPE_INT ? lanes->int_type : type;
}

static uint8_t add_source(struct lanes *lanes, enum step_kind kind, struct node *value) {
    if (lanes->uniform_count == KERNEL_MAX_STEPS)
        return fail(lanes);
    lanes->uniforms[lanes->uniform_count] = value;
    return add_step(lanes, (struct kernel_step){kind, lane_type(lanes, value->type), .source = lanes->uniform_count++});
}

static uint8_t uniform(struct lanes *lanes, struct node *value) {
    for (unsigned i = 0; i < lanes->kernel.step_count; i++)
        if (lanes->kernel.steps[i].kind == STEP_UNIFORM && lanes->uniforms[lanes->kernel.steps[i].source] == value)
            return (uint8_t)i;
    return add_source(lanes, STEP_UNIFORM, value);
}

static uint8_t constant(struct lanes *lanes, enum type type, uint64_t bits) {
    return uniform(lanes, constant_of(lanes->counted->graph, type, bits));
}

static uint8_t arithmetic(struct lanes *lanes, unsigned operation, uint8_t a, uint8_t b) {
    return add_step(lanes, (struct kernel_step){STEP_ARITHMETIC, lanes->kernel.steps[a].type, operation, 2, {a, b}});
}

static uint8_t converted(struct lanes *lanes, uint8_t value, enum type type) {
    return lanes->kernel.steps[value].type == type
               ? value
               : add_step(lanes, (struct kernel_step){STEP_CONVERT, lane_type(lanes, type), 0, 1, {value}});
}

static uint8_t lanes_of(struct lanes *lanes, struct node *value, int depth);

static uint8_t induction_variable(struct lanes *lanes, struct node *phi) {
    struct cursor at = cursor_before_loop(lanes->counted->graph, lanes->counted->loop);
    struct node *stride = affine_stride(lanes->counted, phi);
    if (stride == NULL || is_narrow(lanes))
        return fail(lanes);
    stride = lanes->direction < 0 ? cursor_arithmetic(at, OPERATION_NEG, stride, NULL) : stride;
    uint8_t change = converted(lanes, add_step(lanes, (struct kernel_step){STEP_TURN, TYPE_INT}), phi->type);
    if (!node_is_integer(stride, 1))
        change = arithmetic(lanes, OPERATION_MUL, change, uniform(lanes, stride));
    return arithmetic(lanes, OPERATION_ADD, change, uniform(lanes, phi));
}

static uint8_t shift(struct lanes *lanes, const struct node *node, uint8_t a, int depth) {
    struct node *distance = node->inputs[1];
    int mask = node->type == TYPE_LONG ? 63 : 31;
    if (is_narrow(lanes)) /* The other shifts bring down bits that the lanes lack. */
        return node->operation == OPERATION_SHL && distance->kind == NODE_constant
                   ? arithmetic(lanes, OPERATION_MUL, a, constant(lanes, TYPE_INT, 1U << (distance->bits & mask)))
                   : fail(lanes);
    if (distance->kind == NODE_constant)
        return arithmetic(lanes, node->operation, a, constant(lanes, node->type, distance->bits & mask));
    uint8_t any = lanes_of(lanes, distance, depth);
    uint8_t in_range = arithmetic(lanes, OPERATION_AND, any, constant(lanes, TYPE_INT, mask));
    return arithmetic(lanes, node->operation, a, converted(lanes, in_range, node->type));
}

static uint64_t sign_bit(enum type type) {
    return type_is_wide(type) ? 1ULL << 63 : 1ULL << 31;
}

static uint8_t translate_arithmetic(struct lanes *lanes, const struct node *node, int depth) {
    uint8_t a = lanes_of(lanes, node->inputs[0], depth);
    if (operation_is_shift(node->operation))
        return shift(lanes, node, a, depth);
    if (node->operation != OPERATION_NEG)
        return arithmetic(lanes, node->operation, a, lanes_of(lanes, node->inputs[1], depth));
    return type_is_floating(node->type)
               ? arithmetic(lanes, OPERATION_XOR, a, constant(lanes, node->type, sign_bit(node->type)))
               : arithmetic(lanes, OPERATION_SUB, constant(lanes, node->type, 0), a);
}

static uint8_t translate_conversion(struct lanes *lanes, const struct node *node, int depth) {
    uint8_t value = lanes_of(lanes, node->inputs[0], depth);
    enum type to = node->element_type;
    if (to == node->type)
        return converted(lanes, value, to);
    if (type_size_shift(to) >= type_size_shift(lanes->int_type))
        return value;
    if (is_narrow(lanes))
        return fail(lanes);
    if (to == TYPE_CHAR)
        return arithmetic(lanes, OPERATION_AND, value, constant(lanes, TYPE_INT, UINT16_MAX));
    uint8_t distance = constant(lanes, TYPE_INT, to == TYPE_BYTE ? 24 : 16);
    return arithmetic(lanes, OPERATION_SHR, arithmetic(lanes, OPERATION_SHL, value, distance), distance);
}

/* MIN or MAX if the node is one of those, and else its own operation if it has one. */
static unsigned operation_of(const struct node *node) {
    if (node->kind == NODE_arithmetic)
        return node->operation;
    if (node->kind == NODE_function && (node->function == FUNCTION_MIN || node->function == FUNCTION_MAX))
        return node->function == FUNCTION_MIN ? OPERATION_MIN : OPERATION_MAX;
    if (node->kind != NODE_select || node->relation < RELATION_LT || node->relation > RELATION_LE ||
        type_is_floating(node->type))
        return NO_OPERATION;
    struct node *const *inputs = node->inputs;
    bool is_less = node->relation == RELATION_LT || node->relation == RELATION_LE;
    if (inputs[0] == inputs[2] && inputs[1] == inputs[3])
        return is_less ? OPERATION_MIN : OPERATION_MAX;
    if (inputs[0] == inputs[3] && inputs[1] == inputs[2])
        return is_less ? OPERATION_MAX : OPERATION_MIN;
    return NO_OPERATION;
}

static uint8_t translate_function(struct lanes *lanes, const struct node *node, int depth) {
    uint8_t a = lanes_of(lanes, node->inputs[0], depth);
    if (node->function == FUNCTION_ABS)
        return arithmetic(lanes, OPERATION_AND, a, constant(lanes, node->type, sign_bit(node->type) - 1));
    if (is_narrow(lanes))
        return fail(lanes);
    if (node->function == FUNCTION_MIN || node->function == FUNCTION_MAX)
        return arithmetic(lanes, operation_of(node), a, lanes_of(lanes, node->inputs[1], depth));
    enum function function = node->function;
    if (function == FUNCTION_TRAILING_ZEROS) { /* They are the ones of ~a & (a - 1). */
        uint8_t ones = constant(lanes, node->inputs[0]->type, -1), inverse = arithmetic(lanes, OPERATION_XOR, a, ones);
        a = arithmetic(lanes, OPERATION_AND, inverse, arithmetic(lanes, OPERATION_ADD, a, ones));
        function = FUNCTION_BIT_COUNT;
    }
    enum type type = node->function == FUNCTION_SAME_BITS ? node->type : node->inputs[0]->type;
    struct kernel_step step = {STEP_FUNCTION, type, function, node->input_count, {a}};
    for (uint32_t i = 1; i < node->input_count; i++)
        step.inputs[i] = converted(lanes, lanes_of(lanes, node->inputs[i], depth), type);
    return converted(lanes, add_step(lanes, step), node->type);
}

static uint8_t selection(struct lanes *lanes, const struct node *node, uint8_t a, uint8_t b, int depth) {
    if (is_narrow(lanes))
        return fail(lanes);
    if (operation_of(node) != NO_OPERATION)
        return arithmetic(lanes, operation_of(node), a, b);
    uint8_t left = lanes_of(lanes, node->inputs[0], depth), right = lanes_of(lanes, node->inputs[1], depth);
    return add_step(lanes, (struct kernel_step){STEP_SELECT, node->type, node->relation, 4, {left, right, a, b}});
}

static uint8_t translate(struct lanes *lanes, struct node *node, int depth) {
    switch (node->kind) {
    case NODE_phi:
        return induction_variable(lanes, node);
    case NODE_arithmetic:
        return translate_arithmetic(lanes, node, depth);
    case NODE_convert:
        return translate_conversion(lanes, node, depth);
    case NODE_function:
        return translate_function(lanes, node, depth);
    case NODE_select: {
        uint8_t a = lanes_of(lanes, node->inputs[2], depth);
        return selection(lanes, node, a, lanes_of(lanes, node->inputs[3], depth), depth);
    }
    case NODE_load: /* Those of the streams have their steps already. */
        return uniform(lanes, node);
    default:
        return fail(lanes);
    }
}

static uint8_t lanes_of(struct lanes *lanes, struct node *value, int depth) {
    if (lanes->has_failed || depth == MAX_DEPTH)
        return fail(lanes);
    if (is_invariant(lanes->counted->loop, value))
        return uniform(lanes, value);
    for (unsigned i = 0; i < lanes->kernel.step_count; i++)
        if (lanes->nodes[i] == value)
            return (uint8_t)i;
    uint8_t step = translate(lanes, value, depth + 1);
    if (lanes->nodes[step] == NULL)
        lanes->nodes[step] = value;
    return step;
}

static bool is_fixed(const struct lanes *lanes, const struct node *access) {
    return access_index(access) == NULL || is_invariant(lanes->counted->loop, access_index(access));
}

/* Accesses to one array whose indices differ by a constant share a stream. */
static void find_stream(struct lanes *lanes, struct node *access, struct kernel_step *step) {
    struct kernel *kernel = &lanes->kernel;
    int32_t difference = 0;
    for (; step->source < kernel->stream_count; step->source++) {
        struct node *first = lanes->streams[step->source];
        if (first->inputs[0] == access->inputs[0] && first->access.type == access->access.type &&
            differ_by_constant(first->inputs[1], access->inputs[1], &difference))
            break;
        difference = 0;
    }
    step->offset_bytes = access->access.offset_bytes + difference * (1 << type_size_shift(access->access.type));
    if (step->source == KERNEL_MAX_STREAMS) {
        fail(lanes);
    } else if (step->source == kernel->stream_count) {
        lanes->streams[kernel->stream_count] = access;
        kernel->stream_types[kernel->stream_count++] = access->access.type;
    }
}

static void translate_access(struct lanes *lanes, struct node *access) {
    unsigned size_shift = type_size_shift(access->access.type);
    struct kernel_step step = {STEP_LOAD, lane_type(lanes, type_on_stack(access->access.type))};
    if (is_narrow(lanes) && size_shift != type_size_shift(lanes->int_type))
        fail(lanes);
    if (access->kind == NODE_store) {
        struct node *value = stored_value(access);
        if (value->kind == NODE_convert && value->element_type != value->type &&
            type_size_shift(value->element_type) >= size_shift)
            value = value->inputs[0]; /* The store narrows it anyway. */
        step = (struct kernel_step){STEP_STORE, step.type, 0, 1, {lanes_of(lanes, value, 0)}};
    }
    find_stream(lanes, access, &step);
    lanes->nodes[add_step(lanes, step)] = access;
}

static bool list_access(struct lanes *lanes, struct node *access) {
    if ((access->access.flags & ~ACCESS_FINAL) || access->access.location == NULL ||
        access->inputs[0]->type != TYPE_REF || !is_invariant(lanes->counted->loop, access->inputs[0]) ||
        lanes->access_count == KERNEL_MAX_STEPS)
        return false;
    lanes->accesses[lanes->access_count++] = access;
    if (is_fixed(lanes, access))
        return access->kind == NODE_load;
    const struct node *stride = affine_stride(lanes->counted, access->inputs[1]);
    if (stride == NULL || stride->type != TYPE_INT || !(node_is_integer(stride, 1) || node_is_integer(stride, -1)) ||
        lanes->direction == -node_integer(stride))
        return false;
    lanes->direction = (int)node_integer(stride);
    return true;
}

/* A reduction: the phi goes round the loop through a chain of one operation, and nothing else uses the chain. The
 * operation commutes and associates, which rules out floating-point sums and products. */
struct reduction {
    struct node *phi;
    uint8_t total, operation;
};

static bool is_in_chain(const struct reduction *reduction, const struct node *node, int depth) {
    if (node == reduction->phi)
        return true;
    if (depth == MAX_CHAIN || (operation_of(node) == NO_OPERATION && node->kind != NODE_select) ||
        node->input_count == 1)
        return false;
    return is_in_chain(reduction, node->inputs[node->input_count - 2], depth + 1) ||
           is_in_chain(reduction, node->inputs[node->input_count - 1], depth + 1);
}

/* What is not in the chain goes through `lanes_of`, which fails if it meets the phi. */
static uint8_t translate_chain(struct lanes *lanes, struct reduction *reduction, const struct node *node, int depth) {
    if (node == reduction->phi)
        return reduction->total;
    if (!is_in_chain(reduction, node, depth) || lanes->has_failed)
        return fail(lanes);
    struct node *a = node->inputs[node->input_count - 2], *b = node->inputs[node->input_count - 1];
    unsigned operation = operation_of(node), kind = operation == OPERATION_SUB ? OPERATION_ADD : operation;
    if (operation == NO_OPERATION) { /* It is done on some turns only. */
        uint8_t chosen = translate_chain(lanes, reduction, a, depth + 1);
        return selection(lanes, node, chosen, translate_chain(lanes, reduction, b, depth + 1), 0);
    }
    if ((kind < OPERATION_LIMIT && (!operation_commutes(kind) || type_is_floating(node->type))) ||
        (reduction->operation != NO_OPERATION && reduction->operation != kind))
        return fail(lanes);
    reduction->operation = (uint8_t)kind;
    bool is_first = operation == OPERATION_SUB || is_in_chain(reduction, a, depth + 1);
    uint8_t so_far = translate_chain(lanes, reduction, is_first ? a : b, depth + 1);
    return arithmetic(lanes, operation, so_far, lanes_of(lanes, is_first ? b : a, 0));
}

/* For MIN and MAX every lane starts as the phi. Otherwise it starts as the identity, and the phi is taken in later. */
static void translate_reduction(struct lanes *lanes, struct node *phi) {
    if (is_narrow(lanes) || lanes->kernel.total_count == KERNEL_MAX_TOTALS) {
        fail(lanes);
        return;
    }
    lanes->totals[lanes->kernel.total_count++] = phi;
    struct reduction reduction = {phi, add_source(lanes, STEP_TOTAL, phi), NO_OPERATION};
    uint8_t next = translate_chain(lanes, &reduction, phi->inputs[1], 0);
    add_step(lanes, (struct kernel_step){STEP_ACCUMULATE, phi->type, 0, 2, {reduction.total, next}});
    struct kernel_step *total = &lanes->kernel.steps[reduction.total];
    total->variant = reduction.operation;
    if (reduction.operation == NO_OPERATION)
        fail(lanes);
    else if (reduction.operation < OPERATION_LIMIT)
        lanes->uniforms[total->source] =
            constant_of(lanes->counted->graph, phi->type,
                        reduction.operation == OPERATION_AND ? -1 : reduction.operation == OPERATION_MUL);
}

bool lanes_translate(struct lanes *lanes) {
    const struct counted_loop *counted = lanes->counted;
    FOR_EACH_LOOP_BLOCK (block, counted->graph, counted->loop)
        FOR_EACH_NODE (node, block)
            if ((node->kind == NODE_load || node->kind == NODE_store) && !list_access(lanes, node))
                return false;
    for (unsigned i = 0; i < lanes->access_count && !lanes->has_failed; i++)
        if (!is_fixed(lanes, lanes->accesses[i]))
            translate_access(lanes, lanes->accesses[i]);
    for (struct node *phi = counted->loop->header->first; phi->kind == NODE_phi; phi = phi->next)
        if (!lanes->has_failed && affine_stride(counted, phi) == NULL)
            translate_reduction(lanes, phi);
    return !lanes->has_failed && lanes->kernel.step_count != 0;
}
