/* Recognising counted loops. It works with or without pins, which it sees through. */
#include "vm/compiler/passes/counted.h"

/* Expressions are searched only so deep, which keeps the time linear. */
enum { MAX_DEPTH = 5, MAX_STEP = 1 << 20, MAX_TERMS = 4 };

static bool is_operation(const struct node *node, enum operation operation) {
    return node->kind == NODE_arithmetic && node->operation == operation;
}

static struct node *operand(const struct node *node, unsigned position) {
    return node_unpinned(node->inputs[position]);
}

struct cursor cursor_before_loop(struct graph *graph, const struct loop *loop) {
    struct node *jump = loop->header->predecessors[0]->last;
    bool has_entry = jump->previous != NULL && jump->previous->kind == NODE_loop_entry;
    return (struct cursor){graph, jump->block, has_entry ? jump->previous : jump};
}

static bool is_plain(const struct node *node) {
    switch (node->kind) {
    case NODE_phi:
    case NODE_pin:
    case NODE_fact:
    case NODE_guard:
    case NODE_load:
    case NODE_store:
    case NODE_poll:
    case NODE_jump:
    case NODE_branch:
    case NODE_switch:
        return true;
    default:
        return node_traits(node) & NODE_PURE;
    }
}

bool loop_is_plain(const struct graph *graph, const struct loop *loop) {
    FOR_EACH_LOOP_BLOCK (block, graph, loop)
        FOR_EACH_NODE (node, block)
            if (block->loop != loop || !is_plain(node) || (node->kind == NODE_poll && block != loop->header))
                return false;
    return true;
}

float loop_expected_turns(const struct loop *loop) {
    return loop->header->frequency / loop->header->predecessors[0]->frequency;
}

/* What `next` adds to the phi, or NULL. */
static struct node *increment_of(const struct counted_loop *counted, const struct node *phi, const struct node *next) {
    for (unsigned side = 0; side < 2 && is_operation(next, OPERATION_ADD); side++)
        if (operand(next, side) == phi && is_invariant(counted->loop, operand(next, !side)))
            return operand(next, !side);
    uint64_t sum = 0;
    for (int depth = 0; depth < MAX_DEPTH && is_operation(next, OPERATION_ADD); depth++, next = operand(next, 0)) {
        if (operand(next, 1)->kind != NODE_constant)
            return NULL;
        sum += operand(next, 1)->bits;
    }
    return next == phi ? constant_of(counted->graph, phi->type, sum) : NULL;
}

static struct node *phi_stride(const struct counted_loop *counted, const struct node *phi) {
    if (phi->block != counted->loop->header)
        return NULL;
    struct node *stride = increment_of(counted, phi, operand(phi, 1));
    for (uint32_t i = 2; stride != NULL && i < phi->input_count; i++)
        if (increment_of(counted, phi, operand(phi, i)) != stride)
            return NULL;
    return stride;
}

static struct node *stride_within(const struct counted_loop *counted, struct node *value, int depth) {
    if (value->type != TYPE_INT && value->type != TYPE_LONG)
        return NULL;
    if (is_invariant(counted->loop, value))
        return constant_of(counted->graph, value->type, 0);
    if (value->kind == NODE_phi)
        return phi_stride(counted, value);
    bool truncates = value->kind == NODE_convert && value->element_type == TYPE_INT;
    if (depth == 0 || (value->kind != NODE_arithmetic && !truncates))
        return NULL;
    struct cursor at = cursor_before_loop(counted->graph, counted->loop);
    struct node *a = operand(value, 0), *b = operand(value, value->input_count - 1);
    struct node *a_stride = stride_within(counted, a, depth - 1), *b_stride;
    if (a_stride == NULL || truncates)
        return a_stride == NULL ? NULL : cursor_convert(at, a_stride, TYPE_INT);
    switch (value->operation) {
    case OPERATION_NEG:
        return cursor_arithmetic(at, OPERATION_NEG, a_stride, NULL);
    case OPERATION_ADD:
    case OPERATION_SUB:
        b_stride = stride_within(counted, b, depth - 1);
        return b_stride == NULL ? NULL : cursor_arithmetic(at, value->operation, a_stride, b_stride);
    case OPERATION_MUL:
        if (is_invariant(counted->loop, a) && (b_stride = stride_within(counted, b, depth - 1)) != NULL)
            return cursor_arithmetic(at, OPERATION_MUL, a, b_stride);
        __attribute__((fallthrough));
    case OPERATION_SHL:
        return is_invariant(counted->loop, b) ? cursor_arithmetic(at, value->operation, a_stride, b) : NULL;
    default:
        return NULL;
    }
}

struct node *affine_stride(const struct counted_loop *counted, struct node *value) {
    return stride_within(counted, node_unpinned(value), MAX_DEPTH);
}

