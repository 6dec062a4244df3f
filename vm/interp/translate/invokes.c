/* Translating calls, and inlining small methods. A method that is chosen by its receiver is inlined behind a guard,
 * which falls back to the real call; so loading a class never invalidates code. */
#include "vm/interp/translate/body.h"

#include "vm/interp/binding.h"
#include "vm/library/known.h"
#include "vm/library/methods.h"
#include "vm/loader/call_sites/call_sites.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/model/dispatch.h"
#include "vm/thread/frames.h"

#include <string.h>

enum { MAX_ARGUMENTS = 256, MAX_INLINE_DEPTH = 6, INLINE_BUDGET_INSTRUCTIONS = 1500, INLINE_BUDGET_SLOTS = 400 };
enum { COLD_INLINE_BYTES = 35, HOT_INLINE_BYTES = 90 }; /* the most bytecode that a callee may have */

struct call {
    struct operand *arguments;
    unsigned count;
    enum type result_type;
    uint16_t result; /* a slot, or NO_SLOT */
    bool has_appendix;
    uint32_t appendix;
};

static uint32_t callee_slots(const struct body *body) {
    return body->end_slot + FRAME_HEADER_SLOTS;
}

/* A null method leaves the call for a link to complete. */
static void emit_call(struct body *body, const struct call *call, struct method *method, enum dispatch dispatch) {
    struct translation *translation = body->translation;
    uint32_t base = callee_slots(body), count = call->count + call->has_appendix;
    use_slot(body, base + (count > CALL_OPERANDS ? count : CALL_OPERANDS));
    struct ir operands = {0};
    for (unsigned i = 0; i < count && !translation->has_failed; i++) {
        uint16_t slot = (uint16_t)(base + i);
        bool is_ref = i < call->count && call->arguments[i].is_ref;
        if (i == call->count)
            emit_constant(body, slot, call->appendix);
        else if (i < CALL_OPERANDS && call->arguments[i].kind == OPERAND_SLOT)
            slot = call->arguments[i].slot;
        else
            emit_move(body, slot, call->arguments[i]);
        if (i < CALL_OPERANDS) {
            operands.op.r[i] = slot;
            operands.reads |= 1 << i;
            operands.reads_refs |= is_ref << i;
        } else {
            struct ir *placed = &translation->ir.items[translation->ir.count - 1];
            placed->is_needed = true;
            placed->reads_refs = is_ref ? placed->reads : 0;
        }
    }
    struct ir *ir = emit_op(body, DO_static_0, call->result, NULL);
    ir->op = operands.op;
    ir->reads = operands.reads;
    ir->reads_refs = operands.reads_refs;
    ir->op.base = (uint16_t)base;
    ir->op.result = call->result != NO_SLOT ? call->result : (uint16_t)body->end_slot;
    ir->is_linked_later = method == NULL;
    if (dispatch == DISPATCH_DIRECT && call->arguments[0].is_nonnull)
        dispatch = DISPATCH_STATIC;
    if (method != NULL)
        ir->kind = bind_call(&ir->op, method, dispatch);
}

/* A link, or the counter that it becomes, which looks at the receiver in r[0]. */
static void emit_before_call(struct body *body, struct call *call, enum op_kind kind, bool has_receiver) {
    if (has_receiver)
        load_inputs(body, call->arguments, 1);
    struct ir *ir = emit_link(body, kind, NULL);
    if (has_receiver) {
        ir->op.r[0] = call->arguments[0].slot;
        ir->reads = ir->reads_refs = 1;
    }
}

static bool is_worth_inlining(const struct body *body, const struct method *method) {
    const struct translation *translation = body->translation;
    const struct code *code = __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
    if (translation->generation == 0 || !translator_options.inlines || method->info->code == NULL ||
        code == code_untranslated || method->linker != LINKER_NONE || method_is_intrinsic(method) ||
        !class_outlives(method->holder, translation->method->holder) || method_needs_own_frame(method))
        return false;
    unsigned depth = 0;
    for (const struct body *outer = body; outer != NULL; outer = outer->caller, depth++)
        if (outer->method == method)
            return false;
    bool is_hot = profile_cell(body)->calls >= translator_options.countdown / 2 ||
                  (method->info->member.hints & HINT_FORCE_INLINE);
    return method->info->code_length <= (is_hot ? HOT_INLINE_BYTES : COLD_INLINE_BYTES) && depth <= MAX_INLINE_DEPTH &&
           translation->ir.count < INLINE_BUDGET_INSTRUCTIONS &&
           body->end_slot + method->info->max_locals + method->info->max_stack < INLINE_BUDGET_SLOTS;
}

