/* Intrinsics for the checksums of java.util.zip, on ISA-L. They do not poll. */
#ifndef VM_INTRINSICS_CHECKSUMS_H
#define VM_INTRINSICS_CHECKSUMS_H

#include "vm/intrinsics/arrays.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

/* CRC32 and Adler32 take (sum, bytes, start, count). As in zlib, the running value is the checksum so far. */
#define CHECKSUM_INTRINSICS(name, function)                                                              \
    INTRINSIC(name##_array) {                                                                            \
        struct object *array = OBJECT_ARGUMENT(1);                                                       \
        if (!array_has_range(array, ARGUMENT(2).i, ARGUMENT(3).i))                                       \
            return DECLINED;                                                                             \
        return give_i(function(ARGUMENT(0).i, bytes_of(array) + ARGUMENT(2).i, ARGUMENT(3).i));          \
    }                                                                                                    \
    INTRINSIC(name##_memory) {                                                                           \
        if (UNLIKELY(ARGUMENT(1).j == 0))                                                                \
            return DECLINED;                                                                             \
        return give_i(function(ARGUMENT(0).i, (uint8_t *)ARGUMENT(1).j + ARGUMENT(2).i, ARGUMENT(3).i)); \
    }

CHECKSUM_INTRINSICS(crc32, crc32_gzip_refl)
CHECKSUM_INTRINSICS(adler32, isal_adler32)

/* CRC32C takes (crc, bytes, start, end). The class inverts its running value itself, and crc32_iscsi does not. */
ALWAYS_INLINE struct intrinsic_result give_crc32c(struct intrinsic_call call, uint8_t *bytes) {
    return give_i(crc32_iscsi(bytes + ARGUMENT(2).i, ARGUMENT(3).i - ARGUMENT(2).i, ARGUMENT(0).i));
}

INTRINSIC(crc32c_array) {
    struct object *array = OBJECT_ARGUMENT(1);
    return array_has_range(array, ARGUMENT(2).i, ARGUMENT(3).i - ARGUMENT(2).i) ? give_crc32c(call, bytes_of(array))
                                                                                : DECLINED;
}

INTRINSIC(crc32c_memory) {
    return give_crc32c(call, (uint8_t *)ARGUMENT(1).j);
}

#endif
