/* The native half of References. */
#include <jni.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) \
    JNIEXPORT type Java_References_##name(UNUSED JNIEnv *env, UNUSED jclass self, ##__VA_ARGS__)

static JavaVM *vm;
static jclass loaded_class;
static jobject strong;
static jweak weak;

JNIEXPORT jint JNI_OnLoad(JavaVM *given, UNUSED void *reserved) {
    JNIEnv *env;
    vm = given;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_10);
    loaded_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "References"));
    return JNI_VERSION_10;
}

NATIVE(jboolean, loadedWithOwnLoader) {
    JavaVM *again;
    return (*env)->IsSameObject(env, self, loaded_class) && (*env)->GetJavaVM(env, &again) == JNI_OK && again == vm &&
           (*env)->GetVersion(env) >= JNI_VERSION_10;
}

NATIVE(jstring, kinds, jobject object) {
    jobject references[] = {NULL,
                            self,
                            object,
                            (*env)->NewLocalRef(env, object),
                            (*env)->NewGlobalRef(env, object),
                            (*env)->NewWeakGlobalRef(env, object)};
    char line[100], *out = stpcpy(line, "kinds");
    for (size_t i = 0; i < sizeof references / sizeof *references; i++)
        out += sprintf(out, " %d/%d", (*env)->GetObjectRefType(env, references[i]),
                       (*env)->IsSameObject(env, references[i], object));
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jint, inner) {
    jobject first = (*env)->NewLocalRef(env, self);
    (*env)->NewLocalRef(env, self);
    (*env)->DeleteLocalRef(env, first);
    return (*env)->GetStringLength(env, (*env)->NewStringUTF(env, "inner"));
}

static int compare_addresses(const void *left, const void *right) {
    return memcmp(left, right, sizeof(jobject));
}

/* Makes many references, with few alive at once: each deleted at once, in order of age, at random, or by frames. */
NATIVE(jint, distinctLocals, jint order) {
    enum { MADE = 100000, ALIVE = 100 };
    static jobject made[MADE];
    jobject alive[ALIVE] = {0};
    jmethodID inner = (*env)->GetStaticMethodID(env, self, "inner", "()I");
    for (unsigned i = 0; i < MADE; i++) {
        if (order == 3)
            (*env)->PushLocalFrame(env, 4);
        made[i] = (*env)->NewLocalRef(env, self);
        if (order == 3) {
            (*env)->PopLocalFrame(env, NULL);
            continue;
        }
        jobject *slot = &alive[order == 0 ? 0 : order == 1 ? i % ALIVE : (i * 2654435761U >> 8) % ALIVE];
        (*env)->DeleteLocalRef(env, *slot);
        *slot = made[i];
        if (i % 100 == 0)
            (*env)->CallStaticIntMethod(env, self, inner);
    }
    qsort(made, MADE, sizeof(jobject), compare_addresses);
    int distinct = 1;
    for (unsigned i = 1; i < MADE; i++)
        distinct += made[i] != made[i - 1];
    return distinct;
}

static void collect(JNIEnv *env) {
    (*env)->CallStaticVoidMethod(env, loaded_class, (*env)->GetStaticMethodID(env, loaded_class, "collect", "()V"));
}

static char *append(JNIEnv *env, char *out, jstring string) {
    (*env)->GetStringUTFRegion(env, string, 0, (*env)->GetStringLength(env, string), out);
    return out + strlen(out);
}

