/* The heap as Runtime and java.lang.ref see it. */
#include "vm/heap/heap.h"

#include "vm/base/clock.h"
#include "vm/heap/access.h"
#include "vm/heap/references.h"
#include "vm/instruments/history.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/runtime/direct_memory.h"

/* Several of these have no JNIEnv, but are called only by native methods. */
static JNIEnv *current_env(void) {
    return thread_env(thread_current());
}

JVM_EXPORT(void, JVM_GC, void) {
    VM_ENTRY(current_env());
    direct_memory_collect(self);
}

/* Running, so that no collection is half done. */
static struct heap_usage usage_now(void) {
    VM_ENTRY(current_env());
    return heap_usage();
}

JVM_EXPORT(jlong, JVM_TotalMemory, void) {
    return (jlong)usage_now().committed_bytes;
}

JVM_EXPORT(jlong, JVM_FreeMemory, void) {
    struct heap_usage usage = usage_now();
    return usage.committed_bytes > usage.used_bytes ? (jlong)(usage.committed_bytes - usage.used_bytes) : 0;
}

JVM_EXPORT(jlong, JVM_MaxMemory, void) {
    return (jlong)usage_now().max_bytes;
}

/* Milliseconds since the whole heap was last collected; RMI asks for a collection when this grows too long. */
JVM_EXPORT(jlong, JVM_MaxObjectInspectionAge, void) {
    uint64_t last_ns = 0, count, total_ns;
    struct pause_record pause;
    for (unsigned i = 0; i < heap_manager_count(); i++) {
        if (history_of_manager(i, &count, &total_ns, &pause) && pause.report.is_complete && pause.start_ns > last_ns)
            last_ns = pause.start_ns;
    }
    return (jlong)((clock_uptime_ns() - last_ns) / NS_PER_MS);
}

JVM_EXPORT(jboolean, JVM_HasReferencePendingList, JNIEnv *env) {
    VM_ENTRY(env);
    return direct_memory_may_be_freed(self);
}

JVM_EXPORT(void, JVM_WaitForReferencePendingList, JNIEnv *env) {
    VM_ENTRY(env);
    references_await_pending(self);
}

JVM_EXPORT(jobject, JVM_GetAndClearReferencePendingList, JNIEnv *env) {
    VM_ENTRY(env);
    return local_ref(self, references_take_pending(&self->mutator));
}

/* Only compares, so it does not keep the referent alive. */
static bool refers_to(struct mutator *mutator, struct object *reference, const struct object *object) {
    return field_load_ref(mutator, reference, REFERENT_OFFSET) == object;
}

BUILTIN(reference_refers_to) {
    return value_int(refers_to(&self->mutator, ref_decode(arguments[0].ref), ref_decode(arguments[1].ref)));
}

JVM_EXPORT(jboolean, JVM_ReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    VM_ENTRY(env);
    return refers_to(&self->mutator, jni_object(self, reference), jni_object(self, object));
}

JVM_EXPORT(jboolean, JVM_PhantomReferenceRefersTo, JNIEnv *env, jobject reference, jobject object) {
    return JVM_ReferenceRefersTo(env, reference, object);
}

JVM_EXPORT(jobject, JVM_ReferenceGet, JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    return local_ref(self, referent_load(&self->mutator, jni_object(self, reference)));
}

BUILTIN(reference_clear) {
    referent_clear(ref_decode(arguments[0].ref));
    return VALUE_VOID;
}

JVM_EXPORT(void, JVM_ReferenceClear, JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    referent_clear(jni_object(self, reference));
}
