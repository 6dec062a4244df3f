/* Throwing from C: set the thread's pending exception, then return NULL or false. If making the exception fails, that
 * failure is pending instead. No Java code may be called while one is pending. */
#ifndef VM_RUNTIME_EXCEPTIONS_H
#define VM_RUNTIME_EXCEPTIONS_H

#include "vm/library/known.h"
#include "vm/thread/thread.h"

/* These three run no Java code and initialise no class. */
void throw_object(struct thread *thread, const struct object *exception);
void throw_new(struct thread *self, enum exception kind, const char *format, ...) PRINTF_LIKE(3); /* modified UTF-8 */
void throw_plain(struct thread *self, enum exception kind);                                       /* with no message */
/* `class` is initialised. `message` and `cause` may be null. Runs the (String) constructor, or () for no message. */
void throw_instance(struct thread *self, struct class *class, const char *message, struct handle cause);
/* For a limit of the VM's, such as on metaspace: first does what flags like -XX:+ExitOnOutOfMemoryError ask. When the
 * system refuses memory or a thread, use `throw_new`; for a full heap, see spare_errors.h. These two run no Java. */
void throw_out_of_memory(struct thread *self, const char *message);
void throw_stack_overflow(struct thread *self);

/* Sets a new throwable's fields as its constructors would, but for the message and the stack trace. */
void throwable_set_defaults(struct mutator *mutator, struct object *throwable, enum exception kind);

/* For C code that recurses without entering Java, as loading does through a hierarchy. False if it has thrown. */
static inline bool c_stack_has_room(struct thread *self) {
    if ((char *)__builtin_frame_address(0) > self->c_stack_limit)
        return true;
    throw_stack_overflow(self);
    return false;
}

/* Returns the pending exception, or NULL, and clears it. */
struct object *exception_take(struct thread *thread);
bool exception_is(const struct thread *thread, enum exception kind); /* is one pending, of that class or a subclass? */
/* Whether the pending one may strike anywhere (JLS 11.1.3): a ThreadDeath, or one of the VM's own errors. It says
 * nothing about the operation that it ended, so that failure must not be remembered. */
bool exception_is_asynchronous(const struct thread *thread);
/* Clears the pending exception, for C code that has called Java and does not care how that ended. A ThreadDeath is not
 * lost: the next poll throws it again. */
void exception_discard(struct thread *thread);
/* "java.lang.Error: message", without running Java code; for free(). */
char *throwable_text(struct mutator *mutator, struct object *exception);

#endif
