/* Entering a continuation is a call from C, so the frame that marks such a call lies under its own. A yield returns to
 * that C frame, as an uncaught exception would. So does the outermost frame of a partial thaw, when it ends: the C
 * frame then thaws more, and passes on the result or the exception. */
#include "vm/runtime/continuation.h"

#include "vm/runtime/blocking.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/monitor.h"
#include "vm/runtime/spare_errors.h"
#include "vm/runtime/virtual_thread.h"

#include <sys/param.h>

/* How many frames a thaw takes. A thread that is resumed tends to return through a few, and to yield again from the
 * same place. So the first resumption takes few, and each return into the gap takes as many more as the returns before
 * it have. A later resumption starts with as many as were frozen, within a limit. */
enum { FIRST_RESUMPTION_FRAMES = 3, MAX_RESUMPTION_FRAMES = 12, MAX_RETURN_FRAMES = 48 };

struct method continuation_resumer = {.result_type = TYPE_LONG};

static struct handle handle_of_entry(const struct continuation_entry *entry) {
    return handle_of(&entry->caller.slots[0]);
}

ALWAYS_INLINE struct chunk entered_chunk(struct thread *thread) {
    return chunk_of(&thread->mutator, continuation_of(thread->stack.continuation));
}

static uint32_t hold_count(const struct lock_stack *locks) {
    return locks->count + locks->monitor_holds;
}

/* A virtual thread owns its locks under its own name, whichever carrier it runs on. */
static void change_owner(struct thread *thread, struct continuation_entry *entry) {
    if (thread->locks.count != 0)
        monitors_inflate_held(thread);
    entry->outer_locks.count = 0;
    entry->outer_locks.monitor_holds = thread->locks.monitor_holds;
    entry->outer_locks.owner = thread->locks.owner;
    thread->locks.monitor_holds = 0;
    thread->locks.owner = virtual_thread_as_owner(thread_current_object(thread));
}

static void restore_owner(struct thread *thread, const struct continuation_entry *entry) {
    if (UNLIKELY(hold_count(&thread->locks) != 0)) /* It has ended, and JNI had entered them. */
        monitor_exit_all(thread);
    thread->locks.monitor_holds = entry->outer_locks.monitor_holds;
    thread->locks.owner = entry->outer_locks.owner;
}

/* By whichever thread walks the stack. */
static struct frame_anchor fill_gap(struct frame_gap *gap) {
    struct continuation_entry *entry = CONTAINER_OF(gap, struct continuation_entry, gap);
    struct mutator *mutator = &entry->carrier->mutator;
    struct chunk chunk = chunk_of(mutator, continuation_of(entry));
    return chunk_copy(mutator, &chunk, entry->mark, NULL);
}

void continuation_enter(struct thread *self, bool resumes, bool is_virtual_thread) {
    struct continuation_entry entry; /* Clearing all of it would take a twentieth of a switch. */
    entry.outer = self->stack.continuation;
    entry.caller = self->stack.anchor;
    entry.is_virtual_thread = is_virtual_thread;
    entry.pin_count = 0;
    entry.has_gap = false;
    entry.gap.fill = fill_gap;
    entry.carrier = self;
    entry.mark.slots = NULL;
    entry.returned_frames = 0;
    entry.result.bits = 0;
    if (is_virtual_thread)
        change_owner(self, &entry);
    entry.hold_count = hold_count(&self->locks);
    self->stack.continuation = &entry;
    if (!resumes)
        CALL(self, known.continuation_enter_method, value_object(continuation_of(&entry)), value_int(false));
    for (; resumes; resumes = entry.has_gap)
        entry.result = call_method(self, &continuation_resumer, NULL);
    self->stack.continuation = entry.outer;
    if (is_virtual_thread)
        restore_owner(self, &entry);
}

static void thaw(struct thread *thread, const struct chunk *chunk, struct frame_anchor mark, size_t frame_count) {
    struct continuation_entry *entry = thread->stack.continuation;
    thread->stack.anchor = chunk_thaw(&thread->mutator, chunk, frame_count, mark);
    entry->mark = mark;
    entry->has_gap = !chunk_is_empty(chunk);
    frame_header(mark.slots)->gap = entry->has_gap ? &entry->gap : NULL;
}

enum suspension continuation_resume(struct thread *self, struct frame_anchor mark) {
    struct continuation_entry *entry = self->stack.continuation;
    struct chunk chunk = entered_chunk(self);
    union value *end = mark.slots + chunk_depth_slots(&chunk);
    entry->callee = end;
    if (entry->has_gap) {
        size_t frame_count = MIN(MAX(entry->returned_frames, 1), MAX_RETURN_FRAMES);
        entry->returned_frames += frame_count;
        thaw(self, &chunk, mark, frame_count);
        return SUSPENDED_IN_CALL;
    }
    /* The frames may have filled the last carrier's stack, and this one may have more under them. */
    if ((char *)end > (char *)self->stack.end + STACK_RESERVE_BYTES / 2) {
        throw_stack_overflow(self);
        return SUSPENDED_STILL;
    }
    chunk_claim_to_resume(chunk.object);
    struct suspension_cause cause = chunk_cause(&chunk);
    enum resumption resumption = cause.waiter == NULL ? RESUMPTION_ENTERED : monitor_resume(self, cause.waiter);
    if (resumption == RESUMPTION_BLOCKED) {
        chunk_release(chunk.object);
        return SUSPENDED_STILL;
    }
    chunk_mount(self, &chunk);
    thaw(self, &chunk, mark, cause.thaw_frames);
    if (resumption == RESUMPTION_NOT_NOTIFIED)
        blocking_finish(self, true, NULL);
    return cause.instruction;
}

