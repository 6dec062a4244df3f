/* java.lang.StackWalker. A walk's cursor lives in the C frame of JVM_CallStackWalk, which calls back into Java; the
 * library passes its address to each further batch, having checked that the walk is still open and on this thread. */
#include "vm/base/memory.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/natives/entry.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/thread/frames.h"

/* StackStreamFactory's modes. */
enum { WALK_CLASSES_ONLY = 0x2, WALK_FOR_CALLER = 0x4, WALK_HIDDEN_FRAMES = 0x20, WALK_LIVE_FRAMES = 0x100 };

struct walk {
    struct frame_cursor frame; /* the next to report */
    bool has_frame;
};

static void advance(struct walk *walk) {
    walk->has_frame = frames_next(&walk->frame);
}

static bool is_walker(const struct class *class) {
    return class == known.stack_walker_class || class_is_subtype(class, known.stack_traverser_class);
}

static void report_frame(struct mutator *mutator, const struct frame_cursor *frame, jlong mode, struct object *buffer,
                         jint index) {
    if (mode & WALK_CLASSES_ONLY) {
        array_store_ref(mutator, buffer, index, class_mirror(frame->method->holder));
        return;
    }
    struct object *info = array_load_ref(mutator, buffer, index);
    member_name_set_method(mutator, field_load_ref(mutator, info, known.stack_frame_member_offset), frame->method);
    FIELD_AT(int32_t, info, known.stack_frame_bci_offset) = (int32_t)frame->bci;
}

/* Returns the index past the last that it filled. */
static jint fill_batch(struct thread *self, struct walk *walk, jlong mode, jint count, jint start,
                       struct handle buffer) {
    if (array_length(handle_get(buffer)) < (uint32_t)start + (uint32_t)count) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "not enough space in buffers");
        return start;
    }
    jint end = start;
    for (; walk->has_frame && end < start + count; advance(walk)) {
        struct method *method = walk->frame.method;
        if (!(mode & WALK_HIDDEN_FRAMES) && method_is_hidden(method))
            continue;
        if ((mode & WALK_FOR_CALLER) && end == start && (method->info->member.hints & HINT_CALLER_SENSITIVE)) {
            SCOPED_FREE char *name = method_source_name(method);
            throw_new(self, EXC_UNSUPPORTED_OPERATION,
                      "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
            break;
        }
        report_frame(&self->mutator, &walk->frame, mode, handle_get(buffer), end++);
    }
    return end;
}

JVM_EXPORT(jobject, JVM_CallStackWalk, JNIEnv *env, jobject traverser, jlong mode, jint skip_count, jint count,
           jint start, jobjectArray buffer) {
    VM_ENTRY(env);
    if (mode & WALK_LIVE_FRAMES) {
        throw_new(self, EXC_UNSUPPORTED_OPERATION, "midden's frames do not keep the locals and operands of bytecode");
        return NULL;
    }
    struct walk walk = {.frame = frames_begin(self)};
    do
        advance(&walk);
    while (walk.has_frame && is_walker(walk.frame.method->holder));
    for (jint i = 0; i < skip_count && walk.has_frame; i++)
        advance(&walk);
    jint end = fill_batch(self, &walk, mode, count, start, jni_handle(self, buffer));
    if (exception_pending(self))
        return NULL;
    union value result =
        CALL(self, known.stack_traverser_walk_method, value_object(jni_object(self, traverser)),
             value_long((intptr_t)&walk), value_int(skip_count), value_int(count), value_int(start), value_int(end));
    return local_ref(self, ref_decode(result.ref));
}

JVM_EXPORT(jint, JVM_MoreStackWalk, JNIEnv *env, __attribute__((unused)) jobject traverser, jlong mode, jlong anchor,
           jint count, jint start, jobjectArray buffer) {
    VM_ENTRY(env);
    if (anchor == 0 || anchor == -1) {
        throw_new(self, EXC_INTERNAL, "the stack walk is not open");
        return start;
    }
    return fill_batch(self, (struct walk *)anchor, mode, count, start, jni_handle(self, buffer));
}

JVM_EXPORT(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject frame) {
    VM_ENTRY(env);
    struct object *info = jni_object(self, frame);
    struct method *method = member_name_method(field_load_ref(&self->mutator, info, known.stack_frame_member_offset));
    stack_element_fill(self, jni_handle(self, element), method, FIELD_AT(int32_t, info, known.stack_frame_bci_offset));
}
