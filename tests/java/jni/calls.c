/* The native half of Calls. */
#include <jni.h>
#include <stdio.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define NATIVE(type, name, ...) JNIEXPORT type Java_Calls_##name(UNUSED JNIEnv *env, UNUSED jobject self, ##__VA_ARGS__)

NATIVE(jint, emptyTableSlots) {
    void *const *slots = (void *const *)*env;
    int empty = 0;
    for (size_t i = 4; i < sizeof **env / sizeof *slots; i++)
        empty += slots[i] == NULL;
    return empty;
}

NATIVE(jint, overloaded__I, jint i) {
    return i + 10;
}

NATIVE(jint, overloaded___3Ljava_lang_String_2J, jobjectArray strings, jlong j) {
    return (*env)->GetArrayLength(env, strings) + (jint)j;
}

NATIVE(jint, 00024Nested_1_000e9_under_1score) {
    return 42;
}

/* Declared wider than Java expects, so that the upper bits hold rubbish. */
#define DIRTY(name)                 \
    NATIVE(jint, name, jint bits) { \
        return bits;                \
    }
DIRTY(dirtyBoolean)
DIRTY(dirtyByte)
DIRTY(dirtyChar)
DIRTY(dirtyShort)

NATIVE(jfloat, mixed, jint i, jfloat f, jdouble d, jlong j) {
    return (jfloat)(i + f + d + j);
}

NATIVE(jstring, many, jboolean z, jbyte b, jchar c, jshort s, jint i, jlong j, jfloat f, jdouble d, jstring text,
       jobject nothing, jdouble d2, jdouble d3, jdouble d4, jdouble d5, jdouble d6, jdouble d7, jfloat f8, jbyte last) {
    char line[200];
    snprintf(line, sizeof line, "%d %d %d %d %d %ld %g %g %d %d %g %g %g %g %g %g %g %d", z, b, c, s, i, j, f, d,
             (*env)->GetStringLength(env, text), nothing == NULL, d2, d3, d4, d5, d6, d7, f8, last);
    return (*env)->NewStringUTF(env, line);
}

/* Too many for a direct call. */
NATIVE(jdouble, more, jfloat f, jstring text, jbyte b, jlong j0, jlong j1, jlong j2, jlong j3, jlong j4, jlong j5,
       jlong j6, jlong j7, jlong j8, jlong j9, jlong j10, jlong j11, jlong j12, jlong j13, jlong j14, jlong j15,
       jlong j16) {
    jlong digits[] = {
        b,  (*env)->GetStringLength(env, text), j0, j1, j2, j3, j4, j5, j6, j7, j8, j9, j10, j11, j12, j13, j14, j15,
        j16};
    double sum = f;
    for (size_t i = 0; i < sizeof digits / sizeof *digits; i++)
        sum += (double)digits[i] * (double)(i + 1);
    return sum;
}

static double string_length(JNIEnv *env, jobject string) {
    return (*env)->GetStringLength(env, string);
}

#define AS_NUMBER(call) (double)(call)
#define AS_LENGTH(call) string_length(env, call)
#define AS_NOTHING(call) ((call), 0.0)

