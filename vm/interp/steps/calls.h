/* Calls. A call copies its arguments into a new frame above the caller's and jumps; it uses no C stack. */
#ifndef VM_INTERP_STEPS_CALLS_H
#define VM_INTERP_STEPS_CALLS_H

#include "vm/interp/steps/memory.h"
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
    header->return_pc = (const char *)(call + 1);
    header->caller_slots = m->fp;
    header->code = code;
    m->fp = slots;
    m->pc = (const struct op *)code->instructions;
    m->last = (uintptr_t)method;
    return must_poll(m) ? slow_enter : JUMPED;
}

ALWAYS_INLINE union value call_argument(const struct machine *m, unsigned position) {
    return position < CALL_OPERANDS ? m->fp[m->pc->r[position]] : m->fp[m->pc->base + position];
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
        OBJECT_IN(receiver, 0);                                                              \
        return call_with(m, object_class(receiver)->vtable[m->pc->key], count);              \
    }                                                                                        \
    STEP(interface_##count) {                                                                \
        OBJECT_IN(receiver, 0);                                                              \
        return call_cached(m, receiver, m->pc->method, m->pc->key, count);                   \
    }

CALL_STEPS(1)
CALL_STEPS(2)
CALL_STEPS(3)
CALL_STEPS(4)

STEP(static_0) {
    return call_with(m, m->pc->method, 0);
}

ALWAYS_INLINE struct method *member_target(const struct object *member_name) {
    return HEAP_LOAD(struct method *, member_name, known.member_name_target_offset);
}

STEP(invoke_basic) {
    OBJECT_IN(handle, 0);
    struct object *form = field_load_ref(&m->self->mutator, handle, known.method_handle_form_offset);
    return call_with(m, member_target(field_load_ref(&m->self->mutator, form, known.lambda_form_entry_offset)),
                     CALL_OPERANDS);
}

/* For the linkTo methods, `key` is the position of the trailing MemberName. */
STEP(link_direct) {
    struct method *target = member_target(ref_decode(call_argument(m, m->pc->key).ref));
    if (!(target->access & ACC_STATIC) && UNLIKELY(in_ref(m, 0) == 0))
        return slow_null;
    return call_with(m, target, CALL_OPERANDS);
}

STEP(link_selected) {
    OBJECT_IN(receiver, 0);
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

/* Starts a frame of `k` slots, too large for the slack that calls count on. */
STEP(check_stack) {
    return m->fp + m->pc->k > m->self->stack.end ? slow_overflow : NULL;
}

#endif
