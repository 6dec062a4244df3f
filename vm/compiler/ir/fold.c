/* Constant folding, algebraic identities, and the ranges of ints. Floating-point arithmetic has no identities here:
 * they fail for NaN or for negative zero. */
#include "vm/compiler/ir/values.h"

#include "vm/library/known.h"

#include <float.h>

static union value value_of(const struct node *constant) {
    return (union value){.bits = constant->bits};
}

static double floating_value(const struct node *constant) {
    return constant->type == TYPE_FLOAT ? value_of(constant).f : value_of(constant).d;
}

static struct node *constant_floating(struct graph *graph, enum type type, double value) {
    return constant_of(graph, type,
                       type == TYPE_FLOAT ? (union value){.f = (float)value}.ref : (union value){.d = value}.bits);
}

static bool are_inputs_constant(const struct node *node) {
    for (uint32_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->kind != NODE_constant)
            return false;
    return true;
}

/* Keeps the range only if it did not wrap. */
static void narrow_range(struct node *node, int64_t min, int64_t max) {
    if (min < INT32_MIN || max > INT32_MAX)
        return;
    node->min = min > node->min ? (int32_t)min : node->min;
    node->max = max < node->max ? (int32_t)max : node->max;
}

void node_set_range(struct node *node, enum type type) {
    if (type == TYPE_BOOLEAN || type == TYPE_BYTE) /* Unsafe can leave any byte in a boolean. */
        narrow_range(node, INT8_MIN, INT8_MAX);
    else if (type == TYPE_SHORT)
        narrow_range(node, INT16_MIN, INT16_MAX);
    else if (type == TYPE_CHAR)
        narrow_range(node, 0, UINT16_MAX);
}

static void infer_range(struct node *node, const struct node *a, const struct node *b) {
    int distance = b->kind == NODE_constant ? (int)(b->bits & 31) : -1;
    bool are_natural = a->min >= 0 && b->min >= 0;
    switch (node->operation) {
    case OPERATION_ADD:
        narrow_range(node, (int64_t)a->min + b->min, (int64_t)a->max + b->max);
        break;
    case OPERATION_SUB:
        narrow_range(node, (int64_t)a->min - b->max, (int64_t)a->max - b->min);
        break;
    case OPERATION_MUL:
        if (are_natural)
            narrow_range(node, (int64_t)a->min * b->min, (int64_t)a->max * b->max);
        break;
    case OPERATION_DIV:
    case OPERATION_REM:
        if (are_natural)
            narrow_range(node, 0, node->operation == OPERATION_REM && b->max > 0 ? b->max - 1 : a->max);
        break;
    case OPERATION_AND:
        if (a->min >= 0)
            narrow_range(node, 0, a->max);
        if (b->min >= 0)
            narrow_range(node, 0, b->max);
        break;
    case OPERATION_OR:
    case OPERATION_XOR:
        if (are_natural)
            narrow_range(node, 0, UINT32_MAX >> __builtin_clz((uint32_t)(a->max | b->max | 1)));
        break;
    case OPERATION_SHL:
        if (distance >= 0 && a->min >= 0)
            narrow_range(node, (int64_t)a->min << distance, (int64_t)a->max << distance);
        break;
    case OPERATION_SHR:
    case OPERATION_USHR:
        if (distance >= 0 && (a->min >= 0 || node->operation == OPERATION_SHR))
            narrow_range(node, a->min >> distance, a->max >> distance);
        else if (a->min >= 0 || distance > 0)
            narrow_range(node, 0, a->min >= 0 ? (uint32_t)a->max : UINT32_MAX >> distance);
        break;
    default:
        break;
    }
}

static struct node *evaluate_arithmetic(struct graph *graph, const struct node *node) {
    union value a = value_of(node->inputs[0]), b = value_of(node->inputs[node->input_count - 1]);
    enum operation operation = node->operation;
    if (node->type == TYPE_FLOAT)
        return constant_of(graph, TYPE_FLOAT, (union value){.f = float_arithmetic(operation, a.f, b.f)}.ref);
    if (node->type == TYPE_DOUBLE)
        return constant_floating(graph, TYPE_DOUBLE, double_arithmetic(operation, a.d, b.d));
    if ((operation == OPERATION_DIV || operation == OPERATION_REM) && b.bits == 0)
        return NULL; /* The check before it has failed, so it is never reached. */
    return node->type == TYPE_INT ? constant_int(graph, int_arithmetic(operation, a.i, b.i))
                                  : constant_of(graph, TYPE_LONG, long_arithmetic(operation, a.j, b.j));
}

