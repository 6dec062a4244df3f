/* The intrinsics of Class, and those that allocate by a Class. They read the VM's record of the class, or fold if it is
 * a constant. Each `lift` function returns NULL to leave the intrinsic to its body. */
#include "vm/compiler/build/builder.h"

#include "vm/intrinsics/classes.h"

static struct node *lift_get_class(struct builder *builder, struct node *object) {
    if (object->is_exact)
        return mirror_constant(builder->compilation, object->bound);
    struct node *root =
        add_record_load(builder, add_class_of(builder, object), offsetof(struct class, mirror), TYPE_LONG);
    struct node *mirror = add_record_load(builder, root, 0, TYPE_REF);
    mirror->bound = known.class_class;
    mirror->is_exact = mirror->is_nonnull = true;
    return mirror;
}

/* The class that a Class object stands for, as an address. */
static struct node *mirrored_class(struct builder *builder, struct node *mirror) {
    if (node_unpinned(mirror)->kind == NODE_object)
        return constant_address(builder->graph, node_unpinned(mirror)->object->mirrored);
    return add_load(
        builder, mirror, NULL,
        (struct access){&known.class_pointer_offset, (int32_t)known.class_pointer_offset, TYPE_LONG, ACCESS_FINAL});
}

static struct node *fold_class_question(struct builder *builder, const struct method *method, struct node **arguments) {
    const struct node *first = node_unpinned(arguments[0]),
                      *last = node_unpinned(arguments[method->argument_count - 1]);
    if (first->kind != NODE_object || last->kind != NODE_object)
        return NULL;
    return call_on_constants(builder->compilation, intrinsic_functions[method_intrinsic(method)], first->object,
                             last->object);
}

static struct node *lift_new_array(struct builder *builder, struct node *component, struct node *length) {
    component = node_unpinned(component);
    struct class *class = component->kind != NODE_object
                              ? NULL
                              : __atomic_load_n(&component->object->mirrored->array_class, __ATOMIC_ACQUIRE);
    if (class == NULL || !may_speculate(builder, HISTORY_DECLINED))
        return NULL;
    add_guard(builder, (struct condition){RELATION_GE, length, constant_int(builder->graph, 0)}, HISTORY_DECLINED);
    return add_allocation(builder, class, length);
}

static struct node *lift_allocation(struct builder *builder, struct node *mirror) {
    struct class *class = node_unpinned(mirror)->kind == NODE_object ? node_unpinned(mirror)->object->mirrored : NULL;
    if (class == NULL || !class_is_ready_to_allocate(class))
        return NULL;
    keep_class(builder->compilation, class);
    return add_allocation(builder, class, NULL);
}

static struct node *lift_question(struct builder *builder, const struct method *method, struct node **arguments) {
    struct node *folded = fold_class_question(builder, method, arguments), *zero = constant_int(builder->graph, 0);
    if (folded != NULL || method_intrinsic(method) == INTRINSIC_class_is_assignable_from)
        return folded;
#define MEMBER(name, type) \
    add_record_load(builder, mirrored_class(builder, arguments[0]), offsetof(struct class, name), TYPE_##type)
    switch (method_intrinsic(method)) {
    case INTRINSIC_class_is_array:
        return add_answer(builder, (struct condition){RELATION_NE, MEMBER(component, LONG),
                                                      constant_of(builder->graph, TYPE_LONG, 0)});
    case INTRINSIC_class_is_primitive:
        return add_answer(builder,
                          (struct condition){RELATION_NE, MEMBER(type, BYTE), constant_int(builder->graph, TYPE_REF)});
    case INTRINSIC_class_is_interface: {
        struct node *bit =
            add_arithmetic(builder, OPERATION_AND, MEMBER(access, CHAR), constant_int(builder->graph, ACC_INTERFACE));
        return add_answer(builder, (struct condition){RELATION_NE, bit, zero});
    }
    case INTRINSIC_class_is_hidden:
        return MEMBER(is_hidden, BYTE);
    default:
        return MEMBER(modifiers, CHAR);
    }
#undef MEMBER
}

static struct node *lift(struct builder *builder, const struct method *method, struct node **arguments) {
    switch (method_intrinsic(method)) {
    case INTRINSIC_object_get_class:
        return lift_get_class(builder, arguments[0]);
    case INTRINSIC_class_is_array:
    case INTRINSIC_class_is_primitive:
    case INTRINSIC_class_is_interface:
    case INTRINSIC_class_is_hidden:
    case INTRINSIC_class_get_modifiers:
    case INTRINSIC_class_is_assignable_from:
        return lift_question(builder, method, arguments);
    case INTRINSIC_new_array_of:
        return lift_new_array(builder, arguments[0], arguments[1]);
    case INTRINSIC_unsafe_allocate:
        return lift_allocation(builder, arguments[1]);
    default:
        return NULL;
    }
}

static void build_is_instance(struct builder *builder, struct node **arguments) {
    struct condition is_instance = {RELATION_INSTANCE, arguments[1], mirrored_class(builder, arguments[0])};
    struct path *other = add_branch(builder, is_instance, 0.5F);
    finish_insn(builder, constant_int(builder->graph, 1));
    if ((builder->path = other) != NULL)
        finish_insn(builder, constant_int(builder->graph, 0));
}

bool build_class_intrinsic(struct builder *builder, const struct method *method, struct node **arguments) {
    if (method_intrinsic(method) == INTRINSIC_class_is_instance) {
        build_is_instance(builder, arguments);
        return true;
    }
    struct node *result = lift(builder, method, arguments);
    if (result != NULL)
        finish_insn(builder, result);
    return result != NULL;
}