struct node *affine_value(const struct counted_loop *counted, struct cursor at, struct node *value,
                          struct node *const *phis) {
    value = node_unpinned(value);
    if (is_invariant(counted->loop, value))
        return value;
    if (value->kind == NODE_phi)
        return phis == NULL ? node_current(value->inputs[0]) : phis[value->id];
    struct node *a = affine_value(counted, at, value->inputs[0], phis);
    if (value->kind == NODE_convert)
        return cursor_convert(at, a, TYPE_INT);
    return cursor_arithmetic(at, value->operation, a,
                             value->input_count == 1 ? NULL : affine_value(counted, at, value->inputs[1], phis));
}

/* The condition is what keeps the loop going. */
static bool counts(struct counted_loop *counted, struct condition condition) {
    struct node *stride = affine_stride(counted, condition.left);
    if (stride == NULL || stride->kind != NODE_constant || stride->bits == 0 || node_integer(stride) > MAX_STEP ||
        node_integer(stride) < -MAX_STEP)
        return false;
    counted->counter = node_unpinned(condition.left);
    counted->limit = node_current(condition.right);
    counted->step = (int32_t)node_integer(stride);
    counted->relation = counted->step < 0 ? relation_mirrored(condition.relation) : condition.relation;
    return counted->relation == RELATION_LT || counted->relation == RELATION_LE ||
           (counted->relation == RELATION_NE && abs(counted->step) == 1);
}

static bool is_limit_test(struct counted_loop *counted, struct node *node) {
    if ((node->kind != NODE_branch && node->kind != NODE_guard) || node->relation > RELATION_LE ||
        (node->kind == NODE_guard && node->relation == RELATION_NE))
        return false;
    struct condition condition = node_condition(node);
    if (node->kind == NODE_branch) {
        bool first_stays = loop_contains(counted->loop, node->block->successors[0]);
        if (first_stays == loop_contains(counted->loop, node->block->successors[1]) ||
            type_is_floating(condition.left->type))
            return false;
        condition = first_stays ? condition : condition_negated(condition);
    }
    counted->test = node;
    return counts(counted, condition) ||
           counts(counted, (struct condition){relation_mirrored(condition.relation), condition.right, condition.left});
}

/* Searches the blocks that every turn runs, and takes the earliest test. */
bool counted_loop_find(struct counted_loop *counted, struct graph *graph, const struct loop *loop) {
    struct basic_block *header = loop->header, *block = header->predecessors[1];
    for (uint32_t i = 2; i < header->predecessor_count; i++)
        block = common_dominator(block, header->predecessors[i]);
    struct counted_loop candidate = *counted = (struct counted_loop){graph, loop};
    for (; block != header->dominator; block = block->dominator)
        for (struct node *node = block->last; block->loop == loop && node != NULL; node = node->previous)
            if (is_limit_test(&candidate, node))
                *counted = candidate;
    return counted->test != NULL;
}

/* A constant, and multiples of other values. */
struct sum {
    uint32_t constant, count;
    struct term {
        const struct node *value;
        uint32_t factor;
    } terms[MAX_TERMS];
};

static bool add_term(struct sum *sum, const struct node *value, uint32_t factor) {
    for (struct term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (term->value == value) {
            term->factor += factor;
            return true;
        }
    if (sum->count == MAX_TERMS)
        return false;
    sum->terms[sum->count++] = (struct term){value, factor};
    return true;
}

static bool expand(struct sum *sum, const struct node *value, uint32_t factor, int depth) {
    if (value->kind == NODE_constant) {
        sum->constant += factor * (uint32_t)value->bits;
        return true;
    }
    if (depth == 0 || value->kind != NODE_arithmetic || value->input_count != 2)
        return add_term(sum, value, factor);
    const struct node *a = operand(value, 0), *b = operand(value, 1);
    if (value->operation == OPERATION_ADD || value->operation == OPERATION_SUB)
        return expand(sum, a, factor, depth - 1) &&
               expand(sum, b, value->operation == OPERATION_ADD ? factor : -factor, depth - 1);
    if (b->kind == NODE_constant && (value->operation == OPERATION_MUL || value->operation == OPERATION_SHL))
        return expand(sum, a, int_arithmetic(value->operation, (int32_t)factor, (int32_t)b->bits), depth - 1);
    return add_term(sum, value, factor);
}

bool differ_by_constant(struct node *from, struct node *to, int32_t *difference) {
    struct sum sum = {0};
    if (!expand(&sum, node_unpinned(to), 1, MAX_DEPTH) || !expand(&sum, node_unpinned(from), -1U, MAX_DEPTH))
        return false;
    for (uint32_t i = 0; i < sum.count; i++)
        if (sum.terms[i].factor != 0)
            return false;
    *difference = (int32_t)sum.constant;
    return *difference >= -MAX_STEP && *difference <= MAX_STEP;
}
