/* The native half of Data. */
#include <jni.h>
#include <stdio.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) JNIEXPORT type Java_Data_##name(UNUSED JNIEnv *env, UNUSED jclass self, ##__VA_ARGS__)

#define PRIMITIVES(X)              \
    X(Boolean, jboolean, "z", "Z") \
    X(Byte, jbyte, "b", "B")       \
    X(Char, jchar, "c", "C")       \
    X(Short, jshort, "s", "S")     \
    X(Int, jint, "i", "I")         \
    X(Long, jlong, "j", "J")       \
    X(Float, jfloat, "f", "F")     \
    X(Double, jdouble, "d", "D")

/* Good until the next call. */
static const char *text_of(JNIEnv *env, jstring string) {
    static char text[100];
    if (string == NULL)
        return NULL;
    (*env)->GetStringUTFRegion(env, string, 0, (*env)->GetStringLength(env, string), text);
    return text;
}

NATIVE(void, swapWithStatics, jobject fields) {
    jclass class = (*env)->GetObjectClass(env, fields);
#define SWAP(Name, type, name, descriptor)                                                                \
    {                                                                                                     \
        jfieldID id = (*env)->GetFieldID(env, class, name, descriptor);                                   \
        jfieldID static_id = (*env)->GetStaticFieldID(env, class, "static" name, descriptor);             \
        type value = (*env)->Get##Name##Field(env, fields, id);                                           \
        (*env)->Set##Name##Field(env, fields, id, (*env)->GetStatic##Name##Field(env, class, static_id)); \
        (*env)->SetStatic##Name##Field(env, class, static_id, value);                                     \
    }
    PRIMITIVES(SWAP)
    SWAP(Object, jobject, "l", "Ljava/lang/Object;")
}

NATIVE(void, findField, jclass type, jstring name, jboolean is_static) {
    (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(env, type, text_of(env, name), "I");
}

/* Each is {1, 0, 1, 1, 1}, with each 1 moved there in another way. */
NATIVE(jobjectArray, primitiveArrays) {
    jobjectArray all = (*env)->NewObjectArray(env, 8, (*env)->FindClass(env, "java/lang/Object"), NULL);
    jsize count = 0;
#define MAKE(Name, type, ...)                                                \
    {                                                                        \
        jarray array = (*env)->New##Name##Array(env, 5);                     \
        type pair[2] = {0, 1};                                               \
        (*env)->Set##Name##ArrayRegion(env, array, 1, 2, pair);              \
        type *elements = (*env)->Get##Name##ArrayElements(env, array, NULL); \
        elements[3] = elements[2];                                           \
        (*env)->Release##Name##ArrayElements(env, array, elements, 0);       \
        (*env)->Get##Name##ArrayRegion(env, array, 3, 2, pair);              \
        elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);      \
        elements[0] = pair[0];                                               \
        elements[4] = elements[3] - pair[1];                                 \
        (*env)->ReleasePrimitiveArrayCritical(env, array, elements, 0);      \
        (*env)->SetObjectArrayElement(env, all, count++, array);             \
    }
    PRIMITIVES(MAKE)
    return all;
}

NATIVE(void, release, jintArray array, jint mode) {
    jint *elements = (*env)->GetIntArrayElements(env, array, NULL);
    elements[0] = 10;
    (*env)->ReleaseIntArrayElements(env, array, elements, mode);
    if (mode == JNI_COMMIT) {
        elements[1] = 20;
        (*env)->ReleaseIntArrayElements(env, array, elements, JNI_ABORT);
    }
}

NATIVE(jint, region, jintArray array, jint first, jint count) {
    jint values[2] = {0};
    (*env)->GetIntArrayRegion(env, array, first, count, values);
    return values[0] * 10 + values[1];
}

NATIVE(jobjectArray, filled, jint length, jclass type, jobject element) {
    return (*env)->NewObjectArray(env, length, type, element);
}

NATIVE(jobject, move, jobjectArray array, jint index, jobject element) {
    jobject old = (*env)->GetObjectArrayElement(env, array, index);
    if (!(*env)->ExceptionCheck(env))
        (*env)->SetObjectArrayElement(env, array, index, element);
    return old;
}

