/* Handles: how C code holds a reference across a safepoint. They form a stack that JNI's local references share. */
#ifndef VM_THREAD_HANDLES_H
#define VM_THREAD_HANDLES_H

#include "vm/base/fatal.h"
#include "vm/thread/root_access.h"

struct handle_stack {
    narrow_ref *base, *top, *limit; /* reserved once, so slots never move */
};

struct handle_scope {
    struct handle_stack *stack;
    narrow_ref *saved_top;
};

/* Points at any root slot: on the handle stack, in a frame, or in a root table. */
struct handle {
    narrow_ref *slot;
};

#define NULL_HANDLE ((struct handle){NULL})

ALWAYS_INLINE void handle_scope_close(struct handle_scope *scope) {
    scope->stack->top = scope->saved_top;
}

#define HANDLE_SCOPE(name, handle_stack) \
    __attribute__((cleanup(handle_scope_close))) struct handle_scope name = {(handle_stack), (handle_stack)->top}

/* Lives until the innermost open scope closes. */
ALWAYS_INLINE struct handle handle_push(struct handle_stack *stack, const struct object *object) {
    if (UNLIKELY(stack->top == stack->limit))
        fatal("a thread holds more than %td local references", stack->limit - stack->base);
    root_store(stack->top, object);
    return (struct handle){stack->top++};
}

ALWAYS_INLINE struct handle handle_new(struct handle_scope *scope, const struct object *object) {
    return handle_push(scope->stack, object);
}

/* For an argument of a native_function. */
ALWAYS_INLINE struct handle handle_of(union value *argument) {
    return (struct handle){&argument->ref};
}

ALWAYS_INLINE struct object *handle_get(struct handle handle) {
    return handle.slot == NULL ? NULL : root_load(handle.slot);
}

ALWAYS_INLINE union value handle_value(struct handle handle) {
    return value_object(handle_get(handle));
}

#endif
