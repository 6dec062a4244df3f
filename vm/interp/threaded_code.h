/* A method as the interpreter runs it: its ops, each of which starts with the address of its handler, and their tables.
 * It lives as long as the method's class. */
#ifndef VM_INTERP_THREADED_CODE_H
#define VM_INTERP_THREADED_CODE_H

#include "vm/code/frames.h"
#include "vm/interp/ops.h"

/* One entry of the list that an exception thrown at a site is matched against. */
struct catch_clause {
    uint32_t offset_bytes; /* of the handler; 0 ends the list */
    uint16_t catch_type;   /* a pool index; 0 catches all */
    uint16_t handler_bci;
};

/* Where a frame of the method's earlier code can carry on. Loops have the same order in all of its code. */
struct loop_entry {
    uint32_t offset_bytes;
    bool is_counted; /* it starts with count_loop */
};

/* Where a deoptimised frame carries on, for one instruction of the translation. */
struct resume_point {
    uint32_t start_bytes, end_bytes; /* of its ops */
    uint16_t carried[CARRIER_LIMIT]; /* the slots whose values the ops at the start expect in the carriers */
};

enum tier {
    TIER_FIRST,     /* quick to make; it resolves what it meets, and counts calls and loops */
    TIER_PROFILING, /* fills in the profile for the compiler */
    TIER_HOT,       /* as fast as the interpreter can be */
};

struct threaded_code {
    struct code code;
    const struct catch_clause *catches;
    const struct loop_entry *loops;
    const struct resume_point *resume_points; /* in profiling code alone */
    uint32_t loop_count;
    uint8_t tier;       /* enum tier */
    uint8_t generation; /* how many times hot code has been made for the method, with this */
    uint64_t ops[];
};

ALWAYS_INLINE const struct threaded_code *threaded_code_of(const struct code *code) {
    return CONTAINER_OF(code, const struct threaded_code, code);
}

ALWAYS_INLINE const struct op *code_first_op(const struct code *code) {
    return (const struct op *)threaded_code_of(code)->ops;
}

/* Of an interpreted frame. */
ALWAYS_INLINE const struct threaded_code *running_code(union value *slots) {
    return threaded_code_of(frame_header(slots)->code);
}

static inline struct frame_anchor caller_of(union value *slots) {
    return frame_caller((struct frame_anchor){.slots = slots, .pc = NULL});
}

/* Code of no method, whose one handler is `first`. It lasts for ever. */
const struct code *threaded_stub_new(handler *first);

#endif
