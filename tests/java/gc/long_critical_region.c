/* The native half of LongCriticalRegion. */
#include <jni.h>
#include <semaphore.h>

#define UNUSED __attribute__((unused))
#define NATIVE(name, ...) \
    JNIEXPORT void Java_LongCriticalRegion_##name(UNUSED JNIEnv *env, UNUSED jclass self, ##__VA_ARGS__)

static sem_t is_inside, may_leave;

JNIEXPORT jint JNI_OnLoad(UNUSED JavaVM *vm, UNUSED void *reserved) {
    sem_init(&is_inside, 0, 0);
    sem_init(&may_leave, 0, 0);
    return JNI_VERSION_10;
}

NATIVE(incrementSlowly, jintArray array) {
    jsize length = (*env)->GetArrayLength(env, array);
    jint *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    sem_post(&is_inside);
    sem_wait(&may_leave);
    /* An inner region must open although a collection is waiting. */
    (*env)->ReleasePrimitiveArrayCritical(env, array, (*env)->GetPrimitiveArrayCritical(env, array, NULL), 0);
    for (jsize i = 0; i < length; i++)
        elements[i]++;
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);
}

NATIVE(awaitInside) {
    sem_wait(&is_inside);
}

NATIVE(letGo) {
    sem_post(&may_leave);
}
