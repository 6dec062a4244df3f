/* Object.clone of a small object whose class is known, as an allocation and a copy of each field or element. Escape
 * analysis can then remove the copy, as it does that of an enum's `values`. */
#include "vm/compiler/build/builder.h"

#include "vm/intrinsics/objects.h"

enum { MAX_COPIED_VALUES = 12 };

static const float EXACT_CLASS_PROBABILITY = 0.8F;

#define FOR_EACH_INSTANCE_FIELD(field, class)                                                                   \
    for (const struct class *holder = (class); holder != NULL; holder = holder->super)                          \
        for (const struct field *field = holder->fields; field < holder->fields + holder->field_count; field++) \
            if (!(field->access & ACC_STATIC))

static bool is_small_and_plain(const struct class *class) {
    if (!instance_clones_plainly(class) || (class->access & (ACC_ABSTRACT | ACC_INTERFACE)))
        return false;
    for (const struct class *super = class; super != NULL; super = super->super)
        if (super->injected_count != 0)
            return false;
    unsigned count = 0;
    FOR_EACH_INSTANCE_FIELD(field, class) {
        if ((field->access & ACC_VOLATILE) || ++count > MAX_COPIED_VALUES)
            return false;
    }
    return true;
}

static void copy_instance(struct builder *builder, struct node *object, struct class *class) {
    struct node *copy = add_allocation(builder, class, NULL);
    FOR_EACH_INSTANCE_FIELD(field, class) {
        add_store(builder, copy, NULL, field_access(field), add_load(builder, object, NULL, field_access(field)));
    }
    finish_insn(builder, copy);
}

static bool try_copying_array(struct builder *builder, struct node *array) {
    struct node *length = add_value(builder, NODE(length, TYPE_INT, array));
    if (!array->is_exact || length->kind != NODE_constant || length->bits > MAX_COPIED_VALUES)
        return false;
    enum type type = array->bound->component->type;
    struct access access = element_access(type == TYPE_BOOLEAN ? TYPE_BYTE : type);
    struct node *copy = add_allocation(builder, array->bound, length);
    for (int32_t i = 0; i < (int32_t)length->bits; i++) {
        struct node *index = constant_int(builder->graph, i);
        add_store(builder, copy, index, access, add_load(builder, array, index, access));
    }
    finish_insn(builder, copy);
    return true;
}

bool try_cloning(struct builder *builder, struct node *object) {
    struct class *class = object->bound;
    if (class == NULL)
        return false;
    if (class->component != NULL)
        return try_copying_array(builder, object);
    if (!is_small_and_plain(class))
        return false;
    keep_class(builder->compilation, class);
    struct path *of_subclass = add_branch(builder, has_class(builder, object, class), EXACT_CLASS_PROBABILITY);
    if (path_is_live(builder->path))
        copy_instance(builder, refreshed(builder, object), class);
    builder->path = of_subclass;
    return !path_is_live(of_subclass);
}