/* The receiver is known not to be null. Returns with the flow at the end of the call. */
static void emit_inlined(struct body *body, const struct call *call, struct method *method, uint32_t exit_label) {
    struct translation *translation = body->translation;
    struct body callee = {
        .translation = translation,
        .caller = body,
        .method = method,
        .profile = method->code->profile,
        .scope = (uint16_t)translation->scopes.count,
        .catches = body->catches,
        .outer_catches = body->catches,
        .result_slot = call->result,
        .exit_label = exit_label,
    };
    VECTOR_PUSH(&translation->scopes, (struct scope){method, body->scope, (uint16_t)body->bci});
    translate_body(&callee, call->arguments, body->end_slot);
}

static void emit_exact_call(struct body *body, struct call *call, struct method *method, enum dispatch dispatch) {
    if (!is_worth_inlining(body, method)) {
        emit_call(body, call, method, dispatch);
        return;
    }
    if (dispatch == DISPATCH_DIRECT && !call->arguments[0].is_nonnull) {
        struct operand receiver = call->arguments[0];
        emit_op(body, DO_null_check, NO_SLOT, &receiver);
    }
    uint32_t exit_label = new_label(body);
    emit_inlined(body, call, method, exit_label);
    emit_to_label(body, DO_label, exit_label, NULL);
}

/* What a call of `declared` runs on that class, if that is known. */
static struct method *known_selection(const struct class *class, const struct method *declared) {
    if (declared->vtable_index == VTABLE_INTERFACE)
        return dispatch_cached(class, declared, dispatch_hash(declared));
    return class_is_subtype(class, declared->holder) ? class->vtable[declared->vtable_index] : NULL;
}

static void emit_selected_call(struct body *body, struct call *call, struct method *declared) {
    struct operand receiver = call->arguments[0];
    const struct class *exact = receiver.kind == OPERAND_SLOT ? receiver.exact : NULL;
    struct method *likely = exact != NULL ? known_selection(exact, declared) : NULL;
    if (likely != NULL) {
        emit_exact_call(body, call, likely, DISPATCH_DIRECT);
        return;
    }
    uint32_t seen = profile_cell(body)->receiver;
    bool has_one_class = seen != 0 && seen != PROFILE_MANY;
    if (has_one_class)
        likely = known_selection(class_table[seen], declared);
    else if (!declared->is_overridden && declared->vtable_index >= 0 && declared->vtable_index <= UINT16_MAX)
        likely = declared;
    if (likely == NULL || receiver.kind != OPERAND_SLOT || body->translation->generation == 0 ||
        !(is_worth_inlining(body, likely) || method_is_intrinsic(likely))) {
        emit_call(body, call, declared, DISPATCH_SELECTED);
        return;
    }

    uint32_t other_label = new_label(body), exit_label = new_label(body);
    struct op *guard =
        &emit_to_label(body, has_one_class ? DO_unless_class : DO_unless_method, other_label, &receiver)->op;
    guard->r[1] = (uint16_t)declared->vtable_index;
    guard->bits = has_one_class ? seen : (uintptr_t)likely;
    call->arguments[0].exact = has_one_class ? class_table[seen] : NULL;
    call->arguments[0].is_nonnull = true;
    emit_exact_call(body, call, likely, DISPATCH_DIRECT);
    emit_to_label(body, DO_jump, exit_label, NULL);
    size_t cold_start = body->translation->ir.count;
    emit_to_label(body, DO_label, other_label, NULL);
    emit_call(body, call, declared, DISPATCH_SELECTED);
    emit_to_label(body, DO_jump, exit_label, NULL);
    mark_cold(body->translation, cold_start);
    emit_to_label(body, DO_label, exit_label, NULL);
}

void emit_object_constructor(struct body *body, struct operand object) {
    if (object.kind == OPERAND_SLOT && object.exact != NULL && !object.exact->has_finalizer)
        return;
    emit_op(body, DO_constructed, NO_SLOT, &object);
    emit_keep(body, object);
}

/* The verifier lets any reference pass as an interface, so an interface's invokespecial has to test its receiver. */
static void emit_receiver_test(struct body *body, struct operand receiver) {
    struct ir *ir = emit_op(body, DO_cast_other, NO_SLOT, &receiver);
    ir->kind = bind_class(&ir->op, OP_checkcast, body->method->holder);
}