NATIVE(jstring, acrossCollections, jstring argument) {
    enum { COUNT = 1000 };
    jstring numbers[COUNT];
    char line[100];
    if ((*env)->EnsureLocalCapacity(env, COUNT) != JNI_OK)
        return NULL;
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < COUNT; i += round + 1) {
            if (round > 0)
                (*env)->DeleteLocalRef(env, numbers[i]);
            sprintf(line, "%d", i);
            numbers[i] = (*env)->NewStringUTF(env, line);
        }
        collect(env);
    }
    int intact = 0;
    for (int i = 0; i < COUNT; i++) {
        append(env, line, numbers[i]);
        intact += atoi(line) == i;
    }
    sprintf(append(env, line, argument), " and %d locals are intact", intact);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jstring, nestedFrames) {
    jstring outer = (*env)->NewStringUTF(env, "outer "), spare = (*env)->NewStringUTF(env, "spare ");
    (*env)->PushLocalFrame(env, 4);
    (*env)->NewStringUTF(env, "dropped ");
    (*env)->PushLocalFrame(env, 4);
    (*env)->DeleteLocalRef(env, spare);
    jstring kept = (*env)->PopLocalFrame(env, (*env)->NewStringUTF(env, "kept "));
    kept = (*env)->PopLocalFrame(env, kept);
    jstring later = (*env)->NewStringUTF(env, "later");
    collect(env);
    char line[100];
    append(env, append(env, append(env, line, outer), kept), later);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(void, remember, jobject strongly, jobject weakly) {
    strong = (*env)->NewGlobalRef(env, strongly);
    weak = (*env)->NewWeakGlobalRef(env, weakly);
}

NATIVE(jobject, recall, jboolean is_strong) {
    return is_strong ? strong : weak;
}

NATIVE(jboolean, weakIsNull) {
    return (*env)->IsSameObject(env, weak, NULL) && (*env)->NewLocalRef(env, weak) == NULL;
}

NATIVE(void, forget) {
    (*env)->DeleteGlobalRef(env, strong);
    (*env)->DeleteWeakGlobalRef(env, weak);
}

NATIVE(void, addInCriticalRegions, jintArray array, jintArray ones, jint times) {
    jsize length = (*env)->GetArrayLength(env, array);
    while (times-- > 0) {
        jint *to = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
        jint *from = (*env)->GetPrimitiveArrayCritical(env, ones, NULL);
        for (jsize i = 0; i < length; i++)
            to[i] += from[i];
        (*env)->ReleasePrimitiveArrayCritical(env, ones, from, JNI_ABORT);
        (*env)->ReleasePrimitiveArrayCritical(env, array, to, 0);
    }
}

NATIVE(jint, misreadings, jobject box, jint times) {
    jfieldID id = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, box), "value", "J");
    jint wrong = 0;
    while (times-- > 0)
        wrong += (*env)->GetLongField(env, box, id) != 0x1122334455667788;
    return wrong;
}

struct visit {
    char name[50], report[200];
    jboolean is_daemon;
};

static void *visit_java(void *context) {
    struct visit *visit = context;
    JNIEnv *env, *again;
    jint before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, visit->name, NULL};
    (visit->is_daemon ? (*vm)->AttachCurrentThreadAsDaemon : (*vm)->AttachCurrentThread)(vm, (void **)&env, &arguments);
    (*vm)->AttachCurrentThread(vm, (void **)&again, NULL);
    jclass class = (*env)->FindClass(env, "References");
    jstring greeting = (*env)->CallStaticObjectMethod(
        env, class, (*env)->GetStaticMethodID(env, class, "greet", "()Ljava/lang/String;"));
    (*env)->MonitorEnter(env, class); /* Detaching releases it. */
    collect(env);
    char *out = append(env, visit->report, greeting);
    out += sprintf(out, "; before %d, same %d", before, env == again);
    out += sprintf(out, ", bad version %d", (*vm)->GetEnv(vm, (void **)&again, 0x00630000));
    out += sprintf(out, ", detach %d", (*vm)->DetachCurrentThread(vm));
    sprintf(out, ", after %d", (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8));
    return NULL;
}

NATIVE(jstring, attach, jstring name, jboolean is_daemon) {
    struct visit visit = {.is_daemon = is_daemon};
    append(env, visit.name, name);
    pthread_t thread;
    pthread_create(&thread, NULL, visit_java, &visit);
    pthread_join(thread, NULL);
    sprintf(visit.report + strlen(visit.report), ", detach under Java %d", (*vm)->DetachCurrentThread(vm));
    return (*env)->NewStringUTF(env, visit.report);
}
