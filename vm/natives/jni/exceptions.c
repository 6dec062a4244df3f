/* JNI: throwing, and looking at the pending exception. */
#include "vm/natives/jni/functions.h"

#include "vm/base/memory.h"
#include "vm/heap/access.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/runtime/call.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/threads.h"

#include <stdio.h>

static jint throw_existing(JNIEnv *env, jthrowable throwable) {
    JNI_ENTRY(env);
    struct object *exception = jni_object(self, throwable);
    if (exception == NULL)
        return JNI_ERR;
    throw_object(self, exception);
    return JNI_OK;
}

static jint throw_by_class(JNIEnv *env, jclass reference, const char *message) {
    JNI_ENTRY(env);
    struct class *class = jni_class(self, reference);
    if (class_initialize(self, class))
        throw_instance(self, class, message, NULL_HANDLE);
    return JNI_OK;
}

/* Relaxed: a collector may be updating the slot, but never to or from 0. */
static jboolean exception_check(JNIEnv *env) {
    return __atomic_load_n(&env_thread(env)->exception, __ATOMIC_RELAXED) != 0;
}

static jthrowable exception_occurred(JNIEnv *env) {
    if (!exception_check(env))
        return NULL;
    VM_ENTRY(env);
    return local_ref(self, exception_peek(self));
}

static void exception_clear(JNIEnv *env) {
    VM_ENTRY(env);
    exception_take(self);
}

static void exception_describe(JNIEnv *env) {
    VM_ENTRY(env);
    struct object *exception = exception_take(self);
    if (exception == NULL)
        return;
    SCOPED_FREE char *name = java_thread_name(&self->mutator, self);
    fprintf(stderr, "Exception in thread \"%s\" ", name);
    struct method *print = method_select(self, object_class(exception), known.throwable_print_method);
    if (print != NULL)
        CALL(self, print, value_object(exception));
    exception_discard(self);
}

static void fatal_error(__attribute__((unused)) JNIEnv *env, const char *message) {
    fatal("FATAL ERROR in native method: %s", message);
}

void jni_add_exceptions(struct JNINativeInterface_ *table) {
    table->Throw = throw_existing;
    table->ThrowNew = throw_by_class;
    table->ExceptionCheck = exception_check;
    table->ExceptionOccurred = exception_occurred;
    table->ExceptionClear = exception_clear;
    table->ExceptionDescribe = exception_describe;
    table->FatalError = fatal_error;
}
