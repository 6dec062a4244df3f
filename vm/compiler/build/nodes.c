/* Adding nodes to the current path. A value or a load that the path has already is used again. */
#include "vm/compiler/build/builder.h"

struct node *input_of(struct builder *builder, unsigned position) {
    const struct operand *operand = &builder->insn->inputs[position];
    return operand->is_constant ? constant_of(builder->graph, operand->type, operand->bits)
                                : builder->path->slots[operand->slot];
}

struct node *add_value(struct builder *builder, struct node sketch) {
    return value_add(builder->graph, sketch, builder->path->block, NULL);
}

struct node *add_effect(struct builder *builder, struct node sketch) {
    struct node *node = node_new(builder->graph, &sketch);
    node_insert(node, builder->path->block, NULL);
    if (node_clobbers_memory(node))
        memory_clobber(&builder->path->memory);
    return node;
}

struct node *add_arithmetic(struct builder *builder, enum operation operation, struct node *a, struct node *b) {
    struct node sketch = NODE(arithmetic, a->type, a, b);
    sketch.operation = operation;
    sketch.input_count = operation == OPERATION_NEG ? 1 : 2;
    return add_value(builder, sketch);
}

struct node *add_conversion(struct builder *builder, struct node *value, enum type to) {
    struct node sketch = NODE(convert, type_on_stack(to), value);
    sketch.element_type = to;
    return add_value(builder, sketch);
}

struct node *add_selection(struct builder *builder, struct condition condition, struct node *a, struct node *b) {
    struct node sketch = NODE(select, a->type, condition.left, condition.right, a, b);
    sketch.relation = condition.relation;
    return add_value(builder, sketch);
}

struct node *add_load(struct builder *builder, struct node *base, struct node *index, struct access access) {
    struct node sketch = NODE(load, type_on_stack(access.type), base, index);
    sketch.input_count = index == NULL ? 1 : 2;
    sketch.access = access;
    /* Closing a shared session waits for the threads that are between its check and their access. So the check is made
     * every time, and inside that method. */
    if (builder->is_scoped && !(access.flags & ACCESS_FINAL))
        sketch.access.flags |= ACCESS_IN_PLACE;
    bool may_reuse = !(sketch.access.flags & (ACCESS_VOLATILE | ACCESS_IN_PLACE | ACCESS_REFERENT));
    struct node *load = may_reuse ? memory_find(&builder->path->memory, &sketch) : NULL;
    if (load == NULL) {
        node_set_range(&sketch, access.type);
        load = add_effect(builder, sketch);
        memory_note(&builder->path->memory, load, load);
    }
    return load;
}

void add_store(struct builder *builder, struct node *base, struct node *index, struct access access,
               struct node *value) {
    struct node sketch = NODE(store, TYPE_VOID, base, index == NULL ? value : index, value);
    sketch.input_count = index == NULL ? 2 : 3;
    sketch.access = access;
    builder->compilation->has_volatile_stores |= access.flags & ACCESS_VOLATILE;
    const struct node *store = add_effect(builder, sketch);
    /* A load would give only the bits that were stored. If there is none, the conversion is dropped as dead. */
    if (access.type != value->type && access.type != TYPE_BOOLEAN)
        value = add_conversion(builder, value, access.type);
    memory_note(&builder->path->memory, store, value);
}

struct node *add_answer(struct builder *builder, struct condition condition) {
    return add_selection(builder, condition, constant_int(builder->graph, 1), constant_int(builder->graph, 0));
}

struct node *add_record_load(struct builder *builder, struct node *address, size_t offset_bytes, enum type type) {
    static const char records; /* Only its address matters. */
    return add_load(builder, address, NULL, (struct access){&records, (int32_t)offset_bytes, type, ACCESS_FINAL});
}

struct node *add_class_of(struct builder *builder, struct node *object) {
    if (object->is_exact)
        return constant_address(builder->graph, object->bound);
    return add_value(builder, NODE(class_of, TYPE_LONG, add_value(builder, NODE(class_index, TYPE_INT, object))));
}
