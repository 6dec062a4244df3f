/* Intrinsics for digests, ciphers and Base64; the bodies are in crypto/.
 *
 * The library keeps a digest's state and a cipher's round keys in its own arrays, and calls for a few blocks at a time.
 * libcrypto's documented interface neither takes nor gives such state, so these use the processor's instructions, and
 * decline where it has none. MD5, SHA-512 and SHA-3 have no such instructions, and are left to the compiler. */
#ifndef VM_INTRINSICS_CRYPTOGRAPHY_H
#define VM_INTRINSICS_CRYPTOGRAPHY_H

#include "vm/intrinsics/codings.h"

/* The array in one of rows/cryptography.h's fields. NULL unless it has that type and at least that length. */
ALWAYS_INLINE struct object *array_in_field(const struct object *holder, uint32_t offset_bytes, enum type type,
                                            uint32_t min_length) {
    struct object *array = UNLIKELY(holder == NULL || offset_bytes == 0)
                               ? NULL
                               : unless_stale(HEAP_LOAD(narrow_ref, holder, offset_bytes));
    return LIKELY(array != NULL && object_class(array) == known.arrays[type] && array_length(array) >= min_length)
               ? array
               : NULL;
}

/* (digest, bytes, start) */
LONG_INTRINSIC(sha1_block, 3)
LONG_INTRINSIC(sha256_block, 3)

/* (cipher, in, start, out, start) */
LONG_INTRINSIC(aes_encrypt, 5)
LONG_INTRINSIC(aes_decrypt, 5)

/* (mode, in, start, count, out, start) */
LONG_INTRINSIC(ecb_encrypt, 6)
LONG_INTRINSIC(ecb_decrypt, 6)
LONG_INTRINSIC(cbc_encrypt, 6)
LONG_INTRINSIC(cbc_decrypt, 6)
LONG_INTRINSIC(ctr_crypt, 6)

LONG_INTRINSIC(ghash_blocks, 5)    /* (bytes, start, count of blocks, state, key) */
LONG_INTRINSIC(chacha20_blocks, 2) /* (state, key stream) */
LONG_INTRINSIC(poly1305_blocks, 6) /* (authenticator, bytes, start, count, sum, key) */

/* (coder, in, start, end, out) */
LONG_INTRINSIC(base64_encode, 5)
LONG_INTRINSIC(base64_decode, 5)

#endif
