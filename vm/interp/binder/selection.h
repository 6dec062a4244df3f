/* Picking each op's handler. */
#ifndef VM_INTERP_BINDER_SELECTION_H
#define VM_INTERP_BINDER_SELECTION_H

#include "vm/interp/binder/draft.h"

/* For each carrier, the slot that it is known to equal; a number past the frame's end if there is none. */
struct carried {
    uint16_t slots[CARRIER_LIMIT];
};

struct choice {
    struct carried carried; /* as the op starts */
    uint8_t form;
};

void selection_initialize(bool use_fusion);
/* Sets the handlers, and returns what was chosen for each op. */
const struct choice *select_handlers(struct draft *draft);

#endif
