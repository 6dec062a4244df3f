/* The JNI function table. Each file of this folder fills in its own part. */
#ifndef VM_NATIVES_JNI_FUNCTIONS_H
#define VM_NATIVES_JNI_FUNCTIONS_H

#include "vm/natives/entry.h"
#include "vm/runtime/exceptions.h"

const struct JNINativeInterface_ *jni_functions_build(void);

void jni_add_arrays(struct JNINativeInterface_ *table);
void jni_add_calls(struct JNINativeInterface_ *table);
void jni_add_classes(struct JNINativeInterface_ *table);
void jni_add_exceptions(struct JNINativeInterface_ *table);
void jni_add_fields(struct JNINativeInterface_ *table);
void jni_add_members(struct JNINativeInterface_ *table);
void jni_add_references(struct JNINativeInterface_ *table);
void jni_add_strings(struct JNINativeInterface_ *table);
jlong jni_string_utf_length(JNIEnv *env, jstring string); /* GetStringUTFLengthAsLong */

#define JNI_PRIMITIVES(X) /* as in function names, C type, enum type, member of union value */ \
    X(Boolean, jboolean, TYPE_BOOLEAN, i)                                                      \
    X(Byte, jbyte, TYPE_BYTE, i)                                                               \
    X(Char, jchar, TYPE_CHAR, i)                                                               \
    X(Short, jshort, TYPE_SHORT, i)                                                            \
    X(Int, jint, TYPE_INT, i)                                                                  \
    X(Long, jlong, TYPE_LONG, j)                                                               \
    X(Float, jfloat, TYPE_FLOAT, f)                                                            \
    X(Double, jdouble, TYPE_DOUBLE, d)

/* An argument or a result that C gives to Java. C leaves the bits above a narrow one undefined. */
ALWAYS_INLINE union value jni_value(struct thread *thread, enum type type, jvalue value) {
    switch (type) {
    case TYPE_REF:
        return value_object(jni_object(thread, value.l));
    case TYPE_BOOLEAN:
        return value_int(value.z != 0);
    case TYPE_BYTE:
        return value_int(value.b);
    case TYPE_CHAR:
        return value_int(value.c);
    case TYPE_SHORT:
        return value_int(value.s);
    default:
        return value_long(value.j);
    }
}

struct set_aside {
    struct thread *thread;
    jobject exception;
};

ALWAYS_INLINE struct set_aside exception_set_aside(struct thread *thread) {
    return (struct set_aside){thread,
                              UNLIKELY(exception_pending(thread)) ? local_ref(thread, exception_take(thread)) : NULL};
}

ALWAYS_INLINE void exception_put_back(struct set_aside *aside) {
    if (LIKELY(aside->exception == NULL))
        return;
    if (!exception_pending(aside->thread))
        throw_object(aside->thread, jni_object(aside->thread, aside->exception));
    local_delete(aside->thread, aside->exception);
}

/* VM_ENTRY for a function that may throw or run Java. The specification forbids calling one while an exception is
 * pending, but libraries do: that exception is pending again afterwards, unless a new one is. */
#define JNI_ENTRY(env) \
    VM_ENTRY(env);     \
    __attribute__((cleanup(exception_put_back), unused)) struct set_aside aside = exception_set_aside(self)

#endif
