/* For AtExit: asks for the VM from an exit handler, as the destructor of a C++ library's static object does. */
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

static JavaVM *vm;

static void ask_for_vm(void) {
    void *env;
    printf("GetEnv %d\n", (*vm)->GetEnv(vm, &env, JNI_VERSION_10));
    printf("AttachCurrentThread %d\n", (*vm)->AttachCurrentThread(vm, &env, NULL));
    printf("DetachCurrentThread %d\n", (*vm)->DetachCurrentThread(vm));
    printf("DestroyJavaVM %d\n", (*vm)->DestroyJavaVM(vm));
}

JNIEXPORT jint JNI_OnLoad(JavaVM *loading_vm, __attribute__((unused)) void *reserved) {
    vm = loading_vm;
    return atexit(ask_for_vm) == 0 ? JNI_VERSION_10 : JNI_ERR;
}
