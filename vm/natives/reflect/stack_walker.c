/* java.lang.StackWalker. A walk's cursor lives in the C frame of `begin_walk`, which calls back into Java; the
 * library passes its address to each further batch, having checked that the walk is still open and on this thread. */
#include "vm/base/memory.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/locked_monitors.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/thread_view.h"

/* StackStreamFactory's modes. */
enum { WALK_CLASSES_ONLY = 0x2, WALK_FOR_CALLER = 0x4, WALK_HIDDEN_FRAMES = 0x20, WALK_LIVE_FRAMES = 0x100 };

/* Of the caller's own frames, or of an unmounted continuation's, which are copied into `trace` at the start. */
struct walk {
    struct method *method; /* of the next frame to report; NULL at the end */
    uint32_t bci;
    struct frame_cursor frames;
    stack_trace trace;
    size_t position;
    int32_t depth;                /* of that frame, among the caller's own */
    locked_monitor_list monitors; /* only for live frames */
};

static void advance(struct walk *walk) {
    if (walk->position < walk->trace.count) {
        trace_entry entry = walk->trace.items[walk->position++];
        walk->method = trace_entry_method(entry);
        walk->bci = trace_entry_bci(entry);
    } else {
        walk->method = frames_next(&walk->frames) ? walk->frames.method : NULL;
        walk->bci = walk->frames.bci;
        walk->depth++;
    }
}

/* Adds the frames of the continuation, and of its parents as far as that of the scope. They are all taken at once, so
 * that handles of the walk's first C frame can keep their classes. */
static void capture_frozen(struct thread *thread, struct walk_origin origin, stack_trace *trace) {
    struct mutator *mutator = &thread->mutator;
    for (struct object *continuation = ref_decode(origin.continuation.ref); continuation != NULL;
         continuation = field_load_ref(mutator, continuation, known.continuation_parent_offset)) {
        struct frozen_view frozen;
        view_of_frozen(mutator, continuation, 0, &frozen);
        stack_trace_capture(thread, frozen.view.frames, SIZE_MAX, trace);
        free(frozen.slots);
        if (field_load_ref(mutator, continuation, known.continuation_scope_offset) == ref_decode(origin.scope.ref))
            break;
    }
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

static void add_monitor(void *walk, struct object *object, int32_t depth) {
    VECTOR_PUSH(&((struct walk *)walk)->monitors,
                ((struct locked_monitor){handle_push(&thread_current()->handles, object), depth}));
}

/* A LiveStackFrame gets its monitors, which -Djdk.tracePinnedThreads prints. Its locals and operands stay empty: a
 * frame here does not keep those of the bytecode. */
static bool fill_live_frame(struct thread *self, const struct walk_request *request, const struct walk *walk,
                            int32_t index) {
    uint32_t count = 0;
    for (size_t i = 0; i < walk->monitors.count; i++)
        count += walk->monitors.items[i].depth == walk->depth;
    struct object *objects = known_array_new(self, &known.object_class, count);
    if (objects == NULL)
        return false;
    for (size_t i = walk->monitors.count; i-- > 0;)
        if (walk->monitors.items[i].depth == walk->depth)
            array_store_ref(&self->mutator, objects, --count, handle_get(walk->monitors.items[i].object));
    struct object *info = array_load_ref(&self->mutator, argument_object(request->buffer, 0), index);
    field_store_ref(&self->mutator, info, known.live_frame_monitors_offset, objects);
    return true;
}

static bool report_frame(struct thread *self, const struct walk_request *request, const struct walk *frame,
                         int32_t index) {
    if (known.class_frame_class == NULL)
        fill_member_frame(&self->mutator, request, frame->method, index);
    else if (!fill_class_frame(self, request, frame->method, index))
        return false;
    if (!(request->mode & WALK_CLASSES_ONLY)) {
        struct object *info = array_load_ref(&self->mutator, argument_object(request->buffer, 0), index);
        FIELD_AT(int32_t, info, known.stack_frame_bci_offset) = (int32_t)frame->bci;
    }
    return !(request->mode & WALK_LIVE_FRAMES) || fill_live_frame(self, request, frame, index);
}

/* Returns the index past the last that it filled. */
static int32_t fill_batch(struct thread *self, struct walk *walk, const struct walk_request *request) {
    int32_t end = request->start;
    if (array_length(argument_object(request->buffer, 0)) < (uint32_t)request->limit) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "not enough space in buffers");
        return end;
    }
    for (; walk->method != NULL && end < request->limit; advance(walk)) {
        struct method *method = walk->method;
        if (!(request->mode & WALK_HIDDEN_FRAMES) && method_is_hidden(method))
            continue;
        if ((request->mode & WALK_FOR_CALLER) && end == request->start &&
            method_has_hint(method, HINT_CALLER_SENSITIVE)) {
            SCOPED_FREE char *name = method_source_name(method);
            throw_new(self, EXC_UNSUPPORTED_OPERATION,
                      "StackWalker::getCallerClass called from @CallerSensitive '%s' method", name);
            break;
        }
        if (!report_frame(self, request, walk, end++))
            break;
    }
    return end;
}

static void begin(struct thread *thread, struct walk_origin origin, bool is_live, struct walk *walk) {
    if (origin.continuation.ref != 0)
        capture_frozen(thread, origin, &walk->trace);
    else
        walk->frames =
            frames_above(thread, continuation_in_scope(&thread->mutator, thread, ref_decode(origin.scope.ref)));
    if (is_live && origin.continuation.ref == 0)
        locked_monitors_visit((struct thread_view){walk->frames, &thread->locks}, NULL, add_monitor, walk);
    do
        advance(walk);
    while (walk->method != NULL && is_walker(walk->method->holder));
}

/* (walker, mode, how many frames to skip, ...) */
BUILTIN(begin_walk) {
    if (walk_origin_of(arguments).continuation.ref != 0)
        chunks_expect_readers(self);
    struct walk_request request = walk_request_of(method, arguments);
    HANDLE_SCOPE(scope, &self->handles);
    struct walk walk = {.depth = -1};
    begin(self, walk_origin_of(arguments), request.mode & WALK_LIVE_FRAMES, &walk);
    int32_t skip_count = arguments[2].i;
    for (int32_t i = 0; i < skip_count && walk.method != NULL; i++)
        advance(&walk);
    int32_t end = fill_batch(self, &walk, &request);
    union value result = VALUE_VOID;
    if (!exception_pending(self))
        result = call_library(self, call_to_consume_frames(arguments[0], &walk, skip_count, &request, end));
    VECTOR_FREE(&walk.trace);
    VECTOR_FREE(&walk.monitors);
    return result;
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
