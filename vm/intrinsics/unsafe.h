/* Intrinsics for Unsafe's accesses and fences. Their arguments are the Unsafe, a base and an offset, and then values.
 */
#ifndef VM_INTRINSICS_UNSAFE_H
#define VM_INTRINSICS_UNSAFE_H

#include "vm/intrinsics/arrays.h"

ALWAYS_INLINE bool lacks_receiver(struct intrinsic_call call) {
    return UNLIKELY(ARGUMENT(0).ref == 0);
}

/* A null base makes the offset an absolute address. */
ALWAYS_INLINE void *unsafe_address(struct intrinsic_call call) {
    return (void *)((uintptr_t)OBJECT_ARGUMENT(1) + ARGUMENT(2).j);
}

#define UNSAFE_ACCESS(name, type, t)                                                                             \
    INTRINSIC(unsafe_get_##name) {                                                                               \
        return lacks_receiver(call) ? DECLINED                                                                   \
                                    : give_##t(__atomic_load_n((type *)unsafe_address(call), __ATOMIC_ACQUIRE)); \
    }                                                                                                            \
    INTRINSIC(unsafe_put_##name) {                                                                               \
        if (lacks_receiver(call))                                                                                \
            return DECLINED;                                                                                     \
        __atomic_store_n((type *)unsafe_address(call), (type)ARGUMENT(3).t, __ATOMIC_RELEASE);                   \
        return give_nothing();                                                                                   \
    }

#define UNSAFE_UPDATE(name, type, t)                                                                              \
    INTRINSIC(unsafe_swap_##name) {                                                                               \
        if (lacks_receiver(call))                                                                                 \
            return DECLINED;                                                                                      \
        return give_i(__sync_bool_compare_and_swap((type *)unsafe_address(call), ARGUMENT(3).t, ARGUMENT(4).t));  \
    }                                                                                                             \
    INTRINSIC(unsafe_exchange_##name) {                                                                           \
        if (lacks_receiver(call))                                                                                 \
            return DECLINED;                                                                                      \
        return give_##t(__sync_val_compare_and_swap((type *)unsafe_address(call), ARGUMENT(3).t, ARGUMENT(4).t)); \
    }                                                                                                             \
    INTRINSIC(unsafe_add_##name) {                                                                                \
        if (lacks_receiver(call))                                                                                 \
            return DECLINED;                                                                                      \
        return give_##t(__atomic_fetch_add((type *)unsafe_address(call), ARGUMENT(3).t, __ATOMIC_SEQ_CST));       \
    }

UNSAFE_ACCESS(byte, int8_t, i)
UNSAFE_ACCESS(short, int16_t, i)
UNSAFE_ACCESS(char, uint16_t, i)
UNSAFE_ACCESS(int, int32_t, i)
UNSAFE_ACCESS(float, int32_t, i)
UNSAFE_ACCESS(long, int64_t, j)
UNSAFE_ACCESS(double, int64_t, j)
UNSAFE_UPDATE(int, int32_t, i)
UNSAFE_UPDATE(long, int64_t, j)

INTRINSIC(unsafe_get_boolean) {
    struct intrinsic_result result = intrinsic_unsafe_get_byte(call);
    return result.is_done ? give_i(result.bits != 0) : DECLINED;
}

INTRINSIC(unsafe_put_boolean) {
    ARGUMENT(3).i &= 1;
    return intrinsic_unsafe_put_byte(call);
}

ALWAYS_INLINE bool lacks_holder(struct intrinsic_call call) {
    return lacks_receiver(call) || UNLIKELY(ARGUMENT(1).ref == 0);
}

INTRINSIC(unsafe_get_reference) {
    if (lacks_holder(call))
        return DECLINED;
    if (heap_barriers.kinds & (BARRIER_CALL_READ | BARRIER_WEAK_LOAD | BARRIER_LOAD))
        return give_i(ref_encode(field_load_unknown_ref(&call.self->mutator, OBJECT_ARGUMENT(1), ARGUMENT(2).j)));
    return give_i(HEAP_LOAD(narrow_ref, OBJECT_ARGUMENT(1), ARGUMENT(2).j));
}

INTRINSIC(unsafe_put_reference) {
    if (lacks_holder(call))
        return DECLINED;
    field_store_ref(&call.self->mutator, OBJECT_ARGUMENT(1), ARGUMENT(2).j, OBJECT_ARGUMENT(3));
    return give_nothing();
}

#define UNSAFE_VOLATILE_STORE(name)                                         \
    INTRINSIC(unsafe_put_volatile_##name) {                                 \
        struct intrinsic_result result = intrinsic_unsafe_put_##name(call); \
        __atomic_thread_fence(__ATOMIC_SEQ_CST);                            \
        return result;                                                      \
    }

UNSAFE_VOLATILE_STORE(int)
UNSAFE_VOLATILE_STORE(long)
UNSAFE_VOLATILE_STORE(reference)

/* If cards are the only barrier, it needs no call. */
INTRINSIC(unsafe_exchange_reference) {
    if (lacks_holder(call))
        return DECLINED;
    if (heap_barriers.kinds & ~(uint32_t)BARRIER_CARD_MARK)
        return give_i(ref_encode(field_compare_exchange_ref(&call.self->mutator, OBJECT_ARGUMENT(1), ARGUMENT(2).j,
                                                            OBJECT_ARGUMENT(3), OBJECT_ARGUMENT(4))));
    narrow_ref *slot = unsafe_address(call),
               found = __sync_val_compare_and_swap(slot, ARGUMENT(3).ref, ARGUMENT(4).ref);
    if (found == ARGUMENT(3).ref)
        barrier_after_write(&heap_barriers, heap_barriers.kinds & BARRIER_CARD_MARK, &call.self->mutator, slot,
                            ARGUMENT(4).ref);
    return give_i(found);
}

INTRINSIC(unsafe_swap_reference) {
    struct intrinsic_result found = intrinsic_unsafe_exchange_reference(call);
    return found.is_done ? give_i(found.bits == ARGUMENT(3).ref) : DECLINED;
}

INTRINSIC(unsafe_fence) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return lacks_receiver(call) ? DECLINED : give_nothing();
}

/* Short copies only: the handler of SIGBUS can step over these moves, but not over those of the C library. */
INTRINSIC(unsafe_copy) {
    void *to = (void *)((uintptr_t)OBJECT_ARGUMENT(3) + ARGUMENT(4).j);
    if (lacks_receiver(call))
        return DECLINED;
    if (ARGUMENT(5).bits > SHORT_MOVE_BYTES)
        return copy_by_short_moves(to, unsafe_address(call), ARGUMENT(5).bits);
    bytes_move_short(to, unsafe_address(call), ARGUMENT(5).bits);
    return give_nothing();
}

/* Every access is an acquire or a release already. */
INTRINSIC(unsafe_order) {
    return lacks_receiver(call) ? DECLINED : give_nothing();
}

#endif
