/* Carrying on in a continuation's thawed frames. The top one stopped in one of the interpreter's slow paths, or is a
 * frame of either kind whose callee has just ended. */
#include "vm/interp/steps/control.h"

#include "vm/interp/threaded_code.h"
#include "vm/interp/tiers.h"
#include "vm/runtime/continuation.h"

/* Object.wait0, which returns nothing. */
static HANDLER(finish_native) {
    GO_ON_WITH(native, 0);
}

static HANDLER(finish_lock) {
    GO_ON(lock);
}

/* Returns from a stand-in for the callee, as if that had been interpreted. */
static HANDLER(finish_call) {
    if (exception_pending(self))
        GO(slow_unwind, pc, fp, self, 0);
    fp = self->stack.continuation->callee;
    frame_link_call((struct frame_anchor){fp}, NULL, self->stack.anchor);
    if (frame_is_compiled(self->stack.anchor))
        GO(tiers_compiler->resume_thawed, pc, fp, self, self->stack.continuation->result.bits);
    struct machine m = {pc, fp, self, last, last_f, last_d, 0};
    return_bits(&m, self->stack.continuation->result.bits);
    GO_FROM_MACHINE(op_handler(m.pc));
}

HANDLER(slow_thaw) {
    static handler *const finishers[] = {
        [SUSPENDED_IN_NATIVE] = finish_native, [SUSPENDED_AT_LOCK] = finish_lock, [SUSPENDED_IN_CALL] = finish_call};
    enum suspension instruction = continuation_resume(self, caller_of(fp));
    if (instruction == SUSPENDED_STILL)
        return 0;
    pc = (const struct op *)(self->stack.anchor.pc - 1); /* See anchor_at. */
    GO(finishers[instruction], pc, self->stack.anchor.slots, self, last);
}
