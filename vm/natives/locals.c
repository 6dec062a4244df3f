/* Deleting local references, and the frames that hold them. The holes of all frames are kept in one binary heap, with
 * the highest position first. Inner frames lie higher, so that one tells whether the innermost frame has a hole, and
 * the holes of a frame that has ended come off first. */
#include "vm/natives/locals.h"

#include "vm/runtime/monitor.h"

static void add_hole(struct locals *locals, uint32_t position) {
    VECTOR_PUSH(&locals->holes, position);
    uint32_t *holes = locals->holes.items;
    size_t at = locals->holes.count - 1;
    for (; at > 0 && holes[(at - 1) / 2] < position; at = (at - 1) / 2)
        holes[at] = holes[(at - 1) / 2];
    holes[at] = position;
}

static uint32_t remove_highest_hole(struct locals *locals) {
    uint32_t *holes = locals->holes.items, highest = holes[0];
    size_t count = --locals->holes.count, at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        if (child + 1 < count && holes[child + 1] > holes[child])
            child++;
        if (holes[child] < holes[count])
            break;
        holes[at] = holes[child];
    }
    holes[at] = holes[count];
    return highest;
}

static bool has_hole_from(const struct locals *locals, size_t position) {
    return locals->holes.count != 0 && locals->holes.items[0] >= position;
}

void locals_trim_holes(struct thread *thread) {
    for (size_t count = handles_count(&thread->handles); has_hole_from(&thread->locals, count);)
        remove_highest_hole(&thread->locals);
}

narrow_ref *locals_take_hole(struct thread *thread) {
    struct locals *locals = &thread->locals;
    if (!has_hole_from(locals, handles_position(&thread->handles, locals->frame.start)))
        return NULL;
    uint32_t position = remove_highest_hole(locals);
    ASSERT(position < handles_count(&thread->handles));
    return handle_at(&thread->handles, position).slot;
}

void local_delete(struct thread *thread, jobject reference) {
    narrow_ref *slot = (narrow_ref *)reference;
    size_t position = handles_position(&thread->handles, slot);
    if (position < handles_count(&thread->handles)) {
        if (*slot != 0)
            add_hole(&thread->locals, (uint32_t)position);
        root_store(slot, NULL);
    } else if (java_stack_contains(&thread->stack, slot) && *slot != 0 && !monitor_is_held(thread, root_load(slot))) {
        /* A synchronized method needs its receiver to unlock it; and the lock keeps that alive in any case. */
        root_store(slot, NULL);
    }
}

bool local_is_of(const struct thread *thread, jobject reference) {
    return handles_position(&thread->handles, (narrow_ref *)reference) < handles_count(&thread->handles) ||
           java_stack_contains(&thread->stack, reference);
}

void locals_push_frame(struct thread *thread) {
    struct locals *locals = &thread->locals;
    VECTOR_PUSH(&locals->outer_starts, locals->frame.start);
    locals->frame = (struct local_frame){.start = thread->handles.top, .depth = locals->frame.depth + 1};
}

void locals_pop_frame(struct thread *thread) {
    struct locals *locals = &thread->locals;
    if (locals->frame.depth == 0)
        return;
    thread->handles.top = locals->frame.start;
    locals->frame = (struct local_frame){.start = locals->outer_starts.items[--locals->outer_starts.count],
                                         .depth = locals->frame.depth - 1};
    locals_trim_holes(thread);
}
