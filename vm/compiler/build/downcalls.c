/* Lifting a downcall whose handle is a constant. Any other is a call of the native method linkToNative. */
#include "vm/compiler/build/builder.h"

#include "vm/intrinsics/compiled_downcalls.h"
#include "vm/library/known.h"
#include "vm/library/methods.h"

static struct node *add_leaf_call(struct builder *builder, const void *leaf, enum type type, struct node **inputs,
                                  uint32_t count) {
    struct node sketch = node_sketch(NODE_leaf_call, type, inputs, count);
    sketch.leaf = leaf;
    sketch.clobbers = true;
    return add_effect(builder, sketch);
}

/* An array's address is the result of a call, so no pass moves it away from its use and across a safepoint. */
static struct node *add_critical_call(struct builder *builder, const struct compiled_downcall *plan,
                                      const struct method *method, struct node **arguments) {
    struct node *words[CRITICAL_UNUSED_WORD + 1];
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        words[i] = constant_int(builder->graph, 0);
    for (unsigned i = 0; i < method->argument_count - 1U; i++) {
        if (i > 0 && method->argument_types[i - 1] == TYPE_REF)
            words[plan->critical_words[i]] = add_leaf_call(builder, critical_address, TYPE_LONG, &arguments[i - 1], 2);
        else
            words[plan->critical_words[i]] = arguments[i];
    }
    return add_leaf_call(builder, plan->critical_caller, type_on_stack(method->result_type), words,
                         CRITICAL_UNUSED_WORD);
}

static struct node *add_foreign_call(struct builder *builder, const struct compiled_downcall *plan,
                                     const struct method *method, struct node **arguments) {
    struct node sketch = node_sketch(NODE_call, type_on_stack(method->result_type), arguments, method->argument_count);
    sketch.call_kind = CALL_FOREIGN;
    sketch.downcall = plan; /* The last argument keeps it. */
    sketch.state = state_during(builder);
    struct node *node = add_effect(builder, sketch);
    add_exception_edge(builder, node);
    return node;
}

bool build_downcall(struct builder *builder, const struct method *method, struct node **arguments) {
    if (method->holder != known.method_handle_class || linker_named(method->name) != LINKER_NATIVE)
        return false;
    const struct node *entry_point = node_unpinned(arguments[method->argument_count - 1]);
    if (entry_point->kind != NODE_object)
        return false;
    const struct node *address =
        read_constant(builder->compilation, entry_point->object, known.native_entry_point_plan_offset, TYPE_LONG);
    const struct compiled_downcall *plan = (const struct compiled_downcall *)address->bits;
    if (plan->critical_caller != NULL)
        finish_insn(builder, add_critical_call(builder, plan, method, arguments));
    else if (plan->image_caller != NULL)
        finish_insn(builder, add_foreign_call(builder, plan, method, arguments));
    else
        return false;
    return true;
}