static struct node *rewritten(struct graph *graph, struct node *node, enum operation operation, struct node *left,
                              int64_t right) {
    node->operation = operation;
    node->inputs[0] = left;
    node->inputs[1] = constant_of(graph, operation_is_shift(operation) ? TYPE_INT : node->type, right);
    return node_folded(graph, node);
}

static bool is_power_of_two(int64_t value) {
    return value > 0 && (value & (value - 1)) == 0;
}

/* The second input is the constant `k`. */
static struct node *fold_with_constant(struct graph *graph, struct node *node, struct node *a, int64_t k) {
    bool is_natural = node->type == TYPE_INT && a->min >= 0;
    switch (node->operation) {
    case OPERATION_SUB:
        return rewritten(graph, node, OPERATION_ADD, a, long_arithmetic(OPERATION_NEG, k, 0));
    case OPERATION_ADD:
        if (a->kind == NODE_arithmetic && a->operation == OPERATION_ADD && a->inputs[1]->kind == NODE_constant &&
            node_current(a->inputs[0])->kind != NODE_phi)
            return rewritten(graph, node, OPERATION_ADD, node_current(a->inputs[0]),
                             long_arithmetic(OPERATION_ADD, k, node_integer(a->inputs[1])));
        return k == 0 ? a : NULL;
    case OPERATION_MUL:
        if (is_power_of_two(k))
            return rewritten(graph, node, OPERATION_SHL, a, __builtin_ctzll(k));
        return k == 0 ? node->inputs[1] : NULL;
    case OPERATION_DIV:
        return k == 1                             ? a
               : is_natural && is_power_of_two(k) ? rewritten(graph, node, OPERATION_SHR, a, __builtin_ctzll(k))
                                                  : NULL;
    case OPERATION_REM:
        return k == 1 || (is_natural && is_power_of_two(k)) ? rewritten(graph, node, OPERATION_AND, a, k - 1) : NULL;
    case OPERATION_AND:
        return k == 0 ? node->inputs[1]
               : k == -1 || (is_natural && is_power_of_two(k + (node->type == TYPE_INT)) && a->max <= k) ? a
                                                                                                         : NULL;
    case OPERATION_OR:
    case OPERATION_XOR:
        return k == 0 ? a : NULL;
    default:
        return (k & (node->type == TYPE_INT ? 31 : 63)) == 0 ? a : NULL;
    }
}

/* x << k | x >>> -k, with its two halves in either order. */
static void match_rotation(struct node *node, struct node *a, struct node *b) {
    if (a->kind != NODE_arithmetic || b->kind != NODE_arithmetic)
        return;
    const struct node *left = a->operation == OPERATION_SHL ? a : b, *right = left == a ? b : a;
    if (left->operation != OPERATION_SHL || right->operation != OPERATION_USHR ||
        node_unpinned(left->inputs[0]) != node_unpinned(right->inputs[0]) || left->inputs[1]->kind != NODE_constant ||
        right->inputs[1]->kind != NODE_constant)
        return;
    if (((left->inputs[1]->bits + right->inputs[1]->bits) & (node->type == TYPE_INT ? 31 : 63)) == 0) {
        node->kind = NODE_function;
        node->function = FUNCTION_ROTATE_LEFT;
        node->inputs[0] = node_current(left->inputs[0]);
        node->inputs[1] = left->inputs[1];
    }
}

/* Dividing by a power of two is multiplying by its reciprocal, if that is a normal number too. */
static void multiply_if_exact(struct graph *graph, struct node *division) {
    int exponent;
    double divisor = floating_value(division->inputs[1]);
    if (fabs(frexp(divisor, &exponent)) == 0.5 && abs(exponent) < FLT_MAX_EXP - 2) {
        division->operation = OPERATION_MUL;
        division->inputs[1] = constant_floating(graph, division->type, 1 / divisor);
    }
}

