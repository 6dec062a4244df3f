/* GCM's hash, by carry-less multiplication. With its bytes reversed it is POLYVAL (RFC 8452, appendix A), whose product
 * is a * b / x^128 modulo x^128 + x^127 + x^126 + x^121 + 1. */
#include "vm/intrinsics/cryptography.h"

#include "vm/intrinsics/processor.h"
#include "vm/intrinsics/slices.h"

#include <immintrin.h>

enum { BLOCK_BYTES = 16, GROUP = 8, SWAPPED = _MM_SHUFFLE(1, 0, 3, 2) };

static const uint64_t MODULUS_HIGH = 0xc2ULL << 56;

/* A sum of products that is not yet reduced. */
struct wide {
    __m128i low, middle, high;
};

ALWAYS_INLINE WITH_AES struct wide add_product(struct wide sum, __m128i a, __m128i b) {
    return (struct wide){sum.low ^ _mm_clmulepi64_si128(a, b, 0x00),
                         sum.middle ^ _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10),
                         sum.high ^ _mm_clmulepi64_si128(a, b, 0x11)};
}

/* Montgomery's reduction, 64 bits at a time. */
ALWAYS_INLINE WITH_AES __m128i reduce(struct wide sum) {
    const __m128i modulus = _mm_set1_epi64x((int64_t)MODULUS_HIGH);
    __m128i middle = sum.middle ^ _mm_shuffle_epi32(sum.low, SWAPPED) ^ _mm_clmulepi64_si128(sum.low, modulus, 0);
    return sum.high ^ _mm_shuffle_epi32(middle, SWAPPED) ^ _mm_clmulepi64_si128(middle, modulus, 0);
}

ALWAYS_INLINE WITH_AES __m128i multiply(__m128i a, __m128i b) {
    return reduce(add_product((struct wide){0}, a, b));
}

ALWAYS_INLINE __m128i element_at(const __m128i_u *block) {
    return _mm_shuffle_epi8(*block, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* Horner's rule. A group of blocks, each times its own power of the key, needs only one reduction. */
static WITH_AES __m128i absorb(__m128i hash, __m128i key, const __m128i_u *blocks, size_t count) {
    if (count >= 2 * (size_t)GROUP) {
        __m128i powers[GROUP + 1] = {[1] = key};
        for (int i = 2; i <= GROUP; i++)
            powers[i] = multiply(powers[i / 2], powers[i - i / 2]);
        for (; count >= GROUP; count -= GROUP, blocks += GROUP) {
            struct wide sum = {0};
            for (int i = 1; i < GROUP; i++)
                sum = add_product(sum, element_at(blocks + i), powers[GROUP - i]);
            hash = reduce(add_product(sum, hash ^ element_at(blocks), powers[GROUP]));
        }
    }
    for (size_t i = 0; i < count; i++)
        hash = multiply(hash ^ element_at(blocks + i), key);
    return hash;
}

/* The state and the key are each two longs, the high one first. */
LONG_BODY(ghash_blocks) {
    int32_t count = ARGUMENT(2).i;
    const uint8_t *bytes =
        count < 0 || count > SLICE_BYTES / BLOCK_BYTES ? NULL : byte_run(call, 0, count * BLOCK_BYTES);
    if (!processor.has_aes || bytes == NULL || !array_has_range(OBJECT_ARGUMENT(3), 0, 2) ||
        !array_has_range(OBJECT_ARGUMENT(4), 0, 2))
        return DECLINED;
    __m128i_u *state = (__m128i_u *)longs_of(OBJECT_ARGUMENT(3));
    const uint64_t *key = longs_of(OBJECT_ARGUMENT(4)), overflow = -(key[0] >> 63);
    __m128i key_times_x = _mm_set_epi64x((int64_t)((key[0] << 1 | key[1] >> 63) ^ (MODULUS_HIGH & overflow)),
                                         (int64_t)(key[1] << 1 ^ (1 & overflow)));
    *state = _mm_shuffle_epi32(absorb(_mm_shuffle_epi32(*state, SWAPPED), key_times_x, (const __m128i_u *)bytes, count),
                               SWAPPED);
    return give_nothing();
}
