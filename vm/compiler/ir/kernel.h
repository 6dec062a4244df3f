/* What a `vector_loop` node does on each turn of the loop that it stands for. The machine runs each step for several
 * turns at once, one in each lane of a vector, before it goes on to the next step.
 *
 * The node's inputs are the number of turns, which is a multiple of the granule; then an array and an index for each
 * stream of elements; then the values that are the same on all turns. It reaches no safepoint, and no vector outlives
 * it, so the register allocator knows nothing of vectors. A `vector_total` follows it for each total. */
#ifndef VM_COMPILER_IR_KERNEL_H
#define VM_COMPILER_IR_KERNEL_H

#include "vm/compiler/ir/graph.h"

enum { KERNEL_MAX_STEPS = 96, KERNEL_MAX_STREAMS = 8, KERNEL_MAX_TOTALS = 3 };
/* Further operations. */
enum { OPERATION_MIN = OPERATION_LIMIT, OPERATION_MAX, KERNEL_OPERATION_LIMIT };

enum step_kind {
    STEP_UNIFORM,    /* the uniform value that `source` numbers */
    STEP_TOTAL,      /* a reduction by `variant`, kept apart in each lane, where it starts as that uniform value */
    STEP_TURN,       /* the number of the turn, from 0 */
    STEP_LOAD,       /* the turn's element of stream `source`, at `offset_bytes`; an integer may be widened */
    STEP_STORE,      /* value: the same, and an integer may be narrowed */
    STEP_ACCUMULATE, /* total, value: that becomes the total */
    STEP_ARITHMETIC, /* a, b: the operation `variant`. A shift's distance is in range, and of the same type. */
    STEP_CONVERT,    /* number */
    STEP_FUNCTION,   /* up to three numbers: the function `variant` */
    STEP_SELECT,     /* left, right, a, b: a if the relation `variant` holds, else b */
};

struct kernel_step {
    uint8_t kind;
    uint8_t type; /* of its lanes, which may be bytes or shorts if only those bits of an int matter */
    uint8_t variant, input_count;
    uint8_t inputs[4]; /* earlier steps */
    uint8_t source;
    int32_t offset_bytes;
    int8_t reg; /* the machine's */
};

struct kernel {
    struct kernel_step steps[KERNEL_MAX_STEPS];
    uint8_t stream_types[KERNEL_MAX_STREAMS];
    unsigned step_count, stream_count, total_count;
    /* The machine's choices. */
    unsigned lane_count; /* the most turns that it runs at once */
    unsigned granule;    /* a power of two */
    uint32_t registers;  /* all that it uses */
};

static inline uint32_t kernel_stream_input(unsigned stream) {
    return 1 + 2 * stream;
}

static inline uint32_t kernel_uniform_input(const struct kernel *kernel, unsigned uniform) {
    return kernel_stream_input(kernel->stream_count) + uniform;
}

#endif
