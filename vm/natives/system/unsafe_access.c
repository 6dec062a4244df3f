/* Unsafe: loads, stores, atomic updates, fences and parking. Every reference goes through the collector's barriers.
 * The arguments are the Unsafe itself, a base, an offset, and then the values. */
#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/system/unsafe.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/threads.h"

enum { BASE = 1, OFFSET, FIRST_VALUE, SECOND_VALUE };

#define UNSAFE_TYPES(X) /* as in method names, the bits, and how they become a value and come from one */ \
    X(Boolean, uint8_t, value_int(bits != 0), value.i & 1)                                                \
    X(Byte, int8_t, value_int(bits), value.i)                                                             \
    X(Char, uint16_t, value_int(bits), value.i)                                                           \
    X(Short, int16_t, value_int(bits), value.i)                                                           \
    X(Int, int32_t, value_int(bits), value.i)                                                             \
    X(Float, int32_t, value_int(bits), value.i)                                                           \
    X(Long, int64_t, value_long(bits), value.j)                                                           \
    X(Double, int64_t, value_long(bits), value.j)

/* A plain access may be unaligned. A volatile one is sequentially consistent, as in Java. */
#define DEFINE_ACCESSORS(Name, type, as_value, as_bits)                                          \
    BUILTIN(get##Name) {                                                                         \
        type bits;                                                                               \
        memcpy(&bits, unsafe_address(&arguments[BASE]), sizeof bits);                            \
        return as_value;                                                                         \
    }                                                                                            \
    BUILTIN(get##Name##Volatile) {                                                               \
        type bits = __atomic_load_n((type *)unsafe_address(&arguments[BASE]), __ATOMIC_SEQ_CST); \
        return as_value;                                                                         \
    }                                                                                            \
    BUILTIN(put##Name) {                                                                         \
        union value value = arguments[FIRST_VALUE];                                              \
        memcpy(unsafe_address(&arguments[BASE]), &(type){as_bits}, sizeof(type));                \
        return VALUE_VOID;                                                                       \
    }                                                                                            \
    BUILTIN(put##Name##Volatile) {                                                               \
        union value value = arguments[FIRST_VALUE];                                              \
        __atomic_store_n((type *)unsafe_address(&arguments[BASE]), as_bits, __ATOMIC_SEQ_CST);   \
        return VALUE_VOID;                                                                       \
    }
UNSAFE_TYPES(DEFINE_ACCESSORS)

/* References are only in objects, where the collector can find them. NULL when it has thrown. */
static struct object *reference_base(struct thread *self, const union value *arguments) {
    struct object *base = ref_decode(arguments[BASE].ref);
    if (UNLIKELY(base == NULL))
        throw_new(self, EXC_NULL_POINTER, "a reference cannot be kept outside the heap");
    return base;
}

/* Acquiring, which is all that a volatile load needs when volatile stores end with a fence. */
BUILTIN(getReference) {
    struct object *base = reference_base(self, arguments);
    return base == NULL ? VALUE_VOID
                        : value_object(field_load_unknown_ref(&self->mutator, base, arguments[OFFSET].bits));
}

BUILTIN(putReference) {
    struct object *base = reference_base(self, arguments);
    if (base != NULL)
        field_store_ref(&self->mutator, base, arguments[OFFSET].bits, ref_decode(arguments[FIRST_VALUE].ref));
    return VALUE_VOID;
}

BUILTIN(full_fence) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return VALUE_VOID;
}

BUILTIN(acquire_release_fence) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return VALUE_VOID;
}

BUILTIN(putReferenceVolatile) {
    builtin_putReference(self, method, arguments);
    return builtin_full_fence(self, method, arguments);
}

BUILTIN(compareAndExchangeReference) {
    struct object *base = reference_base(self, arguments);
    if (base == NULL)
        return VALUE_VOID;
    return value_object(field_compare_exchange_ref(&self->mutator, base, arguments[OFFSET].bits,
                                                   ref_decode(arguments[FIRST_VALUE].ref),
                                                   ref_decode(arguments[SECOND_VALUE].ref)));
}

BUILTIN(compareAndExchangeInt) {
    return value_int(__sync_val_compare_and_swap((int32_t *)unsafe_address(&arguments[BASE]), arguments[FIRST_VALUE].i,
                                                 arguments[SECOND_VALUE].i));
}

BUILTIN(compareAndExchangeLong) {
    return value_long(__sync_val_compare_and_swap((int64_t *)unsafe_address(&arguments[BASE]), arguments[FIRST_VALUE].j,
                                                  arguments[SECOND_VALUE].j));
}

#define DEFINE_COMPARE_AND_SET(Name, member)                                           \
    BUILTIN(compareAndSet##Name) {                                                     \
        union value found = builtin_compareAndExchange##Name(self, method, arguments); \
        return value_int(found.member == arguments[FIRST_VALUE].member);               \
    }
DEFINE_COMPARE_AND_SET(Reference, ref)
DEFINE_COMPARE_AND_SET(Int, i)
DEFINE_COMPARE_AND_SET(Long, j)

/* From a native word that holds an object's address. */
BUILTIN(getUncompressedObject) {
    return value_object(*(struct object **)arguments[1].j);
}

BUILTIN(park) {
    java_thread_park(self, arguments[1].i, arguments[2].j);
    return VALUE_VOID;
}

BUILTIN(unpark) {
    if (arguments[1].ref != 0)
        java_thread_unpark(ref_decode(arguments[1].ref));
    return VALUE_VOID;
}
