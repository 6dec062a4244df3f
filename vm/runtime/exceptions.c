/* Exceptions that the VM raises. Their constructors only chain up to Throwable's, so the VM sets the fields itself:
 * that is faster, and needs no stack. */
#include "vm/runtime/exceptions.h"

#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/out_of_memory.h"
#include "vm/runtime/strings.h"
#include "vm/thread/safepoint.h"

#include <stdio.h>

enum { SHORT_MESSAGE_BYTES = 128 };

void throw_object(struct thread *thread, const struct object *exception) {
    root_store(&thread->exception, exception);
}

static void copy_default(struct mutator *mutator, struct object *throwable, size_t offset_bytes, size_t static_bytes) {
    field_store_ref(mutator, throwable, offset_bytes,
                    field_load_ref(mutator, class_mirror(known.throwable_class), static_bytes));
}

void throwable_set_defaults(struct mutator *mutator, struct object *throwable, enum exception kind) {
    copy_default(mutator, throwable, known.throwable_stack_trace_offset, known.throwable_unassigned_stack_offset);
    copy_default(mutator, throwable, known.throwable_suppressed_offset, known.throwable_none_suppressed_offset);
    if (kind != EXC_CLASS_NOT_FOUND && kind != EXC_EXCEPTION_IN_INITIALIZER) /* These two disallow initCause. */
        field_store_ref(mutator, throwable, known.throwable_cause_offset, throwable);
    if (kind == EXC_NULL_POINTER) /* "Backtrace filled in, no message computed." */
        FIELD_AT(int32_t, throwable, known.null_pointer_message_state_offset) = 1;
}

static void throw_text(struct thread *self, enum exception kind, const char *text) {
    if (known.exceptions[kind] == NULL || known.throwable_class == NULL)
        refuse("the JDK's core classes cannot be loaded: %s", text != NULL ? text : "no reason given");
    self->exception = 0;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle message = text == NULL ? NULL_HANDLE : handle_new(&scope, string_from_utf8(self, text));
    if (exception_pending(self))
        return;
    struct handle throwable = handle_new(&scope, instance_new(self, known.exceptions[kind]));
    if (exception_pending(self))
        return;
    throwable_set_defaults(&self->mutator, handle_get(throwable), kind);
    field_store_ref(&self->mutator, handle_get(throwable), known.throwable_message_offset, handle_get(message));
    backtrace_fill(self, throwable);
    throw_object(self, handle_get(throwable));
}

void throw_new(struct thread *self, enum exception kind, const char *format, ...) {
    char text[SHORT_MESSAGE_BYTES];
    SCOPED_FREE char *long_text = NULL;
    va_list arguments;
    va_start(arguments, format);
    bool fits = (size_t)vsnprintf(text, sizeof text, format, arguments) < sizeof text;
    va_end(arguments);
    if (!fits) {
        va_start(arguments, format);
        long_text = text_format_v(format, arguments);
        va_end(arguments);
    }
    throw_text(self, kind, fits ? text : long_text);
}

void throw_plain(struct thread *self, enum exception kind) {
    throw_text(self, kind, NULL);
}

/* With no stack left, the library may fail to undo a ScopedValue binding. So the thread forgets its bindings, and the
 * library finds those that still hold on the stack. */
static void forget_scoped_values(struct thread *thread) {
    if (known.thread_scoped_value_bindings_offset == 0 || thread->object == 0)
        return;
    field_store_ref(&thread->mutator, thread_java_object(thread), known.thread_scoped_value_cache_offset, NULL);
    field_store_ref(&thread->mutator, thread_current_object(thread), known.thread_scoped_value_bindings_offset, NULL);
}

void throw_stack_overflow(struct thread *self) {
    forget_scoped_values(self);
    throw_text(self, EXC_STACK_OVERFLOW, NULL);
}

void throw_instance(struct thread *self, struct class *class, const char *message, struct handle cause) {
    self->exception = 0;
    SCOPED_SYMBOL descriptor = symbol_of(message == NULL ? "()V" : "(Ljava/lang/String;)V");
    struct method *constructor = class_find_method(class, known.init_name, descriptor);
    if (constructor == NULL) {
        throw_new(self, EXC_NO_SUCH_METHOD, "%s: method 'void <init>(%s)' not found", class->external_name,
                  message == NULL ? "" : "java.lang.String");
        return;
    }
    HANDLE_SCOPE(scope, &self->handles);
    struct handle text = message == NULL ? NULL_HANDLE : handle_new(&scope, string_from_utf8(self, message));
    if (exception_pending(self))
        return;
    struct handle throwable = handle_new(&scope, instance_new(self, class));
    if (exception_pending(self))
        return;
    CALL(self, constructor, handle_value(throwable), handle_value(text));
    if (exception_pending(self))
        return;
    if (handle_get(cause) != NULL)
        field_store_ref(&self->mutator, handle_get(throwable), known.throwable_cause_offset, handle_get(cause));
    throw_object(self, handle_get(throwable));
}

void throw_out_of_memory(struct thread *self, const char *message) {
    out_of_memory_act(self, message);
    throw_text(self, EXC_OUT_OF_MEMORY, message);
}

struct object *exception_take(struct thread *thread) {
    struct object *exception = exception_peek(thread);
    thread->exception = 0;
    return exception;
}

bool exception_is(const struct thread *thread, enum exception kind) {
    return exception_pending(thread) && class_is_subtype(object_class(exception_peek(thread)), known.exceptions[kind]);
}

static bool is_thread_death(const struct thread *thread) {
    return exception_pending(thread) && known.thread_death_class != NULL &&
           class_is_subtype(object_class(exception_peek(thread)), known.thread_death_class);
}

void exception_discard(struct thread *thread) {
    if (is_thread_death(thread)) {
        root_store(&thread->sent_exception, exception_peek(thread));
        thread_request_poll(thread);
    }
    thread->exception = 0;
}

bool exception_is_asynchronous(const struct thread *thread) {
    return is_thread_death(thread) || exception_is(thread, EXC_OUT_OF_MEMORY) ||
           exception_is(thread, EXC_STACK_OVERFLOW) || exception_is(thread, EXC_INTERNAL);
}

char *throwable_text(struct mutator *mutator, struct object *exception) {
    const char *name = object_class(exception)->external_name;
    struct object *message = field_load_ref(mutator, exception, known.throwable_message_offset);
    if (message == NULL)
        return text_format("%s", name);
    SCOPED_FREE char *text = string_to_utf8(mutator, message);
    return text_format("%s: %s", name, text);
}
