/* The native half of LocalReferences. */
#include <jni.h>
#include <stdlib.h>

#define NATIVE(type, name, ...) JNIEXPORT type Java_LocalReferences_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)

static jboolean is_collected(JNIEnv *env, jclass class) {
    return (*env)->CallStaticBooleanMethod(env, class, (*env)->GetStaticMethodID(env, class, "isCollected", "()Z"));
}

/* Counts how often a new reference is neither of the last two. */
NATIVE(jint, slotsUsedDeletingFromInnerFrames, jint times) {
    jobject recent[2] = {0};
    jint used = 0;
    while (times-- > 0) {
        jobject outer = (*env)->NewLocalRef(env, self);
        if (outer != recent[0] && outer != recent[1])
            recent[used++ % 2] = outer;
        (*env)->PushLocalFrame(env, 4);
        (*env)->PushLocalFrame(env, 4);
        (*env)->DeleteLocalRef(env, outer);
        (*env)->PopLocalFrame(env, NULL);
        (*env)->PopLocalFrame(env, NULL);
    }
    return used;
}

/* The inner reference must not take the outer one's slot, where it would outlive its frame. */
NATIVE(jboolean, popLetsGoAfterOuterDelete) {
    jobject outer = (*env)->NewLocalRef(env, self);
    (*env)->PushLocalFrame(env, 4);
    (*env)->DeleteLocalRef(env, outer);
    (*env)->CallStaticObjectMethod(env, self, (*env)->GetStaticMethodID(env, self, "watched", "()Ljava/lang/Object;"));
    (*env)->PopLocalFrame(env, NULL);
    return is_collected(env, self);
}

NATIVE(jboolean, deleteLetsGoOfArgument, jobject argument) {
    if (is_collected(env, self))
        return JNI_FALSE;
    (*env)->DeleteLocalRef(env, argument);
    return is_collected(env, self);
}

NATIVE(void, deleteReceiver) {
    (*env)->DeleteLocalRef(env, self);
}

/* Every third is deleted and made again, in an order that is neither rising nor falling. */
NATIVE(jint, intactAmong, jint count, jobject first, jobject second) {
    jobject *made = calloc((size_t)count, sizeof(jobject));
    for (jint i = 0; i < count; i++)
        made[i] = (*env)->NewLocalRef(env, first);
    for (jint start = 0; start < 9; start += 3)
        for (jint i = start; i < count; i += 9)
            (*env)->DeleteLocalRef(env, made[i]);
    for (jint i = 0; i < count; i += 3)
        made[i] = (*env)->NewLocalRef(env, second);
    (*env)->CallStaticVoidMethod(env, self, (*env)->GetStaticMethodID(env, self, "collect", "(D)V"), 1.5);
    jint intact = 0;
    for (jint i = 0; i < count; i++)
        intact += (*env)->IsSameObject(env, made[i], i % 3 == 0 ? second : first);
    free(made);
    return intact;
}
