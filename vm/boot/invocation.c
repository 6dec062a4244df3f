/* JNI's invocation API. A process has one VM, once. */
#include "vm/boot/start.h"
#include "vm/heap/heap.h"
#include "vm/instruments/instruments.h"
#include "vm/library/known.h"
#include "vm/loader/linking/link.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/process/exit.h"
#include "vm/runtime/call.h"
#include "vm/runtime/threads.h"

enum vm_state { VM_ABSENT, VM_STARTING, VM_RUNNING, VM_DESTROYED };

static enum vm_state state; /* sequentially consistent */

static enum vm_state current_state(void) {
    return __atomic_load_n(&state, __ATOMIC_SEQ_CST);
}

/* Version 1.1 had other structures for arguments. */
static bool has_modern_arguments(jint version) {
    return version != JNI_VERSION_1_1 && JVM_IsSupportedJNIVersion(version);
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    if (vm_has_finished())
        return JNI_ERR;
    struct thread *self = thread_current();
    if (self == NULL) {
        bool has_arguments = arguments != NULL && has_modern_arguments(arguments->version);
        struct handle group = {has_arguments ? (narrow_ref *)arguments->group : NULL};
        self = java_thread_attach(has_arguments ? arguments->name : NULL, group, is_daemon);
        if (self == NULL)
            return JNI_ERR;
        thread_enter_safe(self);
    }
    *env = thread_env(self);
    return JNI_OK;
}

static jint attach_thread(__attribute__((unused)) JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, false);
}

static jint attach_daemon(__attribute__((unused)) JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, true);
}

static jint detach_thread(__attribute__((unused)) JavaVM *vm) {
    struct thread *self = thread_current();
    if (vm_has_finished() || (self != NULL && self->stack.anchor.slots != NULL))
        return JNI_ERR;
    if (self == NULL)
        return JNI_OK;
    thread_leave_safe(self);
    java_thread_detach(self);
    return JNI_OK;
}

static jint get_env(__attribute__((unused)) JavaVM *vm, void **env, jint version) {
    struct thread *self = thread_current();
    *env = NULL;
    if (self == NULL || vm_has_finished())
        return JNI_EDETACHED;
    if (!JVM_IsSupportedJNIVersion(version)) /* JVMTI's too */
        return JNI_EVERSION;
    *env = thread_env(self);
    return JNI_OK;
}

static jint destroy(__attribute__((unused)) JavaVM *vm) {
    void *env;
    if (attach(&env, &(JavaVMAttachArgs){JNI_VERSION_1_2, "DestroyJavaVM"}, false) != JNI_OK) {
        /* As when the heap is full. The process is about to end, so the record of the run is completed. */
        if (!vm_has_finished())
            instruments_finish();
        return JNI_ERR;
    }
    struct thread *self = vm_enter(env);
    java_threads_await_last(self);
    self->exception = 0;
    if (class_initialize(self, known.shutdown_class))
        call_method(self, known.shutdown_run_hooks_method, NULL);
    vm_finish(self);
    __atomic_store_n(&state, VM_DESTROYED, __ATOMIC_SEQ_CST);
    return JNI_OK;
}

static const struct JNIInvokeInterface_ functions = {
    .DestroyJavaVM = destroy,
    .AttachCurrentThread = attach_thread,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_daemon,
};

static JavaVM java_vm = &functions;

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *args) {
    return has_modern_arguments(((JavaVMInitArgs *)args)->version) ? JNI_OK : JNI_EVERSION;
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args) {
    if (JNI_GetDefaultJavaVMInitArgs(args) != JNI_OK)
        return JNI_EVERSION;
    enum vm_state found = VM_ABSENT;
    if (!__atomic_compare_exchange_n(&state, &found, VM_STARTING, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        return found == VM_DESTROYED ? JNI_ERR : JNI_EEXIST;
    jni_java_vm = &java_vm;
    struct thread *self = vm_start(args);
    if (self == NULL) { /* Some of the options have taken effect, so there is no second try. */
        __atomic_store_n(&state, VM_DESTROYED, __ATOMIC_SEQ_CST);
        return JNI_ERR;
    }
    thread_enter_safe(self);
    __atomic_store_n(&state, VM_RUNNING, __ATOMIC_SEQ_CST);
    *pvm = &java_vm;
    *penv = thread_env(self);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = current_state() == VM_RUNNING;
    if (exists && capacity > 0)
        vms[0] = &java_vm;
    if (count != NULL)
        *count = exists;
    return JNI_OK;
}
