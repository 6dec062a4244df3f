/* Downcalls: Java calls a C function through a method handle. The handle ends in MethodHandle.linkToNative, a native
 * method like any other, whose last argument leads to a plan of where the other arguments go. */
#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/intrinsics/critical_calls.h"
#include "vm/library/known.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/foreign/convention.h"

#include <errno.h>
#include <string.h>

/* A NativeEntryPoint owns one, and its cleaner frees it. During a call that object is a root, as an argument. */
struct downcall {
    struct critical_call compiled; /* first, for the compiler */
    struct result_places result;
    uint16_t stack_word_count;
    bool captures_errno;
    /* The function is short and makes no upcall, so the thread stays running. No object can move meanwhile. */
    bool is_critical;
    /* In a critical call, a pointer may be two arguments with one word: an array or null, and then an offset. */
    bool has_split_pointers;
    word_position words[];
};

JVM_EXPORT(jboolean, JVM_IsForeignLinkerSupported, void) {
    return JNI_TRUE;
}

/* The library gives out the registers of each kind in order. */
static void plan_compiled_call(struct downcall *plan, unsigned count) {
    if (!plan->is_critical || plan->captures_errno || plan->result.count == 2 || plan->stack_word_count != 0 ||
        count > COUNT_OF(plan->compiled.words))
        return;
    unsigned integer_count = 0, floating_count = 0;
    for (unsigned i = 0; i < count; i++) {
        word_position word = plan->words[i];
        if (i > 0 && word == plan->words[i - 1])
            plan->compiled.words[i] = plan->compiled.words[i - 1];
        else if (word == WORD_FUNCTION || word == WORD_RAX)
            plan->compiled.words[i] = word == WORD_FUNCTION ? CRITICAL_FUNCTION_WORD : CRITICAL_UNUSED_WORD;
        else
            plan->compiled.words[i] = word < WORD_XMM0 ? integer_count++ : CRITICAL_FUNCTION_WORD - ++floating_count;
    }
    if (integer_count + floating_count <= CRITICAL_FUNCTION_WORD)
        plan->compiled.caller =
            plan->result.words[0] < WORD_XMM0 ? critical_call_for_integer : critical_call_for_floating;
}

BUILTIN(make_downcall) {
    enum { ARGUMENT_STORAGES = 2, RESULT_STORAGES = 3, CAPTURED_STATE = 5, NEEDS_TRANSITION = 6 };
    struct object *storages = argument_object(arguments, ARGUMENT_STORAGES);
    struct downcall *plan = memory_new(sizeof *plan + array_length(storages) * sizeof *plan->words);
    plan->result = convention_result_places(&self->mutator, argument_object(arguments, RESULT_STORAGES));
    plan->captures_errno = arguments[CAPTURED_STATE].i != 0; /* Linux has no other state to capture. */
    plan->is_critical = !arguments[NEEDS_TRANSITION].i;
    for (uint32_t i = 0; i < array_length(storages); i++) {
        struct object *storage = array_load_ref(&self->mutator, storages, i);
        plan->has_split_pointers |= storage == NULL;
        plan->words[i] = storage == NULL ? plan->words[i - 1] : convention_word_of(storage);
        if (plan->words[i] >= WORD_STACK + plan->stack_word_count)
            plan->stack_word_count = plan->words[i] - WORD_STACK + 1;
    }
    CHECK(plan->is_critical || !plan->has_split_pointers);
    plan_compiled_call(plan, array_length(storages));
    return value_long((intptr_t)plan);
}

BUILTIN(free_downcall) {
    free((struct downcall *)arguments[0].bits);
    return value_int(true);
}

/* Each offset is in its word already. */
static void add_array_addresses(const struct downcall *plan, const struct method *linker, union value *arguments,
                                uint64_t *image) {
    for (unsigned i = 0; i < linker->argument_count - 1U; i++)
        if (linker->argument_types[i] == TYPE_REF)
            image[plan->words[i]] += (uintptr_t)argument_object(arguments, i);
}

ALWAYS_INLINE void call_function(const struct downcall *plan, uint64_t *image) {
    convention_call(image, plan->stack_word_count);
    if (plan->captures_errno) /* at once, before any code of the VM can change it */
        memcpy((void *)image[WORD_ERRNO_BUFFER], &errno, sizeof errno);
}

BUILTIN(link_to_native) {
    unsigned count = method->argument_count - 1U;
    const struct downcall *plan =
        FIELD_AT(const struct downcall *, argument_object(arguments, count), known.native_entry_point_plan_offset);
    uint64_t image[WORD_STACK + plan->stack_word_count];
    /* An int's upper half is cleared, as on HotSpot, for programs that describe a `size_t` as an int. */
    for (unsigned i = 0; i < count; i++)
        image[plan->words[i]] = method->argument_types[i] == TYPE_INT ? (uint32_t)arguments[i].i : arguments[i].bits;

    if (plan->is_critical) {
        if (plan->has_split_pointers)
            add_array_addresses(plan, method, arguments, image);
        call_function(plan, image);
    } else {
        struct locals_mark mark = locals_open(self); /* The function may use JNI too. */
        thread_enter_safe(self);
        call_function(plan, image);
        thread_leave_safe(self);
        locals_close(self, mark);
    }

    if (plan->result.count == 2) {
        char *buffer = (char *)image[WORD_RESULT_BUFFER];
        memcpy(buffer, &image[plan->result.words[0]], sizeof *image);
        memcpy(buffer + plan->result.second_offset_bytes, &image[plan->result.words[1]], sizeof *image);
    }
    return (union value){.bits = image[plan->result.words[0]]};
}
