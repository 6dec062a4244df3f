/* The instruction set that methods are translated to. Operands are slots of the frame, so there is no operand stack. */
#ifndef VM_INTERP_OPS_H
#define VM_INTERP_OPS_H

#include "vm/library/rows/intrinsics.h"
#include "vm/model/value.h"

struct op;
struct thread;

/* A result is written to its slot, and also stays in a machine register until the next one of its kind replaces it. */
enum carrier { CARRIER_BITS, CARRIER_f, CARRIER_d, CARRIER_LIMIT };

typedef uint64_t handler(const struct op *pc, union value *fp, struct thread *self, uint64_t last, float last_f,
                         double last_d);

/* An instruction is the first 16, 24 or 32 bytes of this. */
struct op {
    handler *run;
    union {
        uint16_t r[4]; /* the slot written, if any; then the slots read; then small constants */
        struct {
            uint32_t : 32;
            int32_t k; /* a constant, a field's offset, or a branch's distance in bytes */
        };
    };
    union {
        uint64_t bits;
        struct class *class;
        struct method *method;
        const narrow_ref *root;
        const int32_t *table;
        struct profile_cell *cell;
    };
    union {
        struct {
            uint16_t result; /* a call's slot for the result, */
            uint16_t base;   /* where the callee's slots start, */
            uint32_t key;    /* and its vtable index or dispatch hash */
        };
        struct class *awaited;
    };
};

/* A call reads its first four arguments through `r`; further ones are already in the callee's slots. */
enum { CALL_OPERANDS = 4 };

enum op_trait {
    PURE = 1 << 0,   /* does nothing but write its result */
    THROWS = 1 << 1, /* so it has a site */
    STOPS = 1 << 2,  /* may reach a safepoint and then carry on */
    JUMPS = 1 << 3,  /* to `k` */
    ENDS = 1 << 4,   /* never reaches the next instruction */
    CALLS = 1 << 5,
    ALONE = 1 << 6, /* its handler is replaced while the program runs, so it is never fused */
};

/* Further traits: the carrier of an instruction's inputs and of its result, where that is not CARRIER_BITS. */
enum { READS_SHIFT = 8, WRITES_SHIFT = 10 };
#define READS(t) (CARRIER_##t << READS_SHIFT)
#define WRITES(t) (CARRIER_##t << WRITES_SHIFT)

