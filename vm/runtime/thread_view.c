/* The boundary between a platform thread's frames and a virtual thread's is the entry of the latter's continuation. */
#include "vm/runtime/thread_view.h"

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/runtime/monitor_table.h"

struct thread_view view_of_current_thread(const struct thread *thread) {
    return (struct thread_view){frames_above(thread, continuation_of_virtual_thread(thread)), &thread->locks};
}

struct thread_view view_of_platform_thread(const struct thread *thread) {
    struct thread_view view = {frames_begin(thread), &thread->locks};
    for (const struct continuation_entry *entry = thread->stack.continuation; entry != NULL; entry = entry->outer)
        if (entry->is_virtual_thread)
            view = (struct thread_view){{.next = frame_caller(entry->caller)}, &entry->outer_locks};
    return view;
}

/* The copy is laid out as on a stack, over a mark for a call from C that is the stack's first frame. */
bool view_of_frozen(struct mutator *mutator, struct object *continuation, lock_owner owner,
                    struct frozen_view *frozen) {
    *frozen = (struct frozen_view){.view.locks = &frozen->locks, .locks.owner = owner};
    struct object *tail = field_load_ref(mutator, continuation, known.continuation_tail_offset);
    if (tail == NULL || !chunk_claim(tail))
        return false;
    struct chunk chunk = chunk_open(mutator, tail);
    frozen->slots = memory_new((FRAME_HEADER_SLOTS + chunk_depth_slots(&chunk)) * sizeof *frozen->slots);
    struct frame_anchor mark = {frozen->slots + FRAME_HEADER_SLOTS, ""};
    frame_link(mark.slots, (struct frame_anchor){0}, NULL);
    frozen->view.frames.next = chunk_copy(mutator, &chunk, mark, &frozen->locks);
    const struct waiter *waiter = chunk_cause(&chunk).waiter;
    frozen->awaited = waiter == NULL ? NULL : root_load(waiter->monitor->object);
    chunk_release(tail);
    return true;
}
