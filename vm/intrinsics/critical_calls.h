/* A downcall that is linked as critical reaches no safepoint, so compiled code can make it as it calls an intrinsic.
 * The C function's integer arguments go in the first of five words and its floating ones in the last, backwards, and
 * the function's address in a sixth. That way one routine serves every signature of at most five arguments. */
#ifndef VM_INTRINSICS_CRITICAL_CALLS_H
#define VM_INTRINSICS_CRITICAL_CALLS_H

#include "vm/model/value.h"

enum { CRITICAL_FUNCTION_WORD = 5, CRITICAL_UNUSED_WORD };

typedef uint64_t critical_caller(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t function);

/* The start of a downcall's plan. */
struct critical_call {
    critical_caller *caller; /* NULL if the call cannot be made this way */
    /* For each argument of linkToNative. A pointer may be two with one word: an array or null, and then an offset. */
    uint8_t words[2 * (CRITICAL_UNUSED_WORD + 1)];
};

/* By the kind of the function's result. */
critical_caller critical_call_for_integer, critical_call_for_floating;
uint64_t critical_address(uint64_t array, uint64_t offset_bytes);

#endif
