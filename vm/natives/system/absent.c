/* What midden does not offer: class-data sharing, agents, vector instructions and 17's foreign linker. Each
 * gives the answer by which the class library knows to do without. */
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

JVM_EXPORT(jboolean, JVM_IsSharingEnabled, void) {
    return JNI_FALSE;
}

JVM_EXPORT(jboolean, JVM_IsCDSDumpingEnabled, void) {
    return JNI_FALSE;
}

JVM_EXPORT(jboolean, JVM_IsDumpingClassList, void) {
    return JNI_FALSE;
}

/* Bits for the three questions above. */
JVM_EXPORT(jint, JVM_GetCDSConfigStatus, void) {
    return 0;
}

JVM_EXPORT(jboolean, JVM_AOTEndRecording, __attribute__((unused)) JNIEnv *env) {
    return JNI_FALSE;
}

JVM_EXPORT(jboolean, JVM_NeedsClassInitBarrierForCDS, UNUSED_RECEIVER) {
    return JNI_FALSE;
}

/* The class finds its archived fields null, and computes them. */
JVM_EXPORT(void, JVM_InitializeFromArchive, UNUSED_RECEIVER) {
}

/* The library calls these only when one of the questions above is answered with true, or for a tool. */
#define NEEDS_ARCHIVE(name)                                                                        \
    JVM_EXPORT(jobject, name, JNIEnv *env) {                                                       \
        VM_ENTRY(env);                                                                             \
        throw_new(self, EXC_UNSUPPORTED_OPERATION, "%s: midden has no class-data sharing", #name); \
        return NULL;                                                                               \
    }

NEEDS_ARCHIVE(JVM_DefineArchivedModules)
NEEDS_ARCHIVE(JVM_DumpClassListToFile)
NEEDS_ARCHIVE(JVM_DumpDynamicArchive)
NEEDS_ARCHIVE(JVM_LogLambdaFormInvoker)
NEEDS_ARCHIVE(JVM_LookupLambdaProxyClassFromArchive)
NEEDS_ARCHIVE(JVM_RegisterLambdaProxyClassForArchiving)

/* Tools find the same facts among the counters, so the VM adds none. */
JVM_EXPORT(jobject, JVM_InitAgentProperties, __attribute__((unused)) JNIEnv *env, jobject properties) {
    return properties;
}

JVM_EXPORT(jboolean, JVM_PrintWarningAtDynamicAgentLoad, void) {
    return JNI_TRUE;
}

/* These tell debuggers and the flight recorder what is going on. */
#define NOBODY_LISTENS(name)                  \
    JVM_EXPORT(void, name, UNUSED_RECEIVER) { \
    }

NOBODY_LISTENS(JVM_ReportFinalizationComplete)
NOBODY_LISTENS(JVM_VirtualThreadDisableSuspend)
NOBODY_LISTENS(JVM_VirtualThreadEnd)
NOBODY_LISTENS(JVM_VirtualThreadHideFrames)
NOBODY_LISTENS(JVM_VirtualThreadMount)
NOBODY_LISTENS(JVM_VirtualThreadPinnedEvent)
NOBODY_LISTENS(JVM_VirtualThreadStart)
NOBODY_LISTENS(JVM_VirtualThreadUnmount)

BUILTIN(get_cpu_features) {
    return value_object(string_from_utf8(self, ""));
}

/* With -1, the vector API runs its Java code at the smallest shape. */
BUILTIN(get_max_lane_count) {
    return value_int(-1);
}

BUILTIN(no_foreign_linker) {
    throw_new(self, EXC_UNSUPPORTED_OPERATION, "midden has a foreign linker only on JDK 21 and later");
    return VALUE_VOID;
}
