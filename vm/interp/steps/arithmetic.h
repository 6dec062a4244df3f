/* Arithmetic and conversions. vm/translate/arithmetic.h says what each means. */
#ifndef VM_INTERP_STEPS_ARITHMETIC_H
#define VM_INTERP_STEPS_ARITHMETIC_H

#include "vm/interp/slow_paths.h"
#include "vm/translate/arithmetic.h"

#define RESULT_STEP(name, t, expression) \
    STEP(name) {                         \
        return out_##t(m, expression);   \
    }

#define BINARY(name, t, type, operation, second) \
    RESULT_STEP(name, t, type##_arithmetic(OPERATION_##operation, in_##t(m, 1), second))

/* The second input is of kind `u`, or is the op's constant. */
#define INTEGER_BINARY(name, t, type, operation, u)   \
    BINARY(t##name, t, type, operation, in_##u(m, 2)) \
    BINARY(t##name##_k, t, type, operation, m->pc->constant)

/* A constant divisor is never 0. */
#define DIVISION(name, t, type, operation)                                                             \
    BINARY(t##name##_k, t, type, operation, m->pc->constant)                                           \
    STEP(t##name) {                                                                                    \
        return UNLIKELY(in_##t(m, 2) == 0)                                                             \
                   ? slow_divide                                                                       \
                   : out_##t(m, type##_arithmetic(OPERATION_##operation, in_##t(m, 1), in_##t(m, 2))); \
    }

#define INTEGER_STEPS(t, type)                 \
    INTEGER_BINARY(add, t, type, ADD, t)       \
    INTEGER_BINARY(mul, t, type, MUL, t)       \
    INTEGER_BINARY(and, t, type, AND, t)       \
    INTEGER_BINARY(or, t, type, OR, t)         \
    INTEGER_BINARY(xor, t, type, XOR, t)       \
    INTEGER_BINARY(shl, t, type, SHL, i)       \
    INTEGER_BINARY(shr, t, type, SHR, i)       \
    INTEGER_BINARY(ushr, t, type, USHR, i)     \
    BINARY(t##sub, t, type, SUB, in_##t(m, 2)) \
    BINARY(t##neg, t, type, NEG, 0)            \
    DIVISION(div, t, type, DIV)                \
    DIVISION(rem, t, type, REM)

#define FLOATING_STEPS(t, type)                                             \
    BINARY(t##add, t, type, ADD, in_##t(m, 2))                              \
    BINARY(t##sub, t, type, SUB, in_##t(m, 2))                              \
    BINARY(t##mul, t, type, MUL, in_##t(m, 2))                              \
    BINARY(t##div, t, type, DIV, in_##t(m, 2))                              \
    BINARY(t##rem, t, type, REM, in_##t(m, 2))                              \
    BINARY(t##neg, t, type, NEG, 0)                                         \
    RESULT_STEP(t##cmpl, i, type##_compare(in_##t(m, 1), in_##t(m, 2), -1)) \
    RESULT_STEP(t##cmpg, i, type##_compare(in_##t(m, 1), in_##t(m, 2), 1))  \
    RESULT_STEP(i2##t, t, (type)in_i(m, 1))                                 \
    RESULT_STEP(l2##t, t, (type)in_l(m, 1))                                 \
    RESULT_STEP(t##2i, i, type##_to_int(in_##t(m, 1)))                      \
    RESULT_STEP(t##2l, l, type##_to_long(in_##t(m, 1)))

INTEGER_STEPS(i, int)
INTEGER_STEPS(l, long)
FLOATING_STEPS(f, float)
FLOATING_STEPS(d, double)
RESULT_STEP(lcmp, i, long_compare(in_l(m, 1), in_l(m, 2)))
RESULT_STEP(i2l, l, (int64_t)in_i(m, 1))
RESULT_STEP(l2i, i, in_i(m, 1))
RESULT_STEP(f2d, d, in_f(m, 1))
RESULT_STEP(d2f, f, (float)in_d(m, 1))
RESULT_STEP(i2b, i, (int8_t)in_i(m, 1))
RESULT_STEP(i2c, i, (uint16_t)in_i(m, 1))
RESULT_STEP(i2s, i, (int16_t)in_i(m, 1))

#endif
