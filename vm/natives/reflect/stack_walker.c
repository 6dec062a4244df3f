/* java.lang.StackWalker. A walk's cursor lives in the C frame of `begin_walk`, which calls back into Java; the
 * library passes its address to each further batch, having checked that the walk is still open and on this thread. */
#include "vm/base/memory.h"
#include "vm/code/frames.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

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

/* For a library whose buffers hold ClassFrameInfo objects. A frame has its Class, or a ResolvedMethodName. */
static bool fill_class_frame(struct thread *self, const struct walk_request *request, struct method *method,
                             int32_t index) {
    enum { METHOD_FLAGS = 0xffffff }; /* the others are the library's own */
    struct object *member = class_mirror(method->holder);
    if (!(request->mode & WALK_CLASSES_ONLY)) {
        member = known_instance_new(self, &known.resolved_method_class);
        if (member == NULL)
            return false;
        FIELD_AT(struct method *, member, known.resolved_method_target_offset) = method;
        field_store_ref(&self->mutator, member, known.resolved_method_holder_offset, class_mirror(method->holder));
    }
    struct object *info = array_load_ref(&self->mutator, argument_object(request->buffer, 0), index);
    field_store_ref(&self->mutator, info, known.stack_frame_member_offset, member);
    int32_t *flags = &FIELD_AT(int32_t, info, known.class_frame_flags_offset);
    *flags = (*flags & ~METHOD_FLAGS) | member_flags_of(method);
    return true;
}

/* For one whose buffers hold Class objects, or frames that each come with a MemberName. */
static void fill_member_frame(struct mutator *mutator, const struct walk_request *request, struct method *method,
                              int32_t index) {
    struct object *buffer = argument_object(request->buffer, 0);
    if (request->mode & WALK_CLASSES_ONLY)
        array_store_ref(mutator, buffer, index, class_mirror(method->holder));
    else
        member_name_set_method(
            mutator, field_load_ref(mutator, array_load_ref(mutator, buffer, index), known.stack_frame_member_offset),
            method);
}

static bool report_frame(struct thread *self, const struct walk_request *request, const struct frame_cursor *frame,
                         int32_t index) {
    if (known.class_frame_class == NULL)
        fill_member_frame(&self->mutator, request, frame->method, index);
    else if (!fill_class_frame(self, request, frame->method, index))
        return false;
    if (!(request->mode & WALK_CLASSES_ONLY)) {
        struct object *info = array_load_ref(&self->mutator, argument_object(request->buffer, 0), index);
        FIELD_AT(int32_t, info, known.stack_frame_bci_offset) = (int32_t)frame->bci;
    }
    return true;
}

/* Returns the index past the last that it filled. */
static int32_t fill_batch(struct thread *self, struct walk *walk, const struct walk_request *request) {
    int32_t end = request->start;
    if (array_length(argument_object(request->buffer, 0)) < (uint32_t)request->limit) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "not enough space in buffers");
        return end;
    }
    for (; walk->has_frame && end < request->limit; advance(walk)) {
        struct method *method = walk->frame.method;
        if (!(request->mode & WALK_HIDDEN_FRAMES) && method_is_hidden(method))
            continue;
        if ((request->mode & WALK_FOR_CALLER) && end == request->start &&
            method_has_hint(method, HINT_CALLER_SENSITIVE)) {
            SCOPED_FREE char *name = method_source_name(method);
            throw_new(self, EXC_UNSUPPORTED_OPERATION,
                      "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
            break;
        }
        if (!report_frame(self, request, &walk->frame, end++))
            break;
    }
    return end;
}

/* (walker, mode, how many frames to skip, ...) */
BUILTIN(begin_walk) {
    struct walk_request request = walk_request_of(method, arguments);
    if (request.mode & WALK_LIVE_FRAMES) {
        throw_new(self, EXC_UNSUPPORTED_OPERATION, "midden's frames do not keep the locals and operands of bytecode");
        return VALUE_VOID;
    }
    struct walk walk = {.frame = frames_begin(self)};
    do
        advance(&walk);
    while (walk.has_frame && is_walker(walk.frame.method->holder));
    int32_t skip_count = arguments[2].i;
    for (int32_t i = 0; i < skip_count && walk.has_frame; i++)
        advance(&walk);
    int32_t end = fill_batch(self, &walk, &request);
    if (exception_pending(self))
        return VALUE_VOID;
    return call_library(self, call_to_consume_frames(arguments[0], &walk, skip_count, &request, end));
}

/* (walker, mode, the address of the walk, ...) */
BUILTIN(continue_walk) {
    if (arguments[2].j == 0 || arguments[2].j == -1) {
        throw_new(self, EXC_INTERNAL, "the stack walk is not open");
        return VALUE_VOID;
    }
    struct walk_request request = walk_request_of(method, arguments);
    return value_int(walk_batch_result(&request, fill_batch(self, (struct walk *)arguments[2].j, &request)));
}

static struct method *method_of_frame(struct mutator *mutator, struct object *info) {
    struct object *member = field_load_ref(mutator, info, known.stack_frame_member_offset);
    if (object_class(member) == known.resolved_method_class)
        return FIELD_AT(struct method *, member, known.resolved_method_target_offset);
    return member_name_method(member);
}

JVM_EXPORT(void, JVM_InitStackTraceElement, JNIEnv *env, jobject element, jobject frame) {
    VM_ENTRY(env);
    struct object *info = jni_object(self, frame);
    stack_element_fill(self, jni_handle(self, element), method_of_frame(&self->mutator, info),
                       FIELD_AT(int32_t, info, known.stack_frame_bci_offset));
}

/* The library replaces the descriptor with a MethodType when it needs one. */
JVM_EXPORT(void, JVM_ExpandStackFrameInfo, JNIEnv *env, jobject frame) {
    VM_ENTRY(env);
    struct handle info = jni_handle(self, frame);
    const struct method *method = method_of_frame(&self->mutator, handle_get(info));
    if (fill_if_null(self, info, known.stack_frame_name_offset, method->name))
        fill_if_null(self, info, known.stack_frame_type_offset, method->descriptor);
}