static struct node *fold_arithmetic(struct graph *graph, struct node *node) {
    if (are_inputs_constant(node))
        return evaluate_arithmetic(graph, node);
    if (type_is_floating(node->type) && node->operation == OPERATION_DIV && node->inputs[1]->kind == NODE_constant)
        multiply_if_exact(graph, node);
    if (type_is_floating(node->type) || node->input_count == 1)
        return NULL;
    struct node *a = node->inputs[0], *b = node->inputs[1];
    if (operation_commutes(node->operation) && a->kind == NODE_constant) {
        node->inputs[0] = b;
        node->inputs[1] = a;
        return fold_arithmetic(graph, node);
    }
    if (node->type == TYPE_INT)
        infer_range(node, a, b);
    if (b->kind == NODE_constant)
        return fold_with_constant(graph, node, a, node_integer(b));
    if (node->operation == OPERATION_OR)
        match_rotation(node, a, b);
    return NULL;
}

static struct node *evaluate_conversion(struct graph *graph, const struct node *from, enum type to) {
    if (type_is_floating(from->type)) {
        double value = floating_value(from);
        return type_is_floating(to)
                   ? constant_floating(graph, to, value)
                   : constant_of(graph, to, to == TYPE_INT ? double_to_int(value) : double_to_long(value));
    }
    int64_t value = node_integer(from);
    if (type_is_floating(to)) /* A long must be rounded to a float in one step. */
        return constant_floating(graph, to, to == TYPE_FLOAT ? (float)value : (double)value);
    return constant_of(graph, type_on_stack(to),
                       to == TYPE_BYTE    ? (int8_t)value
                       : to == TYPE_CHAR  ? (uint16_t)value
                       : to == TYPE_SHORT ? (int16_t)value
                                          : value);
}

static struct node *fold_conversion(struct graph *graph, struct node *node) {
    struct node *from = node->inputs[0];
    if (from->kind == NODE_constant)
        return evaluate_conversion(graph, from, node->element_type);
    if (from->type == TYPE_INT && node->type == TYPE_INT) {
        struct node whole_range = NODE(constant, TYPE_INT);
        node_set_range(&whole_range, node->element_type);
        node_set_range(node, node->element_type);
        return from->min >= whole_range.min && from->max <= whole_range.max ? from : NULL;
    }
    bool undoes_widening = node->type == TYPE_INT && from->type == TYPE_LONG && from->kind == NODE_convert &&
                           from->inputs[0]->type == TYPE_INT;
    return undoes_widening ? node_current(from->inputs[0]) : NULL;
}

static struct node *fold_comparison(struct graph *graph, struct node *node) {
    const struct node *a = node->inputs[0], *b = node->inputs[1];
    narrow_range(node, -1, 1);
    if (!are_inputs_constant(node))
        return NULL;
    return constant_int(graph, a->type == TYPE_LONG
                                   ? long_compare(node_integer(a), node_integer(b))
                                   : double_compare(floating_value(a), floating_value(b), node->unordered));
}

static struct node *fold_selection(struct node *node) {
    struct node *a = node->inputs[2], *b = node->inputs[3];
    enum truth truth = condition_folded(node_condition(node));
    if (truth != TRUTH_UNKNOWN || a == b)
        return truth == TRUTH_ALWAYS ? a : b;
    if (node->type != TYPE_INT)
        return NULL;
    narrow_range(node, a->min < b->min ? a->min : b->min, a->max > b->max ? a->max : b->max);
    if (a == node->inputs[0] && b == node->inputs[1] && node->relation == RELATION_LT) /* the lesser */
        narrow_range(node, INT32_MIN, a->max < b->max ? a->max : b->max);
    if (a == node->inputs[0] && b == node->inputs[1] && node->relation == RELATION_GT)
        narrow_range(node, a->min > b->min ? a->min : b->min, INT32_MAX);
    return NULL;
}

/* Class objects have many class indices, one for each layout of static fields. */
static struct node *fold_class_index(struct graph *graph, const struct node *object) {
    if (object->kind == NODE_object)
        return constant_int(graph, (int32_t)object->object->class_index);
    return object->is_exact && object->bound != known.class_class ? constant_int(graph, (int32_t)object->bound->index)
                                                                  : NULL;
}

static struct node *fold_length(struct graph *graph, struct node *node) {
    const struct node *array = node_unpinned(node->inputs[0]);
    narrow_range(node, 0, INT32_MAX);
    if (array->kind == NODE_object)
        return constant_int(graph, (int32_t)array->object->length);
    return array->kind == NODE_new_array && node_current(array->inputs[0])->min >= 0 ? node_current(array->inputs[0])
                                                                                     : NULL;
}

