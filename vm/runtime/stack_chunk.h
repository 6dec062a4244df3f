/* Freezing and thawing: moving a continuation's frames from a carrier's stack to the heap, and back.
 *
 * Frozen frames are ordinary objects, so a collector needs to know nothing about them. A StackChunk has a long[] and an
 * Object[], which hold the two runs of packed_frames.h. Every reference goes in and out through the barriers.
 * A thaw takes only the innermost few frames, and the next freeze puts frames in front of those that are left. So a
 * switch costs the same however deep the stack is, and allocates nothing while the arrays fit. */
#ifndef VM_RUNTIME_STACK_CHUNK_H
#define VM_RUNTIME_STACK_CHUNK_H

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/runtime/packed_frames.h"

/* Where the innermost frozen frame has stopped. */
enum suspension { SUSPENDED_IN_NATIVE, SUSPENDED_AT_LOCK, SUSPENDED_IN_CALL, SUSPENDED_STILL };

/* What a continuation is waiting for. */
struct suspension_cause {
    struct waiter *waiter; /* its place in a monitor's queues, or NULL */
    enum suspension instruction;
    uint8_t thaw_frames; /* how many frames it is likely to need when it is resumed */
};

/* The frames above the innermost call from C, packed. Good until the next safepoint. Each carrier keeps one. */
struct slice {
    struct packed_frames start, end;
    struct frame_anchor top;
    union value *callee; /* as for `frames_pack` */
    size_t frame_count;
    size_t capacity;          /* of each run */
    struct frame_anchor mark; /* under the frames */
};

/* Packs the frames from its `top` down. They lie above `floor`. */
void slice_pack(struct slice *slice, const union value *floor);
void slice_free(struct slice *slice);

/* One of a chunk's arrays, and the field that counts its used elements. */
struct run {
    struct object *array; /* may be NULL before the first freeze */
    uint32_t *count;
};

/* A StackChunk and its arrays, read once for all the steps of a switch. Good until the next safepoint. */
struct chunk {
    struct object *object;
    struct run words, references;
};

ALWAYS_INLINE struct chunk chunk_open(struct mutator *mutator, struct object *object) {
    return (struct chunk){object,
                          {field_load_ref(mutator, object, known.stack_chunk_words_offset),
                           &FIELD_AT(uint32_t, object, known.stack_chunk_word_count_offset)},
                          {field_load_ref(mutator, object, known.stack_chunk_references_offset),
                           &FIELD_AT(uint32_t, object, known.stack_chunk_reference_count_offset)}};
}

/* Its `object` is NULL if the continuation has never yielded. */
ALWAYS_INLINE struct chunk chunk_of(struct mutator *mutator, struct object *continuation) {
    struct object *object = field_load_ref(mutator, continuation, known.continuation_tail_offset);
    return object == NULL ? (struct chunk){NULL} : chunk_open(mutator, object);
}

/* Whether it has room for the slice and those light locks, and not far too much. */
bool chunk_fits(const struct chunk *chunk, const struct slice *slice, const struct lock_stack *locks);
/* Gives the continuation a chunk that fits, and packs the slice again. False if the heap is full. */
bool chunk_resize(struct thread *self, struct handle continuation, struct slice *slice);
/* Adds the slice to a chunk that has room, and pops its frames. `locks` go with them, and are left empty. */
void chunk_freeze(struct thread *thread, const struct chunk *chunk, const struct slice *slice, struct lock_stack *locks,
                  struct suspension_cause cause);

/* The chunk of an unmounted continuation is claimed by the thread that resumes it, or that takes its stack trace. The
 * claim is false if it is mounted. The holder reaches no safepoint until it releases or mounts the chunk. */
bool chunk_claim(struct object *object);
/* A claim takes a locked instruction, so a resumption makes one only once some thread has begun to look at frozen
 * frames. That thread calls `chunks_expect_readers` first. */
void chunk_claim_to_resume(struct object *object);
void chunks_expect_readers(struct thread *self);
void chunk_release(struct object *object);
struct suspension_cause chunk_cause(const struct chunk *chunk);
/* Adds the chunk's locks to the thread's. The chunk is then the thread's alone, until the next freeze. */
void chunk_mount(struct thread *thread, const struct chunk *chunk);

/* Marks the compiled code of its frames as frozen. With the world stopped. */
void chunk_note_code(struct mutator *mutator, struct object *object);

static inline bool chunk_is_empty(const struct chunk *chunk) {
    return *chunk->words.count == 0;
}

/* How far the frames reach from the mark under them: to the innermost one's callee, or its `frame_end`. */
static inline size_t chunk_depth_slots(const struct chunk *chunk) {
    return FIELD_AT(uint32_t, chunk->object, known.stack_chunk_depth_offset);
}

/* Moves the innermost frames of a mounted chunk to the stack, and returns the top one. They are as far from the mark as
 * when they were frozen, so those that are left have room in between. */
struct frame_anchor chunk_thaw(struct mutator *mutator, const struct chunk *chunk, size_t max_count,
                               struct frame_anchor mark);
/* The same for all its frames, but the chunk keeps them. `locks` is NULL if it is mounted, and else receives its locks.
 */
struct frame_anchor chunk_copy(struct mutator *mutator, const struct chunk *chunk, struct frame_anchor mark,
                               struct lock_stack *locks);

#endif
