/* Deleting local references, and the frames that hold them. */
#include "vm/natives/locals.h"

#include "vm/base/memory.h"

enum { FIRST_CAPACITY = 32 };

static struct locals *append(struct thread *thread, uint32_t entry) {
    struct locals *locals = thread->jni_state;
    if (UNLIKELY(locals == NULL)) {
        thread->jni_state = locals = memory_new(sizeof *locals + FIRST_CAPACITY * sizeof entry);
        locals->capacity = FIRST_CAPACITY;
    } else if (UNLIKELY(locals->level.count == locals->capacity)) {
        locals->capacity *= 2;
        thread->jni_state = locals = memory_resize(locals, sizeof *locals + locals->capacity * sizeof entry);
    }
    locals->entries[locals->level.count++] = entry;
    return locals;
}

static bool is_on_handle_stack(const struct thread *thread, const narrow_ref *slot) {
    return slot >= thread->handles.base && slot < thread->handles.top;
}

void local_delete(struct thread *thread, jobject reference) {
    narrow_ref *slot = (narrow_ref *)reference;
    if (!is_on_handle_stack(thread, slot) || *slot == 0)
        return;
    *slot = 0;
    append(thread, (uint32_t)(slot - thread->handles.base));
}

bool local_is_of(const struct thread *thread, jobject reference) {
    const char *address = (const char *)reference;
    return is_on_handle_stack(thread, (narrow_ref *)reference) ||
           (address >= (char *)thread->stack.base &&
            address < (char *)thread->stack.end + STACK_SLACK_BYTES + STACK_RESERVE_BYTES);
}

void locals_push_frame(struct thread *thread) {
    struct locals *locals = append(thread, (uint32_t)(thread->handles.top - thread->handles.base));
    locals = append(thread, locals->level.floor);
    locals->level.floor = locals->level.count;
    locals->level.frame_count++;
}

void locals_pop_frame(struct thread *thread) {
    struct locals *locals = thread->jni_state;
    if (locals == NULL || locals->level.frame_count == 0)
        return;
    uint32_t start = locals->level.floor - 2;
    thread->handles.top = thread->handles.base + locals->entries[start];
    locals->level = (struct locals_level){locals->entries[start + 1], start, locals->level.frame_count - 1};
}
