/* Intrinsics in compiled code. One that the machine has an instruction for, or that constants can fold, becomes nodes.
 * The others call the body that the interpreter uses too, or are inlined from their Java code where that is better. */
#include "vm/compiler/build/builder.h"

#include "vm/compiler/x86/machine.h"
#include "vm/heap/access.h"
#include "vm/intrinsics/slices.h"
#include "vm/library/known.h"
#include "vm/library/methods.h"

static const float DECLINING_PROBABILITY = 0.05F;

/* What `lift` returns, but for a result. */
static struct node not_lifted, no_result;

/* clang-format off */
#define BOTH_WIDTHS(name, function) [INTRINSIC_int_##name] = FUNCTION_##function + 1, [INTRINSIC_long_##name] = FUNCTION_##function + 1
/* Each is an `enum function`, plus 1. */
static const uint8_t functions[INTRINSIC_LIMIT] = {
    [INTRINSIC_double_abs] = FUNCTION_ABS + 1,         [INTRINSIC_math_sqrt] = FUNCTION_SQRT + 1,
    [INTRINSIC_math_floor] = FUNCTION_FLOOR + 1,       [INTRINSIC_math_ceil] = FUNCTION_CEIL + 1,
    [INTRINSIC_math_rint] = FUNCTION_RINT + 1,         [INTRINSIC_multiply_high] = FUNCTION_MULTIPLY_HIGH + 1,
    [INTRINSIC_float_bits] = FUNCTION_SAME_BITS + 1,   [INTRINSIC_bits_float] = FUNCTION_SAME_BITS + 1,
    [INTRINSIC_double_bits] = FUNCTION_SAME_BITS + 1,  [INTRINSIC_bits_double] = FUNCTION_SAME_BITS + 1,
    [INTRINSIC_float_min] = FUNCTION_MIN + 1,          [INTRINSIC_double_min] = FUNCTION_MIN + 1,
    [INTRINSIC_float_max] = FUNCTION_MAX + 1,          [INTRINSIC_double_max] = FUNCTION_MAX + 1,
    [INTRINSIC_float_fma] = FUNCTION_FMA + 1,          [INTRINSIC_double_fma] = FUNCTION_FMA + 1,
    [INTRINSIC_float_abs] = FUNCTION_ABS + 1,
    BOTH_WIDTHS(leading_zeros, LEADING_ZEROS), BOTH_WIDTHS(trailing_zeros, TRAILING_ZEROS),
    BOTH_WIDTHS(bit_count, BIT_COUNT),         BOTH_WIDTHS(reverse_bytes, REVERSE_BYTES),
    BOTH_WIDTHS(rotate_left, ROTATE_LEFT),     BOTH_WIDTHS(rotate_right, ROTATE_LEFT),
};

#define UNSAFE_ROW(name, type) [INTRINSIC_unsafe_get_##name] = TYPE_##type, [INTRINSIC_unsafe_put_##name] = TYPE_##type
/* The type that a plain access of Unsafe's moves. */
static const uint8_t unsafe_types[INTRINSIC_LIMIT] = {
    UNSAFE_ROW(byte, BYTE), UNSAFE_ROW(short, SHORT), UNSAFE_ROW(char, CHAR),     UNSAFE_ROW(int, INT),
    UNSAFE_ROW(long, LONG), UNSAFE_ROW(float, FLOAT), UNSAFE_ROW(double, DOUBLE), UNSAFE_ROW(reference, REF),
    [INTRINSIC_unsafe_put_volatile_int] = TYPE_INT, [INTRINSIC_unsafe_put_volatile_long] = TYPE_LONG,
    [INTRINSIC_unsafe_put_volatile_reference] = TYPE_REF,
};

#define IS(name) [INTRINSIC_##name] = true
/* The bodies that neither write to an object that exists nor order accesses, so that loads can be kept across them. */
static const bool only_reads[INTRINSIC_LIMIT] = {
    IS(object_hash), IS(identity_hash), IS(referent_is), IS(object_clone), IS(new_array_of), IS(length_of_array),
    IS(class_is_array), IS(class_is_primitive), IS(class_is_interface), IS(class_is_assignable_from), IS(class_get_superclass),
    IS(copy_of), IS(copy_of_range), IS(class_is_hidden), IS(class_get_modifiers), IS(unsafe_allocate),
    IS(string_equals), IS(string_starts_with), IS(bytes_equal), IS(byte_arrays_equal), IS(char_arrays_equal), IS(mismatch),
    IS(latin1_compare), IS(utf16_compare), IS(mixed_compare), IS(utf16_char), IS(utf16_from_chars),
    IS(latin1_find_char), IS(latin1_find_char_before), IS(latin1_find_last_char), IS(latin1_find),
    IS(utf16_find_char), IS(utf16_find), IS(utf16_find_latin1), IS(has_negatives), IS(count_positives),
    IS(latin1_hash), IS(utf16_hash), IS(bytes_hash), IS(chars_hash), IS(shorts_hash), IS(ints_hash), IS(range_hash),
    IS(math_sin), IS(math_cos), IS(math_tan), IS(math_exp), IS(math_log), IS(math_log10), IS(math_pow),
    IS(double_fma), IS(float_fma), IS(current_carrier_thread), IS(scoped_value_cache),
};

