/* The native methods of Continuation and VirtualThread. */
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/continuation.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/options.h"
#include "vm/runtime/virtual_thread.h"

/* Without them, the library runs each virtual thread on a platform thread of its own. */
JVM_EXPORT(jboolean, JVM_IsContinuationsSupported, void) {
    return runtime_options.has_continuations;
}

/* They are all built in. */
JVM_EXPORT(void, JVM_RegisterContinuationMethods, UNUSED_RECEIVER) {
}

/* (continuation, whether it resumes, whether it is a virtual thread's) */
BUILTIN(enter_continuation) {
    continuation_enter(self, arguments[1].i, arguments[2].i);
    return VALUE_VOID;
}

BUILTIN(yield_continuation) {
    return value_int(continuation_yield(self));
}

BUILTIN(pin_continuation) {
    if (!continuation_change_pins(self, 1))
        throw_new(self, EXC_ILLEGAL_STATE, "Pin overflow");
    return VALUE_VOID;
}

BUILTIN(unpin_continuation) {
    if (!continuation_change_pins(self, -1))
        throw_new(self, EXC_ILLEGAL_STATE, "Not pinned");
    return VALUE_VOID;
}

BUILTIN(find_pin_reason) {
    return value_int(continuation_pin_reason(self, argument_object(arguments, 0)));
}

/* (the carrier, the thread) */
BUILTIN(set_current_thread) {
    root_store(&self->object, argument_object(arguments, 1));
    return VALUE_VOID;
}

JVM_EXPORT(jobject, JVM_TakeVirtualThreadListToUnblock, JNIEnv *env, __attribute__((unused)) jclass class) {
    VM_ENTRY(env);
    return local_ref(self, virtual_threads_take_unblocked(self));
}
