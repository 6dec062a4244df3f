/* The basic blocks of a method's bytecode. A subroutine's blocks are copied for each chain of `jsr`s that reaches them,
 * so that `ret` becomes a plain jump and a slot never holds a reference on one path into a block and something else on
 * another. */
#ifndef VM_TRANSLATE_BLOCKS_H
#define VM_TRANSLATE_BLOCKS_H

#include "vm/base/vector.h"
#include "vm/classfile/classfile.h"
#include "vm/classfile/opcodes.h"

struct source_block {
    uint32_t start_bci, end_bci;
    uint32_t context; /* the subroutine call that it belongs to; 0 outside any */
    uint32_t block;   /* of the translation, that it becomes; 0 until something jumps to it */
    uint32_t landing; /* the block of the translation where an exception enters it, or 0 */
    uint32_t depth;   /* of the operand stack on entry */
    const uint8_t *stack_types;
    bool is_loop_head, is_done;
};

struct subroutine_call {
    uint32_t outer, subroutine_bci, return_bci;
};

enum local_use { LOCAL_READ = 1, LOCAL_WRITTEN = 2, LOCAL_HOLDS_REFERENCE = 4 };

struct block_graph {
    VECTOR(struct source_block) blocks;
    VECTOR(struct subroutine_call) contexts;
    uint32_t blocks_per_context; /* each context has a copy of every block, in the same order */
    uint16_t *block_numbers;     /* by bytecode index, where a block starts */
    uint8_t *local_uses;         /* enum local_use, by local */
};

void blocks_find(struct block_graph *graph, const struct method_info *method, struct arena *arena);
void blocks_free(struct block_graph *graph);

static inline uint32_t block_at(const struct block_graph *graph, uint32_t context, uint32_t bci) {
    return context * graph->blocks_per_context + graph->block_numbers[bci];
}

/* The context that a `jsr` enters. It may add blocks; returns 0 if there would be too many. */
uint32_t subroutine_enter(struct block_graph *graph, uint32_t context, uint32_t subroutine_bci, uint32_t return_bci);
/* The call that `ret` of that local returns from; NULL if there is none. */
const struct subroutine_call *subroutine_leave(const struct block_graph *graph, const struct method_info *method,
                                               uint32_t context, uint32_t local);

#endif