static void translate_method_call(struct body *body, struct call *call, const struct instruction *instruction) {
    struct translation *translation = body->translation;
    enum opcode opcode = instruction->opcode;
    struct method *method = resolved_method(body->method->holder, instruction->index, opcode);
    if (method == NULL || (opcode == OP_invokestatic && !class_is_ready(body, method->holder))) {
        emit_before_call(body, call, DO_link, opcode != OP_invokestatic);
        emit_call(body, call, NULL, DISPATCH_STATIC);
        return;
    }
    if (is_object_constructor(method)) {
        emit_object_constructor(body, call->arguments[0]);
        return;
    }
    enum dispatch dispatch = dispatch_of(opcode, method);
    bool selects = dispatch == DISPATCH_SELECTED, is_counted = selects || !method_is_intrinsic(method);
    uint16_t calls = profile_cell(body)->calls;
    body->is_block_cold |= calls == 0 && is_counted;
    if (translation_counts(translation) && !is_warm(translation, calls) && is_counted) {
        emit_before_call(body, call, selects ? DO_count_receiver : DO_count_call, selects);
        emit_call(body, call, method, dispatch);
    } else if (selects) {
        emit_selected_call(body, call, method);
    } else {
        emit_exact_call(body, call, method, dispatch);
    }
}

static void translate_call_site(struct body *body, struct call *call, const struct call_site *site) {
    call->has_appendix = site == NULL || site->appendix != 0;
    if (site == NULL) {
        emit_link(body, DO_link, NULL);
        emit_call(body, call, NULL, DISPATCH_STATIC);
        return;
    }
    call->appendix = site->appendix;
    enum dispatch dispatch = dispatch_of(OP_invokespecial, site->target);
    if (call->has_appendix)
        emit_call(body, call, site->target, dispatch);
    else
        emit_exact_call(body, call, site->target, dispatch);
}

void translate_invoke(struct body *body, const struct instruction *instruction) {
    struct class *holder = body->method->holder;
    enum opcode opcode = instruction->opcode;
    uint8_t types[MAX_ARGUMENTS];
    struct call call = {.result = NO_SLOT};
    if (opcode != OP_invokestatic && opcode != OP_invokedynamic)
        types[call.count++] = TYPE_REF;
    const char *text = pool_member_descriptor(holder->file, instruction->index)->text + 1;
    for (; *text != ')'; text = descriptor_skip(text))
        types[call.count++] = type_of_letter(*text);
    call.result_type = type_of_letter(text[1]);
    struct operand arguments[call.count + 1];
    call.arguments = arguments;
    for (unsigned i = call.count; i-- > 0;)
        arguments[i] = operand_pop(body, types[i]);
    if (call.result_type != TYPE_VOID)
        call.result = result_slot(body);

    if (opcode == OP_invokedynamic) {
        translate_call_site(body, &call, resolved_call_site(body->method, body->bci));
    } else if (call_is_polymorphic(holder->file, instruction)) {
        struct operand receiver = arguments[0];
        const struct call_site *site = resolved_polymorphic(holder, instruction->index);
        if (opcode == OP_invokevirtual && !receiver.is_nonnull && (site == NULL || site->target->linker == LINKER_NONE))
            emit_op(body, DO_null_check, NO_SLOT, &receiver);
        translate_call_site(body, &call, site);
    } else {
        if (opcode == OP_invokespecial && class_is_interface(holder) &&
            pool_member_name(holder->file, instruction->index) != known.init_name)
            emit_receiver_test(body, arguments[0]);
        translate_method_call(body, &call, instruction);
    }
    if (call.result_type != TYPE_VOID)
        operand_push(body, operand_slot(call.result), call.result_type);
}

void translate_bodiless(struct body *body) {
    struct method *method = body->method;
    if (method->access & ACC_ABSTRACT) {
        emit_op(body, DO_abstract, NO_SLOT, NULL);
        return;
    }
    struct operand arguments[method->argument_count + 1];
    for (unsigned i = 0; i < method->argument_count; i++) {
        arguments[i] = operand_slot(i);
        arguments[i].is_ref = method->argument_types[i] == TYPE_REF;
    }
    uint16_t result = use_slot(body, body->stack_slot);
    if (method->linker != LINKER_NONE) {
        emit_call(body, &(struct call){arguments, method->argument_count, method->result_type, result}, method,
                  DISPATCH_STATIC);
    } else {
        emit_op(body, DO_native, result, NULL)->op.method = method;
        for (unsigned i = 0; i < method->argument_count; i++)
            if (arguments[i].is_ref)
                emit_keep(body, arguments[i]);
    }
    operand_push(body, operand_slot(result), method->result_type);
    emit_exit(body, method->result_type);
}
