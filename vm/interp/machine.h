/* How instructions are executed: direct threading by tail calls, with the state in argument registers (as in wasm3).
 *
 * Each instruction's meaning is written once, as a step. A step returns NULL to carry on with the next instruction,
 * JUMPED if it has set `pc`, or the slow path to take. A handler is one or more steps, inlined, and a jump. So a fused
 * handler costs a row in a table, and every instruction keeps its own handler, operands and site. */
#ifndef VM_INTERP_MACHINE_H
#define VM_INTERP_MACHINE_H

#include "vm/code/frames.h"
#include "vm/interp/ops.h"
#include "vm/interp/threaded_code.h"

struct machine {
    const struct op *pc;
    union value *fp;
    struct thread *self;
    uint64_t last;
    float last_f;
    double last_d;
    unsigned form; /* a constant. 0: all operands come from slots; n: slots[n - 1] is known to be in its carrier */
};

enum { FORM_LIMIT = 4 };

#define JUMPED ((handler *)1)

#define STEP(name) ALWAYS_INLINE handler *step_##name(__attribute__((unused)) struct machine *m)

#define HANDLER(name)                                                                                               \
    uint64_t name(const struct op *pc, union value *fp, struct thread *self, __attribute__((unused)) uint64_t last, \
                  __attribute__((unused)) float last_f, __attribute__((unused)) double last_d)

/* GCC makes these jumps at -O2, which the layer's build insists on, if no local's address has escaped. */
#if defined(__clang__)
#define TAIL_CALL(next, ...) __attribute__((musttail)) return (next)(__VA_ARGS__)
#else
#define TAIL_CALL(next, ...) return (next)(__VA_ARGS__)
#endif

#define GO(next, pc, fp, self, last) TAIL_CALL(next, pc, fp, self, last, last_f, last_d)
#define GO_FROM_MACHINE(next) TAIL_CALL(next, m.pc, m.fp, m.self, m.last, m.last_f, m.last_d)

/* GO and what is built on it are jumps: they leave the handler. */
#define RUN_STEP(name, step_form)          \
    m.form = step_form;                    \
    next = step_##name(&m);                \
    if (next == JUMPED)                    \
        GO_FROM_MACHINE(op_handler(m.pc)); \
    if (next != NULL)                      \
        GO_FROM_MACHINE(next);             \
    m.pc = op_at(m.pc, SIZE_OF_##name);

#define DEFINE_HANDLER(name, ...)                                   \
    static HANDLER(name) {                                          \
        struct machine m = {pc, fp, self, last, last_f, last_d, 0}; \
        handler *next;                                              \
        __VA_ARGS__ GO_FROM_MACHINE(op_handler(m.pc));              \
    }

/* Acquire: pairs with the release in op_set_handler, so a linked instruction's operands are seen with its handler. */
ALWAYS_INLINE handler *op_handler(const struct op *op) {
    return __atomic_load_n(&op->run, __ATOMIC_ACQUIRE);
}

ALWAYS_INLINE void op_set_handler(struct op *op, handler *run) {
    __atomic_store_n(&op->run, run, __ATOMIC_RELEASE);
}

#define DEFINE_INPUT(name, type, member, carried)                                                 \
    ALWAYS_INLINE type name(const struct machine *m, unsigned position) {                         \
        return m->form == position + 1 ? (type)m->carried : m->fp[m->pc->slots[position]].member; \
    }

DEFINE_INPUT(in_bits, uint64_t, bits, last)
DEFINE_INPUT(in_i, int32_t, i, last)
DEFINE_INPUT(in_l, int64_t, j, last)
DEFINE_INPUT(in_f, float, f, last_f)
DEFINE_INPUT(in_d, double, d, last_d)
DEFINE_INPUT(in_ref, narrow_ref, ref, last)

/* A slot is always written whole: an 8-byte load cannot be forwarded from a 4-byte store. */
ALWAYS_INLINE handler *out_bits(struct machine *m, uint64_t bits) {
    m->fp[m->pc->slots[0]].bits = m->last = bits;
    return NULL;
}

ALWAYS_INLINE handler *out_i(struct machine *m, uint32_t value) {
    return out_bits(m, value);
}

ALWAYS_INLINE handler *out_l(struct machine *m, uint64_t value) {
    return out_bits(m, value);
}

ALWAYS_INLINE handler *out_f(struct machine *m, float value) {
    typedef float floats __attribute__((vector_size(16)));
    typedef double doubles __attribute__((vector_size(16)));
    m->fp[m->pc->slots[0]].d = ((doubles)(floats){m->last_f = value})[0];
    return NULL;
}

ALWAYS_INLINE handler *out_d(struct machine *m, double value) {
    m->fp[m->pc->slots[0]].d = m->last_d = value;
    return NULL;
}

/* Relaxed: a request that is missed is seen at the next branch or call. */
ALWAYS_INLINE bool must_poll(const struct machine *m) {
    return UNLIKELY((uintptr_t)m->fp > (uintptr_t)__atomic_load_n(&m->self->poll_limit, __ATOMIC_RELAXED));
}

/* Makes the stack walkable, with this frame at the instruction's own site. */
ALWAYS_INLINE void anchor_at(struct thread *thread, const struct op *pc, union value *fp) {
    thread->stack.anchor = (struct frame_anchor){fp, (const char *)pc + 1};
}

#endif
