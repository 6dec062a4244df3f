/* Liveness: the slots whose values some path still reads. Compiled code keeps only those. */
#ifndef VM_TRANSLATE_LIVENESS_H
#define VM_TRANSLATE_LIVENESS_H

#include "vm/translate/translation.h"

struct live_slots {
    uint32_t words; /* of each set */
    /* By instruction: what is live before it, and what must be kept while it runs, for its successors or handlers. */
    uint32_t *before, *during;
};

/* With `keeps_locals`, a local is also live wherever the interpreter holds a reference in it. */
struct live_slots find_live_slots(struct translation *translation, bool keeps_locals);

static inline const uint32_t *live_before(const struct live_slots *live, uint32_t insn) {
    return &live->before[(size_t)insn * live->words];
}

static inline const uint32_t *live_during(const struct live_slots *live, uint32_t insn) {
    return &live->during[(size_t)insn * live->words];
}

#endif
