/* Intrinsics for the checksums of java.util.zip, on ISA-L. They do not poll. */
#ifndef VM_INTERP_STEPS_CHECKSUM_INTRINSICS_H
#define VM_INTERP_STEPS_CHECKSUM_INTRINSICS_H

#include "vm/interp/steps/array_intrinsics.h"

#include <isa-l/crc.h>

/* CRC32 takes (crc, bytes, start, count). As in zlib, its running value is the checksum so far. */
STEP(crc32_array) {
    OBJECT_ARGUMENT(array, 1);
    REQUIRE(array_has_range(array, ARGUMENT(2).i, ARGUMENT(3).i));
    return give_i(m, crc32_gzip_refl(ARGUMENT(0).i, bytes_of(array) + ARGUMENT(2).i, ARGUMENT(3).i));
}

STEP(crc32_memory) {
    REQUIRE(ARGUMENT(1).j != 0);
    return give_i(m, crc32_gzip_refl(ARGUMENT(0).i, (uint8_t *)ARGUMENT(1).j + ARGUMENT(2).i, ARGUMENT(3).i));
}

/* CRC32C takes (crc, bytes, start, end). The class inverts its running value itself, and crc32_iscsi does not. */
ALWAYS_INLINE handler *give_crc32c(struct machine *m, uint8_t *bytes) {
    return give_i(m, crc32_iscsi(bytes + ARGUMENT(2).i, ARGUMENT(3).i - ARGUMENT(2).i, ARGUMENT(0).i));
}

STEP(crc32c_array) {
    OBJECT_ARGUMENT(array, 1);
    REQUIRE(array_has_range(array, ARGUMENT(2).i, ARGUMENT(3).i - ARGUMENT(2).i));
    return give_crc32c(m, bytes_of(array));
}

STEP(crc32c_memory) {
    return give_crc32c(m, (uint8_t *)ARGUMENT(1).j);
}

#endif
