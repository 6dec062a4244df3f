/* Frames in a compact form that holds no address of a stack: a run of words, and apart from it a run of references.
 * Both start with the innermost frame, so some frames can be taken off the front and others put there.
 *
 * A frame's words are its pc and size, its code unless it is compiled, and the slots in use that are not references.
 * Its references are the slots that its map names, and then the mirrors that keep its classes loaded. */
#ifndef VM_RUNTIME_PACKED_FRAMES_H
#define VM_RUNTIME_PACKED_FRAMES_H

#include "vm/code/frames.h"

/* A position in both runs. */
struct packed_frames {
    uint64_t *words;
    narrow_ref *references;
};

/* Packs the frames from `top` down to the nearest mark of a call from C, and returns the mark. `callee` is where the
 * callee of `top` has its slots, or its `frame_end` if it has none. `out` is moved past the frames. Each run needs room
 * for as many items as there are slots from the mark to `callee`. */
struct frame_anchor frames_pack(struct frame_anchor top, union value *callee, struct packed_frames *out,
                                size_t *frame_count);

/* Where the slots of a callee could start. */
static inline union value *frame_end(struct frame_anchor frame) {
    return frame.slots + frame_code(frame)->frame_slots + FRAME_HEADER_SLOTS;
}

/* Calls `code_note_frozen` for each compiled frame in a run of words, and for any number that looks like one. */
void frames_note_code(const uint64_t *words, size_t count);

struct unpacking {
    struct mutator *mutator;
    struct object *references; /* the array that `next` points into */
    bool takes_references;     /* they are cleared in it */
    struct packed_frames next;
    const uint64_t *words_end;
    union value *callee; /* where the next frame's callee has its slots, or its `frame_end` if it has none */
};

/* Rebuilds at least one frame and at most `max_count`, and returns the innermost. The outermost returns to `mark`. */
struct frame_anchor frames_unpack(struct unpacking *unpacking, size_t max_count, struct frame_anchor mark);

#endif
