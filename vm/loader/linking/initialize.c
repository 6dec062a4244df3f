/* The initialisation procedure (JVMS 5.5). One lock and one condition stand for those of every class: they are held
 * only to change a state. */
#include "vm/loader/linking/link.h"

#include "vm/loader/loading/class_log.h"
#include "vm/loader/loading/registry.h"
#include "vm/loader/resolving/constants.h"
#include "vm/runtime/backtrace.h"
#include "vm/runtime/call.h"
#include "vm/runtime/objects.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/threads.h"
#include "vm/thread/safepoint.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;

/* Steps 1 to 6. Returns the state that it found; if that is CLASS_LINKED, this thread is to initialise the class. */
static enum class_state claim(struct thread *self, struct class *class) {
    thread_lock(self, &lock);
    while (class->state == CLASS_INITIALIZING && class->initializing_thread != self)
        thread_wait(self, &finished, &lock);
    enum class_state state = class->state;
    ASSERT(state != CLASS_LOADED && (state == CLASS_INITIALIZING) == (class->initializing_thread != NULL));
    if (state == CLASS_LINKED) {
        class->initializing_thread = self;
        __atomic_store_n(&class->state, CLASS_INITIALIZING, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&lock);
    return state;
}

static void finish(struct thread *self, struct class *class, enum class_state state) {
    thread_lock(self, &lock);
    ASSERT(class->state == CLASS_INITIALIZING && class->initializing_thread == self);
    ASSERT(state == CLASS_INITIALIZED || state == CLASS_ERRONEOUS);
    class->initializing_thread = NULL;
    /* Release: pairs with class_is_initialized, so that its callers see the statics. */
    __atomic_store_n(&class->state, state, __ATOMIC_RELEASE);
    pthread_cond_broadcast(&finished);
    pthread_mutex_unlock(&lock);
}

/* Step 7: depth first, and only those that declare a default method. */
static bool initialize_interfaces(struct thread *self, const struct class *class) {
    for (uint32_t i = 0; i < class->direct_interface_count; i++) {
        struct class *interface = class->interfaces[i];
        if (!initialize_interfaces(self, interface) ||
            (interface->has_default_methods && !class_initialize(self, interface)))
            return false;
    }
    return true;
}

static bool initialize_supertypes(struct thread *self, const struct class *class) {
    if (class_is_interface(class) || class->super == NULL)
        return true;
    if (!class_is_initialized(class->super))
        class_log("Deferring", class->name, " until its superclass '%s' is initialized", class->super->name->text);
    return c_stack_has_room(self) && class_initialize(self, class->super) && initialize_interfaces(self, class);
}

/* An ExceptionInInitializerError with the text and the frames of `failure`, but none of its classes. */
static struct object *summary_new(struct thread *self, struct handle failure) {
    struct mutator *mutator = &self->mutator;
    SCOPED_FREE char *description = throwable_text(mutator, handle_get(failure));
    SCOPED_FREE char *thread = java_thread_name(mutator, self);
    throw_new(self, EXC_EXCEPTION_IN_INITIALIZER, "Exception %s [in thread \"%s\"]", description, thread);
    if (!exception_is(self, EXC_EXCEPTION_IN_INITIALIZER))
        return NULL;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle summary = handle_new(&scope, exception_take(self));
    struct object *frames = ref_decode(CALL(self, known.throwable_our_stack_trace_method, handle_value(failure)).ref);
    if (frames != NULL)
        field_store_ref(mutator, handle_get(summary), known.throwable_stack_trace_offset, frames);
    backtrace_clear(mutator, handle_get(summary));
    exception_discard(self);
    return handle_get(summary);
}

/* Keeps, if memory and stack allow, the cause for later NoClassDefFoundErrors. The exception stays pending. */
static void fail(struct thread *self, struct class *class) {
    class->initializer_ran_out = exception_is(self, EXC_OUT_OF_MEMORY);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle failure = handle_new(&scope, exception_take(self));
    struct object *summary = summary_new(self, failure);
    if (summary != NULL)
        class->initialization_error = constants_add(self, class, handle_new(&scope, summary));
    exception_discard(self);
    finish(self, class, CLASS_ERRONEOUS);
    throw_object(self, handle_get(failure));
}

void throw_no_class(struct thread *self, const char *message, const struct object *cause) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle kept = handle_new(&scope, cause);
    if (class_initialize(self, known.exceptions[EXC_NO_CLASS_DEF_FOUND]))
        throw_instance(self, known.exceptions[EXC_NO_CLASS_DEF_FOUND], message, kept);
}

static void throw_erroneous(struct thread *self, const struct class *class) {
    if (class_is_subtype(known.exceptions[EXC_NO_CLASS_DEF_FOUND], class))
        refuse("%s could not be initialized; the heap or the stack may be too small to start in", class->external_name);
    SCOPED_FREE char *message = text_format("Could not initialize class %s", class->external_name);
    struct object *cause = NULL;
    if (class->initialization_error != 0) {
        cause = constants_get(&self->mutator, class, class->initialization_error);
    } else if (class->initializer_ran_out) {
        throw_new(self, EXC_OUT_OF_MEMORY, "Java heap space");
        cause = exception_take(self);
    }
    throw_no_class(self, message, cause);
}

/* Step 11. Its constructors forbid `initCause`, so the cause is stored directly. */
static void wrap_exception(struct thread *self) {
    HANDLE_SCOPE(scope, &self->handles);
    struct handle cause = handle_new(&scope, exception_take(self));
    throw_plain(self, EXC_EXCEPTION_IN_INITIALIZER);
    if (exception_is(self, EXC_EXCEPTION_IN_INITIALIZER))
        field_store_ref(&self->mutator, exception_peek(self), known.throwable_cause_offset, handle_get(cause));
}

static bool run_initializer(struct thread *self, const struct class *class) {
    struct method *initializer = class_find_method(class, known.clinit_name, known.void_descriptor);
    bool has_initializer = initializer != NULL && initializer->access & ACC_STATIC;
    class_log("Initializing", class->name, "%s", has_initializer ? "" : " (no method)");
    if (has_initializer)
        call_method(self, initializer, &VALUE_VOID);
    return !exception_pending(self);
}

bool class_initialize(struct thread *self, struct class *class) {
    if (LIKELY(class_is_initialized(class)))
        return true;
    if (!class_link(self, class))
        return false;
    enum class_state state = claim(self, class);
    if (state == CLASS_ERRONEOUS)
        throw_erroneous(self, class);
    if (state != CLASS_LINKED)
        return state != CLASS_ERRONEOUS;

    if (!initialize_supertypes(self, class)) {
        fail(self, class);
        return false;
    }
    if (!run_initializer(self, class)) {
        fail(self, class);
        if (!exception_is(self, EXC_ERROR))
            wrap_exception(self);
        return false;
    }
    finish(self, class, CLASS_INITIALIZED);
    return true;
}
