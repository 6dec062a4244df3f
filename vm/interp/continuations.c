/* Carrying on in a continuation's thawed frames. The top one is always interpreted, and stopped in a slow path. */
#include "vm/interp/slow_paths.h"

#include "vm/runtime/continuation.h"

/* The native methods that suspend return nothing, or 0. */
static HANDLER(finish_native) {
    GO_ON_WITH(native, 0);
}

static HANDLER(finish_lock) {
    GO_ON(lock);
}

/* What completes the op at the anchor; NULL if the continuation does not go on. */
OUT_OF_LINE handler *thaw(struct thread *self, union value *fp) {
    enum suspension instruction;
    if (!continuation_resume(self, fp, &instruction))
        return NULL;
    return instruction == SUSPENDED_AT_LOCK ? finish_lock : finish_native;
}

HANDLER(slow_thaw) {
    handler *finish = thaw(self, fp);
    if (finish == NULL)
        return 0;
    pc = (const struct op *)(self->stack.anchor.pc - 1); /* See anchor_at. */
    GO(finish, pc, self->stack.anchor.slots, self, last);
}
