/* JNI's local references. They are slots of the thread's handle stack, and a frame is the part of that stack that a
 * native call, or PushLocalFrame within it, has begun. A deleted reference leaves a hole, which a later reference of
 * the same frame fills, so a loop that deletes what it makes runs in constant space. */
#ifndef VM_NATIVES_LOCALS_H
#define VM_NATIVES_LOCALS_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

#include <jni.h>

/* What a call of a native method puts back when it returns. */
struct locals_mark {
    narrow_ref *top;
    struct local_frame frame;
};

/* Forgets the holes that are no longer on the handle stack. */
void locals_trim_holes(struct thread *thread);

ALWAYS_INLINE struct locals_mark locals_open(struct thread *thread) {
    struct locals_mark mark = {.top = thread->handles.top, .frame = thread->locals.frame};
    thread->locals.frame = (struct local_frame){.start = thread->handles.top};
    return mark;
}

ALWAYS_INLINE void locals_close(struct thread *thread, struct locals_mark mark) {
    struct locals *locals = &thread->locals;
    locals->outer_starts.count -= locals->frame.depth;
    locals->frame = mark.frame;
    thread->handles.top = mark.top;
    if (locals->holes.count != 0)
        locals_trim_holes(thread);
}

/* NULL if the innermost frame has none. */
narrow_ref *locals_take_hole(struct thread *thread);

ALWAYS_INLINE jobject local_ref(struct thread *thread, const struct object *object) {
    if (object == NULL)
        return NULL;
    narrow_ref *hole = thread->locals.holes.count == 0 ? NULL : locals_take_hole(thread);
    if (hole == NULL)
        return (jobject)handle_push(&thread->handles, object).slot;
    root_store(hole, object);
    return (jobject)hole;
}

static inline jclass local_mirror(struct thread *thread, const struct class *class) {
    return class == NULL ? NULL : local_ref(thread, class_mirror(class));
}

/* The reference may be of an outer frame, or a native method's argument, which is a slot of the Java stack. */
void local_delete(struct thread *thread, jobject reference);
bool local_is_of(const struct thread *thread, jobject reference);

void locals_push_frame(struct thread *thread);
void locals_pop_frame(struct thread *thread); /* does nothing if this native call has pushed none */

#endif
