/* The class library's methods that have an instruction of their own. Each handles the usual case without a frame, and
 * otherwise makes the real call, so that exceptions and their stack traces are the library's. */
#ifndef VM_INTERP_INTRINSIC_TABLE_H
#define VM_INTERP_INTRINSIC_TABLE_H

#define OBJECT_TYPE "Ljava/lang/Object;"
#define UNSAFE_CLASS "jdk/internal/misc/Unsafe"
#define LATIN1_CLASS "java/lang/StringLatin1"

#define INTRINSICS(ROW, X) /* instruction, class, names of the methods, descriptor */                                  \
    ROW(X, object_get_class, "java/lang/Object", "getClass", "()Ljava/lang/Class;")                                    \
    ROW(X, object_hash, "java/lang/Object", "hashCode", "()I")                                                         \
    ROW(X, identity_hash, "java/lang/System", "identityHashCode", "(" OBJECT_TYPE ")I")                                \
    ROW(X, array_copy, "java/lang/System", "arraycopy", "(" OBJECT_TYPE "I" OBJECT_TYPE "II)V")                        \
    ROW(X, current_thread, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")                                \
    ROW(X, class_is_instance, "java/lang/Class", "isInstance", "(" OBJECT_TYPE ")Z")                                   \
    ROW(X, string_length, "java/lang/String", "length", "()I")                                                         \
    ROW(X, string_char_at, "java/lang/String", "charAt", "(I)C")                                                       \
    ROW(X, string_equals, "java/lang/String", "equals", "(" OBJECT_TYPE ")Z")                                          \
    ROW(X, string_starts_with, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z")                             \
    ROW(X, builder_append_char, "java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;")                   \
    ROW(X, builder_append_string, "java/lang/StringBuilder", "append",                                                 \
        "(Ljava/lang/String;)Ljava/lang/StringBuilder;")                                                               \
    ROW(X, bytes_equal, LATIN1_CLASS, "equals", "([B[B)Z")                                                             \
    ROW(X, latin1_hash, LATIN1_CLASS, "hashCode", "([B)I")                                                             \
    ROW(X, latin1_compare, LATIN1_CLASS, "compareTo", "([B[BII)I")                                                     \
    ROW(X, latin1_find_char, LATIN1_CLASS, "indexOf", "([BII)I")                                                       \
    ROW(X, latin1_find_last_char, LATIN1_CLASS, "lastIndexOf", "([BII)I")                                              \
    ROW(X, latin1_find, LATIN1_CLASS, "indexOf", "([BI[BII)I")                                                         \
    ROW(X, latin1_inflate, LATIN1_CLASS, "inflate", "([BI[CII)V")                                                      \
    ROW(X, utf16_compress, "java/lang/StringUTF16", "compress", "([CI[BII)I")                                          \
    ROW(X, utf16_char, "java/lang/StringUTF16", "getChar", "([BI)C")                                                   \
    ROW(X, utf16_put_char, "java/lang/StringUTF16", "putChar", "([BII)V")                                              \
    ROW(X, has_negatives, "java/lang/StringCoding", "hasNegatives", "([BII)Z")                                         \
    ROW(X, mismatch, "jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(" OBJECT_TYPE "J" OBJECT_TYPE "JII)I") \
    ROW(X, crc32_array, "java/util/zip/CRC32", "updateBytes", "(I[BII)I")                                              \
    ROW(X, crc32_memory, "java/util/zip/CRC32", "updateByteBuffer", "(IJII)I")                                         \
    ROW(X, crc32c_array, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I")                                            \
    ROW(X, crc32c_memory, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I")                                 \
    ROW(X, fill_bytes, "java/util/Arrays", "fill", "([BB)V")                                                           \
    ROW(X, fill_range_bytes, "java/util/Arrays", "fill", "([BIIB)V")                                                   \
    ROW(X, fill_chars, "java/util/Arrays", "fill", "([CC)V")                                                           \
    ROW(X, fill_range_chars, "java/util/Arrays", "fill", "([CIIC)V")                                                   \
    ROW(X, fill_ints, "java/util/Arrays", "fill", "([II)V")                                                            \
    ROW(X, fill_range_ints, "java/util/Arrays", "fill", "([IIII)V")                                                    \
    ROW(X, fill_longs, "java/util/Arrays", "fill", "([JJ)V")                                                           \
    ROW(X, fill_range_longs, "java/util/Arrays", "fill", "([JIIJ)V")                                                   \
    ROW(X, int_min, "java/lang/Math", "min", "(II)I")                                                                  \
    ROW(X, int_max, "java/lang/Math", "max", "(II)I")                                                                  \
    ROW(X, int_abs, "java/lang/Math", "abs", "(I)I")                                                                   \
    ROW(X, long_min, "java/lang/Math", "min", "(JJ)J")                                                                 \
    ROW(X, long_max, "java/lang/Math", "max", "(JJ)J")                                                                 \
    ROW(X, multiply_high, "java/lang/Math", "multiplyHigh", "(JJ)J")                                                   \
    ROW(X, double_abs, "java/lang/Math", "abs", "(D)D")                                                                \
    ROW(X, math_sqrt, "java/lang/Math", "sqrt", "(D)D")                                                                \
    ROW(X, math_floor, "java/lang/Math", "floor", "(D)D")                                                              \
    ROW(X, math_ceil, "java/lang/Math", "ceil", "(D)D")                                                                \
    ROW(X, math_rint, "java/lang/Math", "rint", "(D)D")                                                                \
    ROW(X, math_sin, "java/lang/Math", "sin", "(D)D")                                                                  \
    ROW(X, math_cos, "java/lang/Math", "cos", "(D)D")                                                                  \
    ROW(X, math_tan, "java/lang/Math", "tan", "(D)D")                                                                  \
    ROW(X, math_exp, "java/lang/Math", "exp", "(D)D")                                                                  \
    ROW(X, math_log, "java/lang/Math", "log", "(D)D")                                                                  \
    ROW(X, double_fma, "java/lang/Math", "fma", "(DDD)D")                                                              \
    ROW(X, float_fma, "java/lang/Math", "fma", "(FFF)F")                                                               \
    ROW(X, math_log10, "java/lang/Math", "log10", "(D)D")                                                              \
    ROW(X, math_pow, "java/lang/Math", "pow", "(DD)D")                                                                 \
    ROW(X, int_leading_zeros, "java/lang/Integer", "numberOfLeadingZeros", "(I)I")                                     \
    ROW(X, int_trailing_zeros, "java/lang/Integer", "numberOfTrailingZeros", "(I)I")                                   \
    ROW(X, int_bit_count, "java/lang/Integer", "bitCount", "(I)I")                                                     \
    ROW(X, int_reverse_bytes, "java/lang/Integer", "reverseBytes", "(I)I")                                             \
    ROW(X, int_rotate_left, "java/lang/Integer", "rotateLeft", "(II)I")                                                \
    ROW(X, int_rotate_right, "java/lang/Integer", "rotateRight", "(II)I")                                              \
    ROW(X, long_leading_zeros, "java/lang/Long", "numberOfLeadingZeros", "(J)I")                                       \
    ROW(X, long_trailing_zeros, "java/lang/Long", "numberOfTrailingZeros", "(J)I")                                     \
    ROW(X, long_bit_count, "java/lang/Long", "bitCount", "(J)I")                                                       \
    ROW(X, long_reverse_bytes, "java/lang/Long", "reverseBytes", "(J)J")                                               \
    ROW(X, long_rotate_left, "java/lang/Long", "rotateLeft", "(JI)J")                                                  \
    ROW(X, long_rotate_right, "java/lang/Long", "rotateRight", "(JI)J")                                                \
    ROW(X, float_bits, "java/lang/Float", "floatToRawIntBits", "(F)I")                                                 \
    ROW(X, bits_float, "java/lang/Float", "intBitsToFloat", "(I)F")                                                    \
    ROW(X, double_bits, "java/lang/Double", "doubleToRawLongBits", "(D)J")                                             \
    ROW(X, bits_double, "java/lang/Double", "longBitsToDouble", "(J)D")                                                \
    ROW(X, unsafe_get_byte, UNSAFE_CLASS, "getByte getByteVolatile getByteAcquire getByteOpaque",                      \
        "(" OBJECT_TYPE "J)B")                                                                                         \
    ROW(X, unsafe_put_byte, UNSAFE_CLASS, "putByte putByteRelease putByteOpaque", "(" OBJECT_TYPE "JB)V")              \
    ROW(X, unsafe_get_short, UNSAFE_CLASS,                                                                             \
        "getShort getShortVolatile getShortAcquire getShortOpaque getShortUnaligned", "(" OBJECT_TYPE "J)S")           \
    ROW(X, unsafe_put_short, UNSAFE_CLASS, "putShort putShortRelease putShortOpaque putShortUnaligned",                \
        "(" OBJECT_TYPE "JS)V")                                                                                        \
    ROW(X, unsafe_get_char, UNSAFE_CLASS, "getChar getCharVolatile getCharAcquire getCharOpaque getCharUnaligned",     \
        "(" OBJECT_TYPE "J)C")                                                                                         \
    ROW(X, unsafe_put_char, UNSAFE_CLASS, "putChar putCharRelease putCharOpaque putCharUnaligned",                     \
        "(" OBJECT_TYPE "JC)V")                                                                                        \
    ROW(X, unsafe_get_int, UNSAFE_CLASS, "getInt getIntVolatile getIntAcquire getIntOpaque getIntUnaligned",           \
        "(" OBJECT_TYPE "J)I")                                                                                         \
    ROW(X, unsafe_put_int, UNSAFE_CLASS, "putInt putIntRelease putIntOpaque putIntUnaligned", "(" OBJECT_TYPE "JI)V")  \
    ROW(X, unsafe_swap_int, UNSAFE_CLASS, "compareAndSetInt weakCompareAndSetInt", "(" OBJECT_TYPE "JII)Z")            \
    ROW(X, unsafe_add_int, UNSAFE_CLASS, "getAndAddInt", "(" OBJECT_TYPE "JI)I")                                       \
    ROW(X, unsafe_get_long, UNSAFE_CLASS, "getLong getLongVolatile getLongAcquire getLongOpaque getLongUnaligned",     \
        "(" OBJECT_TYPE "J)J")                                                                                         \
    ROW(X, unsafe_put_long, UNSAFE_CLASS, "putLong putLongRelease putLongOpaque putLongUnaligned",                     \
        "(" OBJECT_TYPE "JJ)V")                                                                                        \
    ROW(X, unsafe_swap_long, UNSAFE_CLASS, "compareAndSetLong weakCompareAndSetLong", "(" OBJECT_TYPE "JJJ)Z")         \
    ROW(X, unsafe_add_long, UNSAFE_CLASS, "getAndAddLong", "(" OBJECT_TYPE "JJ)J")                                     \
    ROW(X, unsafe_get_float, UNSAFE_CLASS, "getFloat getFloatVolatile getFloatAcquire getFloatOpaque",                 \
        "(" OBJECT_TYPE "J)F")                                                                                         \
    ROW(X, unsafe_put_float, UNSAFE_CLASS, "putFloat putFloatRelease putFloatOpaque", "(" OBJECT_TYPE "JF)V")          \
    ROW(X, unsafe_get_double, UNSAFE_CLASS, "getDouble getDoubleVolatile getDoubleAcquire getDoubleOpaque",            \
        "(" OBJECT_TYPE "J)D")                                                                                         \
    ROW(X, unsafe_put_double, UNSAFE_CLASS, "putDouble putDoubleRelease putDoubleOpaque", "(" OBJECT_TYPE "JD)V")      \
    ROW(X, unsafe_get_reference, UNSAFE_CLASS,                                                                         \
        "getReference getReferenceVolatile getReferenceAcquire getReferenceOpaque", "(" OBJECT_TYPE "J)" OBJECT_TYPE)  \
    ROW(X, unsafe_put_reference, UNSAFE_CLASS, "putReference putReferenceRelease putReferenceOpaque",                  \
        "(" OBJECT_TYPE "J" OBJECT_TYPE ")V")                                                                          \
    ROW(X, unsafe_swap_reference, UNSAFE_CLASS, "compareAndSetReference weakCompareAndSetReference",                   \
        "(" OBJECT_TYPE "J" OBJECT_TYPE OBJECT_TYPE ")Z")                                                              \
    ROW(X, unsafe_order, UNSAFE_CLASS, "loadFence storeFence", "()V")

#endif
