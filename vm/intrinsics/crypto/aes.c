/* A round takes several cycles, but the processor can start more in each. So independent blocks go through each round
 * as a group, and two to a register if it has VAES. */
#include "vm/intrinsics/crypto/aes.h"

enum { GROUP = 8 };

/* Defines a function that runs `count` vectors through all the rounds. */
#define DEFINE_ROUNDS(name, target, vector, prefix, suffix, spread)                                    \
    ALWAYS_INLINE target void name(struct aes aes, const vector##_u *in, vector##_u *out, int count) { \
        vector blocks[GROUP];                                                                          \
        for (int i = 0; i < count; i++)                                                                \
            blocks[i] = in[i] ^ spread(aes_key(aes, 0));                                               \
        for (unsigned round = 1; round < aes.rounds; round++) {                                        \
            vector key = spread(aes_key(aes, round));                                                  \
            for (int i = 0; i < count; i++)                                                            \
                blocks[i] = aes.direction == ENCRYPTING ? prefix##aesenc##suffix(blocks[i], key)       \
                                                        : prefix##aesdec##suffix(blocks[i], key);      \
        }                                                                                              \
        vector key = spread(aes_key(aes, aes.rounds));                                                 \
        for (int i = 0; i < count; i++)                                                                \
            out[i] = aes.direction == ENCRYPTING ? prefix##aesenclast##suffix(blocks[i], key)          \
                                                 : prefix##aesdeclast##suffix(blocks[i], key);         \
    }

DEFINE_ROUNDS(run_rounds, WITH_AES, __m128i, _mm_, _si128, )
DEFINE_ROUNDS(run_wide_rounds, WITH_WIDE_AES, __m256i, _mm256_, _epi128, _mm256_broadcastsi128_si256)

WITH_AES __m128i aes_block(struct aes aes, __m128i block) {
    run_rounds(aes, &block, &block, 1);
    return block;
}

/* These return how many blocks they have done. */
static WITH_AES size_t run_groups(struct aes aes, const __m128i_u *in, __m128i_u *out, size_t count) {
    size_t done = 0;
    for (; done + GROUP <= count; done += GROUP)
        run_rounds(aes, in + done, out + done, GROUP);
    return done;
}

static WITH_WIDE_AES size_t run_wide_groups(struct aes aes, const __m128i_u *in, __m128i_u *out, size_t count) {
    size_t done = 0;
    for (; done + 2 * (size_t)GROUP <= count; done += 2 * (size_t)GROUP)
        run_wide_rounds(aes, (const __m256i_u *)(in + done), (__m256i_u *)(out + done), GROUP);
    return done;
}

void aes_blocks(struct aes aes, const __m128i_u *in, __m128i_u *out, size_t count) {
    size_t done = 0;
    if (count >= GROUP) {
        done = processor.has_wide_aes ? run_wide_groups(aes, in, out, count) : 0;
        done += run_groups(aes, in + done, out + done, count - done);
    }
    for (; done < count; done++)
        out[done] = aes_block(aes, in[done]);
}

ALWAYS_INLINE struct intrinsic_result one_block(struct intrinsic_call call, enum direction direction) {
    struct aes aes;
    const uint8_t *in = byte_run(call, 1, AES_BLOCK_BYTES);
    uint8_t *out = byte_run(call, 3, AES_BLOCK_BYTES);
    if (UNLIKELY(in == NULL || out == NULL || !aes_of(OBJECT_ARGUMENT(0), direction, &aes)))
        return DECLINED;
    _mm_storeu_si128((void *)out, aes_block(aes, vector_at(in)));
    return give_nothing();
}

LONG_BODY(aes_encrypt) {
    return one_block(call, ENCRYPTING);
}

LONG_BODY(aes_decrypt) {
    return one_block(call, DECRYPTING);
}
