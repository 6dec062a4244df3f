/* Joins the rows of vm/library/rows/natives.h to their functions. */
#include "vm/natives/binding.h"

#include "vm/library/methods.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"

native_function *builtin_of(const struct method *method) {
#define AS_FUNCTION(function, ...) builtin_##function,
    static native_function *const functions[] = {NATIVES(AS_FUNCTION)};
    int row = method->holder->loader == boot_loader() ? native_row_of(method) : -1;
    return row < 0 ? NULL : functions[row];
}

/* For `registerNatives`, since a built-in method is found by its name, and for hints that only HotSpot needs. */
BUILTIN(nothing_to_do) {
    return VALUE_VOID;
}

/* The JDK's libraries do not load unless these exist. Only a method that is built in would call them. */
#define NEVER_CALLED(name)                                           \
    JVM_EXPORT(void, name, void) {                                   \
        fatal("%s is called, though its method is built in", #name); \
    }

NEVER_CALLED(JVM_CallStackWalk)
NEVER_CALLED(JVM_CurrentCarrierThread)
NEVER_CALLED(JVM_EnsureMaterializedForStackWalk_func)
NEVER_CALLED(JVM_FindScopedValueBindings)
NEVER_CALLED(JVM_InitStackTraceElementArray)
NEVER_CALLED(JVM_MoreStackWalk)
NEVER_CALLED(JVM_ScopedValueCache)
NEVER_CALLED(JVM_SetCurrentThread)
NEVER_CALLED(JVM_SetScopedValueCache)
NEVER_CALLED(JVM_SetStackWalkContinuation)
NEVER_CALLED(JVM_Sleep)
NEVER_CALLED(JVM_SleepNanos)
