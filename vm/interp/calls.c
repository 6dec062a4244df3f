/* Entering methods: from C, for the first time, near the end of the stack, and when they are native. */
#include "vm/interp/interpreter.h"

#include "vm/interp/binder/binder.h"
#include "vm/interp/steps/calls.h"
#include "vm/interp/tiers.h"
#include "vm/intrinsics/slices.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/call.h"
#include "vm/runtime/continuation.h"
#include "vm/runtime/exceptions.h"

static native_binder *bind_native;

ALWAYS_INLINE handler *step_chosen(struct machine *m) {
    return call_with(m, (struct method *)m->last, CALL_OPERANDS);
}
enum { SIZE_OF_chosen = sizeof(struct op) };
DEFINE_HANDLER(call_chosen, RUN_STEP(chosen, 0))

/* An intrinsic has declined. */
HANDLER(slow_call) {
    if (!(pc->method->access & ACC_STATIC) && fp[pc->slots[0]].ref == 0)
        GO(slow_null, pc, fp, self, last);
    GO(call_chosen, pc, fp, self, (uintptr_t)intrinsic_fallback(pc->method));
}

HANDLER(slow_select) {
    anchor_at(self, pc, fp);
    struct method *selected =
        method_select(self, object_class(ref_decode(fp[pc->slots[0]].ref)), (struct method *)last);
    GO(selected == NULL ? slow_unwind : call_chosen, pc, fp, self, (uintptr_t)selected);
}

HANDLER(slow_native) {
    anchor_at(self, pc, fp);
    struct method *method = pc->method;
    if (__atomic_load_n(&method->native, __ATOMIC_ACQUIRE) == NULL && !bind_native(self, method))
        GO(slow_unwind, pc, fp, self, 0);
    uint64_t result = method->native(self, method, fp).bits;
    if (UNLIKELY(continuation_has_left(self, fp)))
        return 0;
    GO_ON_WITH(native, result);
}

/* Translation reaches no safepoint, so the arguments need no reference map yet. */
HANDLER(slow_translate) {
    struct method *method = (struct method *)last;
    const struct code *code = tiers_first_code(method);
    if (code == NULL) {
        self->stack.anchor = caller_of(fp);
        throw_new(self, EXC_INTERNAL, "%s.%s needs more than %d slots or is too large to translate",
                  method->holder->external_name, method->name->text, UINT16_MAX);
        GO(slow_unwind, pc, fp, self, 0);
    }
    frame_header(fp)->code = code;
    GO(slow_enter, code_first_op(code), fp, self, last);
}

HANDLER(slow_overflow) {
    self->stack.anchor = caller_of(fp);
    throw_stack_overflow(self);
    GO(slow_unwind, pc, fp, self, 0);
}

/* JEP 270: the library's lock code may run on into the reserve, so that an overflow leaves no lock half taken. */
OUT_OF_LINE bool may_use_reserve(struct thread *thread, union value *fp) {
    enum { FRAMES_TO_SEARCH = 64 };
    if ((char *)fp > (char *)thread->stack.end + STACK_RESERVE_BYTES / 2)
        return false;
    struct frame_cursor frame = {.next = caller_of(fp)};
    for (int i = 0; i < FRAMES_TO_SEARCH && frames_next(&frame); i++)
        if (frame.method->info->member.hints & HINT_RESERVED_STACK)
            return true;
    return false;
}

HANDLER(slow_enter) {
    /* A stub has no method, and sees to the rest itself. */
    if (!must_poll(&(struct machine){.fp = fp, .self = self}) || frame_header(fp)->code->method == NULL)
        GO(op_handler(pc), pc, fp, self, last);
    GO(fp > self->stack.end && !may_use_reserve(self, fp) ? slow_overflow : slow_poll, pc, fp, self, last);
}

static HANDLER(return_to_c) {
    (void)pc, (void)fp, (void)self;
    return last;
}

/* C calls Java as if from the first of these, in a frame of one slot that takes the result. */
static const struct op call_from_c[2] = {{.result = 0}, {.run = return_to_c}};

static union value run(struct thread *self, struct method *method, const union value *arguments) {
    struct frame_anchor outer = self->stack.anchor;
    union value *marker = self->stack.base + FRAME_HEADER_SLOTS;
    if (outer.slots != NULL)
        marker = outer.slots + frame_code(outer)->frame_slots + FRAME_HEADER_SLOTS;
    if ((char *)__builtin_frame_address(0) < self->c_stack_limit ||
        (char *)marker > (char *)self->stack.end + STACK_RESERVE_BYTES / 2) {
        throw_stack_overflow(self);
        return VALUE_VOID;
    }
    union value *slots = marker + 1 + FRAME_HEADER_SLOTS;
    const struct code *code = __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
    frame_link(marker, outer, NULL);
    frame_link(slots, (struct frame_anchor){marker, (const char *)&call_from_c[1] - 1}, code);
    for (unsigned i = 0; i < method->argument_count; i++)
        slots[i] = arguments[i];
    handler *enter = tiers_compiler != NULL ? tiers_compiler->enter_from_c : slow_enter;
    uint64_t result = enter(code_first_op(code), slots, self, (uintptr_t)method, 0, 0);
    self->stack.anchor = outer;
    return (union value){.bits = method->result_type == TYPE_VOID ? 0 : result};
}

const struct code *threaded_stub_new(handler *first) {
    struct threaded_code *stub = memory_new(sizeof *stub + sizeof *stub->ops);
    stub->ops[0] = (uintptr_t)first;
    return &stub->code;
}

void interpreter_initialize(native_binder *bind) {
    code_untranslated = threaded_stub_new(slow_translate);
    continuation_resumer.code = threaded_stub_new(slow_thaw);
    bind_native = bind;
    call_engine = run;
    frame_slot_of_local = translation_slot_of_local;
    intrinsics_turn_on(interpreter_options.uses_intrinsics);
    binder_initialize();
}