NATIVE(jstring, utf8Bytes, jstring text) {
    char line[100], *out = line + sprintf(line, "%d:", (*env)->GetStringUTFLength(env, text));
    const char *bytes = (*env)->GetStringUTFChars(env, text, NULL);
    for (const char *byte = bytes; *byte != 0; byte++)
        out += sprintf(out, " %02x", (unsigned char)*byte);
    (*env)->ReleaseStringUTFChars(env, text, bytes);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jstring, copy, jstring text, jint way) {
    if (way == 0)
        return (*env)->NewStringUTF(env, text_of(env, text));
    jsize length = (*env)->GetStringLength(env, text);
    jchar units[16];
    const jchar *given = (way == 1 ? (*env)->GetStringChars : (*env)->GetStringCritical)(env, text, NULL);
    for (jsize i = 0; i < length; i++)
        units[i] = given[i];
    (way == 1 ? (*env)->ReleaseStringChars : (*env)->ReleaseStringCritical)(env, text, given);
    return (*env)->NewString(env, units, length);
}

NATIVE(jstring, slice, jstring text, jint first, jint count, jboolean utf8) {
    jchar units[16];
    char bytes[16];
    if (utf8)
        (*env)->GetStringUTFRegion(env, text, first, count, bytes);
    else
        (*env)->GetStringRegion(env, text, first, count, units);
    if ((*env)->ExceptionCheck(env))
        return NULL;
    return utf8 ? (*env)->NewStringUTF(env, bytes) : (*env)->NewString(env, units, count);
}

NATIVE(jobject, wrap) {
    static char memory[3] = {1, 2, 3};
    return (*env)->NewDirectByteBuffer(env, memory, sizeof memory);
}

NATIVE(jstring, describe, jobject buffer) {
    const char *memory = (*env)->GetDirectBufferAddress(env, buffer);
    char line[50];
    sprintf(line, "%ld bytes from %d", (*env)->GetDirectBufferCapacity(env, buffer), memory == NULL ? -1 : *memory);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jclass, find, jstring name) {
    return (*env)->FindClass(env, text_of(env, name));
}

NATIVE(jclass, define, jstring name, jobject loader, jbyteArray array) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, array, NULL);
    jclass class = (*env)->DefineClass(env, text_of(env, name), loader, bytes, (*env)->GetArrayLength(env, array));
    (*env)->ReleaseByteArrayElements(env, array, bytes, JNI_ABORT);
    return class;
}

NATIVE(jstring, relate, jclass from, jclass to, jobject object) {
    char line[50];
    sprintf(line, "assignable %d instance %d super %d", (*env)->IsAssignableFrom(env, from, to),
            (*env)->IsInstanceOf(env, object, to), (*env)->GetSuperclass(env, from) != NULL);
    return (*env)->NewStringUTF(env, line);
}

NATIVE(jobject, moduleOf, jclass type) {
    return (*env)->GetModule(env, type);
}

NATIVE(void, raise, jclass type, jstring message) {
    (*env)->ThrowNew(env, type, text_of(env, message));
}

static void run(JNIEnv *env, jobject action) {
    (*env)->CallVoidMethod(env, action, (*env)->GetMethodID(env, (*env)->GetObjectClass(env, action), "run", "()V"));
}

NATIVE(jthrowable, catching, jobject action, jboolean rethrow) {
    run(env, action);
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    if (rethrow)
        (*env)->Throw(env, thrown);
    return thrown;
}

NATIVE(void, describing, jobject action) {
    run(env, action);
    (*env)->ExceptionDescribe(env);
}

NATIVE(jboolean, lockAround, jobject lock, jobject action) {
    jint entered = (*env)->MonitorEnter(env, lock);
    run(env, action);
    return entered == JNI_OK && (*env)->MonitorExit(env, lock) == JNI_OK;
}

NATIVE(jint, unlock, jobject lock) {
    return (*env)->MonitorExit(env, lock);
}
