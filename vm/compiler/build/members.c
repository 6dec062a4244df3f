/* Lifting the instructions that name constants, fields and classes. One that is not resolved has never run. */
#include "vm/compiler/build/builder.h"

#include "vm/heap/access.h"
#include "vm/heap/allocation_sites.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"

#include <sys/param.h>

static struct node *build_constant(struct builder *builder) {
    const struct insn *insn = builder->insn;
    if (insn->constant.class != NULL)
        return mirror_constant(builder->compilation, insn->constant.class);
    struct node *constant = pool_constant(builder->compilation, builder->method->holder, insn->constant.position);
    if (insn->element_type == TYPE_REF)
        return constant;
    return read_constant(builder->compilation, constant->object, sizeof(struct object), insn->element_type);
}

static bool is_referent(const struct field *field) {
    return field->holder == known.reference_class && !(field->access & ACC_STATIC) &&
           field->offset_bytes == REFERENT_OFFSET;
}

struct access field_access(const struct field *field) {
    return (struct access){field, (int32_t)field->offset_bytes, field->type,
                           (field->access & ACC_VOLATILE ? ACCESS_VOLATILE : 0) |
                               (is_referent(field) ? ACCESS_REFERENT : 0) |
                               (field_never_changes(field) ? ACCESS_FINAL : 0)};
}

struct access known_field_access(const struct class *holder, uint32_t offset_bytes) {
    const struct field *field = holder->fields;
    while ((field->access & ACC_STATIC) || field->offset_bytes != offset_bytes)
        field++;
    return field_access(field);
}

struct node *add_referent_load(struct builder *builder, struct node *reference) {
    return add_load(builder, reference, NULL, known_field_access(known.reference_class, REFERENT_OFFSET));
}

/* The code is invalidated when the site gets another target. */
static struct node *call_site_target(struct builder *builder, struct constant_object *site) {
    struct compilation *compilation = builder->compilation;
    struct node *target = read_constant(compilation, site, known.call_site_target_offset, TYPE_REF);
    if (target->kind != NODE_object || compilation->is_cautious)
        return NULL;
    VECTOR_PUSH(&compilation->assumptions,
                (struct assumption){NULL, site, target->object, constant_identity_hash(compilation, site)});
    return target;
}

/* The field's value, if it is a constant. A @Stable field is one once it is set. */
static struct node *constant_field(struct builder *builder, struct node *holder, const struct field *field) {
    holder = node_unpinned(holder);
    if (holder->kind != NODE_object || ((field->access & ACC_STATIC) && !class_is_initialized(field->holder)))
        return NULL;
    if (field->holder == known.call_site_class && field->offset_bytes == known.call_site_target_offset &&
        !(field->access & ACC_STATIC))
        return call_site_target(builder, holder->object);
    bool is_stable = field_has_hint(field, HINT_STABLE);
    if (!is_stable && !field_never_changes(field))
        return NULL;
    struct node *value = read_constant(builder->compilation, holder->object, field->offset_bytes, field->type);
    if (is_stable && value->kind == NODE_object)
        value->object->stable_depth = (uint8_t)strspn(field->descriptor->text, "[");
    return value->kind == NODE_constant && value->bits == 0 && !field_never_changes(field) ? NULL : value;
}

static struct node *build_field(struct builder *builder) {
    const struct insn *insn = builder->insn;
    const struct field *field = insn->field;
    struct node *holder = field->access & ACC_STATIC ? mirror_constant(builder->compilation, field->holder)
                                                     : check_nonnull(builder, input_of(builder, 0));
    if (!path_is_live(builder->path))
        return NULL;
    if (insn->result == NO_SLOT) {
        struct node *value = input_of(builder, insn->input_count - 1);
        if (field->type == TYPE_BOOLEAN)
            value = add_arithmetic(builder, OPERATION_AND, value, constant_int(builder->graph, 1));
        add_store(builder, holder, NULL, field_access(field), value);
        return NULL;
    }
    struct node *value = constant_field(builder, holder, field);
    if (value == NULL) {
        value = add_load(builder, holder, NULL, field_access(field));
        if (value->kind == NODE_load && value->access.location == field)
            note_declared_type(value, field->holder, field->descriptor->text);
    }
    return value;
}

/* Should its slow path find the code invalid, the interpreter runs the instruction again. */
static struct node *add_new(struct builder *builder, struct node sketch, struct class *class) {
    sketch.bound = class;
    sketch.is_exact = sketch.is_nonnull = true;
    sketch.allocates_inline =
        allocation_site_is_inline(builder->source->translation.method, builder->insn->bci, class->index);
    sketch.state = state_before(builder);
    sketch.handling = handling_without_landing(builder);
    return add_effect(builder, sketch);
}

