/* Downcalls: Java calls a C function through a method handle. The handle ends in MethodHandle.linkToNative, a native
 * method like any other, whose last argument leads to a plan of where the other arguments go. Where that is a constant,
 * compiled code follows the plan itself. */
#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/intrinsics/compiled_downcalls.h"
#include "vm/library/known.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/foreign/convention.h"

#include <errno.h>
#include <string.h>

/* A NativeEntryPoint owns one, and its cleaner frees it. */
struct downcall {
    struct compiled_downcall compiled; /* first, for the compiler */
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

static const struct downcall *plan_of(const struct object *entry_point) {
    return FIELD_AT(const struct downcall *, entry_point, known.native_entry_point_plan_offset);
}

/* The plan and the image are read only before the function runs. Meanwhile the plan may be freed, and the frames of an
 * upcall may cover an image that is on the Java stack. */
ALWAYS_INLINE uint64_t call_function(struct thread *self, const struct downcall *plan, uint64_t *image) {
    const struct result_places result = plan->result;
    const size_t stack_word_count = plan->stack_word_count;
    const bool is_critical = plan->is_critical;
    char *buffer = result.count == 2 ? (char *)image[WORD_RESULT_BUFFER] : NULL;
    void *errno_buffer = plan->captures_errno ? (void *)image[WORD_ERRNO_BUFFER] : NULL;

    struct locals_mark mark = locals_open(self); /* The function may use JNI too. */
    if (!is_critical)
        thread_enter_safe(self);
    convention_call(image, stack_word_count);
    if (errno_buffer != NULL) /* at once, before any code of the VM can change it */
        memcpy(errno_buffer, &errno, sizeof errno);
    if (!is_critical)
        thread_leave_safe(self);
    locals_close(self, mark);

    if (buffer != NULL) {
        memcpy(buffer, &image[result.words[0]], sizeof *image);
        memcpy(buffer + result.second_offset_bytes, &image[result.words[1]], sizeof *image);
    }
    return image[result.words[0]];
}

static uint64_t call_from_compiled_code(narrow_ref entry_point, struct thread *self, uint64_t *image) {
    return call_function(self, plan_of(ref_decode(entry_point)), image);
}

/* The library gives out the registers of each kind in order. */
static void plan_critical_call(struct downcall *plan, unsigned count) {
    if (!plan->is_critical || plan->captures_errno || plan->result.count == 2 || plan->stack_word_count != 0 ||
        count > COUNT_OF(plan->compiled.critical_words))
        return;
    unsigned integer_count = 0, floating_count = 0;
    for (unsigned i = 0; i < count; i++) {
        word_position word = plan->words[i];
        if (i > 0 && word == plan->words[i - 1])
            plan->compiled.critical_words[i] = plan->compiled.critical_words[i - 1];
        else if (word == WORD_FUNCTION || word == WORD_RAX)
            plan->compiled.critical_words[i] = word == WORD_FUNCTION ? CRITICAL_FUNCTION_WORD : CRITICAL_UNUSED_WORD;
        else
            plan->compiled.critical_words[i] =
                word < WORD_XMM0 ? integer_count++ : CRITICAL_FUNCTION_WORD - ++floating_count;
    }
    if (integer_count + floating_count <= CRITICAL_FUNCTION_WORD)
        plan->compiled.critical_caller =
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
    plan->compiled.image_caller = plan->has_split_pointers ? NULL : call_from_compiled_code;
    plan->compiled.image_words = plan->words;
    plan_critical_call(plan, array_length(storages));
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

BUILTIN(link_to_native) {
    unsigned count = method->argument_count - 1U;
    const struct downcall *plan = plan_of(argument_object(arguments, count));
    uint64_t image[WORD_STACK + plan->stack_word_count];
    /* An int's upper half is cleared, as on HotSpot, for programs that describe a `size_t` as an int. */
    for (unsigned i = 0; i < count; i++)
        image[plan->words[i]] = method->argument_types[i] == TYPE_INT ? (uint32_t)arguments[i].i : arguments[i].bits;
    if (plan->has_split_pointers)
        add_array_addresses(plan, method, arguments, image);
    return (union value){.bits = call_function(self, plan, image)};
}
