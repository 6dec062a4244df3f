/* Hashing long runs. Lane i sums the elements i, i + HASH_LANES, ... by Horner's rule, with 31 to the power of
 * HASH_LANES as its base; the lanes are then weighted and added. The C compiler makes vector instructions of that. */
#include "vm/intrinsics/hashes.h"

#include "vm/intrinsics/processor.h"

enum { T_BOOLEAN = 4, T_CHAR = 5, T_BYTE = 8, T_SHORT = 9, T_INT = 10 };

#define POWER_4 (31U * 31 * 31 * 31)
#define POWER_8 (POWER_4 * POWER_4)
#define POWER_16 (POWER_8 * POWER_8)
#define FALLING_4(times) 31U * 31 * 31 * (times), 31U * 31 * (times), 31U * (times), (times)
#define FALLING_8(times) FALLING_4(POWER_4 *(times)), FALLING_4(times)
#define FALLING_16(times) FALLING_8(POWER_8 *(times)), FALLING_8(times)
static const uint32_t weights[HASH_LANES] = {FALLING_16(POWER_16), FALLING_16(1)};

#define AS_LONG_HASH(type)                                                                              \
    ALWAYS_INLINE uint32_t by_lanes_##type(uint32_t hash, const type *next, size_t count) {             \
        uint32_t lanes[HASH_LANES];                                                                     \
        for (int i = 0; i < HASH_LANES; i++)                                                            \
            lanes[i] = (uint32_t)next[i];                                                               \
        for (;;) {                                                                                      \
            hash *= POWER_16 * POWER_16;                                                                \
            next += HASH_LANES;                                                                         \
            if ((count -= HASH_LANES) < HASH_LANES)                                                     \
                break;                                                                                  \
            _Pragma("GCC unroll 4") for (int i = 0; i < HASH_LANES; i++) lanes[i] =                     \
                lanes[i] * (POWER_16 * POWER_16) + next[i];                                             \
        }                                                                                               \
        for (int i = 0; i < HASH_LANES; i++)                                                            \
            hash += lanes[i] * weights[i];                                                              \
        return hash_short_##type(hash, next, count);                                                    \
    }                                                                                                   \
    static WITH_AVX2 uint32_t by_wide_lanes_##type(uint32_t hash, const type *elements, size_t count) { \
        return by_lanes_##type(hash, elements, count);                                                  \
    }                                                                                                   \
    struct intrinsic_result hash_long_##type(uint32_t hash, const type *elements, size_t count) {       \
        return give_i(processor.has_avx2 ? by_wide_lanes_##type(hash, elements, count)                  \
                                         : by_lanes_##type(hash, elements, count));                     \
    }
HASHED_TYPES(AS_LONG_HASH)

LONG_BODY(range_hash) {
    struct object *array = OBJECT_ARGUMENT(0);
    int32_t start = ARGUMENT(1).i, count = ARGUMENT(2).i, hash = ARGUMENT(3).i, type = ARGUMENT(4).i;
    if (array == NULL || !(layout_of(layout_table, array)->traits & LAYOUT_ARRAY) ||
        !array_has_range(array, start, count))
        return DECLINED;
    enum type held = object_class(array)->component->type;
    if (held == TYPE_BYTE && type == T_BOOLEAN)
        return give_hash_uint8_t(hash, bytes_of(array) + start, count);
    if (held == TYPE_BYTE && type == T_BYTE)
        return give_hash_int8_t(hash, bytes_of(array) + start, count);
    if (held == TYPE_CHAR && type == T_CHAR)
        return give_hash_uint16_t(hash, chars_of(array) + start, count);
    if (held == TYPE_SHORT && type == T_SHORT)
        return give_hash_int16_t(hash, chars_of(array) + start, count);
    if (held == TYPE_INT && type == T_INT)
        return give_hash_uint32_t(hash, ints_of(array) + start, count);
    if (held == TYPE_BYTE && type == T_CHAR && text_has_range(array, 1, start, count))
        return give_hash_uint16_t(hash, (uint16_t *)bytes_of(array) + start, count);
    return DECLINED;
}
