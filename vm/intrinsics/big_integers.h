/* Intrinsics for BigInteger. A magnitude is an int[], with the most significant word first. */
#ifndef VM_INTRINSICS_BIG_INTEGERS_H
#define VM_INTRINSICS_BIG_INTEGERS_H

#include "vm/intrinsics/arrays.h"

LONG_INTRINSIC(big_multiply, 5)        /* (x, length, y, length, product or null) */
LONG_INTRINSIC(big_square, 4)          /* (x, length, product, length) */
LONG_INTRINSIC(montgomery_multiply, 6) /* (x, y, modulus, length, inverse, product) */
LONG_INTRINSIC(montgomery_square, 5)   /* (x, modulus, length, inverse, product) */
LONG_INTRINSIC(big_shift_left, 5)      /* (to, from, start in `to`, bits, count) */
LONG_INTRINSIC(big_shift_right, 5)     /* (to, from, start in `to`, bits, last index in `from`) */

#endif