/* clang-format off */
/* A shape says which of `r` are slots: D is the one written, and each U is one read. N has none. */
#define INTEGER_OPS(X, t)                                                                                       \
    X(t##add, DUU, 16, PURE)   X(t##sub, DUU, 16, PURE)   X(t##mul, DUU, 16, PURE)   X(t##div, DUU, 16, THROWS) \
    X(t##rem, DUU, 16, THROWS) X(t##and, DUU, 16, PURE)   X(t##or, DUU, 16, PURE)    X(t##xor, DUU, 16, PURE)   \
    X(t##shl, DUU, 16, PURE)   X(t##shr, DUU, 16, PURE)   X(t##ushr, DUU, 16, PURE)  X(t##neg, DU, 16, PURE)    \
    X(t##add_k, DU, 16, PURE)  X(t##mul_k, DU, 16, PURE)  X(t##div_k, DU, 16, PURE)  X(t##rem_k, DU, 16, PURE)  \
    X(t##and_k, DU, 16, PURE)  X(t##or_k, DU, 16, PURE)   X(t##xor_k, DU, 16, PURE)  X(t##shl_k, DU, 16, PURE)  \
    X(t##shr_k, DU, 16, PURE)  X(t##ushr_k, DU, 16, PURE)

#define FLOATING_OPS(X, t)                                                                          \
    X(t##add, DUU, 16, PURE | READS(t) | WRITES(t)) X(t##sub, DUU, 16, PURE | READS(t) | WRITES(t)) \
    X(t##mul, DUU, 16, PURE | READS(t) | WRITES(t)) X(t##div, DUU, 16, PURE | READS(t) | WRITES(t)) \
    X(t##rem, DUU, 16, PURE | READS(t) | WRITES(t)) X(t##neg, DU, 16, PURE | READS(t) | WRITES(t))  \
    X(t##cmpl, DUU, 16, PURE | READS(t))            X(t##cmpg, DUU, 16, PURE | READS(t))

#define CONVERSION_OPS(X)                                                                   \
    X(i2l, DU, 16, PURE)                        X(i2f, DU, 16, PURE | WRITES(f))            \
    X(i2d, DU, 16, PURE | WRITES(d))            X(l2i, DU, 16, PURE)                        \
    X(l2f, DU, 16, PURE | WRITES(f))            X(l2d, DU, 16, PURE | WRITES(d))            \
    X(f2i, DU, 16, PURE | READS(f))             X(f2l, DU, 16, PURE | READS(f))             \
    X(f2d, DU, 16, PURE | READS(f) | WRITES(d)) X(d2i, DU, 16, PURE | READS(d))             \
    X(d2l, DU, 16, PURE | READS(d))             X(d2f, DU, 16, PURE | READS(d) | WRITES(f)) \
    X(i2b, DU, 16, PURE)                        X(i2c, DU, 16, PURE)                        \
    X(i2s, DU, 16, PURE)                        X(lcmp, DUU, 16, PURE)

/* Each even row is followed by its opposite. The _k forms compare with the signed 16 bits of r[1]. */
#define INTEGER_BRANCHES(X, t)                                                                \
    X(if_##t##eq, UU, 16, JUMPS)  X(if_##t##ne, UU, 16, JUMPS)  X(if_##t##lt, UU, 16, JUMPS)  \
    X(if_##t##ge, UU, 16, JUMPS)  X(if_##t##eq_k, U, 16, JUMPS) X(if_##t##ne_k, U, 16, JUMPS) \
    X(if_##t##lt_k, U, 16, JUMPS) X(if_##t##ge_k, U, 16, JUMPS)

#define FLOATING_BRANCHES(X, t)                                                       \
    X(if_##t##eq, UU, 16, JUMPS | READS(t))  X(if_##t##ne, UU, 16, JUMPS | READS(t))  \
    X(if_##t##lt, UU, 16, JUMPS | READS(t))  X(if_##t##nlt, UU, 16, JUMPS | READS(t)) \
    X(if_##t##le, UU, 16, JUMPS | READS(t))  X(if_##t##nle, UU, 16, JUMPS | READS(t))

#define CONDITIONAL_OPS(X)                                                                                     \
    X(if_zero, U, 16, JUMPS)    X(if_nonzero, U, 16, JUMPS) INTEGER_BRANCHES(X, i)      INTEGER_BRANCHES(X, l) \
    FLOATING_BRANCHES(X, f)     FLOATING_BRANCHES(X, d)

#define CONTROL_OPS(X)                                                                                                \
    X(jump, N, 16, JUMPS | ENDS)          X(switch_table, U, 24, JUMPS | ENDS)  X(switch_search, U, 24, JUMPS | ENDS) \
    X(unless_class, U, 24, JUMPS)         X(unless_method, U, 24, JUMPS)        X(return_value, U, 16, ENDS)          \
    X(return_boolean, U, 16, ENDS)        X(return_void, N, 16, ENDS)           X(throw, U, 16, THROWS | ENDS)        \
    X(catch, D, 16, 0)                    X(lock, U, 16, THROWS | STOPS)        X(unlock, U, 16, THROWS)

/* A reference needs no instruction of its own where the collector has no barrier. */
#define MEMORY_OPS(X)                                                                               \
    X(move, DU, 16, PURE)           X(const32, D, 16, PURE)         X(const64, D, 24, PURE)         \
    X(root, D, 24, PURE)            X(constant, D, 24, PURE)        X(get_i8, DU, 16, THROWS)       \
    X(get_u16, DU, 16, THROWS)      X(get_i16, DU, 16, THROWS)      X(get_32, DU, 16, THROWS)       \
    X(get_64, DU, 16, THROWS)       X(get_ref, DU, 16, THROWS)      X(get_referent, DU, 16, THROWS) \
    X(put_bit, UU, 16, THROWS)      X(put_8, UU, 16, THROWS)        X(put_16, UU, 16, THROWS)       \
    X(put_32, UU, 16, THROWS)       X(put_64, UU, 16, THROWS)       X(put_card, UU, 16, THROWS)     \
    X(put_ref, UU, 16, THROWS)      X(put_volatile, UU, 16, THROWS) X(length, DU, 16, THROWS)       \
    X(load_i8, DUU, 16, THROWS)     X(load_u16, DUU, 16, THROWS)    X(load_i16, DUU, 16, THROWS)    \
    X(load_32, DUU, 16, THROWS)     X(load_64, DUU, 16, THROWS)     X(load_ref, DUU, 16, THROWS)    \
    X(store_8, UUU, 16, THROWS)     X(store_16, UUU, 16, THROWS)    X(store_32, UUU, 16, THROWS)    \
    X(store_64, UUU, 16, THROWS)    X(store_plain, UUU, 16, THROWS) X(store_card, UUU, 16, THROWS)  \
    X(store_ref, UUU, 16, THROWS)   X(put_fenced_32, UU, 16, THROWS) X(put_fenced_64, UU, 16, THROWS)

#define OBJECT_OPS(X)                                                                       \
    X(new, D, 24, THROWS | STOPS)               X(new_array, DU, 24, THROWS | STOPS)        \
    X(new_slowly, D, 24, THROWS | STOPS)        X(new_array_slowly, DU, 24, THROWS | STOPS) \
    X(new_multi, D, 24, THROWS | STOPS)         X(constructed, U, 16, THROWS | STOPS)       \
    X(null_check, U, 16, THROWS)                X(cast_class, U, 24, THROWS)                \
    X(cast_other, U, 24, THROWS)                X(is_class, DU, 24, PURE)                   \
    X(is_other, DU, 24, PURE)

#define CALL_OP(X, name) X(name, N, 32, CALLS | THROWS | STOPS)
#define CALLS_BY_COUNT(X, kind) CALL_OP(X, kind##_1) CALL_OP(X, kind##_2) CALL_OP(X, kind##_3) CALL_OP(X, kind##_4)
#define AS_CALL_OP(X, name, ...) CALL_OP(X, name)
#define CALL_OPS(X)                                                                                      \
    CALL_OP(X, static_0)              CALLS_BY_COUNT(X, static)         CALLS_BY_COUNT(X, direct)        \
    CALLS_BY_COUNT(X, virtual)        CALLS_BY_COUNT(X, interface)      CALL_OP(X, invoke_basic)         \
    CALL_OP(X, link_direct)           CALL_OP(X, link_selected)         X(native, D, 24, THROWS | STOPS) \
    X(abstract, N, 16, THROWS | ENDS) X(check_stack, N, 16, 0)          INTRINSICS(AS_CALL_OP, X)

/* `link` stands before an instruction that is not resolved yet, and becomes one of the three after it. */
#define LINKAGE_OPS(X)                                                                                        \
    X(link, N, 32, THROWS | STOPS | ALONE)                 X(link_unless_null, U, 32, THROWS | STOPS | ALONE) \
    X(await_initialization, N, 32, THROWS | STOPS | ALONE) X(count_call, N, 32, 0)                            \
    X(count_receiver, N, 32, THROWS)                       X(count_entry, N, 16, 0)                           \
    X(count_loop, N, 24, 0)                                X(tally, N, 24, ALONE)

/* These take no space. `poll` is a site where a branch to it may stop; `keep` keeps a reference alive up to there. */
#define PSEUDO_OPS(X) X(label, N, 0, 0) X(poll, N, 0, THROWS | STOPS) X(keep, U, 0, 0)

#define OPS(X) /* name, shape, size_bytes, traits */                           \
    CONDITIONAL_OPS(X) CONTROL_OPS(X)     INTEGER_OPS(X, i)  INTEGER_OPS(X, l) \
    FLOATING_OPS(X, f) FLOATING_OPS(X, d) CONVERSION_OPS(X)  MEMORY_OPS(X)     \
    OBJECT_OPS(X)      CALL_OPS(X)        LINKAGE_OPS(X)
/* clang-format on */

#define AS_ENUM(name, ...) DO_##name,
enum op_kind { OPS(AS_ENUM) PSEUDO_OPS(AS_ENUM) OP_KIND_LIMIT };
#undef AS_ENUM

#define AS_SIZE(name, shape, size_bytes, traits) SIZE_OF_##name = size_bytes,
enum { OPS(AS_SIZE) };
#undef AS_SIZE

struct op_info {
    const char *name;
    uint8_t first_read, read_count; /* positions in `r`; `first_read` is 1 if r[0] is written */
    uint8_t size_bytes;
    uint16_t traits;
};

extern const struct op_info op_infos[OP_KIND_LIMIT];

static inline bool op_is_conditional(enum op_kind kind) {
    return kind < DO_jump;
}

static inline enum op_kind op_opposite(enum op_kind conditional) {
    return conditional ^ 1;
}

ALWAYS_INLINE const struct op *op_at(const struct op *op, ptrdiff_t distance_bytes) {
    return (const struct op *)((const char *)op + distance_bytes);
}

#endif
