/* How an intrinsic's body is written. It is an inline function, so that the interpreter makes a step of it and the
 * compiler a leaf function. A body reaches no safepoint and throws nothing: before it has changed anything, it may
 * decline, and the engine then makes the real call. */
#ifndef VM_INTRINSICS_BODY_H
#define VM_INTRINSICS_BODY_H

#include "vm/heap/access.h"
#include "vm/intrinsics/intrinsics.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

struct intrinsic_call {
    struct thread *self;
    union value arguments[INTRINSIC_MAX_ARGUMENTS];
};

#define INTRINSIC(name) \
    ALWAYS_INLINE struct intrinsic_result intrinsic_##name(__attribute__((unused)) struct intrinsic_call call)

#define DECLINED ((struct intrinsic_result){0, false})

ALWAYS_INLINE struct intrinsic_result give_j(uint64_t value) {
    return (struct intrinsic_result){value, true};
}

ALWAYS_INLINE struct intrinsic_result give_i(uint32_t value) {
    return give_j(value);
}

ALWAYS_INLINE struct intrinsic_result give_d(double value) {
    return give_j((union value){.d = value}.bits);
}

ALWAYS_INLINE struct intrinsic_result give_nothing(void) {
    return give_j(0);
}

/* The load barrier, with no call: NULL for a stale reference. The body then declines, and the real method heals it. */
ALWAYS_INLINE struct object *unless_stale(narrow_ref loaded) {
    return barrier_is_stale(&heap_barriers, loaded) ? NULL : ref_decode(loaded);
}

#define ARGUMENT(position) (call.arguments[position])
#define OBJECT_ARGUMENT(position) ref_decode(ARGUMENT(position).ref)

#endif
