/* How an intrinsic's body is written. It is an inline function, so that the interpreter makes a step of it and the
 * compiler a leaf function. A body reaches no safepoint and throws nothing: before it has changed anything, it may
 * decline, and the engine then makes the real call. */
#ifndef VM_INTRINSICS_BODY_H
#define VM_INTRINSICS_BODY_H

#include "vm/heap/access.h"
#include "vm/heap/inline_allocation.h"
#include "vm/intrinsics/intrinsics.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

struct intrinsic_call {
    struct thread *self; /* only for a method that has fewer than INTRINSIC_MAX_ARGUMENTS */
    union value arguments[INTRINSIC_MAX_ARGUMENTS];
};

#define INTRINSIC(name) \
    ALWAYS_INLINE struct intrinsic_result intrinsic_##name(__attribute__((unused)) struct intrinsic_call call)

/* A body that is long, or that has a buffer, would slow the interpreter's handlers down. So its header only declares
 * it, with the count of its arguments, and a C file holds it, as a LONG_BODY. */
#define LONG_INTRINSIC(name, count)                                                                          \
    intrinsic_function outlined_##name;                                                                      \
    INTRINSIC(name) {                                                                                        \
        return outlined_##name(ARGUMENT(0).bits, ARGUMENT(1).bits, ARGUMENT(2).bits, ARGUMENT(3).bits,       \
                               ARGUMENT(4).bits,                                                             \
                               (count) < INTRINSIC_MAX_ARGUMENTS ? (uintptr_t)call.self : ARGUMENT(5).bits); \
    }

#define LONG_BODY(name)                                                   \
    INTRINSIC(outlined_##name);                                           \
    DEFINE_INTRINSIC_FUNCTION(outlined_##name, intrinsic_outlined_##name) \
    INTRINSIC(outlined_##name)

#define DEFINE_INTRINSIC_FUNCTION(function, body)                                                              \
    struct intrinsic_result function(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) { \
        return body((struct intrinsic_call){(struct thread *)f, {{a}, {b}, {c}, {d}, {e}, {f}}});              \
    }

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

/* For a copy into an object that has just come from the mutator's buffer. */
ALWAYS_INLINE bool fresh_copy_needs_no_barriers(void) {
    uint32_t kinds = heap_barriers.kinds & ~(heap_barriers.skipped_when_fresh | BARRIER_WEAK_LOAD | BARRIER_LOAD);
    return kinds == 0 && !__atomic_load_n(&heap_barriers.healing, __ATOMIC_RELAXED);
}

#define ARGUMENT(position) (call.arguments[position])
#define OBJECT_ARGUMENT(position) ref_decode(ARGUMENT(position).ref)

#endif
