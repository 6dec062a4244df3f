/* What Java's arithmetic means (JVMS 2.11.3, 2.11.4), for the interpreter and for the compiler's constant folding.
 * With a constant `operation` or `relation`, each of these comes down to one or two machine instructions. */
#ifndef VM_TRANSLATE_ARITHMETIC_H
#define VM_TRANSLATE_ARITHMETIC_H

#include <midden/object.h>

#include <math.h>

enum operation {
    OPERATION_ADD,
    OPERATION_SUB,
    OPERATION_MUL,
    OPERATION_DIV,
    OPERATION_REM,
    OPERATION_NEG,
    OPERATION_SHL,
    OPERATION_SHR,
    OPERATION_USHR,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_XOR,
    OPERATION_LIMIT
};

/* NaN satisfies NE and the two NOT relations, and no other. */
enum relation {
    RELATION_EQ,
    RELATION_NE,
    RELATION_LT,
    RELATION_GE,
    RELATION_GT,
    RELATION_LE,
    RELATION_NOT_LT, /* these two are for floats and doubles, which never use GE and GT */
    RELATION_NOT_LE,
    RELATION_BELOW, /* these two compare integers without sign; only the compiler makes them */
    RELATION_NOT_BELOW,
    RELATION_LIMIT
};

static inline bool operation_commutes(enum operation operation) {
    return operation == OPERATION_ADD || operation == OPERATION_MUL || operation == OPERATION_AND ||
           operation == OPERATION_OR || operation == OPERATION_XOR;
}

static inline bool operation_is_shift(enum operation operation) {
    return operation == OPERATION_SHL || operation == OPERATION_SHR || operation == OPERATION_USHR;
}

/* The relation that holds exactly when this one does not. */
static inline enum relation relation_negated(enum relation relation, bool is_floating) {
    static const uint8_t negations[RELATION_LIMIT] = {
        [RELATION_EQ] = RELATION_NE,           [RELATION_NE] = RELATION_EQ,     [RELATION_LT] = RELATION_GE,
        [RELATION_GE] = RELATION_LT,           [RELATION_GT] = RELATION_LE,     [RELATION_LE] = RELATION_GT,
        [RELATION_NOT_LT] = RELATION_LT,       [RELATION_NOT_LE] = RELATION_LE, [RELATION_BELOW] = RELATION_NOT_BELOW,
        [RELATION_NOT_BELOW] = RELATION_BELOW,
    };
    if (is_floating && (relation == RELATION_LT || relation == RELATION_LE))
        return relation == RELATION_LT ? RELATION_NOT_LT : RELATION_NOT_LE;
    return negations[relation];
}

/* The same signed relation with its two sides exchanged. */
static inline enum relation relation_mirrored(enum relation relation) {
    static const uint8_t mirrors[RELATION_LIMIT] = {
        [RELATION_EQ] = RELATION_EQ, [RELATION_NE] = RELATION_NE, [RELATION_LT] = RELATION_GT,
        [RELATION_GE] = RELATION_LE, [RELATION_GT] = RELATION_LT, [RELATION_LE] = RELATION_GE,
    };
    return mirrors[relation];
}

/* Integers are computed without sign, so that they wrap. A divisor is never 0; the hardware would trap on the least
 * value divided by -1. */
#define DEFINE_INTEGER_ARITHMETIC(name, type)                                        \
    ALWAYS_INLINE type name##_arithmetic(enum operation operation, type a, type b) { \
        u##type x = a, y = b, distance = y & (sizeof a * 8 - 1);                     \
        switch (operation) {                                                         \
        case OPERATION_ADD:                                                          \
            return x + y;                                                            \
        case OPERATION_SUB:                                                          \
            return x - y;                                                            \
        case OPERATION_MUL:                                                          \
            return x * y;                                                            \
        case OPERATION_DIV:                                                          \
            return UNLIKELY(b == -1) ? (type)-x : a / b;                             \
        case OPERATION_REM:                                                          \
            return UNLIKELY(b == -1) ? 0 : a % b;                                    \
        case OPERATION_NEG:                                                          \
            return -x;                                                               \
        case OPERATION_SHL:                                                          \
            return x << distance;                                                    \
        case OPERATION_SHR:                                                          \
            return a >> distance;                                                    \
        case OPERATION_USHR:                                                         \
            return x >> distance;                                                    \
        case OPERATION_AND:                                                          \
            return x & y;                                                            \
        case OPERATION_OR:                                                           \
            return x | y;                                                            \
        default:                                                                     \
            return x ^ y;                                                            \
        }                                                                            \
    }

