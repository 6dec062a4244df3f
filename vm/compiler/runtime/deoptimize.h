/* Deoptimisation: putting interpreted frames in the place of the compiled one at the thread's anchor. */
#ifndef VM_COMPILER_RUNTIME_DEOPTIMIZE_H
#define VM_COMPILER_RUNTIME_DEOPTIMIZE_H

#include "vm/compiler/runtime/compiled_code.h"
#include "vm/interp/ops.h"
#include "vm/thread/thread.h"

/* What the interpreter does next, in the frame at the anchor. Returned in two registers. */
struct next_step {
    const struct op *op; /* NULL to go back to the compiled code */
    uint64_t last;
};

enum reentry {
    REENTER_BEFORE,   /* it runs the site's instruction */
    REENTER_AFTER,    /* that has run, and gave `result` if it has one */
    REENTER_THROWING, /* that has thrown the pending exception */
    REENTER_AT_START, /* it starts the method again, with the check for a stack overflow */
};

/* `result` may be NULL. Removed objects are allocated first. If there is no memory for them, the frame is popped with
 * an OutOfMemoryError, and its handlers do not run. */
struct next_step deoptimize(struct thread *self, enum reentry reentry, const union value *result, bool is_reference);

/* The value at a place of the compiled frame, but for a removed object. */
union value place_value(const struct compiled_code *code, const union value *slots, struct place place);

#endif
