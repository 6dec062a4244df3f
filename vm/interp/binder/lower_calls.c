/* Choosing the ops for a call. Hot code does without the call where the callee only gets or sets a field. */
#include "vm/interp/binder/draft.h"

#include "vm/interp/binding.h"
#include "vm/interp/interpreter.h"
#include "vm/library/known.h"

enum { ACCESSOR_MAX_BYTES = 6 };

/* Its first operands stay where they are; the others go straight to the callee's slots. */
static void add_call(struct draft *draft) {
    const struct insn *insn = draft->insn;
    const struct call_target *call = &insn->call;
    bool has_appendix = call->appendix != 0 || (call->is_call_site && call->method == NULL);
    uint32_t count = insn->input_count + has_appendix;
    struct op op = {
        .result = insn->result != NO_SLOT ? insn->result : scratch_slot(draft, 0),
        .base = scratch_slot(draft, 1 + FRAME_HEADER_SLOTS),
    };
    scratch_slot(draft, 1 + FRAME_HEADER_SLOTS + (count > CALL_OPERANDS ? count : CALL_OPERANDS));
    for (unsigned i = 0; i < count; i++) {
        uint16_t slot = (uint16_t)(op.base + i);
        if (i == insn->input_count)
            add_constant(draft, slot, call->appendix);
        else if (i < CALL_OPERANDS && !insn->inputs[i].is_constant)
            slot = insn->inputs[i].slot;
        else
            add_move(draft, slot, insn->inputs[i]);
        if (i < CALL_OPERANDS)
            op.slots[i] = slot;
    }
    struct draft_op *added = add_op(draft, DO_static_0, insn->result, NULL);
    added->op = op;
    added->is_linked_later = call->method == NULL;
    if (call->method != NULL)
        added->kind = bind_call(&added->op, call->method, call->dispatch);
}

static bool is_argument(const struct operand *operand, uint32_t number) {
    return !operand->is_constant && operand->slot == number;
}

/* The field, if all that the method does is to return it or to set it to its one argument. */
static const struct field *accessed_field(struct method *method) {
    if (method->info->code == NULL || method->info->code_length > ACCESSOR_MAX_BYTES ||
        method->name == known.init_name || (method->access & (ACC_STATIC | ACC_SYNCHRONIZED)) ||
        !class_is_linked(method->holder))
        return NULL;
    struct translation body;
    const struct field *field = NULL;
    if (translate(method, &body) && body.blocks.count == 2 && body.blocks.items[1].count == 2) {
        const struct insn *access = &body.insns.items[body.blocks.items[1].first], *exit = access + 1;
        bool gets = access->kind == INSN_get_field && method->argument_count == 1 && exit->input_count == 1 &&
                    exit->inputs[0].slot == access->result && access->element_type == method->result_type;
        bool sets = access->kind == INSN_put_field && method->argument_count == 2 && exit->input_count == 0 &&
                    is_argument(&access->inputs[1], 1);
        if ((gets || sets) && exit->kind == INSN_return && is_argument(&access->inputs[0], 0))
            field = access->field;
    }
    translation_free(&body);
    return field;
}

/* The access throws the call's NullPointerException, since it has the call's site. A method that could be overridden
 * is guarded, with the real call to fall back on. */
static bool add_accessor(struct draft *draft) {
    const struct insn *insn = draft->insn;
    struct method *method = insn->call.method;
    bool is_selected = insn->call.dispatch == DISPATCH_SELECTED;
    if (is_selected && (method->is_overridden || method->vtable_index < 0 || method->vtable_index > UINT16_MAX))
        return false;
    const struct field *field = insn->call.is_call_site ? NULL : accessed_field(method);
    if (field == NULL)
        return false;
    uint32_t call_label = draft_new_label(draft), exit_label = draft_new_label(draft);
    if (is_selected) {
        struct op *guard = &add_to_label(draft, DO_unless_method, call_label, insn->inputs)->op;
        guard->vtable_index = (uint16_t)method->vtable_index;
        guard->method = method;
        size_t start = draft->ops.count;
        add_to_label(draft, DO_label, call_label, NULL);
        add_call(draft);
        add_to_label(draft, DO_jump, exit_label, NULL);
        make_detour(draft, start);
    }
    add_field_access(draft, field, insn->inputs, insn->input_count == 2);
    add_to_label(draft, DO_label, exit_label, NULL);
    return true;
}

void lower_call(struct draft *draft) {
    const struct insn *insn = draft->insn;
    const struct method *method = insn->call.method;
    bool inlines = method != NULL && draft->plan->tier == TIER_HOT && interpreter_options.inlines;
    if (inlines && method->holder == known.object_class && method->name == known.init_name) {
        add_op(draft, DO_constructed, NO_SLOT, insn->inputs);
    } else if (!inlines || !add_accessor(draft)) {
        if (method == NULL || insn->call.dispatch == DISPATCH_SELECTED)
            add_class_counter(draft);
        if (method == NULL)
            add_link(draft, DO_link);
        add_call(draft);
    }
}