/* Prints the results of all nine functions for one type. The `...` of the first function is the value again. */
#define ALL_FORMS(Name, letter, descriptor, member, read)                                         \
    static char *print_##Name(JNIEnv *env, jobject self, char *out, jvalue value, ...) {          \
        jclass class = (*env)->GetObjectClass(env, self);                                         \
        jmethodID id = (*env)->GetMethodID(env, class, letter, descriptor);                       \
        jmethodID static_id = (*env)->GetStaticMethodID(env, class, "static" letter, descriptor); \
        va_list lists[3];                                                                         \
        for (int i = 0; i < 3; i++)                                                               \
            va_start(lists[i], value);                                                            \
        double results[] = {                                                                      \
            read((*env)->Call##Name##Method(env, self, id, value.member)),                        \
            read((*env)->Call##Name##MethodV(env, self, id, lists[0])),                           \
            read((*env)->Call##Name##MethodA(env, self, id, &value)),                             \
            read((*env)->CallNonvirtual##Name##Method(env, self, class, id, value.member)),       \
            read((*env)->CallNonvirtual##Name##MethodV(env, self, class, id, lists[1])),          \
            read((*env)->CallNonvirtual##Name##MethodA(env, self, class, id, &value)),            \
            read((*env)->CallStatic##Name##Method(env, class, static_id, value.member)),          \
            read((*env)->CallStatic##Name##MethodV(env, class, static_id, lists[2])),             \
            read((*env)->CallStatic##Name##MethodA(env, class, static_id, &value)),               \
        };                                                                                        \
        for (int i = 0; i < 3; i++)                                                               \
            va_end(lists[i]);                                                                     \
        out = stpcpy(out, #Name);                                                                 \
        for (int i = 0; i < 9; i++)                                                               \
            out += sprintf(out, " %.14g", results[i]);                                            \
        return stpcpy(out, "\n");                                                                 \
    }

ALL_FORMS(Boolean, "z", "(Z)Z", z, AS_NUMBER)
ALL_FORMS(Byte, "b", "(B)B", b, AS_NUMBER)
ALL_FORMS(Char, "c", "(C)C", c, AS_NUMBER)
ALL_FORMS(Short, "s", "(S)S", s, AS_NUMBER)
ALL_FORMS(Int, "i", "(I)I", i, AS_NUMBER)
ALL_FORMS(Long, "j", "(J)J", j, AS_NUMBER)
ALL_FORMS(Float, "f", "(F)F", f, AS_NUMBER)
ALL_FORMS(Double, "d", "(D)D", d, AS_NUMBER)
ALL_FORMS(Object, "l", "(Ljava/lang/Object;)Ljava/lang/Object;", l, AS_LENGTH)
ALL_FORMS(Void, "v", "(I)V", i, AS_NOTHING)

#define PRINT(Name, member, given) (out = print_##Name(env, self, out, (jvalue){.member = (given)}, (given)))

NATIVE(jstring, everyForm) {
    char text[2000], *out = text;
    jstring word = (*env)->NewStringUTF(env, "word");
    PRINT(Boolean, z, JNI_FALSE);
    PRINT(Byte, b, -100);
    PRINT(Char, c, 60000);
    PRINT(Short, s, -30000);
    PRINT(Int, i, -2000000000);
    PRINT(Long, j, 1L << 40);
    PRINT(Float, f, 0.25F);
    PRINT(Double, d, 0.125);
    PRINT(Object, l, word);
    PRINT(Void, i, 1);
    return (*env)->NewStringUTF(env, text);
}

NATIVE(jobject, call, jobject receiver, jclass holder, jstring name, jboolean is_virtual) {
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jmethodID id = (*env)->GetMethodID(env, holder, text, "()Ljava/lang/String;");
    (*env)->ReleaseStringUTFChars(env, name, text);
    if (id == NULL)
        return NULL;
    return is_virtual ? (*env)->CallObjectMethod(env, receiver, id)
                      : (*env)->CallNonvirtualObjectMethod(env, receiver, holder, id);
}

static jobject construct_from_list(JNIEnv *env, jclass type, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    jobject object = (*env)->NewObjectV(env, type, id, list);
    va_end(list);
    return object;
}

NATIVE(jobject, construct, jclass type, jint i, jint form) {
    jstring text = (*env)->NewStringUTF(env, "text");
    jmethodID id = (*env)->GetMethodID(env, type, "<init>", "(IFLjava/lang/String;)V");
    if (id == NULL)
        return NULL;
    if (form == 0)
        return (*env)->NewObject(env, type, id, i, 1.5F, text);
    if (form == 1)
        return construct_from_list(env, type, id, i, 1.5F, text);
    return (*env)->NewObjectA(env, type, id, (jvalue[]){{.i = i}, {.f = 1.5F}, {.l = text}});
}

NATIVE(jobject, allocate, jclass type) {
    return (*env)->AllocObject(env, type);
}

NATIVE(jobject, roundTrip, jobject member, jboolean is_field) {
    if (is_field)
        return (*env)->ToReflectedField(env, self, (*env)->FromReflectedField(env, member), JNI_TRUE);
    return (*env)->ToReflectedMethod(env, self, (*env)->FromReflectedMethod(env, member), JNI_FALSE);
}

NATIVE(jint, registered) {
    return 0;
}

static jint one(UNUSED JNIEnv *env, UNUSED jclass class) {
    return 1;
}

static jint two(UNUSED JNIEnv *env, UNUSED jclass class) {
    return 2;
}

NATIVE(jint, register, jstring name, jint which) {
    char text[32];
    (*env)->GetStringUTFRegion(env, name, 0, (*env)->GetStringLength(env, name), text);
    return (*env)->RegisterNatives(env, self, &(JNINativeMethod){text, "()I", which == 1 ? (void *)one : (void *)two},
                                   1);
}

NATIVE(void, unregister) {
    (*env)->UnregisterNatives(env, self);
}

NATIVE(jboolean, locked) {
    return (*env)->CallStaticBooleanMethod(env, self, (*env)->GetStaticMethodID(env, self, "holdsClassLock", "()Z"));
}

NATIVE(jint, recurse, jint depth) {
    return (*env)->CallStaticIntMethod(env, self, (*env)->GetStaticMethodID(env, self, "back", "(I)I"), depth) + 1;
}
