/* JNI's functions after version 10. They are found by position, since jni.h may be older. */
#include <jni.h>

enum { IS_VIRTUAL_THREAD = 234, GET_STRING_UTF_LENGTH_AS_LONG };

JNIEXPORT jboolean Java_LaterJni_isVirtual(JNIEnv *env, jclass class, jobject thread);
JNIEXPORT jlong Java_LaterJni_utfLength(JNIEnv *env, jclass class, jstring string);

JNIEXPORT jboolean Java_LaterJni_isVirtual(JNIEnv *env, __attribute__((unused)) jclass class, jobject thread) {
    jboolean (*function)(JNIEnv *, jobject) = ((void *const *)*env)[IS_VIRTUAL_THREAD];
    return function(env, thread);
}

/* -1 if JNI is too old to have the function. */
JNIEXPORT jlong Java_LaterJni_utfLength(JNIEnv *env, __attribute__((unused)) jclass class, jstring string) {
    jlong (*function)(JNIEnv *, jstring) = ((void *const *)*env)[GET_STRING_UTF_LENGTH_AS_LONG];
    return (*env)->GetVersion(env) >= 24 << 16 ? function(env, string) : -1;
}
