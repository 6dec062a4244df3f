/* Freezing and thawing: moving a continuation's frames from a carrier's stack to the heap, and back.
 *
 * Frozen frames are ordinary objects, so a collector needs to know nothing about them. A StackChunk has a long[] with
 * the frames' words, and an Object[] with every reference that the frames' maps name, stored through the barriers.
 * The arrays outlive a thaw, emptied, and serve the next freeze if they fit. */
#ifndef VM_RUNTIME_STACK_CHUNK_H
#define VM_RUNTIME_STACK_CHUNK_H

#include "vm/base/vector.h"
#include "vm/code/frames.h"

/* The instruction at which the top frame stopped, and which a thaw completes. */
enum suspension { SUSPENDED_IN_NATIVE, SUSPENDED_AT_LOCK };

/* What a continuation is waiting for. */
struct suspension_cause {
    enum suspension instruction;
    struct waiter *waiter; /* its place in a monitor's queues, or NULL */
};

/* A slice is the frames above the innermost call from C. This is what one walk finds out about it. Each carrier keeps
 * one, so that a switch allocates no memory. It stays true across a safepoint, as it holds no reference that is read.
 */
struct slice {
    union value *start, *end;         /* from the lowest frame's header to past the top frame's slots */
    struct frame_anchor marker;       /* the frame under it */
    VECTOR(uint32_t) reference_slots; /* those that hold an object, counted down from `end` */
    VECTOR(struct class *) classes;   /* the unloadable ones whose methods it runs */
    VECTOR(narrow_ref) values;        /* references on their way to or from the heap */
};

/* Returns the frame from which C called the slice. */
struct frame_anchor slice_survey(struct slice *slice, struct frame_anchor top);
void slice_free(struct slice *slice);

/* Gives the continuation a chunk with room for the slice and for the thread's light locks. False if the heap is full.
 */
bool chunk_reserve(struct thread *self, struct handle continuation, const struct slice *slice);
/* Copies the slice into a chunk that has room, and pops it. `locks` go with the frames, and are left empty. */
void chunk_freeze(struct thread *thread, struct object *chunk, struct slice *slice, struct lock_stack *locks,
                  struct suspension_cause cause);

/* Only a thread that has claimed a chunk may look into it: the one that resumes it, or one that takes its stack trace.
 * The claim is false if the chunk is empty. The holder reaches no safepoint until it releases or thaws the chunk. */
bool chunk_claim(struct object *chunk);
void chunk_release(struct object *chunk);

size_t chunk_size_slots(const struct object *chunk);
struct suspension_cause chunk_cause(struct mutator *mutator, struct object *chunk);
/* Copies the frames to `start`, and adds the chunk's locks to `locks`. Returns the top frame. */
struct frame_anchor chunk_copy(struct mutator *mutator, struct object *chunk, union value *start,
                               struct lock_stack *locks);
/* The same onto the thread's own stack, where the frames are then the innermost. The chunk is left empty. */
void chunk_thaw(struct thread *thread, struct object *chunk, struct slice *scratch, union value *start);

#endif
