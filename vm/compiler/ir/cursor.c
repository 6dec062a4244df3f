/* Shorthands for `value_add`. */
#include "vm/compiler/ir/cursor.h"

struct node *cursor_arithmetic(struct cursor at, enum operation operation, struct node *a, struct node *b) {
    struct node sketch = NODE(arithmetic, a->type, a, b);
    sketch.operation = operation;
    sketch.input_count = operation == OPERATION_NEG ? 1 : 2;
    return value_add(at.graph, sketch, at.block, at.next);
}

struct node *cursor_with_constant(struct cursor at, enum operation operation, struct node *a, int64_t b) {
    return cursor_arithmetic(at, operation, a,
                             constant_of(at.graph, operation_is_shift(operation) ? TYPE_INT : a->type, b));
}

struct node *cursor_convert(struct cursor at, struct node *value, enum type to) {
    struct node sketch = NODE(convert, type_on_stack(to), value);
    sketch.element_type = to;
    return value->type == to ? value : value_add(at.graph, sketch, at.block, at.next);
}

struct node *cursor_select(struct cursor at, struct condition condition, struct node *a, struct node *b) {
    struct node sketch = NODE(select, a->type, condition.left, condition.right, a, b);
    sketch.relation = condition.relation;
    return value_add(at.graph, sketch, at.block, at.next);
}
