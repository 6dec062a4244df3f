/* ChaCha20 and Poly1305 (RFC 8439). */
#include "vm/intrinsics/cryptography.h"

#include "vm/intrinsics/processor.h"
#include "vm/intrinsics/slices.h"

enum { STATE_WORDS = 16, COUNTER_WORD = 12, LANES = 8, STREAM_BYTES = LANES * STATE_WORDS * sizeof(uint32_t) };

/* The same word of each of LANES blocks. */
typedef uint32_t lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));

ALWAYS_INLINE WITH_AVX2 void mix(lanes *sum, const lanes *addend, lanes *rotated, int distance) {
    *sum += *addend;
    *rotated ^= *sum;
    *rotated = *rotated << distance | *rotated >> (32 - distance);
}

ALWAYS_INLINE WITH_AVX2 void quarter_round(lanes *a, lanes *b, lanes *c, lanes *d) {
    mix(a, b, d, 16);
    mix(c, d, b, 12);
    mix(a, b, d, 8);
    mix(c, d, b, 7);
}

static WITH_AVX2 void make_key_stream(const uint32_t *state, uint32_t *stream) {
    lanes start[STATE_WORDS], x[STATE_WORDS];
    for (int i = 0; i < STATE_WORDS; i++)
        x[i] = start[i] = state[i] + (i == COUNTER_WORD ? (lanes){0, 1, 2, 3, 4, 5, 6, 7} : (lanes){0});
    for (int double_round = 0; double_round < 10; double_round++) {
#pragma GCC unroll 8
        for (int quarter = 0; quarter < 8; quarter++) { /* the columns, and then the diagonals */
            int i = quarter % 4, slant = quarter / 4;
            quarter_round(&x[i], &x[4 + (i + slant) % 4], &x[8 + (i + 2 * slant) % 4], &x[12 + (i + 3 * slant) % 4]);
        }
    }
    for (int i = 0; i < STATE_WORDS; i++)
        for (int block = 0; block < LANES; block++)
            stream[block * STATE_WORDS + i] = (x[i] + start[i])[block];
}

/* It may make as many blocks as it likes, and returns their size. */
LONG_BODY(chacha20_blocks) {
    if (!processor.has_avx2 || !array_has_range(OBJECT_ARGUMENT(0), 0, STATE_WORDS) ||
        !array_has_range(OBJECT_ARGUMENT(1), 0, STREAM_BYTES))
        return DECLINED;
    make_key_stream(ints_of(OBJECT_ARGUMENT(0)), (uint32_t *)bytes_of(OBJECT_ARGUMENT(1)));
    return give_i(STREAM_BYTES);
}

enum { BLOCK_BYTES = 16, LIMBS = 5, LIMB_BITS = 26 };

typedef unsigned __int128 uint128;

/* A number modulo 2^130 - 5. `top` stays small, but the number need not be the least of its class. */
struct residue {
    uint128 low;
    uint64_t top;
};

/* The library's limbs have signs. Adding 2^12 times the modulus, limb by limb, makes them positive. */
static struct residue residue_of(const uint64_t *limbs) {
    uint64_t digits[LIMBS], carry = 0, mask = (1U << LIMB_BITS) - 1;
    for (int i = 0; i < LIMBS; i++) {
        digits[i] = limbs[i] + ((i == 0 ? mask - 4 : mask) << 12) + carry;
        carry = digits[i] >> LIMB_BITS;
        digits[i] &= mask;
    }
    uint128 low = 0;
    for (int i = 0; i < LIMBS; i++)
        low |= (uint128)digits[i] << i * LIMB_BITS;
    uint64_t wrapped = 5 * carry,
             top = (digits[LIMBS - 1] >> (128 - (LIMBS - 1) * LIMB_BITS)) + __builtin_add_overflow(low, wrapped, &low);
    return (struct residue){low, top};
}

/* The key is below 2^124, and its upper word is a multiple of 4, so 2^128 times that word is 5/4 of it. */
ALWAYS_INLINE struct residue multiply(struct residue number, uint128 key) {
    uint64_t a0 = (uint64_t)number.low, a1 = (uint64_t)(number.low >> 64), r0 = (uint64_t)key,
             r1 = (uint64_t)(key >> 64);
    uint64_t folded = r1 + r1 / 4;
    uint128 first = (uint128)a0 * r0 + (uint128)a1 * folded;
    uint128 second = (uint128)a0 * r1 + (uint128)a1 * r0 + (uint64_t)(number.top * folded) + (uint64_t)(first >> 64);
    uint64_t top = number.top * r0 + (uint64_t)(second >> 64), wrapped = top / 4 * 5;
    uint128 low = second << 64 | (uint64_t)first;
    top = top % 4 + __builtin_add_overflow(low, wrapped, &low);
    return (struct residue){low, top};
}

LONG_BODY(poly1305_blocks) {
    int32_t size_bytes = ARGUMENT(3).i;
    const uint8_t *bytes = byte_run(call, 1, size_bytes);
    if (ARGUMENT(0).ref == 0 || bytes == NULL || size_bytes > SLICE_BYTES ||
        !array_has_range(OBJECT_ARGUMENT(4), 0, LIMBS) || !array_has_range(OBJECT_ARGUMENT(5), 0, LIMBS))
        return DECLINED;
    uint64_t *limbs = longs_of(OBJECT_ARGUMENT(4));
    uint128 key = 0;
    for (int i = 0; i < LIMBS; i++)
        key += (uint128)(int64_t)longs_of(OBJECT_ARGUMENT(5))[i] << i * LIMB_BITS;
    struct residue sum = residue_of(limbs);
    for (int32_t position = 0; position + BLOCK_BYTES <= size_bytes; position += BLOCK_BYTES) {
        sum.top += 1 + __builtin_add_overflow(sum.low, WORD_AT(uint128, bytes, position), &sum.low);
        sum = multiply(sum, key);
    }
    for (int i = 0; i < LIMBS - 1; i++, sum.low >>= LIMB_BITS)
        limbs[i] = (uint64_t)sum.low & ((1U << LIMB_BITS) - 1);
    limbs[LIMBS - 1] = (uint64_t)sum.low | sum.top << (128 - (LIMBS - 1) * LIMB_BITS);
    return give_nothing();
}
