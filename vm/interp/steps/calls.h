/* Calls. A call copies its arguments into a new frame above the caller's and jumps; it uses no C stack. */
#ifndef VM_INTERP_STEPS_CALLS_H
#define VM_INTERP_STEPS_CALLS_H

#include "vm/interp/steps/memory.h"
#include "vm/intrinsics/method_handles.h"
#include "vm/model/dispatch.h"

/* Copying more operands than the call has is harmless: the rest name slot 0, and land in slots not yet in use. */
ALWAYS_INLINE handler *call_with(struct machine *m, struct method *method, unsigned operand_count) {
    const struct op *call = m->pc;
    union value *slots = m->fp + call->base;
#pragma GCC unroll 4
    for (unsigned i = 0; i < operand_count; i++)
        slots[i].bits = in_bits(m, i);
    /* Acquire: pairs with the release that publishes a translation. */
    const struct code *code = __atomic_load_n(&method->code, __ATOMIC_ACQUIRE);
    struct frame_header *header = frame_header(slots);
    header->return_op = (const char *)(call + 1);
    header->distance_bytes = call->base * sizeof *slots;
    header->code = code;
    m->fp = slots;
    m->pc = code_first_op(code);
    m->last = (uintptr_t)method;
    return must_poll(m) ? slow_enter : JUMPED;
}

ALWAYS_INLINE union value call_argument(const struct machine *m, unsigned position) {
    return position < CALL_OPERANDS ? m->fp[m->pc->slots[position]] : m->fp[m->pc->base + position];
}

/* `last` carries the declared method to the slow path. */
ALWAYS_INLINE handler *call_cached(struct machine *m, const struct object *receiver, struct method *declared,
                                   uintptr_t hash, unsigned operand_count) {
    struct method *selected = dispatch_cached(object_class(receiver), declared, hash);
    if (LIKELY(selected != NULL))
        return call_with(m, selected, operand_count);
    m->last = (uintptr_t)declared;
    return slow_select;
}

#define CALL_STEPS(count)                                                                    \
    STEP(static_##count) {                                                                   \
        return call_with(m, m->pc->method, count);                                           \
    }                                                                                        \
    STEP(direct_##count) {                                                                   \
        return UNLIKELY(in_ref(m, 0) == 0) ? slow_null : call_with(m, m->pc->method, count); \
    }                                                                                        \
    STEP(virtual_##count) {                                                                  \
        struct object *receiver = in_object(m, 0);                                           \
        if (is_null(m, 0))                                                                   \
            return slow_null;                                                                \
        return call_with(m, object_class(receiver)->vtable[m->pc->key], count);              \
    }                                                                                        \
    STEP(interface_##count) {                                                                \
        struct object *receiver = in_object(m, 0);                                           \
        if (is_null(m, 0))                                                                   \
            return slow_null;                                                                \
        return call_cached(m, receiver, m->pc->method, m->pc->key, count);                   \
    }

CALL_STEPS(1)
CALL_STEPS(2)
CALL_STEPS(3)
CALL_STEPS(4)

STEP(static_0) {
    return call_with(m, m->pc->method, 0);
}

STEP(invoke_basic) {
    struct object *handle = in_object(m, 0);
    if (is_null(m, 0))
        return slow_null;
    return call_with(m, handle_target(&m->self->mutator, handle), CALL_OPERANDS);
}

/* For the linkTo methods, `key` is the position of the trailing MemberName. */
STEP(link_direct) {
    struct method *target = member_target(ref_decode(call_argument(m, m->pc->key).ref));
    if (!(target->access & ACC_STATIC) && UNLIKELY(in_ref(m, 0) == 0))
        return slow_null;
    return call_with(m, target, CALL_OPERANDS);
}

STEP(link_selected) {
    struct object *receiver = in_object(m, 0);
    if (is_null(m, 0))
        return slow_null;
    struct method *target = member_target(ref_decode(call_argument(m, m->pc->key).ref));
    if (target->vtable_index == VTABLE_INTERFACE)
        return call_cached(m, receiver, target, dispatch_hash(target), CALL_OPERANDS);
    return call_with(
        m, target->vtable_index == VTABLE_DIRECT ? target : object_class(receiver)->vtable[target->vtable_index],
        CALL_OPERANDS);
}

STEP(native) {
    return slow_native;
}

STEP(abstract) {
    return slow_abstract;
}

/* Starts a frame that is too large for the slack that calls count on. */
STEP(check_stack) {
    return (char *)m->fp + m->pc->size_bytes > (char *)m->self->stack.end ? slow_overflow : NULL;
}

#endif
