/* The interpreter's instructions, called ops: the translator's, bound to what they name, to the width of what they move
 * and to the collector's barriers. */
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

/* An op is the first 16, 24 or 32 bytes of this. The members of a union are what different ops keep in that word. */
struct op {
    handler *run;
    union {
        uint16_t slots[4]; /* the one written, if any, and then those read */
        struct {
            uint16_t : 16;
            union {
                int16_t small_constant;    /* that a branch compares with */
                uint16_t vtable_index;     /* that a guard looks at */
                uint16_t constants_offset; /* of the array of constants, in a Class object */
                uint16_t first_length;     /* the slot where a multi-dimensional array's lengths start */
                uint16_t words_ahead;      /* from a link to the first op that it completes */
            };
            union {
                int32_t constant;
                int32_t distance_bytes; /* to a branch's target */
                uint32_t offset_bytes;  /* of a field, or of a constant in its array */
                uint32_t size_bytes;    /* of a new instance, or of a frame */
                uint32_t display_depth; /* of the class that is tested for */
                uint32_t last_answer;   /* of a type test; see `remembered_answer` */
                int32_t countdown;      /* to the next tier */
                uint32_t insn;          /* a position in the translation */
                uint32_t dimension_count;
                struct {
                    uint16_t element_shift, base_bytes; /* of a new array */
                };
                struct {
                    uint16_t : 16;
                    uint16_t boolean_array_index; /* the class whose elements take only the lowest bit */
                };
            };
        };
    };
    union {
        uint64_t wide_constant;
        uint64_t header; /* of a new object */
        uint64_t count;
        uint32_t *counter;
        struct class_profile *classes;
        struct class *class;
        struct method *method;
        const narrow_ref *root;
        const int32_t *table;
    };
    union {
        struct {
            uint16_t result; /* a call's slot for the result, */
            uint16_t base;   /* where the callee's slots start, */
            uint32_t key;    /* and its vtable index or dispatch hash */
        };
        struct class *awaited;   /* whose initialisation a link waits for */
        struct profile *profile; /* that a counter belongs to */
    };
};

/* A call reads its first four arguments through `slots`; further ones are already in the callee's slots. */
enum { CALL_OPERANDS = 4 };

enum op_trait {
    PURE = 0,
    TESTS = 1 << 0,  /* a conditional branch that has an opposite */
    THROWS = 1 << 1, /* so it has a site */
    STOPS = 1 << 2,  /* may reach a safepoint and then carry on */
    JUMPS = 1 << 3,  /* by `distance_bytes` */
    ENDS = 1 << 4,   /* never reaches the next instruction */
    CALLS = 1 << 5,
    ALONE = 1 << 6, /* its handler is replaced while the program runs, so it is never fused */
};

/* Further traits: the carrier of an instruction's inputs and of its result, where that is not CARRIER_BITS. */
enum { READS_SHIFT = 8, WRITES_SHIFT = 10 };
#define READS(t) (CARRIER_##t << READS_SHIFT)
#define WRITES(t) (CARRIER_##t << WRITES_SHIFT)

/* clang-format off */
/* A shape says how it uses `slots`: D is the one written, and each U is one read. N has none. */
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

