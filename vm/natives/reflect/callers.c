/* Who is calling: the walks of the stack behind caller-sensitive methods and access control. The classes that they
 * collect stay loaded because their frames are on the stack. */
#include "vm/base/vector.h"
#include "vm/library/methods.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/thread_view.h"

/* `ancestor` may not be loaded yet. */
static bool extends(const struct class *class, const struct class *ancestor) {
    return ancestor != NULL && class_is_subtype(class, ancestor);
}

/* The innermost frame is getCallerClass, and the next is the method that asks. */
static struct object *caller_class(struct thread *self) {
    struct frame_cursor frame = view_of_current_thread(self).frames;
    for (int depth = 0; frames_next(&frame); depth++) {
        if (depth == 1 && !(frame.method->info->member.hints & HINT_CALLER_SENSITIVE)) {
            throw_new(self, EXC_INTERNAL, "CallerSensitive annotation expected at frame 1");
            return NULL;
        }
        if (depth > 1 && !method_is_go_between(frame.method))
            return class_mirror(frame.method->holder);
    }
    return NULL;
}

JVM_EXPORT(jclass, JVM_GetCallerClass, JNIEnv *env) {
    VM_ENTRY(env);
    return local_ref(self, caller_class(self));
}

JVM_EXPORT(jobjectArray, JVM_GetClassContext, JNIEnv *env) {
    VM_ENTRY(env);
    VECTOR(struct class *) classes = {0};
    for (struct frame_cursor frame = view_of_current_thread(self).frames; frames_next(&frame);)
        if (!method_is_go_between(frame.method) && !(frame.method->access & ACC_NATIVE))
            VECTOR_PUSH(&classes, frame.method->holder);
    struct object *array = mirror_array_new(self, classes.items, classes.count);
    VECTOR_FREE(&classes);
    return local_ref(self, array);
}

JVM_EXPORT(jobject, JVM_LatestUserDefinedLoader, JNIEnv *env) {
    VM_ENTRY(env);
    for (struct frame_cursor frame = view_of_current_thread(self).frames; frames_next(&frame);) {
        const struct class *class = frame.method->holder;
        struct object *loader = loader_object(class->loader);
        if (loader != NULL && object_class(loader) != known.platform_loader_class &&
            !extends(class, known.method_accessor_class) && !extends(class, known.constructor_accessor_class))
            return local_ref(self, loader);
    }
    return NULL;
}

static struct object *domain_of(struct mutator *mutator, const struct class *class) {
    return field_load_ref(mutator, class_mirror(class), known.class_protection_domain_offset);
}

/* See method_is_privileged_call. */
enum { PRIVILEGED_CONTEXT_SLOT = 1, PRIVILEGED_CALLER_SLOT = 2 };

struct stack_context {
    VECTOR(struct class *) classes; /* those whose protection domains count */
    struct handle privileged_context;
    bool is_privileged;
};

static void collect_context(struct thread *thread, struct stack_context *context) {
    const struct object *previous = NULL;
    for (struct frame_cursor frame = view_of_current_thread(thread).frames;
         !context->is_privileged && frames_next(&frame);) {
        struct class *class = frame.method->holder;
        if (method_is_privileged_call(frame.method)) {
            context->is_privileged = true;
            *context->privileged_context.slot = frame.slots[PRIVILEGED_CONTEXT_SLOT].ref;
            const struct object *caller = argument_object(frame.slots, PRIVILEGED_CALLER_SLOT);
            if (caller != NULL) /* A thread that native code attached has none. */
                class = mirror_class(caller);
        }
        const struct object *domain = domain_of(&thread->mutator, class);
        if (domain != NULL && domain != previous) {
            VECTOR_PUSH(&context->classes, class);
            previous = domain;
        }
    }
}

static struct object *domain_array_new(struct thread *self, const struct stack_context *context) {
    size_t count = context->classes.count;
    struct object *array = count == 0 ? NULL : known_array_new(self, &known.protection_domain_class, count);
    for (size_t i = 0; array != NULL && i < count; i++)
        array_store_ref(&self->mutator, array, i, domain_of(&self->mutator, context->classes.items[i]));
    return array;
}

static struct object *access_context_new(struct thread *self, const struct stack_context *context) {
    struct object *raw = known_instance_new(self, &known.access_context_class);
    if (raw == NULL)
        return NULL;
    FIELD_AT(bool, raw, known.access_context_is_privileged_offset) = context->is_privileged;
    FIELD_AT(bool, raw, known.access_context_is_authorized_offset) = true;
    field_store_ref(&self->mutator, raw, known.access_context_privileged_context_offset,
                    handle_get(context->privileged_context));
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, raw);
    return fill_field(self, object, known.access_context_domains_offset, domain_array_new(self, context))
               ? handle_get(object)
               : NULL;
}

/* Null stands for privileged system code alone. */
static struct object *current_access_context(struct thread *self) {
    HANDLE_SCOPE(scope, &self->handles);
    struct stack_context context = {.privileged_context = handle_new(&scope, NULL)};
    collect_context(self, &context);
    if (context.classes.count == 0 && context.is_privileged && handle_get(context.privileged_context) == NULL)
        return NULL;
    struct object *result = access_context_new(self, &context);
    VECTOR_FREE(&context.classes);
    return result;
}

JVM_EXPORT(jobject, JVM_GetStackAccessControlContext, JNIEnv *env, __attribute__((unused)) jclass controller) {
    VM_ENTRY(env);
    return local_ref(self, current_access_context(self));
}

JVM_EXPORT(jobject, JVM_GetInheritedAccessControlContext, JNIEnv *env, __attribute__((unused)) jclass controller) {
    VM_ENTRY(env);
    if (self->object == 0)
        return NULL;
    return local_ref(
        self, field_load_ref(&self->mutator, thread_current_object(self), known.thread_inherited_context_offset));
}

BUILTIN(get_caller_class) {
    return value_object(caller_class(self));
}

BUILTIN(get_stack_context) {
    return value_object(current_access_context(self));
}