struct node *add_allocation(struct builder *builder, struct class *class, struct node *length) {
    return add_new(builder, length == NULL ? NODE(new, TYPE_REF) : NODE(new_array, TYPE_REF, length), class);
}

/* How many arrays that makes; more than MAX_NESTED_ARRAYS unless all lengths but the last are small constants. */
enum { MAX_NESTED_ARRAYS = 12 };
static uint64_t nested_array_count(struct node *const *lengths, unsigned count) {
    if (count == 1)
        return 1;
    const struct node *length = node_unpinned(lengths[0]);
    if (length->kind != NODE_constant || node_integer(length) < 1 || count > MAX_NESTED_ARRAYS)
        return MAX_NESTED_ARRAYS + 1;
    return MIN(1 + node_integer(length) * nested_array_count(lengths + 1, count - 1), MAX_NESTED_ARRAYS + 1);
}

static struct node *add_nested_arrays(struct builder *builder, struct class *class, struct node *const *lengths,
                                      unsigned count) {
    struct node *array = add_allocation(builder, class, lengths[0]);
    for (int32_t i = 0; count > 1 && i < node_integer(node_unpinned(lengths[0])); i++)
        add_store(builder, array, constant_int(builder->graph, i), element_access(TYPE_REF),
                  add_nested_arrays(builder, class->component, lengths + 1, count - 1));
    return array;
}

static struct node *build_multi_array(struct builder *builder) {
    unsigned count = builder->insn->input_count;
    struct node *lengths[count];
    for (unsigned i = 0; i < count; i++)
        lengths[i] = input_of(builder, i);
    if (nested_array_count(lengths, count) <= MAX_NESTED_ARRAYS)
        return add_nested_arrays(builder, builder->insn->class, lengths, count);
    return add_new(builder, node_sketch(NODE_new_multi, TYPE_REF, lengths, count), builder->insn->class);
}

static float instance_probability(const struct builder *builder) {
    const struct class_profile *seen = class_profile_of(builder);
    if (seen == NULL)
        return 0.5F;
    float passed = (float)seen->other_count / 2 + 0.5F;
    for (int i = 0; i < PROFILED_CLASSES; i++)
        if (seen->classes[i] != 0 && class_is_subtype(class_table[seen->classes[i]], builder->insn->class))
            passed += (float)seen->counts[i];
    return passed /
           ((float)seen->counts[0] + (float)seen->counts[1] + (float)seen->other_count + (float)seen->null_count + 1);
}

/* Each answer goes on by a path of its own, so a branch on it that follows costs nothing. */
static void build_type_test(struct builder *builder) {
    struct node *object = input_of(builder, 0), *class = constant_address(builder->graph, builder->insn->class);
    struct condition condition = {builder->insn->kind == INSN_cast ? RELATION_CASTABLE : RELATION_INSTANCE, object,
                                  class};
    struct node *check;
    if (condition_truth(builder->graph, condition, builder->path->block, &check) == TRUTH_UNKNOWN)
        condition.left = speculate_on_class(builder, object);
    if (builder->insn->kind == INSN_cast) {
        check_castable(builder, condition.left, class, ACTION_THROW_CAST);
        finish_insn(builder, NULL);
        return;
    }
    struct path *other = add_branch(builder, condition, instance_probability(builder));
    finish_insn(builder, constant_int(builder->graph, 1));
    if ((builder->path = other) != NULL)
        finish_insn(builder, constant_int(builder->graph, 0));
}

/* A type test of null resolves nothing, so it may well have run. */
static void build_unresolved(struct builder *builder) {
    if (builder->insn->kind == INSN_cast || builder->insn->kind == INSN_instance_of)
        add_guard(builder,
                  (struct condition){RELATION_EQ, input_of(builder, 0), constant_of(builder->graph, TYPE_REF, 0)},
                  HISTORY_UNRESOLVED);
    else
        add_trap(builder, HISTORY_UNRESOLVED);
    finish_insn(builder, constant_int(builder->graph, 0));
}

void build_member_use(struct builder *builder) {
    const struct insn *insn = builder->insn;
    if (!insn_is_ready(insn)) {
        build_unresolved(builder);
        return;
    }
    switch (insn->kind) {
    case INSN_constant:
        finish_insn(builder, build_constant(builder));
        break;
    case INSN_own_class:
        finish_insn(builder, mirror_constant(builder->compilation, builder->method->holder));
        break;
    case INSN_new:
    case INSN_new_array:
        finish_insn(builder,
                    add_allocation(builder, insn->class, insn->kind == INSN_new ? NULL : input_of(builder, 0)));
        break;
    case INSN_new_multi:
        finish_insn(builder, build_multi_array(builder));
        break;
    case INSN_cast:
    case INSN_instance_of:
        build_type_test(builder);
        break;
    default:
        finish_insn(builder, build_field(builder));
    }
}