/* The bodies that decline as a matter of course: when a buffer is full, say, or a hash is asked for the first time. */
static const bool often_declines[INTRINSIC_LIMIT] = {
    IS(builder_append_char), IS(builder_append_string), IS(builder_append_int), IS(builder_append_long),
    IS(builder_append_chars), IS(builder_append_all_chars), IS(object_clone), IS(new_array_of), IS(identity_hash),
    IS(utf16_from_chars), IS(unsafe_copy), IS(big_multiply), IS(copy_of), IS(copy_of_range), IS(unsafe_allocate),
};
/* clang-format on */

static struct node *lift_function(struct builder *builder, const struct method *method, struct node **arguments) {
    enum intrinsic intrinsic = method_intrinsic(method);
    if (functions[intrinsic] - 1 == FUNCTION_FMA && !machine_has_fma())
        return &not_lifted;
    struct node *inputs[3] = {arguments[0], arguments[method->argument_count / 2],
                              arguments[method->argument_count - 1]};
    if (intrinsic == INTRINSIC_int_rotate_right || intrinsic == INTRINSIC_long_rotate_right)
        inputs[1] = add_arithmetic(builder, OPERATION_NEG, inputs[1], NULL);
    struct node sketch = node_sketch(NODE_function, method->result_type, inputs, method->argument_count);
    sketch.function = functions[intrinsic] - 1;
    return add_value(builder, sketch);
}

static struct node *lift_unsafe_access(struct builder *builder, const struct method *method, struct node **arguments) {
    struct access access = {NULL, 0, unsafe_types[method_intrinsic(method)], 0};
    struct node *base = arguments[1], *offset = arguments[2];
    if (access.type == TYPE_REF && !may_speculate(builder, HISTORY_DECLINED))
        return &not_lifted;
    if (access.type == TYPE_REF)
        base = guard_nonnull(builder, base, HISTORY_DECLINED);
    if (method->result_type != TYPE_VOID) {
        bool may_be_referent =
            access.type == TYPE_REF && (offset->kind != NODE_constant || offset->bits == REFERENT_OFFSET);
        access.flags = (method_orders_access(method) ? ACCESS_VOLATILE : ACCESS_IN_PLACE) |
                       (may_be_referent ? ACCESS_REFERENT : 0);
        return add_load(builder, base, offset, access);
    }
    access.flags = method_is_volatile_access(method) ? ACCESS_VOLATILE : ACCESS_IN_PLACE;
    add_store(builder, base, offset, access, arguments[3]);
    return &no_result;
}

/* Returns the path on which the object has no hash yet. */
static struct path *lift_hash(struct builder *builder, struct node *object) {
    static const char headers; /* Only its address matters. */
    struct node *hash = add_load(builder, object, NULL,
                                 (struct access){&headers, offsetof(struct object, hash), TYPE_INT, ACCESS_IN_PLACE});
    struct path *unhashed = add_branch(builder, (struct condition){RELATION_NE, hash, constant_int(builder->graph, 0)},
                                       1 - DECLINING_PROBABILITY);
    finish_insn(builder, hash);
    return unhashed;
}

/* It must not keep the referent alive, so it is a plain load, without the barrier of `get`. */
static struct node *lift_refers_to(struct builder *builder, struct node *reference, struct node *object) {
    static const char referents; /* Only its address matters. */
    struct node *referent =
        add_load(builder, reference, NULL,
                 (struct access){&referents, REFERENT_OFFSET, TYPE_REF, ACCESS_IN_PLACE | ACCESS_PEEK});
    return add_answer(builder, (struct condition){RELATION_EQ, referent, object});
}

