/* The modes of a block cipher (NIST SP 800-38A), for AES. GCM is the counter mode and ghash.c. */
#include "vm/intrinsics/crypto/aes.h"

#include "vm/intrinsics/slices.h"

#include <sys/param.h>

enum { BATCH_BLOCKS = 32 };

struct job {
    struct aes aes;
    const __m128i_u *in;
    __m128i_u *out;
    size_t size_bytes;
};

/* False if the body must decline. The output may replace the input, but may not run ahead of it. */
ALWAYS_INLINE bool job_of(struct intrinsic_call call, enum direction direction, struct job *job) {
    const struct object *mode = OBJECT_ARGUMENT(0);
    int32_t size_bytes = ARGUMENT(3).i;
    const uint8_t *in = byte_run(call, 1, size_bytes), *out = byte_run(call, 4, size_bytes);
    *job = (struct job){.in = (const __m128i_u *)in, .out = (__m128i_u *)out, .size_bytes = size_bytes};
    return mode != NULL && known.mode_cipher_offset != 0 && in != NULL && out != NULL && size_bytes <= SLICE_BYTES &&
           (out <= in || out >= in + size_bytes) &&
           aes_of(unless_stale(HEAP_LOAD(narrow_ref, mode, known.mode_cipher_offset)), direction, &job->aes);
}

ALWAYS_INLINE bool whole_job_of(struct intrinsic_call call, enum direction direction, struct job *job) {
    return job_of(call, direction, job) && job->size_bytes % AES_BLOCK_BYTES == 0;
}

ALWAYS_INLINE __m128i_u *block_in_field(struct intrinsic_call call, uint32_t offset_bytes) {
    struct object *array = array_in_field(OBJECT_ARGUMENT(0), offset_bytes, TYPE_BYTE, AES_BLOCK_BYTES);
    return array == NULL ? NULL : (__m128i_u *)bytes_of(array);
}

ALWAYS_INLINE struct intrinsic_result code_book(struct intrinsic_call call, enum direction direction) {
    struct job job;
    if (!whole_job_of(call, direction, &job))
        return DECLINED;
    aes_blocks(job.aes, job.in, job.out, job.size_bytes / AES_BLOCK_BYTES);
    return give_i(job.size_bytes);
}

LONG_BODY(ecb_encrypt) {
    return code_book(call, ENCRYPTING);
}

LONG_BODY(ecb_decrypt) {
    return code_book(call, DECRYPTING);
}

LONG_BODY(cbc_encrypt) {
    struct job job;
    __m128i_u *chain = block_in_field(call, known.chaining_previous_offset);
    if (chain == NULL || !whole_job_of(call, ENCRYPTING, &job))
        return DECLINED;
    __m128i previous = *chain;
    for (size_t i = 0; i < job.size_bytes / AES_BLOCK_BYTES; i++)
        job.out[i] = previous = aes_block(job.aes, job.in[i] ^ previous);
    *chain = previous;
    return give_i(job.size_bytes);
}

LONG_BODY(cbc_decrypt) {
    struct job job;
    __m128i_u *chain = block_in_field(call, known.chaining_previous_offset);
    if (chain == NULL || !whole_job_of(call, DECRYPTING, &job))
        return DECLINED;
    __m128i previous = *chain, batch[BATCH_BLOCKS];
    for (size_t done = 0, total = job.size_bytes / AES_BLOCK_BYTES; done < total; done += BATCH_BLOCKS) {
        size_t count = MIN(total - done, BATCH_BLOCKS);
        aes_blocks(job.aes, job.in + done, batch, count);
        for (size_t i = 0; i < count; i++) {
            __m128i encrypted = job.in[done + i];
            job.out[done + i] = batch[i] ^ previous;
            previous = encrypted;
        }
    }
    *chain = previous;
    return give_i(job.size_bytes);
}

/* The counter is a big-endian number of 128 bits. */
ALWAYS_INLINE __m128i reversed(__m128i block) {
    return _mm_shuffle_epi8(block, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* Encrypts the next `count` values of the counter. */
ALWAYS_INLINE void make_key_stream(struct aes aes, __m128i_u *counter, __m128i *stream, size_t count) {
    __m128i number = reversed(*counter);
    bool carries = (uint64_t)number[0] > UINT64_MAX - count;
    for (size_t i = 0; i < count; i++) {
        stream[i] = reversed(number);
        number = _mm_add_epi64(number, _mm_set_epi64x(0, 1));
        if (UNLIKELY(carries) && number[0] == 0)
            number = _mm_add_epi64(number, _mm_set_epi64x(1, 0));
    }
    *counter = reversed(number);
    aes_blocks(aes, stream, stream, count);
}

/* Goes on from `*done` with what is left of one block of the key stream. */
ALWAYS_INLINE void use_up(struct job job, size_t *done, const __m128i_u *stream, uint32_t *used) {
    size_t count = MIN(job.size_bytes - *done, AES_BLOCK_BYTES - *used);
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)job.out)[*done + i] = ((const uint8_t *)job.in)[*done + i] ^ ((const uint8_t *)stream)[*used + i];
    *done += count;
    *used += count;
}

LONG_BODY(ctr_crypt) {
    struct job job;
    __m128i_u *counter = block_in_field(call, known.counting_counter_offset);
    __m128i_u *stream = block_in_field(call, known.counting_stream_offset);
    if (counter == NULL || stream == NULL || known.counting_used_offset == 0 || !job_of(call, ENCRYPTING, &job))
        return DECLINED;
    uint32_t used = MIN(HEAP_LOAD(uint32_t, OBJECT_ARGUMENT(0), known.counting_used_offset), AES_BLOCK_BYTES);
    size_t done = 0;
    use_up(job, &done, stream, &used);
    __m128i batch[BATCH_BLOCKS];
    for (size_t count; (count = MIN((job.size_bytes - done) / AES_BLOCK_BYTES, BATCH_BLOCKS)) != 0;) {
        make_key_stream(job.aes, counter, batch, count);
        for (size_t i = 0; i < count; i++, done += AES_BLOCK_BYTES)
            _mm_storeu_si128((void *)((char *)job.out + done), vector_at((const char *)job.in + done) ^ batch[i]);
    }
    if (done < job.size_bytes) {
        make_key_stream(job.aes, counter, batch, 1);
        *stream = batch[0];
        used = 0;
        use_up(job, &done, stream, &used);
    }
    FIELD_AT(uint32_t, OBJECT_ARGUMENT(0), known.counting_used_offset) = used;
    return give_i(job.size_bytes);
}
