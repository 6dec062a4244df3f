/* The intrinsics. An engine handles the usual case of each without a frame, and otherwise makes the real call, so that
 * exceptions and their stack traces are the library's. An intrinsic has one meaning: where a release changes what a
 * method does, it gets another row. */
#ifndef VM_LIBRARY_ROWS_INTRINSICS_H
#define VM_LIBRARY_ROWS_INTRINSICS_H

#include "vm/library/rows/cryptography.h"
#include "vm/library/rows/natives.h"

#define LATIN1_CLASS "java/lang/StringLatin1"
#define UTF16_CLASS "java/lang/StringUTF16"
#define CODING_CLASS "java/lang/StringCoding"
#define ARRAYS_CLASS "java/util/Arrays"
#define BIG_CLASS "java/math/BigInteger"
#define BUILDER_CLASS "java/lang/StringBuilder"
#define BUILDER_TYPE "L" BUILDER_CLASS ";"

#define INTRINSICS(ROW, X) /* id, releases, class, names of the methods, descriptor */                                 \
    ROW(X, object_get_class, ALL, "java/lang/Object", "getClass", "()Ljava/lang/Class;")                               \
    ROW(X, object_hash, ALL, "java/lang/Object", "hashCode", "()I")                                                    \
    ROW(X, identity_hash, ALL, "java/lang/System", "identityHashCode", "(" OBJECT_TYPE ")I")                           \
    ROW(X, array_copy, ALL, "java/lang/System", "arraycopy", "(" OBJECT_TYPE "I" OBJECT_TYPE "II)V")                   \
    ROW(X, nano_time, ALL, "java/lang/System", "nanoTime", "()J")                                                      \
    ROW(X, current_time_millis, ALL, "java/lang/System", "currentTimeMillis", "()J")                                   \
    ROW(X, current_thread, ALL, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")                           \
    ROW(X, current_carrier_thread, SINCE_21, THREAD_CLASS, "currentCarrierThread", "()Ljava/lang/Thread;")             \
    ROW(X, set_current_thread, SINCE_21, THREAD_CLASS, "setCurrentThread", "(Ljava/lang/Thread;)V")                    \
    ROW(X, scoped_value_cache, SINCE_21, THREAD_CLASS, "scopedValueCache", "()[" OBJECT_TYPE)                          \
    ROW(X, keep_scoped_value_cache, SINCE_21, THREAD_CLASS, "setScopedValueCache", "([" OBJECT_TYPE ")V")              \
    ROW(X, pin_continuation, SINCE_21, CONTINUATION_CLASS, "pin", "()V")                                               \
    ROW(X, unpin_continuation, SINCE_21, CONTINUATION_CLASS, "unpin", "()V")                                           \
    ROW(X, notify_debugger, SINCE_21, VIRTUAL_THREAD_CLASS, "notifyJvmtiMount notifyJvmtiUnmount", "(Z)V")             \
    ROW(X, hide_from_debugger, ONLY_21, VIRTUAL_THREAD_CLASS, "notifyJvmtiHideFrames", "(Z)V")                         \
    ROW(X, hold_off_debugger, SINCE_25, VIRTUAL_THREAD_CLASS, "notifyJvmtiDisableSuspend", "(Z)V")                     \
    ROW(X, tell_debugger, SINCE_21, VIRTUAL_THREAD_CLASS, "notifyJvmtiStart notifyJvmtiEnd", "()V")                    \
    ROW(X, materialize, SINCE_21, THREAD_CLASS, "ensureMaterializedForStackWalk", "(" OBJECT_TYPE ")V")                \
    ROW(X, reference_get, SOME_UPDATES, "java/lang/ref/Reference", "get0", "()" OBJECT_TYPE)                           \
    ROW(X, referent_is, ALL, "java/lang/ref/Reference", "refersTo0", "(" OBJECT_TYPE ")Z")                             \
    ROW(X, reachability_fence, ALL, "java/lang/ref/Reference", "reachabilityFence", "(" OBJECT_TYPE ")V")              \
    ROW(X, class_is_instance, ALL, "java/lang/Class", "isInstance", "(" OBJECT_TYPE ")Z")                              \
    ROW(X, object_clone, ALL, "java/lang/Object", "clone", "()" OBJECT_TYPE)                                           \
    ROW(X, new_array_of, ALL, "java/lang/reflect/Array", "newArray", "(Ljava/lang/Class;I)" OBJECT_TYPE)               \
    ROW(X, class_is_array, ALL, "java/lang/Class", "isArray", "()Z")                                                   \
    ROW(X, class_is_primitive, ALL, "java/lang/Class", "isPrimitive", "()Z")                                           \
    ROW(X, class_is_interface, ALL, "java/lang/Class", "isInterface", "()Z")                                           \
    ROW(X, class_is_assignable_from, ALL, "java/lang/Class", "isAssignableFrom", "(Ljava/lang/Class;)Z")               \
    ROW(X, class_is_hidden, ALL, "java/lang/Class", "isHidden", "()Z")                                                 \
    ROW(X, class_get_modifiers, UNTIL_21, "java/lang/Class", "getModifiers", "()I")                                    \
    ROW(X, class_get_superclass, ALL, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;")                       \
    ROW(X, unsafe_put_volatile_int, ALL, UNSAFE_CLASS, "putIntVolatile", "(" OBJECT_TYPE "JI)V")                       \
    ROW(X, unsafe_put_volatile_long, ALL, UNSAFE_CLASS, "putLongVolatile", "(" OBJECT_TYPE "JJ)V")                     \
    ROW(X, unsafe_put_volatile_reference, ALL, UNSAFE_CLASS, "putReferenceVolatile",                                   \
        "(" OBJECT_TYPE "J" OBJECT_TYPE ")V")                                                                          \
    ROW(X, string_length, ALL, "java/lang/String", "length", "()I")                                                    \
    ROW(X, string_char_at, ALL, "java/lang/String", "charAt", "(I)C")                                                  \
    ROW(X, string_equals, ALL, "java/lang/String", "equals", "(" OBJECT_TYPE ")Z")                                     \
    ROW(X, string_starts_with, ALL, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z")                        \
    ROW(X, builder_append_char, ALL, BUILDER_CLASS, "append", "(C)" BUILDER_TYPE)                                      \
    ROW(X, builder_append_string, ALL, BUILDER_CLASS, "append", "(Ljava/lang/String;)" BUILDER_TYPE)                   \
    ROW(X, bytes_equal, ALL, LATIN1_CLASS, "equals", "([B[B)Z")                                                        \
    ROW(X, latin1_hash, ALL, LATIN1_CLASS, "hashCode", "([B)I")                                                        \
    ROW(X, latin1_compare, ALL, LATIN1_CLASS, "compareTo", "([B[BII)I")                                                \
    ROW(X, latin1_find_char, ONLY_17, LATIN1_CLASS, "indexOf", "([BII)I")                                              \
    ROW(X, latin1_find_char_before, SINCE_21, LATIN1_CLASS, "indexOf", "([BIII)I")                                     \
    ROW(X, latin1_find_last_char, ALL, LATIN1_CLASS, "lastIndexOf", "([BII)I")                                         \
    ROW(X, latin1_find, ALL, LATIN1_CLASS, "indexOf", "([BI[BII)I")                                                    \
    ROW(X, latin1_inflate, ALL, LATIN1_CLASS, "inflate", "([BI[CII)V")                                                 \
    ROW(X, utf16_compress, ALL, UTF16_CLASS, "compress", "([CI[BII)I")                                                 \
    ROW(X, utf16_char, ALL, UTF16_CLASS, "getChar", "([BI)C")                                                          \
    ROW(X, utf16_put_char, ALL, UTF16_CLASS, "putChar", "([BII)V")                                                     \
    ROW(X, has_negatives, ALL, CODING_CLASS, "hasNegatives", "([BII)Z")                                                \
    ROW(X, count_positives, SINCE_21, CODING_CLASS, "countPositives", "([BII)I")                                       \
    ROW(X, mismatch, ALL, "jdk/internal/util/ArraysSupport", "vectorizedMismatch",                                     \
        "(" OBJECT_TYPE "J" OBJECT_TYPE "JII)I")                                                                       \
    ROW(X, crc32_array, ALL, "java/util/zip/CRC32", "updateBytes", "(I[BII)I")                                         \
    ROW(X, crc32_memory, ALL, "java/util/zip/CRC32", "updateByteBuffer", "(IJII)I")                                    \
    ROW(X, crc32c_array, ALL, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I")                                       \
    ROW(X, crc32c_memory, ALL, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I")                            \
    ROW(X, fill_bytes, ALL, ARRAYS_CLASS, "fill", "([BB)V")                                                            \
    ROW(X, fill_range_bytes, ALL, ARRAYS_CLASS, "fill", "([BIIB)V")                                                    \
    ROW(X, fill_chars, ALL, ARRAYS_CLASS, "fill", "([CC)V")                                                            \
    ROW(X, fill_range_chars, ALL, ARRAYS_CLASS, "fill", "([CIIC)V")                                                    \
    ROW(X, fill_ints, ALL, ARRAYS_CLASS, "fill", "([II)V")                                                             \
    ROW(X, fill_range_ints, ALL, ARRAYS_CLASS, "fill", "([IIII)V")                                                     \
    ROW(X, fill_longs, ALL, ARRAYS_CLASS, "fill", "([JJ)V")                                                            \
    ROW(X, fill_range_longs, ALL, ARRAYS_CLASS, "fill", "([JIIJ)V")                                                    \
    ROW(X, fill_references, ALL, ARRAYS_CLASS, "fill", "([" OBJECT_TYPE OBJECT_TYPE ")V")                              \
    ROW(X, fill_range_references, ALL, ARRAYS_CLASS, "fill", "([" OBJECT_TYPE "II" OBJECT_TYPE ")V")                   \
    ROW(X, byte_arrays_equal, ALL, ARRAYS_CLASS, "equals", "([B[B)Z")                                                  \
    ROW(X, char_arrays_equal, ALL, ARRAYS_CLASS, "equals", "([C[C)Z")                                                  \
    ROW(X, length_of_array, ALL, ARRAY_CLASS, "getLength", "(" OBJECT_TYPE ")I")                                       \
    ROW(X, unsafe_copy, ALL, UNSAFE_CLASS, "copyMemory0", "(" OBJECT_TYPE "J" OBJECT_TYPE "JJ)V")                      \
    ROW(X, builder_append_int, ALL, BUILDER_CLASS, "append", "(I)" BUILDER_TYPE)                                       \
    ROW(X, builder_append_long, ALL, BUILDER_CLASS, "append", "(J)" BUILDER_TYPE)                                      \
    ROW(X, builder_append_chars, ALL, BUILDER_CLASS, "append", "([CII)" BUILDER_TYPE)                                  \
    ROW(X, builder_append_all_chars, ALL, BUILDER_CLASS, "append", "([C)" BUILDER_TYPE)                                \
    ROW(X, utf16_compare, ALL, UTF16_CLASS, "compareValues", "([B[BII)I")                                              \
    ROW(X, mixed_compare, ALL, LATIN1_CLASS, "compareToUTF16Values", "([B[BII)I")                                      \
    ROW(X, utf16_find_char, ALL, UTF16_CLASS, "indexOfChar", "([BIII)I")                                               \
    ROW(X, utf16_find, ALL, UTF16_CLASS, "indexOfUnsafe", "([BI[BII)I")                                                \
    ROW(X, utf16_find_latin1, ALL, UTF16_CLASS, "indexOfLatin1Unsafe", "([BI[BII)I")                                   \
    ROW(X, latin1_inflate_to_bytes, ALL, LATIN1_CLASS, "inflate", "([BI[BII)V")                                        \
    ROW(X, utf16_compress_bytes, ALL, UTF16_CLASS, "compress", "([BI[BII)I")                                           \
    ROW(X, utf16_get_chars, ALL, UTF16_CLASS, "getChars", "([BII[CI)V")                                                \
    ROW(X, utf16_put_chars, ALL, UTF16_CLASS, "putChars", "([BI[CII)V")                                                \
    ROW(X, utf16_from_chars, ALL, UTF16_CLASS, "toBytes", "([CII)[B")                                                  \
    ROW(X, encode_ascii, ALL, CODING_CLASS, "implEncodeAsciiArray", "([CI[BII)I")                                      \
    ROW(X, encode_latin1_bytes, ALL, CODING_CLASS, "implEncodeISOArray", "([BI[BII)I")                                 \
    ROW(X, encode_latin1, ALL, "sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I")                    \
    ROW(X, utf16_hash, ALL, UTF16_CLASS, "hashCode", "([B)I")                                                          \
    ROW(X, bytes_hash, ALL, ARRAYS_CLASS, "hashCode", "([B)I")                                                         \
    ROW(X, chars_hash, ALL, ARRAYS_CLASS, "hashCode", "([C)I")                                                         \
    ROW(X, shorts_hash, ALL, ARRAYS_CLASS, "hashCode", "([S)I")                                                        \
    ROW(X, ints_hash, ALL, ARRAYS_CLASS, "hashCode", "([I)I")                                                          \
    ROW(X, range_hash, SINCE_21, "jdk/internal/util/ArraysSupport", "vectorizedHashCode", "(" OBJECT_TYPE "IIII)I")    \
    ROW(X, adler32_array, ALL, "java/util/zip/Adler32", "updateBytes", "(I[BII)I")                                     \
    ROW(X, adler32_memory, ALL, "java/util/zip/Adler32", "updateByteBuffer", "(IJII)I")                                \
    ROW(X, big_multiply, ALL, BIG_CLASS, "implMultiplyToLen", "([II[II[I)[I")                                          \
    ROW(X, big_square, ALL, BIG_CLASS, "implSquareToLen", "([II[II)[I")                                                \
    ROW(X, montgomery_multiply, ALL, BIG_CLASS, "implMontgomeryMultiply", "([I[I[IIJ[I)[I")                            \
    ROW(X, montgomery_square, ALL, BIG_CLASS, "implMontgomerySquare", "([I[IIJ[I)[I")                                  \
    ROW(X, big_shift_left, ALL, BIG_CLASS, "shiftLeftImplWorker", "([I[IIII)V")                                        \
    ROW(X, big_shift_right, ALL, BIG_CLASS, "shiftRightImplWorker", "([I[IIII)V")                                      \
    ROW(X, sha1_block, ALL, SHA1_CLASS, "implCompress0", "([BI)V")                                                     \
    ROW(X, sha256_block, ALL, SHA256_CLASS, "implCompress0", "([BI)V")                                                 \
    ROW(X, aes_encrypt, ALL, CIPHER_PACKAGE "AESCrypt", "implEncryptBlock", "([BI[BI)V")                               \
    ROW(X, aes_decrypt, ALL, CIPHER_PACKAGE "AESCrypt", "implDecryptBlock", "([BI[BI)V")                               \
    ROW(X, ecb_encrypt, ALL, CIPHER_PACKAGE "ElectronicCodeBook", "implECBEncrypt", "([BII[BI)I")                      \
    ROW(X, ecb_decrypt, ALL, CIPHER_PACKAGE "ElectronicCodeBook", "implECBDecrypt", "([BII[BI)I")                      \
    ROW(X, cbc_encrypt, ALL, CIPHER_PACKAGE "CipherBlockChaining", "implEncrypt", "([BII[BI)I")                        \
    ROW(X, cbc_decrypt, ALL, CIPHER_PACKAGE "CipherBlockChaining", "implDecrypt", "([BII[BI)I")                        \
    ROW(X, ctr_crypt, ALL, CIPHER_PACKAGE "CounterMode", "implCrypt", "([BII[BI)I")                                    \
    ROW(X, ghash_blocks, ALL, CIPHER_PACKAGE "GHASH", "processBlocks", "([BII[J[J)V")                                  \
    ROW(X, chacha20_blocks, SINCE_21, CIPHER_PACKAGE "ChaCha20Cipher", "implChaCha20Block", "([I[B)I")                 \
    ROW(X, poly1305_blocks, SINCE_21, CIPHER_PACKAGE "Poly1305", "processMultipleBlocks", "([BII[J[J)V")               \
    ROW(X, base64_encode, ALL, BASE64_CLASS "$Encoder", "encode0", "([BII[B)I")                                        \
    ROW(X, base64_decode, ALL, BASE64_CLASS "$Decoder", "decode0", "([BII[B)I")                                        \
    ROW(X, copy_of, ALL, ARRAYS_CLASS, "copyOf", "([" OBJECT_TYPE "ILjava/lang/Class;)[" OBJECT_TYPE)                  \
    ROW(X, copy_of_range, ALL, ARRAYS_CLASS, "copyOfRange", "([" OBJECT_TYPE "IILjava/lang/Class;)[" OBJECT_TYPE)      \
    ROW(X, int_min, ALL, "java/lang/Math", "min", "(II)I")                                                             \
    ROW(X, int_max, ALL, "java/lang/Math", "max", "(II)I")                                                             \
    ROW(X, int_abs, ALL, "java/lang/Math", "abs", "(I)I")                                                              \
    ROW(X, long_min, ALL, "java/lang/Math", "min", "(JJ)J")                                                            \
    ROW(X, long_max, ALL, "java/lang/Math", "max", "(JJ)J")                                                            \
    ROW(X, multiply_high, ALL, "java/lang/Math", "multiplyHigh", "(JJ)J")                                              \
    ROW(X, double_abs, ALL, "java/lang/Math", "abs", "(D)D")                                                           \
    ROW(X, float_abs, ALL, "java/lang/Math", "abs", "(F)F")                                                            \
    ROW(X, long_abs, ALL, "java/lang/Math", "abs", "(J)J")                                                             \
    ROW(X, float_min, ALL, "java/lang/Math", "min", "(FF)F")                                                           \
    ROW(X, float_max, ALL, "java/lang/Math", "max", "(FF)F")                                                           \
    ROW(X, double_min, ALL, "java/lang/Math", "min", "(DD)D")                                                          \
    ROW(X, double_max, ALL, "java/lang/Math", "max", "(DD)D")                                                          \
    ROW(X, math_sqrt, ALL, "java/lang/Math", "sqrt", "(D)D")                                                           \
    ROW(X, math_floor, ALL, "java/lang/Math", "floor", "(D)D")                                                         \
    ROW(X, math_ceil, ALL, "java/lang/Math", "ceil", "(D)D")                                                           \
    ROW(X, math_rint, ALL, "java/lang/Math", "rint", "(D)D")                                                           \
    ROW(X, math_sin, ALL, "java/lang/Math", "sin", "(D)D")                                                             \
    ROW(X, math_cos, ALL, "java/lang/Math", "cos", "(D)D")                                                             \
    ROW(X, math_tan, ALL, "java/lang/Math", "tan", "(D)D")                                                             \
    ROW(X, math_exp, ALL, "java/lang/Math", "exp", "(D)D")                                                             \
    ROW(X, math_log, ALL, "java/lang/Math", "log", "(D)D")                                                             \
    ROW(X, double_fma, ALL, "java/lang/Math", "fma", "(DDD)D")                                                         \
    ROW(X, float_fma, ALL, "java/lang/Math", "fma", "(FFF)F")                                                          \
    ROW(X, math_log10, ALL, "java/lang/Math", "log10", "(D)D")                                                         \
    ROW(X, math_pow, ALL, "java/lang/Math", "pow", "(DD)D")                                                            \
    ROW(X, int_leading_zeros, ALL, "java/lang/Integer", "numberOfLeadingZeros", "(I)I")                                \
    ROW(X, int_trailing_zeros, ALL, "java/lang/Integer", "numberOfTrailingZeros", "(I)I")                              \
    ROW(X, int_bit_count, ALL, "java/lang/Integer", "bitCount", "(I)I")                                                \
    ROW(X, int_reverse_bytes, ALL, "java/lang/Integer", "reverseBytes", "(I)I")                                        \
    ROW(X, int_rotate_left, ALL, "java/lang/Integer", "rotateLeft", "(II)I")                                           \
    ROW(X, int_rotate_right, ALL, "java/lang/Integer", "rotateRight", "(II)I")                                         \
    ROW(X, long_leading_zeros, ALL, "java/lang/Long", "numberOfLeadingZeros", "(J)I")                                  \
    ROW(X, long_trailing_zeros, ALL, "java/lang/Long", "numberOfTrailingZeros", "(J)I")                                \
    ROW(X, long_bit_count, ALL, "java/lang/Long", "bitCount", "(J)I")                                                  \
    ROW(X, long_reverse_bytes, ALL, "java/lang/Long", "reverseBytes", "(J)J")                                          \
    ROW(X, long_rotate_left, ALL, "java/lang/Long", "rotateLeft", "(JI)J")                                             \
    ROW(X, long_rotate_right, ALL, "java/lang/Long", "rotateRight", "(JI)J")                                           \
    ROW(X, float_bits, ALL, "java/lang/Float", "floatToRawIntBits", "(F)I")                                            \
    ROW(X, bits_float, ALL, "java/lang/Float", "intBitsToFloat", "(I)F")                                               \
    ROW(X, double_bits, ALL, "java/lang/Double", "doubleToRawLongBits", "(D)J")                                        \
    ROW(X, bits_double, ALL, "java/lang/Double", "longBitsToDouble", "(J)D")                                           \
    ROW(X, unsafe_get_byte, ALL, UNSAFE_CLASS, "getByte getByteVolatile getByteAcquire getByteOpaque",                 \
        "(" OBJECT_TYPE "J)B")                                                                                         \
    ROW(X, unsafe_put_byte, ALL, UNSAFE_CLASS, "putByte putByteRelease putByteOpaque", "(" OBJECT_TYPE "JB)V")         \
    ROW(X, unsafe_get_short, ALL, UNSAFE_CLASS,                                                                        \
        "getShort getShortVolatile getShortAcquire getShortOpaque getShortUnaligned", "(" OBJECT_TYPE "J)S")           \
    ROW(X, unsafe_put_short, ALL, UNSAFE_CLASS, "putShort putShortRelease putShortOpaque putShortUnaligned",           \
        "(" OBJECT_TYPE "JS)V")                                                                                        \
    ROW(X, unsafe_get_char, ALL, UNSAFE_CLASS,                                                                         \
        "getChar getCharVolatile getCharAcquire getCharOpaque getCharUnaligned", "(" OBJECT_TYPE "J)C")                \
    ROW(X, unsafe_put_char, ALL, UNSAFE_CLASS, "putChar putCharRelease putCharOpaque putCharUnaligned",                \
        "(" OBJECT_TYPE "JC)V")                                                                                        \
    ROW(X, unsafe_get_int, ALL, UNSAFE_CLASS, "getInt getIntVolatile getIntAcquire getIntOpaque getIntUnaligned",      \
        "(" OBJECT_TYPE "J)I")                                                                                         \
    ROW(X, unsafe_put_int, ALL, UNSAFE_CLASS, "putInt putIntRelease putIntOpaque putIntUnaligned",                     \
        "(" OBJECT_TYPE "JI)V")                                                                                        \
    ROW(X, unsafe_swap_int, ALL, UNSAFE_CLASS, "compareAndSetInt weakCompareAndSetInt", "(" OBJECT_TYPE "JII)Z")       \
    ROW(X, unsafe_add_int, ALL, UNSAFE_CLASS, "getAndAddInt", "(" OBJECT_TYPE "JI)I")                                  \
    ROW(X, unsafe_get_long, ALL, UNSAFE_CLASS,                                                                         \
        "getLong getLongVolatile getLongAcquire getLongOpaque getLongUnaligned", "(" OBJECT_TYPE "J)J")                \
    ROW(X, unsafe_put_long, ALL, UNSAFE_CLASS, "putLong putLongRelease putLongOpaque putLongUnaligned",                \
        "(" OBJECT_TYPE "JJ)V")                                                                                        \
    ROW(X, unsafe_swap_long, ALL, UNSAFE_CLASS, "compareAndSetLong weakCompareAndSetLong", "(" OBJECT_TYPE "JJJ)Z")    \
    ROW(X, unsafe_add_long, ALL, UNSAFE_CLASS, "getAndAddLong", "(" OBJECT_TYPE "JJ)J")                                \
    ROW(X, unsafe_get_float, ALL, UNSAFE_CLASS, "getFloat getFloatVolatile getFloatAcquire getFloatOpaque",            \
        "(" OBJECT_TYPE "J)F")                                                                                         \
    ROW(X, unsafe_put_float, ALL, UNSAFE_CLASS, "putFloat putFloatRelease putFloatOpaque", "(" OBJECT_TYPE "JF)V")     \
    ROW(X, unsafe_get_double, ALL, UNSAFE_CLASS, "getDouble getDoubleVolatile getDoubleAcquire getDoubleOpaque",       \
        "(" OBJECT_TYPE "J)D")                                                                                         \
    ROW(X, unsafe_put_double, ALL, UNSAFE_CLASS, "putDouble putDoubleRelease putDoubleOpaque", "(" OBJECT_TYPE "JD)V") \
    ROW(X, unsafe_get_reference, ALL, UNSAFE_CLASS,                                                                    \
        "getReference getReferenceVolatile getReferenceAcquire getReferenceOpaque", "(" OBJECT_TYPE "J)" OBJECT_TYPE)  \
    ROW(X, unsafe_put_reference, ALL, UNSAFE_CLASS, "putReference putReferenceRelease putReferenceOpaque",             \
        "(" OBJECT_TYPE "J" OBJECT_TYPE ")V")                                                                          \
    ROW(X, unsafe_swap_reference, ALL, UNSAFE_CLASS, "compareAndSetReference weakCompareAndSetReference",              \
        "(" OBJECT_TYPE "J" OBJECT_TYPE OBJECT_TYPE ")Z")                                                              \
    ROW(X, unsafe_get_boolean, ALL, UNSAFE_CLASS, "getBoolean getBooleanVolatile", "(" OBJECT_TYPE "J)Z")              \
    ROW(X, unsafe_put_boolean, ALL, UNSAFE_CLASS, "putBoolean", "(" OBJECT_TYPE "JZ)V")                                \
    ROW(X, unsafe_exchange_int, ALL, UNSAFE_CLASS, "compareAndExchangeInt", "(" OBJECT_TYPE "JII)I")                   \
    ROW(X, unsafe_exchange_long, ALL, UNSAFE_CLASS, "compareAndExchangeLong", "(" OBJECT_TYPE "JJJ)J")                 \
    ROW(X, unsafe_exchange_reference, ALL, UNSAFE_CLASS, "compareAndExchangeReference",                                \
        "(" OBJECT_TYPE "J" OBJECT_TYPE OBJECT_TYPE ")" OBJECT_TYPE)                                                   \
    ROW(X, unsafe_allocate, ALL, UNSAFE_CLASS, "allocateInstance", "(Ljava/lang/Class;)" OBJECT_TYPE)                  \
    ROW(X, unsafe_fence, ALL, UNSAFE_CLASS, "fullFence", "()V")                                                        \
    ROW(X, unsafe_order, ALL, UNSAFE_CLASS, "loadFence storeFence", "()V")

#endif
