/* The native half of Linking. */
#include <jni.h>

#define UNUSED __attribute__((unused))

JNIEXPORT jint Java_Plugin__1b(UNUSED JNIEnv *env, UNUSED jclass self) {
    return 2;
}

/* `_1` is an escape here, so this is no name for the method `1b`. */
JNIEXPORT jint Java_Plugin_1b(UNUSED JNIEnv *env, UNUSED jclass self) {
    return 3;
}

JNIEXPORT jint Java_Plugin_4b(UNUSED JNIEnv *env, UNUSED jclass self) {
    return 4;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    jclass found = (*env)->FindClass(env, "Linking");
    if (found != NULL)
        (*env)->CallStaticVoidMethod(env, found, (*env)->GetStaticMethodID(env, found, "unloaded", "()V"));
}
