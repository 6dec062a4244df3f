/* -XX:TranslatorTally: counts how often each run of ops executes, for choosing the fused handlers. */
#ifndef VM_INTERP_BINDER_TALLY_H
#define VM_INTERP_BINDER_TALLY_H

#include "vm/interp/binder/selection.h"

/* All of these do nothing without the flag. */
void tally_initialize(void);
void tally_insert_counters(struct draft *draft);
void tally_describe(const struct draft *draft, const struct choice *choices, const uint32_t *offsets,
                    const struct code *code);

#endif
