/* The state of the digests, ciphers and encoders that have intrinsics. It is private, and an update of the JDK may
 * rename it, so every field is optional. */
#ifndef VM_LIBRARY_ROWS_CRYPTOGRAPHY_H
#define VM_LIBRARY_ROWS_CRYPTOGRAPHY_H

#define SHA1_CLASS "sun/security/provider/SHA"
#define SHA256_CLASS "sun/security/provider/SHA2"
#define CIPHER_PACKAGE "com/sun/crypto/provider/"
#define BASE64_CLASS "java/util/Base64"

#define JDK_CRYPTOGRAPHY(CLASS, FIELD, INJECT, METHOD)          \
    CLASS(sha1, SHA1_CLASS)                                     \
    FIELD(sha1, state, "state", SOME_UPDATES)                   \
    CLASS(sha256, SHA256_CLASS)                                 \
    FIELD(sha256, state, "state", SOME_UPDATES)                 \
    CLASS(aes, CIPHER_PACKAGE "AESCrypt")                       \
    FIELD(aes, keys, "K", SOME_UPDATES)                         \
    CLASS(mode, CIPHER_PACKAGE "FeedbackCipher")                \
    FIELD(mode, cipher, "embeddedCipher", SOME_UPDATES)         \
    CLASS(chaining, CIPHER_PACKAGE "CipherBlockChaining")       \
    FIELD(chaining, previous, "r", SOME_UPDATES)                \
    CLASS(counting, CIPHER_PACKAGE "CounterMode")               \
    FIELD(counting, counter, "counter", SOME_UPDATES)           \
    FIELD(counting, stream, "encryptedCounter", SOME_UPDATES)   \
    FIELD(counting, used, "used", SOME_UPDATES)                 \
    CLASS(base64_encoder, BASE64_CLASS "$Encoder")              \
    FIELD(base64_encoder, is_url, "isURL", SOME_UPDATES)        \
    FIELD(base64_encoder, pads, "doPadding", SOME_UPDATES)      \
    FIELD(base64_encoder, line_length, "linemax", SOME_UPDATES) \
    FIELD(base64_encoder, newline, "newline", SOME_UPDATES)     \
    CLASS(base64_decoder, BASE64_CLASS "$Decoder")              \
    FIELD(base64_decoder, is_url, "isURL", SOME_UPDATES)        \
    FIELD(base64_decoder, is_mime, "isMIME", SOME_UPDATES)

#endif
