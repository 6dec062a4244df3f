/* What the compiler knows of a downcall, so that its code can make one without the native method. There are two ways.
 *
 * It can write the call's image (natives/foreign/convention.h) where a callee's slots would be, and pass that on.
 *
 * A downcall that is linked as critical reaches no safepoint, so it can be made as an intrinsic is called. The C
 * function's integer arguments go in the first of five words and its floating ones in the last, backwards, and the
 * function's address in a sixth. That way one routine serves every signature of at most five arguments. */
#ifndef VM_INTRINSICS_COMPILED_DOWNCALLS_H
#define VM_INTRINSICS_COMPILED_DOWNCALLS_H

#include "vm/thread/thread.h"

enum { CRITICAL_FUNCTION_WORD = 5, CRITICAL_UNUSED_WORD };

typedef uint64_t image_caller(narrow_ref entry_point, struct thread *self, uint64_t *image);
typedef uint64_t critical_caller(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t function);

/* The start of a downcall's plan. A caller is NULL if the call cannot be made its way. The words say where each
 * argument of linkToNative goes. */
struct compiled_downcall {
    image_caller *image_caller;
    const uint16_t *image_words;
    critical_caller *critical_caller;
    /* A pointer may be two arguments with one word: an array or null, and then an offset. */
    uint8_t critical_words[2 * (CRITICAL_UNUSED_WORD + 1)];
};

/* By the kind of the function's result. */
critical_caller critical_call_for_integer, critical_call_for_floating;
uint64_t critical_address(uint64_t array, uint64_t offset_bytes);

#endif
