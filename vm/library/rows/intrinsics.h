/* The intrinsics. An engine handles the usual case of each without a frame, and otherwise makes the real call, so that
 * exceptions and their stack traces are the library's. An intrinsic has one meaning: where a release changes what a
 * method does, it gets another row. */
#ifndef VM_LIBRARY_ROWS_INTRINSICS_H
#define VM_LIBRARY_ROWS_INTRINSICS_H

#include "vm/library/rows/natives.h"

#define LATIN1_CLASS "java/lang/StringLatin1"

#define INTRINSICS(ROW, X) /* id, releases, class, names of the methods, descriptor */                                 \
    ROW(X, object_get_class, ALL, "java/lang/Object", "getClass", "()Ljava/lang/Class;")                               \
    ROW(X, object_hash, ALL, "java/lang/Object", "hashCode", "()I")                                                    \
    ROW(X, identity_hash, ALL, "java/lang/System", "identityHashCode", "(" OBJECT_TYPE ")I")                           \
    ROW(X, array_copy, ALL, "java/lang/System", "arraycopy", "(" OBJECT_TYPE "I" OBJECT_TYPE "II)V")                   \
    ROW(X, current_thread, ALL, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;")                           \
    ROW(X, current_carrier_thread, SINCE_21, THREAD_CLASS, "currentCarrierThread", "()Ljava/lang/Thread;")             \
    ROW(X, set_current_thread, SINCE_21, THREAD_CLASS, "setCurrentThread", "(Ljava/lang/Thread;)V")                    \
    ROW(X, scoped_value_cache, SINCE_21, THREAD_CLASS, "scopedValueCache", "()[" OBJECT_TYPE)                          \
    ROW(X, keep_scoped_value_cache, SINCE_21, THREAD_CLASS, "setScopedValueCache", "([" OBJECT_TYPE ")V")              \
    ROW(X, pin_continuation, SINCE_21, CONTINUATION_CLASS, "pin", "()V")                                               \
    ROW(X, unpin_continuation, SINCE_21, CONTINUATION_CLASS, "unpin", "()V")                                           \
    ROW(X, notify_debugger, SINCE_21, VIRTUAL_THREAD_CLASS,                                                            \
        "notifyJvmtiMount notifyJvmtiUnmount notifyJvmtiHideFrames notifyJvmtiDisableSuspend", "(Z)V")                 \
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
    ROW(X, class_get_superclass, ALL, "java/lang/Class", "getSuperclass", "()Ljava/lang/Class;")                       \
    ROW(X, unsafe_put_volatile_int, ALL, UNSAFE_CLASS, "putIntVolatile", "(" OBJECT_TYPE "JI)V")                       \
    ROW(X, unsafe_put_volatile_long, ALL, UNSAFE_CLASS, "putLongVolatile", "(" OBJECT_TYPE "JJ)V")                     \
    ROW(X, unsafe_put_volatile_reference, ALL, UNSAFE_CLASS, "putReferenceVolatile",                                   \
        "(" OBJECT_TYPE "J" OBJECT_TYPE ")V")                                                                          \
    ROW(X, string_length, ALL, "java/lang/String", "length", "()I")                                                    \
    ROW(X, string_char_at, ALL, "java/lang/String", "charAt", "(I)C")                                                  \
    ROW(X, string_equals, ALL, "java/lang/String", "equals", "(" OBJECT_TYPE ")Z")                                     \
    ROW(X, string_starts_with, ALL, "java/lang/String", "startsWith", "(Ljava/lang/String;I)Z")                        \
    ROW(X, builder_append_char, ALL, "java/lang/StringBuilder", "append", "(C)Ljava/lang/StringBuilder;")              \
    ROW(X, builder_append_string, ALL, "java/lang/StringBuilder", "append",                                            \
        "(Ljava/lang/String;)Ljava/lang/StringBuilder;")                                                               \
    ROW(X, bytes_equal, ALL, LATIN1_CLASS, "equals", "([B[B)Z")                                                        \
    ROW(X, latin1_hash, ALL, LATIN1_CLASS, "hashCode", "([B)I")                                                        \
    ROW(X, latin1_compare, ALL, LATIN1_CLASS, "compareTo", "([B[BII)I")                                                \
    ROW(X, latin1_find_char, ONLY_17, LATIN1_CLASS, "indexOf", "([BII)I")                                              \
    ROW(X, latin1_find_char_before, SINCE_21, LATIN1_CLASS, "indexOf", "([BIII)I")                                     \
    ROW(X, latin1_find_last_char, ALL, LATIN1_CLASS, "lastIndexOf", "([BII)I")                                         \
    ROW(X, latin1_find, ALL, LATIN1_CLASS, "indexOf", "([BI[BII)I")                                                    \
    ROW(X, latin1_inflate, ALL, LATIN1_CLASS, "inflate", "([BI[CII)V")                                                 \
    ROW(X, utf16_compress, ALL, "java/lang/StringUTF16", "compress", "([CI[BII)I")                                     \
    ROW(X, utf16_char, ALL, "java/lang/StringUTF16", "getChar", "([BI)C")                                              \
    ROW(X, utf16_put_char, ALL, "java/lang/StringUTF16", "putChar", "([BII)V")                                         \
    ROW(X, has_negatives, ALL, "java/lang/StringCoding", "hasNegatives", "([BII)Z")                                    \
    ROW(X, count_positives, SINCE_21, "java/lang/StringCoding", "countPositives", "([BII)I")                           \
    ROW(X, mismatch, ALL, "jdk/internal/util/ArraysSupport", "vectorizedMismatch",                                     \
        "(" OBJECT_TYPE "J" OBJECT_TYPE "JII)I")                                                                       \
    ROW(X, crc32_array, ALL, "java/util/zip/CRC32", "updateBytes", "(I[BII)I")                                         \
    ROW(X, crc32_memory, ALL, "java/util/zip/CRC32", "updateByteBuffer", "(IJII)I")                                    \
    ROW(X, crc32c_array, ALL, "java/util/zip/CRC32C", "updateBytes", "(I[BII)I")                                       \
    ROW(X, crc32c_memory, ALL, "java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I")                            \
    ROW(X, fill_bytes, ALL, "java/util/Arrays", "fill", "([BB)V")                                                      \
    ROW(X, fill_range_bytes, ALL, "java/util/Arrays", "fill", "([BIIB)V")                                              \
    ROW(X, fill_chars, ALL, "java/util/Arrays", "fill", "([CC)V")                                                      \
    ROW(X, fill_range_chars, ALL, "java/util/Arrays", "fill", "([CIIC)V")                                              \
    ROW(X, fill_ints, ALL, "java/util/Arrays", "fill", "([II)V")                                                       \
    ROW(X, fill_range_ints, ALL, "java/util/Arrays", "fill", "([IIII)V")                                               \
    ROW(X, fill_longs, ALL, "java/util/Arrays", "fill", "([JJ)V")                                                      \
    ROW(X, fill_range_longs, ALL, "java/util/Arrays", "fill", "([JIIJ)V")                                              \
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
    ROW(X, unsafe_order, ALL, UNSAFE_CLASS, "loadFence storeFence", "()V")

#endif
