#include "vm/library/math.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* Within these, the error of `power_by_squaring` before its last rounding is a small part of an ulp. */
enum { EXPONENT_MAX = 16, EXPONENT_MAX_FOR_WHOLE_BASE = 64 };

enum { EXACT_POWER_OF_TEN_MAX = 27 }; /* in a long double */

static bool is_whole(double number, double limit) {
    return fabs(number) <= limit && number == (double)(long)number;
}

/* With the 11 extra bits of a long double. That also settles the powers that lie exactly halfway between two doubles,
 * such as 10^23, which glibc may round either way. */
static double power_by_squaring(double base, int exponent) {
    long double result = 1, square = base;
    for (unsigned rest = exponent < 0 ? -exponent : exponent; rest != 0; rest >>= 1) {
        if (rest & 1)
            result *= square;
        square *= square;
    }
    return (double)(exponent < 0 ? 1 / result : result);
}

/* Programs compare these with literals. */
static double power_of_ten(int exponent) {
    char literal[sizeof "1e-2147483648"];
    snprintf(literal, sizeof literal, "1e%d", exponent);
    return strtod(literal, NULL);
}

double math_pow(double base, double exponent) {
    if (exponent == 2)
        return base * base;
    if (exponent == 0.5 && base > 0)
        return sqrt(base);
    if (base == 10 && fabs(exponent) > EXACT_POWER_OF_TEN_MAX && is_whole(exponent, 400))
        return power_of_ten((int)exponent);
    if (is_whole(exponent, is_whole(base, 0x1p53) ? EXPONENT_MAX_FOR_WHOLE_BASE : EXPONENT_MAX))
        return power_by_squaring(base, (int)exponent);
    if (fabs(base) == 1 && !isfinite(exponent)) /* C says 1. */
        return NAN;
    return pow(base, exponent);
}

/* glibc's log10 may be 2 ulp out. */
double math_log10(double number) {
    return (double)log10l(number);
}
