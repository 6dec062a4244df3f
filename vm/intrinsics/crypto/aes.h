/* The AES block cipher (FIPS 197), by the processor's instructions, with round keys that the library has expanded. */
#ifndef VM_INTRINSICS_CRYPTO_AES_H
#define VM_INTRINSICS_CRYPTO_AES_H

#include "vm/intrinsics/cryptography.h"
#include "vm/intrinsics/processor.h"

#include <immintrin.h>

enum { AES_BLOCK_BYTES = 16, AES_MIN_ROUNDS = 10, AES_MAX_ROUNDS = 14 };
enum direction { ENCRYPTING, DECRYPTING };

struct aes {
    const __m128i_u *keys; /* in the heap, as big-endian ints; for decryption the last round's comes first */
    unsigned rounds;
    enum direction direction;
};

/* False if the object is another cipher, or if the processor cannot run it. */
ALWAYS_INLINE bool aes_of(const struct object *cipher, enum direction direction, struct aes *aes) {
    if (cipher == NULL || object_class(cipher) != known.aes_class || !processor.has_aes)
        return false;
    struct object *keys = array_in_field(cipher, known.aes_keys_offset, TYPE_INT, 4 * (AES_MIN_ROUNDS + 1));
    if (keys == NULL)
        return false;
    *aes = (struct aes){(const __m128i_u *)ints_of(keys), array_length(keys) / 4 - 1, direction};
    return aes->rounds <= AES_MAX_ROUNDS;
}

ALWAYS_INLINE __m128i aes_key(struct aes aes, unsigned round) {
    unsigned position = aes.direction == ENCRYPTING ? round : round == aes.rounds ? 0 : round + 1;
    return _mm_shuffle_epi8(aes.keys[position], _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
}

WITH_AES __m128i aes_block(struct aes aes, __m128i block);
/* Many at once, which is several times as fast. `out` may be `in`, or lie before it. */
void aes_blocks(struct aes aes, const __m128i_u *in, __m128i_u *out, size_t count);

#endif
