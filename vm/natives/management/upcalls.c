/* JNI calls to the methods that the VM knows by name. */
#include "vm/natives/management/upcalls.h"

#include "vm/loader/loading/load.h"
#include "vm/natives/entry.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/threads.h"

static jclass required_class(JNIEnv *env, struct class **entry) {
    VM_ENTRY(env);
    struct class *class = exception_pending(self) ? NULL : class_require_known(self, entry);
    return local_mirror(self, class);
}

jobject upcall(JNIEnv *env, struct class **holder, struct method **method, jobject receiver, ...) {
    jclass class = required_class(env, holder);
    if (class == NULL)
        return NULL;
    jmethodID id = (jmethodID)*method;
    jobject result = NULL;
    va_list arguments;
    va_start(arguments, receiver);
    if ((*method)->name == known.init_name)
        result = (*env)->NewObjectV(env, class, id, arguments);
    else if ((*method)->access & ACC_STATIC)
        result = (*env)->CallStaticObjectMethodV(env, class, id, arguments);
    else if ((*method)->result_type == TYPE_REF)
        result = (*env)->CallObjectMethodV(env, receiver, id, arguments);
    else
        (*env)->CallVoidMethodV(env, receiver, id, arguments);
    va_end(arguments);
    (*env)->DeleteLocalRef(env, class);
    return result;
}

jobjectArray upcall_new_array(JNIEnv *env, struct class **component, size_t length) {
    jclass class = required_class(env, component);
    jobjectArray array = class == NULL ? NULL : (*env)->NewObjectArray(env, (jsize)length, class, NULL);
    (*env)->DeleteLocalRef(env, class);
    return array;
}

void upcall_store(JNIEnv *env, jobjectArray array, size_t index, jobject element) {
    if (!(*env)->ExceptionCheck(env))
        (*env)->SetObjectArrayElement(env, array, (jsize)index, element);
    (*env)->DeleteLocalRef(env, element);
}

char *upcall_text(JNIEnv *env, jstring string) {
    VM_ENTRY(env);
    return string_to_utf8(&self->mutator, jni_object(self, string));
}

void upcall_start_service(JNIEnv *env, bool *is_started, const char *name, void (*run)(struct thread *self)) {
    VM_ENTRY(env);
    /* Relaxed: this only elects the thread that starts it. */
    if (!__atomic_exchange_n(is_started, true, __ATOMIC_RELAXED) && !java_thread_start_service(self, name, run))
        __atomic_store_n(is_started, false, __ATOMIC_RELAXED);
}

void upcall_serve(struct thread *self, void (*step)(JNIEnv *env)) {
    JNIEnv *env = thread_env(self);
    for (thread_enter_safe(self);; (*env)->ExceptionClear(env)) {
        locals_push_frame(self);
        step(env);
        (*env)->PopLocalFrame(env, NULL);
    }
}