/* `mark` is the nearest under the entry's top frame, and `holds` counts the locks that are held there. */
static enum pin_reason find_pin(const struct continuation_entry *entry, struct frame_anchor mark, uint32_t holds) {
    if (entry->pin_count != 0)
        return PINNED_BY_LIBRARY;
    if (holds != entry->hold_count && !(entry->is_virtual_thread && jdk_release->unmounts_with_monitors))
        return PINNED_BY_MONITOR;
    return frame_caller(mark).slots == entry->caller.slots ? NOT_PINNED : PINNED_BY_C_FRAME;
}

/* Leaves the frames packed in the carrier's slice. */
ALWAYS_INLINE enum pin_reason find_innermost_pin(struct thread *thread, struct frame_anchor top, union value *callee) {
    const struct continuation_entry *entry = thread->stack.continuation;
    thread->java->slice.top = top;
    thread->java->slice.callee = callee;
    slice_pack(&thread->java->slice, entry->caller.slots);
    return find_pin(entry, thread->java->slice.mark, hold_count(&thread->locks));
}

/* False if the heap is full. */
ALWAYS_INLINE bool reserve_chunk(struct thread *self, struct chunk *chunk) {
    *chunk = entered_chunk(self);
    if (LIKELY(chunk_fits(chunk, &self->java->slice, &self->locks)))
        return true;
    if (!chunk_resize(self, handle_of_entry(self->stack.continuation), &self->java->slice))
        return false;
    *chunk = entered_chunk(self);
    return true;
}

ALWAYS_INLINE void freeze(struct thread *thread, const struct chunk *chunk, struct suspension_cause cause) {
    struct continuation_entry *entry = thread->stack.continuation;
    bool was_resumed = entry->mark.slots != NULL;
    cause.thaw_frames =
        was_resumed ? MIN(thread->java->slice.frame_count, MAX_RESUMPTION_FRAMES) : FIRST_RESUMPTION_FRAMES;
    entry->has_gap = false;
    if (entry->is_virtual_thread)
        chunk_freeze(thread, chunk, &thread->java->slice, &thread->locks, cause);
    else
        chunk_freeze(thread, chunk, &thread->java->slice, &(struct lock_stack){0}, cause);
}

void continuation_unmount(struct thread *thread, struct suspension_cause cause) {
    struct chunk chunk = entered_chunk(thread);
    freeze(thread, &chunk, cause);
}

/* The frame of the native method is left out: its caller is resumed as if that had returned 0. */
enum pin_reason continuation_yield(struct thread *self) {
    enum pin_reason reason = find_innermost_pin(self, frame_caller(self->stack.anchor), self->stack.anchor.slots);
    if (reason != NOT_PINNED)
        return reason;
    struct chunk chunk;
    if (reserve_chunk(self, &chunk))
        freeze(self, &chunk, (struct suspension_cause){NULL, SUSPENDED_IN_CALL});
    else
        throw_heap_exhausted(self);
    return NOT_PINNED;
}

bool continuation_may_unmount(const struct thread *thread) {
    const struct continuation_entry *entry = thread->stack.continuation;
    return entry != NULL && entry->is_virtual_thread && entry->pin_count == 0 && jdk_release->unmounts_with_monitors &&
           virtual_thread_is_running(thread_current_object(thread));
}

bool continuation_prepare_to_unmount(struct thread *self) {
    struct chunk chunk;
    return continuation_may_unmount(self) &&
           find_innermost_pin(self, self->stack.anchor, frame_end(self->stack.anchor)) == NOT_PINNED &&
           reserve_chunk(self, &chunk);
}

static bool has_scope(struct mutator *mutator, const struct continuation_entry *entry, const struct object *scope) {
    return field_load_ref(mutator, continuation_of(entry), known.continuation_scope_offset) == scope;
}

enum pin_reason continuation_pin_reason(struct thread *thread, const struct object *scope) {
    struct frame_anchor top = thread->stack.anchor;
    uint32_t holds = hold_count(&thread->locks);
    for (const struct continuation_entry *entry = thread->stack.continuation; entry != NULL; entry = entry->outer) {
        while (frame_code(top) != NULL)
            top = frame_caller(top);
        enum pin_reason reason = find_pin(entry, top, holds);
        if (reason != NOT_PINNED || has_scope(&thread->mutator, entry, scope))
            return reason;
        top = entry->caller;
        holds = entry->is_virtual_thread ? hold_count(&entry->outer_locks) : entry->hold_count;
    }
    return NOT_PINNED;
}

const struct continuation_entry *continuation_of_virtual_thread(const struct thread *thread) {
    const struct continuation_entry *entry = thread->stack.continuation;
    while (entry != NULL && !entry->is_virtual_thread)
        entry = entry->outer;
    return entry;
}

const struct continuation_entry *continuation_in_scope(struct mutator *mutator, const struct thread *thread,
                                                       const struct object *scope) {
    const struct continuation_entry *entry = thread->stack.continuation;
    while (entry != NULL && !has_scope(mutator, entry, scope))
        entry = entry->outer;
    return entry;
}
