/* Handles: how C code holds a reference across a safepoint. They form a stack that JNI's local references share. */
#ifndef VM_THREAD_HANDLES_H
#define VM_THREAD_HANDLES_H

#include "vm/base/fatal.h"
#include "vm/base/vector.h"
#include "vm/model/root_access.h"

/* Slots never move. They fill the range from `base` to `limit`, and then a far larger one that is mapped when first
 * needed, as by native code that makes millions of local references. */
struct handle_stack {
    narrow_ref *base, *top, *limit;
    narrow_ref *overflow, *overflow_limit; /* NULL until then */
};

/* How JNI divides the handle stack into frames: see vm/natives/locals.h. */
struct locals {
    struct local_frame {
        narrow_ref *start;
        size_t depth;                  /* how many frames PushLocalFrame has opened in this native call */
    } frame;                           /* the innermost */
    VECTOR(narrow_ref *) outer_starts; /* saved by PushLocalFrame */
    VECTOR(uint32_t) holes;            /* positions of deleted references */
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

#define HANDLE_SCOPE(name, handle_stack)                                                             \
    __attribute__((cleanup(handle_scope_close), unused)) struct handle_scope name = {(handle_stack), \
                                                                                     (handle_stack)->top}

/* Whether `count` more handles will fit. */
bool handles_reserve(struct handle_stack *stack, size_t count);
void handles_move_to_overflow(struct handle_stack *stack);
void handles_free_overflow(struct handle_stack *stack);

/* How many slots come before this one; SIZE_MAX if it is not of this stack. */
size_t handles_position(const struct handle_stack *stack, const narrow_ref *slot);

ALWAYS_INLINE size_t handles_count(const struct handle_stack *stack) {
    return LIKELY(stack->overflow == NULL) ? (size_t)(stack->top - stack->base) : handles_position(stack, stack->top);
}

ALWAYS_INLINE struct handle handle_at(const struct handle_stack *stack, size_t position) {
    size_t first_count = (size_t)(stack->limit - stack->base);
    return (struct handle){position < first_count ? stack->base + position
                                                  : stack->overflow + (position - first_count)};
}

/* Lives until the innermost open scope closes. */
ALWAYS_INLINE struct handle handle_push(struct handle_stack *stack, const struct object *object) {
    if (UNLIKELY(stack->top == stack->limit || stack->top == stack->overflow_limit))
        handles_move_to_overflow(stack);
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
