/* Java frames, and walking them. Interpreted and compiled frames share one stack. A frame is a header and then its
 * slots, the arguments first. Frames find each other by distance and never by address, so a run of them can be copied
 * to another place. A stack may be walked by its own thread, or by anyone while that thread is stopped. */
#ifndef VM_CODE_FRAMES_H
#define VM_CODE_FRAMES_H

#include "vm/code/cache.h"
#include "vm/code/code.h"
#include "vm/thread/thread.h"

/* An interpreted method returns to `return_op`, and a compiled one to `return_address`. When the caller is of the other
 * kind, that field holds an adapter, which changes engines and then returns to the other field. So a compiled call of a
 * compiled method writes only `return_address`. */
struct frame_header {
    const char *return_op;    /* just past an interpreted caller's call */
    ptrdiff_t distance_bytes; /* back to that caller's slots; 0 with the adapter */
    const struct code *code;  /* of an interpreted frame; NULL in the empty frame that marks a call from C */
    union {
        const char *return_address; /* just past a compiled caller's call */
        struct frame_gap *gap;      /* in such a mark; usually NULL */
    };
};

/* Room between a mark and the frame that returns to it, for the outer frames of a continuation that are still in the
 * heap. They are no roots, but `frames_next` shows them. `fill` writes a copy there, and returns the innermost. */
struct frame_gap {
    struct frame_anchor (*fill)(struct frame_gap *gap);
};

enum { FRAME_HEADER_SLOTS = sizeof(struct frame_header) / sizeof(union value) };

/* The two adapters; NULL without a compiler. */
extern const char *frame_return_to_compiled, *frame_return_to_interpreter;

ALWAYS_INLINE struct frame_header *frame_header(union value *slots) {
    return (struct frame_header *)slots - 1;
}

static inline bool frame_is_compiled(struct frame_anchor frame) {
    return code_cache_contains(frame.pc);
}

/* NULL for the frame that marks a call from C. */
static inline const struct code *frame_code(struct frame_anchor frame) {
    return frame_is_compiled(frame) ? code_cache_find(frame.pc) : frame_header(frame.slots)->code;
}

static inline bool frame_has_compiled_caller(struct frame_anchor frame) {
    const struct frame_header *header = frame_header(frame.slots);
    return frame_is_compiled(frame) ? header->return_address != frame_return_to_interpreter
                                    : header->return_op == frame_return_to_compiled;
}

/* The caller's pc is inside its call instruction, so that it finds the call's site. */
static inline struct frame_anchor frame_caller(struct frame_anchor frame) {
    const struct frame_header *header = frame_header(frame.slots);
    bool is_from_compiled = frame_has_compiled_caller(frame);
    const char *pc = (is_from_compiled ? header->return_address : header->return_op) - 1;
    if (is_from_compiled)
        return (struct frame_anchor){frame.slots - code_cache_find(pc)->callee_distance_slots, pc};
    if (header->distance_bytes == 0) /* the stack's first frame */
        return (struct frame_anchor){NULL, NULL};
    return (struct frame_anchor){(union value *)((char *)frame.slots - header->distance_bytes), pc};
}

/* Writes the header of an interpreted frame whose caller is interpreted, or of a mark for a call from C. A mark never
 * returns, so the frame below it may be of either kind. */
static inline void frame_link(union value *slots, struct frame_anchor caller, const struct code *code) {
    *frame_header(slots) = (struct frame_header){
        .return_op = (const char *)((uintptr_t)caller.pc + 1),
        .distance_bytes = caller.slots == NULL ? 0 : (char *)slots - (char *)caller.slots,
        .code = code,
    };
}

/* The same for a call between frames of any kinds. */
static inline void frame_link_call(struct frame_anchor callee, const struct code *code, struct frame_anchor caller) {
    bool is_from_compiled = frame_is_compiled(caller);
    *frame_header(callee.slots) = (struct frame_header){
        .return_op = is_from_compiled ? frame_return_to_compiled : caller.pc + 1,
        .distance_bytes = is_from_compiled ? 0 : (char *)callee.slots - (char *)caller.slots,
        .code = code,
        .return_address = is_from_compiled ? caller.pc + 1 : frame_return_to_interpreter,
    };
}

/* Sees inlined methods as frames of their own. A copy stays good while those frames are on the stack.
 *     for (struct frame_cursor frame = frames_begin(thread); frames_next(&frame);) */
struct frame_cursor {
    struct method *method;
    uint32_t bci;             /* 0 in a native method */
    const union value *slots; /* of the frame that it runs in; if that is interpreted, its arguments come first */
    struct frame_anchor next;
    const union value *floor; /* the walk ends before the frame that has these slots; NULL for none */
    struct frame_gap *gap;    /* the last one that it has entered */
    const struct code *code;
    const struct site *site;
    uint32_t scope;
};

struct frame_cursor frames_begin(const struct thread *thread);
bool frames_next(struct frame_cursor *cursor); /* towards the callers; false at the end */

/* Stands for the object that a synchronized method has locked. */
enum { LOCAL_METHOD_LOCK = -1 };

/* The root that holds that local of the bytecode; NULL if the frame keeps no reference there. Slow. */
const narrow_ref *frame_root_of(const struct frame_cursor *cursor, int32_t local);
/* The slot of an interpreted frame that holds the local. The translator, which decides that, sets this. */
extern uint32_t (*frame_slot_of_local)(struct method *method, int32_t local);

/* Visits each slot that holds a live reference or null, from the first, and gives `keep`, unless that is NULL, each
 * unloadable class that has a method running. */
ALWAYS_INLINE void frame_visit_roots(struct frame_anchor frame, const struct code *code, const struct site *site,
                                     slot_visitor *visit, void (*keep)(void *context, struct class *class),
                                     void *context) {
    const uint32_t *map = code_map_of(code, site);
    for (uint32_t word = 0; word < code->map_words; word++)
        for (uint32_t bits = map[word]; bits != 0; bits &= bits - 1)
            visit(context, &frame.slots[word * 32 + __builtin_ctz(bits)].ref);
    /* The method's class in turn keeps those whose methods are inlined. */
    if (code->method->holder->is_unloadable && keep != NULL)
        keep(context, code->method->holder);
}

/* The same for all the frames of a stack. */
void frames_visit_roots(const struct thread *thread, slot_visitor *visit,
                        void (*keep)(void *context, struct class *class), void *context);

#endif
