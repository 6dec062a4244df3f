/* The intrinsics' bodies, one for both engines. vm/library/rows/intrinsics.h lists the methods that have one. */
#ifndef VM_INTRINSICS_INTRINSICS_H
#define VM_INTRINSICS_INTRINSICS_H

#include "vm/library/intrinsics.h"

enum { INTRINSIC_MAX_ARGUMENTS = 6 };

/* Returned in two registers. */
struct intrinsic_result {
    uint64_t bits;
    uint64_t is_done; /* 0 if it declined */
};

/* A body as a function that compiled code can call. Each argument is a `union value`; if they leave the last
 * parameter free, that is the thread. */
typedef struct intrinsic_result intrinsic_function(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

extern intrinsic_function *const intrinsic_functions[INTRINSIC_LIMIT];

/* Once the collector has declared its barriers. They stay off under BARRIER_CALL_READ, which the bodies do not run. */
void intrinsics_turn_on(bool is_wanted);
bool intrinsics_are_on(void);

#endif
