/* A function for each intrinsic. */
#include "vm/intrinsics/bodies.h"

#include "vm/intrinsics/processor.h"

#include <sys/platform/x86.h>

struct processor processor;
static bool are_on;

void intrinsics_turn_on(bool is_wanted) {
    are_on = is_wanted && !(heap_barriers.kinds & BARRIER_CALL_READ);
    processor.has_avx2 = CPU_FEATURE_ACTIVE(AVX2);
    processor.has_sha = CPU_FEATURE_ACTIVE(SHA);
    processor.has_aes = CPU_FEATURE_ACTIVE(AES) && CPU_FEATURE_ACTIVE(PCLMULQDQ);
    processor.has_wide_aes = processor.has_aes && processor.has_avx2 && CPU_FEATURE_ACTIVE(VAES);
}

bool intrinsics_are_on(void) {
    return are_on;
}

#define AS_FUNCTION(unused, id, ...) static DEFINE_INTRINSIC_FUNCTION(run_##id, intrinsic_##id)
INTRINSICS(AS_FUNCTION, )

#define AS_ENTRY(unused, id, ...) [INTRINSIC_##id] = run_##id,
intrinsic_function *const intrinsic_functions[INTRINSIC_LIMIT] = {INTRINSICS(AS_ENTRY, )};
