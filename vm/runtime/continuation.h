/* jdk.internal.vm.Continuation, on which the library builds virtual threads. A continuation is *mounted* while its
 * frames are on a carrier's stack, above the frame of the native method that entered it. To yield is to freeze those
 * frames into the heap (stack_chunk.h) and return from that method. It is *pinned*, and cannot yield, while a C frame
 * lies among its own or while the library forbids it. */
#ifndef VM_RUNTIME_CONTINUATION_H
#define VM_RUNTIME_CONTINUATION_H

#include "vm/runtime/stack_chunk.h"

/* A mounted continuation, in the C frame of `continuation_enter`. */
struct continuation_entry {
    struct continuation_entry *outer;
    struct frame_anchor caller; /* the native method's frame, whose first argument is the Continuation */
    bool is_virtual_thread;
    uint32_t pin_count;
    uint32_t hold_count;           /* of the locks that were held when it was entered */
    struct lock_stack outer_locks; /* the carrier's, set aside for a virtual thread's; none of them is light */

    /* For the frames that a thaw has left in the chunk. */
    bool has_gap;
    struct frame_gap gap;
    struct thread *carrier;
    struct frame_anchor mark;
    size_t returned_frames;      /* how many have been thawed for returns into the gap */
    union value *callee, result; /* where the frame was that has returned into the gap, and what it returned */
};

/* As Continuation.pinnedReason numbers them. */
enum pin_reason { NOT_PINNED, PINNED_BY_LIBRARY = 2, PINNED_BY_C_FRAME, PINNED_BY_MONITOR };

/* The interpreter's way back into frozen frames: a method of no class, which calls `continuation_resume`. */
extern struct method continuation_resumer;

/* Starts the continuation that is the argument of the innermost frame, or resumes it. Returns when it ends or yields.
 */
void continuation_enter(struct thread *self, bool resumes, bool is_virtual_thread);
/* Thaws some frames of the entered continuation, above the mark. The top one is then at the anchor, perhaps with an
 * exception pending. Returns where it has stopped, or SUSPENDED_STILL if the continuation cannot go on. */
enum suspension continuation_resume(struct thread *self, struct frame_anchor mark);

/* Freezes the innermost continuation unless it is pinned, or throws OutOfMemoryError. */
enum pin_reason continuation_yield(struct thread *self);
/* Whether a slow path finds that the frame which it was called for has been frozen. It must then return to C. */
ALWAYS_INLINE bool continuation_has_left(const struct thread *thread, const union value *slots) {
    return thread->stack.anchor.slots != slots;
}

/* Unmounting a virtual thread that must wait for a monitor (JEP 491), in three steps. The first is a quick test, which
 * looks at no frame. The second may reach a safepoint, and is false if the thread must block its carrier after all.
 * The third may be left out; it cannot fail. */
bool continuation_may_unmount(const struct thread *thread);
bool continuation_prepare_to_unmount(struct thread *self);
void continuation_unmount(struct thread *thread, struct suspension_cause cause);

/* Continuation.pin and unpin, by 1 and -1. False if the count would leave its range. The library also calls them where
 * no continuation is mounted. */
ALWAYS_INLINE bool continuation_change_pins(const struct thread *thread, int change) {
    struct continuation_entry *entry = thread->stack.continuation;
    uint32_t count;
    if (entry == NULL)
        return true;
    if (__builtin_add_overflow(entry->pin_count, change, &count))
        return false;
    entry->pin_count = count;
    return true;
}

/* Why a yield to that ContinuationScope would fail. */
enum pin_reason continuation_pin_reason(struct thread *thread, const struct object *scope);

static inline struct object *continuation_of(const struct continuation_entry *entry) {
    return root_load(&entry->caller.slots[0].ref);
}

/* The innermost entry of a virtual thread, or of that ContinuationScope; NULL if there is none. The thread is the
 * caller, or is stopped or held. */
const struct continuation_entry *continuation_of_virtual_thread(const struct thread *thread);
const struct continuation_entry *continuation_in_scope(struct mutator *mutator, const struct thread *thread,
                                                       const struct object *scope);

#endif
