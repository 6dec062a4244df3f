/* The binder makes threaded code from a translation.
 *
 *     lower.c      chooses the ops for each instruction, with lower_members.c and lower_calls.c
 *     optimize.c   lays out the blocks
 *     selection.c  picks handlers
 *     assemble.c   writes the code with its tables
 */
#ifndef VM_INTERP_BINDER_BINDER_H
#define VM_INTERP_BINDER_BINDER_H

#include "vm/code/profile.h"
#include "vm/interp/threaded_code.h"
#include "vm/translate/translation.h"

struct binding_plan {
    enum tier tier;
    unsigned generation;
    int32_t countdown;                    /* that its counters start from */
    struct profile *profile;              /* for profiling code */
    const struct threaded_code *previous; /* for hot code: what it replaces */
};

void binder_initialize(void);
const struct code *bind_translation(struct translation *translation, const struct binding_plan *plan);

#endif
