/* Branches, returns, exceptions, locks, and links. */
#ifndef VM_INTERP_STEPS_CONTROL_H
#define VM_INTERP_STEPS_CONTROL_H

#include "vm/interp/slow_paths.h"
#include "vm/runtime/monitor.h"

/* Every branch that is taken polls, so that loops need no instructions of their own. */
ALWAYS_INLINE handler *jump_by(struct machine *m, int32_t distance_bytes) {
    m->pc = op_at(m->pc, distance_bytes);
    return must_poll(m) ? slow_poll : JUMPED;
}

#define BRANCH(name, condition)                                        \
    STEP(name) {                                                       \
        return (condition) ? jump_by(m, m->pc->distance_bytes) : NULL; \
    }

#define INTEGER_BRANCH(name, t, operator)                    \
    BRANCH(if_##t##name, in_##t(m, 0) operator in_##t(m, 1)) \
    BRANCH(if_##t##name##_k, in_##t(m, 0) operator m->pc->small_constant)

#define FLOATING_BRANCH(name, opposite, t, operator)         \
    BRANCH(if_##t##name, in_##t(m, 0) operator in_##t(m, 1)) \
    BRANCH(if_##t##opposite, !(in_##t(m, 0) operator in_##t(m, 1)))

#define BRANCH_STEPS(integer, floating)   \
    INTEGER_BRANCH(eq, integer, ==)       \
    INTEGER_BRANCH(ne, integer, !=)       \
    INTEGER_BRANCH(lt, integer, <)        \
    INTEGER_BRANCH(ge, integer, >=)       \
    FLOATING_BRANCH(eq, ne, floating, ==) \
    FLOATING_BRANCH(lt, nlt, floating, <) \
    FLOATING_BRANCH(le, nle, floating, <=)

BRANCH_STEPS(i, f)
BRANCH_STEPS(l, d)
BRANCH(if_zero, in_i(m, 0) == 0)
BRANCH(if_nonzero, in_i(m, 0) != 0)
BRANCH(jump, true)

/* The guard before an inlined accessor. A null receiver fails it, and the real call throws. */
BRANCH(unless_method, UNLIKELY(in_ref(m, 0) == 0 ||
                               object_class(ref_decode(in_ref(m, 0)))->vtable[m->pc->vtable_index] != m->pc->method))

/* A switch's table holds the number of cases, then each case's key and distance, by rising key. */
STEP(switch_table) {
    const int32_t *table = m->pc->table;
    size_t position = (uint32_t)in_i(m, 0) - (uint32_t)table[1];
    return jump_by(m, position < (uint32_t)table[0] ? table[2 + 2 * position] : m->pc->distance_bytes);
}

STEP(switch_search) {
    const int32_t *found = m->pc->table + 1;
    int32_t key = in_i(m, 0);
    for (size_t count = (uint32_t)found[-1]; count > 1; count -= count / 2)
        if (found[count / 2 * 2] <= key)
            found += count / 2 * 2;
    return jump_by(m, found[0] == key ? found[1] : m->pc->distance_bytes);
}

STEP(return_void) {
    const struct frame_header *header = frame_header(m->fp);
    m->pc = (const struct op *)header->return_op;
    m->fp = (union value *)((char *)m->fp - header->distance_bytes);
    return JUMPED;
}

ALWAYS_INLINE handler *return_bits(struct machine *m, uint64_t bits) {
    handler *next = step_return_void(m);
    m->fp[op_at(m->pc, -(ptrdiff_t)sizeof(struct op))->result].bits = m->last = bits;
    return next;
}

STEP(return_value) {
    return return_bits(m, in_bits(m, 0));
}

STEP(return_boolean) {
    return return_bits(m, in_i(m, 0) & 1);
}

STEP(throw) {
    return in_ref(m, 0) == 0 ? slow_null : slow_throw;
}

STEP(catch) {
    return out_bits(m, m->last);
}

STEP(lock) {
    if (UNLIKELY(in_ref(m, 0) == 0))
        return slow_null;
    return LIKELY(monitor_try_enter(m->self, ref_decode(in_ref(m, 0)))) ? NULL : slow_lock;
}

STEP(unlock) {
    if (UNLIKELY(in_ref(m, 0) == 0))
        return slow_null;
    return LIKELY(monitor_try_exit(m->self, ref_decode(in_ref(m, 0)))) ? NULL : slow_unlock;
}

STEP(link) {
    return slow_link;
}

/* JVMS 6.5: checkcast and instanceof resolve nothing for null. */
STEP(link_unless_null) {
    return in_ref(m, 0) == 0 ? NULL : slow_link;
}

STEP(await_initialization) {
    const struct class *class = m->pc->awaited;
    return __atomic_load_n(&class->state, __ATOMIC_RELAXED) == CLASS_INITIALIZING &&
                   class->initializing_thread == m->self
               ? NULL
               : slow_link;
}

#endif
