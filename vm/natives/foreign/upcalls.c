/* Upcalls: C calls a method handle through a function pointer. The handle takes and returns primitives only; the class
 * library has wrapped the program's own in it, with code that ends the program if that one throws. */
#include "vm/base/memory.h"
#include "vm/intrinsics/method_handles.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/foreign/stubs.h"
#include "vm/natives/process/exit.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/threads.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xmmintrin.h>

struct upcall {
    struct receiver receiver;
    narrow_ref *handle; /* a root, until the stub's arena is closed */
    struct result_places result;
    uint16_t argument_count;
    word_position words[];
};

/* In the SSE control register. C may have chosen another way to round, but Java's arithmetic has only one. */
enum { FLOAT_CONTROL_BITS = 0xFFC0, JAVA_FLOAT_CONTROL = 0x1F80 };

/* Set on a thread that an upcall attached. It stays attached until it ends, so it keeps its Thread and thread locals.
 */
static pthread_key_t attached_key;

static void detach_ending_thread(__attribute__((unused)) void *value) {
    struct thread *self = thread_current();
    if (self == NULL || vm_has_finished()) /* It may have left through JNI. */
        return;
    thread_leave_safe(self);
    java_thread_detach(self);
}

static void create_key(void) {
    CHECK(pthread_key_create(&attached_key, detach_ending_thread) == 0);
}

static struct thread *attach(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    struct thread *self = java_thread_attach(NULL, NULL_HANDLE, true);
    if (self == NULL)
        refuse("native code made an upcall from a thread of its own, and there is no memory for a Java thread");
    CHECK(pthread_setspecific(attached_key, self) == 0);
    return self;
}

/* Returns the calling thread, running. Once the VM has ended, that blocks for ever. The thread that runs the process's
 * exit handlers must not block, and gets NULL: it is the one that halted the VM, or else the process's first. */
static struct thread *enter(void) {
    struct thread *self = thread_current();
    if (LIKELY(self != NULL && !self->is_running)) {
        thread_leave_safe(self);
        return self;
    }
    if (vm_has_finished() && (self != NULL || gettid() == getpid())) {
        warning("an upcall is skipped, because the VM has ended");
        return NULL;
    }
    if (self != NULL)
        refuse("wrong thread state for upcall: a function that is linked as critical must not call back into Java");
    return attach();
}

/* For an error outside the library's wrapping. It cannot pass through the C frames. */
static _Noreturn void end_with(struct thread *self, const struct class *error) {
    fprintf(stderr, "%s in an upcall, which cannot throw it. The VM will now exit\n", error->external_name);
    vm_halt(self, 1);
}

/* Endless recursion through C is stopped here. The library would have no room to report it, and would exit silently. */
static bool is_nested_too_deeply(const struct thread *thread) {
    enum { MARGIN_BYTES = 8 * 1024 };
    const struct java_stack *stack = &thread->stack;
    return stack->anchor.slots != NULL && ((char *)stack->anchor.slots + MARGIN_BYTES > (char *)stack->end ||
                                           (char *)__builtin_frame_address(0) - MARGIN_BYTES < thread->c_stack_limit);
}

static union value call_handle(struct thread *self, const struct upcall *upcall, const uint64_t *image) {
    if (UNLIKELY(is_nested_too_deeply(self)))
        end_with(self, known.exceptions[EXC_STACK_OVERFLOW]);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle earlier = NULL_HANDLE; /* what the caller has left pending through JNI */
    if (UNLIKELY(exception_pending(self)))
        earlier = handle_new(&scope, exception_take(self));
    struct object *handle = root_load(upcall->handle);
    union value arguments[1 + upcall->argument_count];
    arguments[0] = value_object(handle);
    for (unsigned i = 0; i < upcall->argument_count; i++)
        arguments[1 + i].bits = image[upcall->words[i]];
    union value result = call_method(self, handle_target(&self->mutator, handle), arguments);
    if (UNLIKELY(exception_pending(self)))
        end_with(self, object_class(exception_take(self)));
    if (UNLIKELY(earlier.slot != NULL))
        throw_object(self, handle_get(earlier));
    return result;
}

static void receive(struct receiver *receiver, uint64_t *image) {
    const struct upcall *upcall = CONTAINER_OF(receiver, struct upcall, receiver);
    struct result_places places = upcall->result; /* a copy, since the Java code may free the stub that called it */
    _Alignas(16) char buffer[RESULT_BUFFER_BYTES] = {0};
    image[WORD_RESULT_BUFFER] = (uintptr_t)buffer;
    unsigned float_control = _mm_getcsr();
    bool is_unlike_java = (float_control & FLOAT_CONTROL_BITS) != JAVA_FLOAT_CONTROL;
    if (UNLIKELY(is_unlike_java))
        _mm_setcsr(JAVA_FLOAT_CONTROL);

    union value result = VALUE_VOID;
    struct thread *self = enter();
    if (self != NULL) {
        result = call_handle(self, upcall, image);
        thread_enter_safe(self);
    }

    if (UNLIKELY(is_unlike_java))
        _mm_setcsr(float_control);
    /* A function that returns a large structure is passed the address for it, and must return that address. */
    image[WORD_RAX] = image[WORD_RDI];
    if (places.count == 1) {
        image[places.words[0]] = result.bits;
    } else if (places.count == 2) {
        memcpy(&image[places.words[0]], buffer, sizeof *image);
        memcpy(&image[places.words[1]], buffer + places.second_offset_bytes, sizeof *image);
    }
}

static void upcall_free(struct upcall *upcall) {
    root_free(upcall->handle);
    free(upcall);
}

BUILTIN(make_upcall) {
    enum { HANDLE = 0, PLACES = 2 };
    struct mutator *mutator = &self->mutator;
    struct object *places = argument_object(arguments, PLACES);
    struct object *storages = field_load_ref(mutator, places, known.upcall_places_arguments_offset);
    struct upcall *upcall = memory_new(sizeof *upcall + array_length(storages) * sizeof *upcall->words);
    *upcall = (struct upcall){
        .receiver = {convention_entry, receive},
        .handle = root_new(ROOT_STRONG, argument_object(arguments, HANDLE)),
        .result =
            convention_result_places(mutator, field_load_ref(mutator, places, known.upcall_places_results_offset)),
        .argument_count = array_length(storages),
    };
    for (unsigned i = 0; i < upcall->argument_count; i++)
        upcall->words[i] = convention_word_of(array_load_ref(mutator, storages, i));
    const void *stub = stub_new(&upcall->receiver);
    if (stub == NULL) {
        upcall_free(upcall);
        throw_new(self, EXC_OUT_OF_MEMORY, "Failed to allocate upcall stub");
    }
    return value_long((intptr_t)stub);
}

BUILTIN(free_upcall) {
    upcall_free(CONTAINER_OF(stub_free((const void *)arguments[0].bits), struct upcall, receiver));
    return value_int(true);
}
