/* The compression functions of SHA-1 and SHA-256 (FIPS 180-4), by the SHA extensions. Each step makes four words of the
 * message schedule from the sixteen before them, and runs four rounds. */
#include "vm/intrinsics/cryptography.h"

#include "vm/intrinsics/processor.h"

#include <immintrin.h>

enum { BLOCK_BYTES = 64, SHA1_WORDS = 5, SHA256_WORDS = 8, REVERSED = _MM_SHUFFLE(0, 1, 2, 3) };

/* The first 32 bits of the fractions of the cube roots of the first 64 primes. */
static const uint32_t sha256_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

/* Each 20 rounds have a function of their own, which the instruction needs as a constant. */
ALWAYS_INLINE WITH_SHA __m128i sha1_rounds(__m128i abcd, __m128i words, int step) {
    return step < 5    ? _mm_sha1rnds4_epu32(abcd, words, 0)
           : step < 10 ? _mm_sha1rnds4_epu32(abcd, words, 1)
           : step < 15 ? _mm_sha1rnds4_epu32(abcd, words, 2)
                       : _mm_sha1rnds4_epu32(abcd, words, 3);
}

/* The instructions keep the first word of a vector in its highest lane. */
static WITH_SHA void sha1_compress(uint32_t *state, const uint8_t *block) {
    const __m128i reversal = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m128i old_abcd = _mm_shuffle_epi32(vector_at(state), REVERSED),
                  old_e = _mm_set_epi32((int)state[4], 0, 0, 0);
    __m128i abcd = old_abcd, earlier = abcd, words[4];
#pragma GCC unroll 20
    for (int step = 0; step < 20; step++) {
        __m128i *next = &words[step % 4];
        if (step < 4)
            *next = _mm_shuffle_epi8(vector_at((const __m128i *)block + step), reversal);
        else
            *next = _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(*next, words[(step + 1) % 4]) ^ words[(step + 2) % 4],
                                       words[(step + 3) % 4]);
        __m128i with_e = step == 0 ? _mm_add_epi32(old_e, *next) : _mm_sha1nexte_epu32(earlier, *next);
        earlier = abcd;
        abcd = sha1_rounds(abcd, with_e, step);
    }
    _mm_storeu_si128((void *)state, _mm_shuffle_epi32(_mm_add_epi32(abcd, old_abcd), REVERSED));
    state[4] = _mm_extract_epi32(_mm_sha1nexte_epu32(earlier, old_e), 3);
}

static WITH_SHA void sha256_compress(uint32_t *state, const uint8_t *block) {
    const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    const __m128i abcd = _mm_shuffle_epi32(vector_at(state), REVERSED),
                  efgh = _mm_shuffle_epi32(vector_at(state + 4), REVERSED);
    const __m128i old_abef = _mm_unpackhi_epi64(efgh, abcd), old_cdgh = _mm_unpacklo_epi64(efgh, abcd);
    __m128i abef = old_abef, cdgh = old_cdgh, words[4];
#pragma GCC unroll 16
    for (int step = 0; step < 16; step++) {
        __m128i *next = &words[step % 4];
        if (step < 4) {
            *next = _mm_shuffle_epi8(vector_at((const __m128i *)block + step), big_endian);
        } else {
            __m128i last = words[(step + 3) % 4], seven_back = _mm_alignr_epi8(last, words[(step + 2) % 4], 4);
            *next = _mm_sha256msg2_epu32(_mm_add_epi32(_mm_sha256msg1_epu32(*next, words[(step + 1) % 4]), seven_back),
                                         last);
        }
        __m128i sums = _mm_add_epi32(*next, vector_at((const __m128i *)sha256_constants + step));
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums); /* After two rounds the halves have changed places. */
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sums, sums));
    }
    abef = _mm_add_epi32(abef, old_abef);
    cdgh = _mm_add_epi32(cdgh, old_cdgh);
    _mm_storeu_si128((void *)state, _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), REVERSED));
    _mm_storeu_si128((void *)(state + 4), _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), REVERSED));
}

ALWAYS_INLINE struct intrinsic_result compress(struct intrinsic_call call, uint32_t state_offset, uint32_t word_count,
                                               void (*function)(uint32_t *state, const uint8_t *block)) {
    struct object *state = array_in_field(OBJECT_ARGUMENT(0), state_offset, TYPE_INT, word_count);
    const uint8_t *block = byte_run(call, 1, BLOCK_BYTES);
    if (UNLIKELY(!processor.has_sha || state == NULL || block == NULL))
        return DECLINED;
    function(ints_of(state), block);
    return give_nothing();
}

LONG_BODY(sha1_block) {
    return compress(call, known.sha1_state_offset, SHA1_WORDS, sha1_compress);
}

LONG_BODY(sha256_block) {
    return compress(call, known.sha256_state_offset, SHA256_WORDS, sha256_compress);
}
