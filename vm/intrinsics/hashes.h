/* Intrinsics for the hash of strings and arrays: hash = 31 * hash + element, for each element in turn. */
#ifndef VM_INTRINSICS_HASHES_H
#define VM_INTRINSICS_HASHES_H

#include "vm/intrinsics/strings.h"

#define HASHED_TYPES(X) X(uint8_t) X(int8_t) X(uint16_t) X(int16_t) X(uint32_t)

enum { HASH_LANES = 32 };

/* The short form takes four at a time, so that each need not wait for the last multiplication. */
#define AS_HASH(type)                                                                                           \
    ALWAYS_INLINE uint32_t hash_short_##type(uint32_t hash, const type *next, size_t count) {                   \
        for (; count >= 4; count -= 4, next += 4)                                                               \
            hash = 31U * 31 * 31 * 31 * hash +                                                                  \
                   (31U * 31 * 31 * next[0] + 31U * 31 * next[1] + (31U * next[2] + next[3]));                  \
        if (count & 2)                                                                                          \
            hash = 31U * 31 * hash + (31U * next[0] + next[1]);                                                 \
        return count & 1 ? 31U * hash + next[count - 1] : hash;                                                 \
    }                                                                                                           \
    struct intrinsic_result hash_long_##type(uint32_t hash, const type *elements, size_t count);                \
    ALWAYS_INLINE struct intrinsic_result give_hash_##type(uint32_t hash, const void *elements, size_t count) { \
        return count < HASH_LANES ? give_i(hash_short_##type(hash, elements, count))                            \
                                  : hash_long_##type(hash, elements, count);                                    \
    }
HASHED_TYPES(AS_HASH)
#undef AS_HASH

/* A string's hash starts from 0, and an array's from 1. `shift` is 1 where each element takes two of the array's. */
#define WHOLE_HASH(name, type, start, elements_of, shift)                                                             \
    INTRINSIC(name##_hash) {                                                                                          \
        struct object *array = OBJECT_ARGUMENT(0);                                                                    \
        return UNLIKELY(array == NULL) ? DECLINED                                                                     \
                                       : give_hash_##type(start, elements_of(array), array_length(array) >> (shift)); \
    }

WHOLE_HASH(latin1, uint8_t, 0, bytes_of, 0)
WHOLE_HASH(utf16, uint16_t, 0, bytes_of, 1)
WHOLE_HASH(bytes, int8_t, 1, bytes_of, 0)
WHOLE_HASH(chars, uint16_t, 1, chars_of, 0)
WHOLE_HASH(shorts, int16_t, 1, chars_of, 0)
WHOLE_HASH(ints, uint32_t, 1, ints_of, 0)

/* (array, start, count, hash, type), where the type is an operand of `newarray`, and boolean means unsigned bytes. */
LONG_INTRINSIC(range_hash, 5)

#endif
