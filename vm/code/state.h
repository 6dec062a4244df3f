/* Frame states. One compiled frame stands for a chain of interpreter frames: its own method's, and those of the methods
 * inlined at the place where it has stopped. Each site of compiled code has a state, which says where those frames
 * would resume and where the values of their live slots are. Deoptimisation builds the frames from it.
 *
 * A state is a run of entries. For each frame, from the innermost out, there is a head and then its values. After the
 * frames come the objects that escape analysis removed, each a head and then its fields, and last a head of zeroes. */
#ifndef VM_CODE_STATE_H
#define VM_CODE_STATE_H

#include <stdbool.h>
#include <stdint.h>

enum place_kind {
    PLACE_SLOT,    /* of the compiled frame; registers are saved in slots too */
    PLACE_NUMBER,  /* the code's table of numbers */
    PLACE_OBJECT,  /* the code's table of constant objects */
    PLACE_VIRTUAL, /* the state's removed objects */
};

enum { PLACE_INDEX_BITS = 13, PLACE_INDEX_LIMIT = 1 << PLACE_INDEX_BITS };

struct place {
    uint16_t kind : 2; /* enum place_kind */
    uint16_t is_reference : 1;
    uint16_t index : PLACE_INDEX_BITS;
};

struct state_entry {
    union {
        struct {
            uint16_t insn, value_count;
        } frame; /* `insn` is a position in the method's translation */
        struct {
            uint16_t shape, value_count;
        } object; /* `shape` is a position in the code's table of shapes, counted from 1 */
        struct {
            uint16_t target; /* a slot of the interpreter's frame, or a field's position in the shape */
            struct place place;
        } value;
    };
};

/* The head that follows a head's values. */
static inline const struct state_entry *state_next_head(const struct state_entry *head) {
    return head + 1 + head->frame.value_count;
}

#endif
