/* The intrinsics for strings that are better as nodes than as calls of their bodies. They all speculate. */
#include "vm/compiler/build/builder.h"

#include "vm/heap/access.h"
#include "vm/library/known.h"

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
    case INTRINSIC_builder_append_char:
        *declined = lift_append_char(builder, arguments[0], arguments[1]);
        return true;
    default:
        return false;
    }
}