struct node *node_folded(struct graph *graph, struct node *node) {
    switch (node->kind) {
    case NODE_arithmetic:
        return fold_arithmetic(graph, node);
    case NODE_convert:
        return fold_conversion(graph, node);
    case NODE_compare:
        return fold_comparison(graph, node);
    case NODE_select:
        return fold_selection(node);
    case NODE_class_index:
        return fold_class_index(graph, node->inputs[0]);
    case NODE_class_of:
        return are_inputs_constant(node) ? constant_address(graph, class_table[node->inputs[0]->bits]) : NULL;
    case NODE_length:
        return fold_length(graph, node);
    default:
        if (node->function == FUNCTION_LEADING_ZEROS || node->function == FUNCTION_TRAILING_ZEROS ||
            node->function == FUNCTION_BIT_COUNT)
            narrow_range(node, 0, node->inputs[0]->type == TYPE_INT ? 32 : 64);
        return NULL;
    }
}

static enum truth truth_of(bool is_always, bool is_never) {
    return is_always ? TRUTH_ALWAYS : is_never ? TRUTH_NEVER : TRUTH_UNKNOWN;
}

static enum truth opposite(enum truth truth) {
    return truth_of(truth == TRUTH_NEVER, truth == TRUTH_ALWAYS);
}

static enum truth fold_ranges(enum relation relation, const struct node *a, const struct node *b) {
    switch (relation) {
    case RELATION_EQ:
        return truth_of(false, a->max < b->min || a->min > b->max);
    case RELATION_LT:
        return truth_of(a->max < b->min, a->min >= b->max);
    case RELATION_GT:
        return fold_ranges(RELATION_LT, b, a);
    case RELATION_BELOW:
        return a->min >= 0 && b->min >= 0 ? fold_ranges(RELATION_LT, a, b) : TRUTH_UNKNOWN;
    default:
        return opposite(fold_ranges(relation_negated(relation, false), a, b));
    }
}

/* Both are unpinned, and they are different nodes. */
static bool are_different_objects(const struct node *a, const struct node *b) {
    bool is_new = a->kind == NODE_new || a->kind == NODE_new_array;
    return (node_is_constant(a) && node_is_constant(b)) ||
           (is_new && (node_is_constant(b) || b->kind == NODE_parameter));
}

static enum truth fold_identity(struct node *a, struct node *b) {
    if ((a->is_nonnull && b->kind == NODE_constant) || (b->is_nonnull && a->kind == NODE_constant))
        return TRUTH_NEVER;
    a = node_unpinned(a);
    b = node_unpinned(b);
    return truth_of(false, are_different_objects(a, b) || are_different_objects(b, a));
}

static bool is_plain_class(const struct class *class) {
    return !class_is_interface(class) && class->component == NULL;
}

static enum truth fold_type_test(const struct node *object, const struct node *target, bool passes_null) {
    if (object->kind == NODE_constant)
        return truth_of(passes_null, true);
    if (target->kind != NODE_constant)
        return TRUTH_UNKNOWN;
    const struct class *class = (const struct class *)target->bits;
    const struct class *bound = object->bound != NULL ? object->bound : known.object_class;
    if (class_is_subtype(bound, class))
        return truth_of(passes_null || object->is_nonnull, false);
    bool are_disjoint =
        object->is_exact || (is_plain_class(bound) && is_plain_class(class) && !class_is_subtype(class, bound));
    return truth_of(false, are_disjoint && (!passes_null || object->is_nonnull));
}

enum truth condition_folded(struct condition condition) {
    struct node *a = condition.left, *b = condition.right;
    unsigned relation = condition.relation;
    if (relation == RELATION_INSTANCE || relation == RELATION_CASTABLE)
        return fold_type_test(a, b, relation == RELATION_CASTABLE);
    if (relation >= RELATION_LIMIT)
        return opposite(condition_folded(condition_negated(condition)));
    bool are_constant = a->kind == NODE_constant && b->kind == NODE_constant;
    if (type_is_floating(a->type))
        return are_constant ? truth_of(doubles_relate(relation, floating_value(a), floating_value(b)), true)
                            : TRUTH_UNKNOWN;
    if (are_constant)
        return truth_of(integers_relate(relation, node_integer(a), node_integer(b)), true);
    if (node_unpinned(a) == node_unpinned(b))
        return truth_of(integers_relate(relation, 0, 0), true);
    if (a->type == TYPE_REF)
        return relation == RELATION_EQ ? fold_identity(a, b) : opposite(fold_identity(a, b));
    return a->type == TYPE_INT ? fold_ranges(relation, a, b) : TRUTH_UNKNOWN;
}
