/* Which frames and locks are a Java thread's. A system thread's stack has those of a platform thread, and above them
 * perhaps those of a virtual thread; an unmounted one's are in the heap. The system thread is the caller, or is stopped
 * or held. */
#ifndef VM_RUNTIME_THREAD_VIEW_H
#define VM_RUNTIME_THREAD_VIEW_H

#include "vm/runtime/continuation.h"

/* The frames above the entry, or all of them if it is NULL. */
static inline struct frame_cursor frames_above(const struct thread *thread, const struct continuation_entry *entry) {
    return (struct frame_cursor){.next = thread->stack.anchor, .floor = entry == NULL ? NULL : entry->caller.slots};
}

/* The frames and locks of one Java thread. */
struct thread_view {
    struct frame_cursor frames;
    const struct lock_stack *locks;
};

/* Of Thread.currentThread(): a virtual thread does not see its carrier's frames. */
struct thread_view view_of_current_thread(const struct thread *thread);
/* Of the platform thread, without those of a virtual thread that it carries. */
struct thread_view view_of_platform_thread(const struct thread *thread);

/* A copy of frozen frames, off the heap. Its references, and its code, are good until the next safepoint. */
struct frozen_view {
    struct thread_view view;
    struct lock_stack locks;
    union value *slots;     /* for free(); NULL if there are no frames */
    struct object *awaited; /* the object whose monitor it is entering or waiting on, or NULL */
};

/* False, with a view of no frames, if the continuation is not frozen. `owner` is what its monitors know it by. The
 * caller has called `chunks_expect_readers`. */
bool view_of_frozen(struct mutator *mutator, struct object *continuation, lock_owner owner, struct frozen_view *frozen);

#endif
