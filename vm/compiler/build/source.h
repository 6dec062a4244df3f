/* What the builder needs to know of a method before it lifts it: its translation, which slots are live, and its loops.
 */
#ifndef VM_COMPILER_BUILD_SOURCE_H
#define VM_COMPILER_BUILD_SOURCE_H

#include "vm/code/profile.h"
#include "vm/translate/liveness.h"

struct source_loop {
    struct source_loop *outer;
    uint32_t header;
    uint32_t *written; /* the slots that some instruction in it writes */
};

struct source {
    struct translation translation;
    struct live_slots live;
    struct profile *profile; /* NULL if it has none */
    uint32_t slot_count;     /* with the scratch slots */
    uint32_t *order;         /* the blocks that can be reached, each after its predecessors but for back edges */
    uint32_t order_count;
    struct source_loop **loops; /* by block: the innermost that it is in */
};

/* NULL if the compiler cannot take the method: it is too large, or has a loop with two entries. */
struct source *source_new(struct method *method, bool keeps_locals);
void source_free(struct source *source);

bool source_loop_contains(const struct source *source, const struct source_loop *loop, uint32_t block);
/* The type of a slot that is live at the start of that block. */
enum type source_slot_type(struct source *source, uint32_t block, uint32_t slot);

#endif
