/* midden has no continuations. Told so, the class library runs each virtual thread on a platform thread of its own. */
#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"

JVM_EXPORT(jboolean, JVM_IsContinuationsSupported, void) {
    return JNI_FALSE;
}

/* The library then calls none of these, but they must exist. */
#define NEEDS_CONTINUATIONS(name)                                                             \
    JVM_EXPORT(jobject, name, JNIEnv *env) {                                                  \
        VM_ENTRY(env);                                                                        \
        throw_new(self, EXC_UNSUPPORTED_OPERATION, "%s: midden has no continuations", #name); \
        return NULL;                                                                          \
    }

NEEDS_CONTINUATIONS(JVM_RegisterContinuationMethods)
NEEDS_CONTINUATIONS(JVM_SetCurrentThread)
NEEDS_CONTINUATIONS(JVM_SetStackWalkContinuation)
NEEDS_CONTINUATIONS(JVM_TakeVirtualThreadListToUnblock)
