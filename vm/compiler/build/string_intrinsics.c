/* The intrinsics for strings that are better as nodes than as calls of their bodies. */
#include "vm/compiler/build/builder.h"

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/loader/stand_ins/concatenation.h"

static const float ROOM_PROBABILITY = 0.95F;

/* StringUTF16 keeps two bytes for each character, in a byte[]. */
static struct node *lift_utf16_access(struct builder *builder, const struct method *method, struct node **arguments) {
    struct node *bytes = guard_nonnull(builder, arguments[0], HISTORY_DECLINED);
    struct node *length = add_arithmetic(builder, OPERATION_SHR, add_value(builder, NODE(length, TYPE_INT, bytes)),
                                         constant_int(builder->graph, 1));
    struct node *index = guard_index(builder, arguments[1], length, HISTORY_DECLINED);
    struct access access = {&known.arrays[TYPE_BYTE], ARRAY_WIDE_BASE_OFFSET, TYPE_CHAR};
    if (method->result_type != TYPE_VOID)
        return add_load(builder, bytes, index, access);
    add_store(builder, bytes, index, access, arguments[2]);
    return NULL;
}

/* The body would decline whenever the mutator's buffer is full, and the real method is slow. */
static void lift_from_chars(struct builder *builder, struct node *chars, struct node *start, struct node *count) {
    struct node *zero = constant_int(builder->graph, 0), *end = add_arithmetic(builder, OPERATION_ADD, start, count);
    add_guard(builder, (struct condition){RELATION_BELOW, count, constant_int(builder->graph, INT32_MAX / 4)},
              HISTORY_DECLINED);
    struct node *bytes =
        add_allocation(builder, known.arrays[TYPE_BYTE], add_arithmetic(builder, OPERATION_ADD, count, count));
    struct condition is_done;
    add_body_call(builder, INTRINSIC_utf16_put_chars, NODE(leaf_call, TYPE_VOID, bytes, zero, chars, start, end),
                  &is_done);
    add_guard(builder, is_done, HISTORY_DECLINED);
    finish_insn(builder, bytes);
}

/* Returns the path on which the builder is full, or on which it or the character is not Latin-1. */
static struct path *lift_append_char(struct builder *builder, struct node *target, struct node *character) {
    struct access value = known_field_access(known.builder_class, known.builder_value_offset);
    struct access coder = known_field_access(known.builder_class, known.builder_coder_offset);
    struct access count = known_field_access(known.builder_class, known.builder_count_offset);
    struct node *zero = constant_int(builder->graph, 0), *index = add_load(builder, target, NULL, count);
    struct node *bytes = guard_nonnull(builder, add_load(builder, target, NULL, value), HISTORY_DECLINED);
    struct node *wide_bits =
        add_arithmetic(builder, OPERATION_OR, add_load(builder, target, NULL, coder),
                       add_arithmetic(builder, OPERATION_SHR, character, constant_int(builder->graph, 8)));
    struct node *room = add_selection(builder, (struct condition){RELATION_EQ, wide_bits, zero},
                                      add_value(builder, NODE(length, TYPE_INT, bytes)), zero);
    struct path *other = add_branch(builder, (struct condition){RELATION_BELOW, index, room}, ROOM_PROBABILITY);
    if (!path_is_live(builder->path))
        return other;
    add_store(builder, bytes, index, (struct access){&known.arrays[TYPE_BYTE], ARRAY_WIDE_BASE_OFFSET, TYPE_BYTE},
              character);
    add_store(builder, target, NULL, count,
              add_arithmetic(builder, OPERATION_ADD, index, constant_int(builder->graph, 1)));
    finish_insn(builder, target);
    return other;
}

/* The current path goes on where the condition holds; elsewhere the instruction has that answer. */
static bool answer_unless(struct builder *builder, struct condition condition, float probability, bool answer) {
    struct path *other = add_branch(builder, condition, probability), *path = builder->path;
    if (path_is_live(builder->path = other))
        finish_insn(builder, constant_int(builder->graph, answer));
    builder->path = path;
    return path_is_live(path);
}

/* Most comparisons are settled by identity or by the lengths, with no call. */
static void lift_equals(struct builder *builder, struct node *string, struct node *other) {
    struct condition is_string = {RELATION_INSTANCE, other, constant_address(builder->graph, known.string_class)};
    if (!answer_unless(builder, (struct condition){RELATION_NE, string, other}, 0.8F, true) ||
        !answer_unless(builder, is_string, 0.95F, false))
        return;
    other = refreshed(builder, other);
    struct access value = known_field_access(known.string_class, known.string_value_offset);
    struct node *left = guard_nonnull(builder, add_load(builder, string, NULL, value), HISTORY_DECLINED);
    struct node *right = guard_nonnull(builder, add_load(builder, other, NULL, value), HISTORY_DECLINED);
    struct condition is_as_long = {RELATION_EQ, add_value(builder, NODE(length, TYPE_INT, left)),
                                   add_value(builder, NODE(length, TYPE_INT, right))};
    if (!answer_unless(builder, is_as_long, 0.4F, false))
        return;
    struct access coder = known_field_access(known.string_class, known.string_coder_offset);
    struct condition is_as_wide = {RELATION_EQ, add_load(builder, string, NULL, coder),
                                   add_load(builder, other, NULL, coder)};
    if (!answer_unless(builder, is_as_wide, 0.99F, false))
        return;
    struct condition is_done; /* It is, as neither is null. */
    struct node *answer =
        add_body_call(builder, INTRINSIC_bytes_equal, NODE(leaf_call, TYPE_INT, left, right), &is_done);
    finish_insn(builder, answer);
}

bool build_string_intrinsic(struct builder *builder, const struct method *method, struct node **arguments,
                            struct path **declined) {
    if (!may_speculate(builder, HISTORY_DECLINED))
        return false;
    switch (method_intrinsic(method)) {
    case INTRINSIC_utf16_char:
    case INTRINSIC_utf16_put_char:
        finish_insn(builder, lift_utf16_access(builder, method, arguments));
        return true;
    case INTRINSIC_utf16_from_chars:
        lift_from_chars(builder, arguments[0], arguments[1], arguments[2]);
        return true;
    case INTRINSIC_string_equals:
        lift_equals(builder, arguments[0], arguments[1]);
        return true;
    case INTRINSIC_builder_append_char:
        *declined = lift_append_char(builder, arguments[0], arguments[1]);
        return true;
    default:
        return false;
    }
}

bool build_concatenation(struct builder *builder, const struct method *method, struct node **arguments,
                         struct path **declined) {
    if (!intrinsics_are_on() || !method_is_short_concatenation(method))
        return false;
    struct node *inputs[SHORT_CONCATENATION_ARGUMENTS + 1];
    for (unsigned i = 0; i < SHORT_CONCATENATION_ARGUMENTS; i++)
        inputs[i] = i < method->argument_count ? arguments[i] : constant_int(builder->graph, 0);
    inputs[SHORT_CONCATENATION_ARGUMENTS] = constant_address(builder->graph, method);
    struct node call = node_sketch(NODE_leaf_call, TYPE_REF, inputs, COUNT_OF(inputs));
    call.leaf = concatenate_at_once;
    call.bound = known.string_class;
    call.is_exact = true;
    struct node *string = add_effect(builder, call);
    *declined = add_branch(builder, (struct condition){RELATION_NE, string, constant_of(builder->graph, TYPE_REF, 0)},
                           ROOM_PROBABILITY);
    finish_insn(builder, refreshed(builder, string));
    return true;
}
