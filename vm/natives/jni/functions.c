/* Assembles the JNI function table, and holds the functions too few for a file of their own: versions, monitors and
 * direct buffers. */
#include "vm/natives/jni/functions.h"

#include "vm/heap/access.h"
#include "vm/natives/binding.h"
#include "vm/natives/instances.h"
#include "vm/runtime/monitor.h"

#include <inttypes.h>

static jint get_version(__attribute__((unused)) JNIEnv *env) {
    return jdk_release->jni_version;
}

jboolean JVM_IsSupportedJNIVersion(jint version) {
    static const jint versions[] = {JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                                    JNI_VERSION_1_8, JNI_VERSION_9,   JNI_VERSION_10,  19 << 16,
                                    20 << 16,        21 << 16,        24 << 16};
    for (size_t i = 0; i < COUNT_OF(versions) && versions[i] <= jdk_release->jni_version; i++)
        if (versions[i] == version)
            return JNI_TRUE;
    return JNI_FALSE;
}

static jint get_java_vm(__attribute__((unused)) JNIEnv *env, JavaVM **vm) {
    *vm = jni_java_vm;
    return JNI_OK;
}

static jint change_monitor(JNIEnv *env, jobject reference, bool enters) {
    JNI_ENTRY(env);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, jni_object(self, reference));
    if (handle_get(object) == NULL)
        throw_plain(self, EXC_NULL_POINTER);
    else if (enters)
        monitor_enter(self, object);
    else
        monitor_exit(self, object);
    return exception_pending(self) ? JNI_ERR : JNI_OK;
}

static jint enter_monitor(JNIEnv *env, jobject reference) {
    return change_monitor(env, reference, true);
}

static jint exit_monitor(JNIEnv *env, jobject reference) {
    return change_monitor(env, reference, false);
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity_bytes) {
    JNI_ENTRY(env);
    if (capacity_bytes < 0 || capacity_bytes > INT32_MAX) {
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "a buffer cannot have a capacity of %" PRId64, capacity_bytes);
        return NULL;
    }
    return local_ref(self, direct_buffer_new(self, address, (int32_t)capacity_bytes));
}

/* NULL unless it is a direct buffer. */
static struct object *direct_buffer(struct thread *thread, jobject reference) {
    struct object *object = jni_object(thread, reference);
    const struct class *direct = known.direct_buffer_class;
    return object != NULL && direct != NULL && class_is_subtype(object_class(object), direct) ? object : NULL;
}

static void *get_direct_buffer_address(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    struct object *buffer = direct_buffer(self, reference);
    return buffer == NULL ? NULL : FIELD_AT(void *, buffer, known.buffer_address_offset);
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    struct object *buffer = direct_buffer(self, reference);
    return buffer == NULL ? -1 : FIELD_AT(int32_t, buffer, known.buffer_capacity_offset);
}

static jboolean is_virtual_thread(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    const struct object *object = jni_object(self, reference);
    return object != NULL && known.virtual_thread_class != NULL &&
           class_is_subtype(object_class(object), known.virtual_thread_class);
}

/* The jni.h that midden is built against may be older than the JDK that it runs on, so the functions that JNI gained
 * after version 10 go in by their positions. */
static const struct JNINativeInterface_ *with_later_functions(const struct JNINativeInterface_ *table) {
    enum { IS_VIRTUAL_THREAD = 234, GET_STRING_UTF_LENGTH_AS_LONG, FUNCTION_LIMIT };
    static void *functions[FUNCTION_LIMIT];
    memcpy(functions, table, IS_VIRTUAL_THREAD * sizeof *functions);
    functions[IS_VIRTUAL_THREAD] = is_virtual_thread;
    functions[GET_STRING_UTF_LENGTH_AS_LONG] = jni_string_utf_length;
    return (const void *)functions;
}

const struct JNINativeInterface_ *jni_functions_build(void) {
    static struct JNINativeInterface_ table = {
        .GetVersion = get_version,
        .GetJavaVM = get_java_vm,
        .MonitorEnter = enter_monitor,
        .MonitorExit = exit_monitor,
        .NewDirectByteBuffer = new_direct_byte_buffer,
        .GetDirectBufferAddress = get_direct_buffer_address,
        .GetDirectBufferCapacity = get_direct_buffer_capacity,
    };
    jni_add_arrays(&table);
    jni_add_calls(&table);
    jni_add_classes(&table);
    jni_add_exceptions(&table);
    jni_add_fields(&table);
    jni_add_members(&table);
    jni_add_references(&table);
    jni_add_strings(&table);
    return with_later_functions(&table);
}
