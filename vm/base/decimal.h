/* Integers in decimal, for building strings. */
#ifndef VM_BASE_DECIMAL_H
#define VM_BASE_DECIMAL_H

#include <midden/object.h>

#include <string.h>

extern const uint64_t decimal_powers[20] __attribute__((visibility("hidden")));
extern const char decimal_pairs[201] __attribute__((visibility("hidden"))); /* "000102...99" */

ALWAYS_INLINE uint64_t decimal_magnitude(int64_t number) {
    return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

/* With its sign. The count of bits gives the count of digits to within one, since 1233 / 4096 is about log10(2). */
ALWAYS_INLINE unsigned decimal_length(int64_t number) {
    uint64_t magnitude = decimal_magnitude(number) | 1;
    unsigned estimate = (64 - __builtin_clzll(magnitude)) * 1233 / 4096;
    return estimate + (magnitude >= decimal_powers[estimate]) + (number < 0);
}

/* Writes the `decimal_length` bytes before `end`. */
ALWAYS_INLINE void decimal_write(uint8_t *end, int64_t number) {
    uint64_t rest = decimal_magnitude(number);
    for (; rest >= 100; rest /= 100)
        memcpy(end -= 2, &decimal_pairs[2 * (rest % 100)], 2);
    if (rest >= 10)
        memcpy(end -= 2, &decimal_pairs[2 * rest], 2);
    else
        *--end = (uint8_t)('0' + rest);
    if (number < 0)
        end[-1] = '-';
}

#endif
