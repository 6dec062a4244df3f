/* Intrinsics for Math, and for the bits of numbers. */
#ifndef VM_INTRINSICS_NUMBERS_H
#define VM_INTRINSICS_NUMBERS_H

#include "vm/intrinsics/body.h"
#include "vm/library/math.h"

#include <math.h>

#define FUNCTION1(name, from, to, expression) \
    INTRINSIC(name) {                         \
        __auto_type a = ARGUMENT(0).from;     \
        return give_##to(expression);         \
    }

#define FUNCTION2(name, from, second, to, expression) \
    INTRINSIC(name) {                                 \
        __auto_type a = ARGUMENT(0).from;             \
        __auto_type b = ARGUMENT(1).second;           \
        return give_##to(expression);                 \
    }

#define INTEGER_INTRINSICS(name, t, type, width)                                                                   \
    FUNCTION2(name##_min, t, t, t, a < b ? a : b)                                                                  \
    FUNCTION2(name##_max, t, t, t, a > b ? a : b)                                                                  \
    FUNCTION1(name##_leading_zeros, t, i, a == 0 ? width : __builtin_clzll((type)a) - (64 - width))                \
    FUNCTION1(name##_trailing_zeros, t, i, a == 0 ? width : __builtin_ctzll((type)a))                              \
    FUNCTION1(name##_bit_count, t, i, __builtin_popcountll((type)a))                                               \
    FUNCTION1(name##_reverse_bytes, t, t, __builtin_bswap##width(a))                                               \
    FUNCTION2(name##_rotate_left, t, i, t, (type)a << (b & (width - 1)) | (type)a >> (-(unsigned)b & (width - 1))) \
    FUNCTION2(name##_rotate_right, t, i, t, (type)a >> (b & (width - 1)) | (type)a << (-(unsigned)b & (width - 1)))

INTEGER_INTRINSICS(int, i, uint32_t, 32)
INTEGER_INTRINSICS(long, j, uint64_t, 64)
FUNCTION1(int_abs, i, i, a < 0 ? -(uint32_t)a : (uint32_t)a)
FUNCTION2(multiply_high, j, j, j, (__int128)a *b >> 64)
FUNCTION1(float_bits, i, i, a)
FUNCTION1(bits_float, i, i, a)
FUNCTION1(double_bits, j, j, a)
FUNCTION1(bits_double, j, j, a)
FUNCTION1(double_abs, d, d, fabs(a))
FUNCTION1(float_abs, i, i, a &INT32_MAX)
FUNCTION1(long_abs, j, j, a < 0 ? -(uint64_t)a : (uint64_t)a)

/* The first NaN is the result, and -0 is less than 0. `t` names the number and `bits` its bits. */
#define EXTREME(name, t, bits, beats, wins_tie)                                                                  \
    INTRINSIC(name) {                                                                                            \
        union value a = ARGUMENT(0), b = ARGUMENT(1);                                                            \
        return give_##bits(isnan(a.t) || a.t beats b.t ? a.bits : a.t == b.t ? a.bits wins_tie b.bits : b.bits); \
    }
EXTREME(float_min, f, i, <, |)
EXTREME(float_max, f, i, >, &)
EXTREME(double_min, d, j, <, |)
EXTREME(double_max, d, j, >, &)

#define MATH_FUNCTION(name) FUNCTION1(math_##name, d, d, name(a))
MATH_FUNCTION(sqrt)
MATH_FUNCTION(floor)
MATH_FUNCTION(ceil)
MATH_FUNCTION(rint)
MATH_FUNCTION(exp)
MATH_FUNCTION(log)
FUNCTION1(math_log10, d, d, math_log10(a))
FUNCTION2(math_pow, d, d, d, math_pow(a, b))

#define ANGLE_FUNCTION(name)                                                                            \
    INTRINSIC(math_##name) {                                                                            \
        return LIKELY(fabs(ARGUMENT(0).d) < MATH_ANGLE_LIMIT) ? give_d(name(ARGUMENT(0).d)) : DECLINED; \
    }
ANGLE_FUNCTION(sin)
ANGLE_FUNCTION(cos)
ANGLE_FUNCTION(tan)

INTRINSIC(double_fma) {
    return give_d(fma(ARGUMENT(0).d, ARGUMENT(1).d, ARGUMENT(2).d));
}

INTRINSIC(float_fma) {
    return give_i((union value){.f = fmaf(ARGUMENT(0).f, ARGUMENT(1).f, ARGUMENT(2).f)}.i);
}

#endif
