/* By the x86-64 System V convention, a function ignores the registers that it has no parameters for. The calls are made
 * as variadic ones, which suits either kind of function. */
#include "vm/intrinsics/compiled_downcalls.h"

#define FLOATING(word) ((union value){.bits = (word)}).d
#define ARGUMENTS a, b, c, d, e, FLOATING(e), FLOATING(d), FLOATING(c), FLOATING(b), FLOATING(a)

uint64_t critical_call_for_integer(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t function) {
    return ((uint64_t(*)(uint64_t, ...))function)(ARGUMENTS);
}

uint64_t critical_call_for_floating(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t function) {
    return ((union value){.d = ((double (*)(uint64_t, ...))function)(ARGUMENTS)}).bits;
}

uint64_t critical_address(uint64_t array, uint64_t offset_bytes) {
    return (uintptr_t)ref_decode((narrow_ref)array) + offset_bytes;
}