static struct node *lift(struct builder *builder, const struct method *method, struct node **arguments) {
    enum intrinsic intrinsic = method_intrinsic(method);
    if (functions[intrinsic] != 0)
        return lift_function(builder, method, arguments);
    if (unsafe_types[intrinsic] != TYPE_NONE)
        return lift_unsafe_access(builder, method, arguments);
    struct node *a = arguments[0];
    switch (intrinsic) {
    case INTRINSIC_int_min:
    case INTRINSIC_long_min:
        return add_selection(builder, (struct condition){RELATION_LT, a, arguments[1]}, a, arguments[1]);
    case INTRINSIC_int_max:
    case INTRINSIC_long_max:
        return add_selection(builder, (struct condition){RELATION_GT, a, arguments[1]}, a, arguments[1]);
    case INTRINSIC_int_abs:
    case INTRINSIC_long_abs:
        return add_selection(builder, (struct condition){RELATION_LT, a, constant_of(builder->graph, a->type, 0)},
                             add_arithmetic(builder, OPERATION_NEG, a, NULL), a);
    case INTRINSIC_math_pow: /* as `math_pow` does */
        return arguments[1]->kind == NODE_constant && (union value){arguments[1]->bits}.d == 2
                   ? add_arithmetic(builder, OPERATION_MUL, a, a)
                   : &not_lifted;
    case INTRINSIC_reference_get:
        return add_referent_load(builder, a);
    case INTRINSIC_referent_is:
        return lift_refers_to(builder, a, arguments[1]);
    case INTRINSIC_reachability_fence:
        if (node_unpinned(a)->kind != NODE_constant && node_unpinned(a)->kind != NODE_object)
            add_effect(builder, NODE(keep, TYPE_VOID, a));
        return &no_result;
    case INTRINSIC_current_thread:
    case INTRINSIC_current_carrier_thread: {
        struct node thread = NODE(current_thread, TYPE_REF);
        thread.wants_carrier = intrinsic == INTRINSIC_current_carrier_thread;
        thread.is_nonnull = true;
        return add_effect(builder, thread);
    }
    case INTRINSIC_unsafe_swap_int:
    case INTRINSIC_unsafe_swap_long:
        return add_effect(builder, node_sketch(NODE_compare_and_set, TYPE_INT, &arguments[1], 4));
    case INTRINSIC_unsafe_add_int:
    case INTRINSIC_unsafe_add_long:
        return add_effect(builder, node_sketch(NODE_fetch_and_add, method->result_type, &arguments[1], 3));
    case INTRINSIC_notify_debugger:
    case INTRINSIC_hide_from_debugger:
    case INTRINSIC_hold_off_debugger:
    case INTRINSIC_tell_debugger:
        return &no_result;
    case INTRINSIC_unsafe_order:
        add_effect(builder, NODE(order, TYPE_VOID));
        return &no_result;
    default:
        return &not_lifted;
    }
}

/* Their Java code is short, and once it is inlined its loads and checks can be shared. */
static bool is_better_inlined(enum intrinsic intrinsic) {
    return intrinsic == INTRINSIC_string_length || intrinsic == INTRINSIC_string_char_at;
}

struct node *add_body_call(struct builder *builder, enum intrinsic intrinsic, struct node sketch,
                           struct condition *is_done) {
    sketch.leaf = intrinsic_functions[intrinsic];
    sketch.clobbers = !only_reads[intrinsic];
    struct node *result = add_effect(builder, sketch);
    *is_done = (struct condition){RELATION_NE, add_effect(builder, NODE(leaf_is_done, TYPE_INT)),
                                  constant_int(builder->graph, 0)};
    return result;
}

static struct path *call_body(struct builder *builder, const struct method *method, struct node **arguments) {
    enum intrinsic intrinsic = method_intrinsic(method);
    struct condition is_done;
    struct node *result = add_body_call(
        builder, intrinsic,
        node_sketch(NODE_leaf_call, type_on_stack(method->result_type), arguments, method->argument_count), &is_done);
    struct path *declined = NULL;
    if (!often_declines[intrinsic] && !intrinsic_is_sliced(intrinsic) && may_speculate(builder, HISTORY_DECLINED))
        add_guard(builder, is_done, HISTORY_DECLINED);
    else
        declined = add_branch(builder, is_done, 1 - DECLINING_PROBABILITY);
    finish_insn(builder, result);
    return declined;
}

bool build_intrinsic(struct builder *builder, struct method *method, struct node **arguments, struct path **declined) {
    enum intrinsic intrinsic = method_intrinsic(method);
    if (build_concatenation(builder, method, arguments, declined))
        return true;
    if (intrinsic == INTRINSIC_NONE || !intrinsics_are_on() || is_better_inlined(intrinsic))
        return false;
    if (build_class_intrinsic(builder, method, arguments) ||
        build_string_intrinsic(builder, method, arguments, declined))
        return true;
    if (intrinsic == INTRINSIC_object_clone && try_cloning(builder, arguments[0]))
        return true;
    if ((intrinsic == INTRINSIC_object_hash || intrinsic == INTRINSIC_identity_hash) && arguments[0]->is_nonnull) {
        *declined = lift_hash(builder, arguments[0]);
        return true;
    }
    struct node *result = lift(builder, method, arguments);
    if (result == &not_lifted)
        *declined = call_body(builder, method, arguments);
    else
        finish_insn(builder, result);
    return true;
}