/* The _k forms compare with `small_constant`. */
#define INTEGER_BRANCHES(X, t)                                                                \
    X(if_##t##eq, UU, 16, JUMPS | TESTS)  X(if_##t##ne, UU, 16, JUMPS | TESTS)  X(if_##t##lt, UU, 16, JUMPS | TESTS)  \
    X(if_##t##ge, UU, 16, JUMPS | TESTS)  X(if_##t##eq_k, U, 16, JUMPS | TESTS) X(if_##t##ne_k, U, 16, JUMPS | TESTS) \
    X(if_##t##lt_k, U, 16, JUMPS | TESTS) X(if_##t##ge_k, U, 16, JUMPS | TESTS)

#define FLOATING_BRANCHES(X, t)                                                       \
    X(if_##t##eq, UU, 16, JUMPS | TESTS | READS(t))  X(if_##t##ne, UU, 16, JUMPS | TESTS | READS(t))  \
    X(if_##t##lt, UU, 16, JUMPS | TESTS | READS(t))  X(if_##t##nlt, UU, 16, JUMPS | TESTS | READS(t)) \
    X(if_##t##le, UU, 16, JUMPS | TESTS | READS(t))  X(if_##t##nle, UU, 16, JUMPS | TESTS | READS(t))

#define CONDITIONAL_OPS(X)                                                                                     \
    X(if_zero, U, 16, JUMPS | TESTS)    X(if_nonzero, U, 16, JUMPS | TESTS) INTEGER_BRANCHES(X, i)      INTEGER_BRANCHES(X, l) \
    FLOATING_BRANCHES(X, f)     FLOATING_BRANCHES(X, d)

#define CONTROL_OPS(X)                                                                                                \
    X(jump, N, 16, JUMPS | ENDS)          X(switch_table, U, 24, JUMPS | ENDS)  X(switch_search, U, 24, JUMPS | ENDS) \
    X(count_jump, N, 24, JUMPS | ENDS)    X(unless_method, U, 24, JUMPS)        X(return_value, U, 16, ENDS)          \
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
    X(store_ref, UUU, 16, THROWS)   X(put_fenced_32, UU, 16, THROWS) X(put_fenced_64, UU, 16, THROWS) \
    X(healed_root, D, 24, PURE)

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

/* `link` stands before an op that is not resolved yet, and becomes `linked` or `await_initialization`. */
#define LINKAGE_OPS(X)                                                                                        \
    X(link, N, 32, THROWS | STOPS | ALONE)                 X(link_unless_null, U, 32, THROWS | STOPS | ALONE) \
    X(await_initialization, N, 32, THROWS | STOPS | ALONE) X(linked, N, 32, ALONE)

/* The first two rows lead to the next tier (see tiers.h), and the second and third fill in the profile. */
#define COUNTING_OPS(X)                                                                      \
    X(count_entry, N, 16, ALONE)                   X(count_loop, N, 24, ALONE)               \
    X(profile_entry, N, 32, STOPS | ALONE)         X(profile_loop, N, 32, STOPS | ALONE)     \
    X(count, N, 24, 0)                             X(count_class, U, 24, 0)                  \
    X(tally, N, 24, ALONE)

/* These take no space. `poll` is a site where a branch to it may stop. */
#define PSEUDO_OPS(X) X(label, N, 0, 0) X(poll, N, 0, THROWS | STOPS)

#define OPS(X) /* name, shape, size_bytes, traits */                           \
    CONDITIONAL_OPS(X) CONTROL_OPS(X)     INTEGER_OPS(X, i)  INTEGER_OPS(X, l) \
    FLOATING_OPS(X, f) FLOATING_OPS(X, d) CONVERSION_OPS(X)  MEMORY_OPS(X)     \
    OBJECT_OPS(X)      CALL_OPS(X)        LINKAGE_OPS(X)     \
    COUNTING_OPS(X)
/* clang-format on */

#define AS_ENUM(name, ...) DO_##name,
enum op_kind { OPS(AS_ENUM) PSEUDO_OPS(AS_ENUM) OP_KIND_LIMIT };
#undef AS_ENUM

#define AS_SIZE(name, shape, size_bytes, traits) SIZE_OF_##name = size_bytes,
enum { OPS(AS_SIZE) };
#undef AS_SIZE

struct op_info {
    const char *name;
    uint8_t first_read, read_count; /* positions in `slots`; `first_read` is 1 if the first is written */
    uint8_t size_bytes;
    uint16_t traits;
};

extern const struct op_info op_infos[OP_KIND_LIMIT];

ALWAYS_INLINE const struct op *op_at(const struct op *op, ptrdiff_t distance_bytes) {
    return (const struct op *)((const char *)op + distance_bytes);
}

#endif