/* Languages whose only numbers are doubles mostly divide whole ones, for which fmod takes long. */
ALWAYS_INLINE double floating_remainder(double a, double b) {
    bool are_whole = fabs(a) < 0x1p62 && fabs(b) < 0x1p62 && a == (double)(int64_t)a && b == (double)(int64_t)b;
    return are_whole && b != 0 ? copysign((double)((int64_t)a % (int64_t)b), a) : fmod(a, b);
}

/* A conversion to an integer makes NaN 0, and saturates what is out of range. */
#define DEFINE_FLOATING_ARITHMETIC(type)                                             \
    ALWAYS_INLINE type type##_arithmetic(enum operation operation, type a, type b) { \
        switch (operation) {                                                         \
        case OPERATION_ADD:                                                          \
            return a + b;                                                            \
        case OPERATION_SUB:                                                          \
            return a - b;                                                            \
        case OPERATION_MUL:                                                          \
            return a * b;                                                            \
        case OPERATION_DIV:                                                          \
            return a / b;                                                            \
        case OPERATION_REM:                                                          \
            return (type)floating_remainder(a, b);                                   \
        default:                                                                     \
            return -a;                                                               \
        }                                                                            \
    }                                                                                \
    ALWAYS_INLINE int32_t type##_compare(type a, type b, int32_t unordered) {        \
        return a == b ? 0 : unordered < 0 ? (a > b ? 1 : -1) : (a < b ? -1 : 1);     \
    }                                                                                \
    ALWAYS_INLINE int32_t type##_to_int(type a) {                                    \
        return LIKELY(a > (type)INT32_MIN && a < -(type)INT32_MIN) ? (int32_t)a      \
               : a > 0                                             ? INT32_MAX       \
               : a < 0                                             ? INT32_MIN       \
                                                                   : 0;                                                          \
    }                                                                                \
    ALWAYS_INLINE int64_t type##_to_long(type a) {                                   \
        return LIKELY(a > (type)INT64_MIN && a < -(type)INT64_MIN) ? (int64_t)a      \
               : a > 0                                             ? INT64_MAX       \
               : a < 0                                             ? INT64_MIN       \
                                                                   : 0;                                                          \
    }

DEFINE_INTEGER_ARITHMETIC(int, int32_t)
DEFINE_INTEGER_ARITHMETIC(long, int64_t)
DEFINE_FLOATING_ARITHMETIC(float)
DEFINE_FLOATING_ARITHMETIC(double)

ALWAYS_INLINE int32_t long_compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

/* For ints too, once they are widened with their sign. */
static inline bool integers_relate(enum relation relation, int64_t a, int64_t b) {
    switch (relation) {
    case RELATION_EQ:
        return a == b;
    case RELATION_LT:
        return a < b;
    case RELATION_GT:
        return a > b;
    case RELATION_BELOW:
        return (uint64_t)a < (uint64_t)b;
    default:
        return !integers_relate(relation_negated(relation, false), a, b);
    }
}

static inline bool doubles_relate(enum relation relation, double a, double b) {
    switch (relation) {
    case RELATION_EQ:
        return a == b;
    case RELATION_LT:
        return a < b;
    case RELATION_LE:
        return a <= b;
    default:
        return !doubles_relate(relation_negated(relation, true), a, b);
    }
}

#endif
