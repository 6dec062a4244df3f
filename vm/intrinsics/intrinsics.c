/* A function for each intrinsic. */
#include "vm/intrinsics/bodies.h"

static bool are_on;

void intrinsics_turn_on(bool is_wanted) {
    are_on = is_wanted && !(heap_barriers.kinds & BARRIER_CALL_READ);
}

bool intrinsics_are_on(void) {
    return are_on;
}

#define AS_FUNCTION(unused, id, ...)                                                                                  \
    static struct intrinsic_result run_##id(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f) { \
        return intrinsic_##id((struct intrinsic_call){thread_current(), {{a}, {b}, {c}, {d}, {e}, {f}}});             \
    }
INTRINSICS(AS_FUNCTION, )

#define AS_ENTRY(unused, id, ...) [INTRINSIC_##id] = run_##id,
intrinsic_function *const intrinsic_functions[INTRINSIC_LIMIT] = {INTRINSICS(AS_ENTRY, )};
