/* A step for each intrinsic. It has the operands of a call, which it makes if the body declines. */
#ifndef VM_INTERP_STEPS_INTRINSICS_H
#define VM_INTERP_STEPS_INTRINSICS_H

#include "vm/interp/steps/calls.h"
#include "vm/intrinsics/bodies.h"

/* The C compiler drops the loads of the arguments that a body does not use. */
ALWAYS_INLINE struct intrinsic_call intrinsic_call_of(const struct machine *m) {
    return (struct intrinsic_call){m->self,
                                   {call_argument(m, 0), call_argument(m, 1), call_argument(m, 2), call_argument(m, 3),
                                    call_argument(m, 4), call_argument(m, 5)}};
}

ALWAYS_INLINE handler *finish_intrinsic(struct machine *m, struct intrinsic_result result) {
    if (UNLIKELY(!result.is_done))
        return slow_call;
    m->fp[m->pc->result].bits = m->last = result.bits;
    return NULL;
}

#define AS_STEP(unused, id, ...)                                          \
    STEP(id) {                                                            \
        return finish_intrinsic(m, intrinsic_##id(intrinsic_call_of(m))); \
    }
INTRINSICS(AS_STEP, )
#undef AS_STEP

#endif
