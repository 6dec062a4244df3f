/* The JVM_ functions through which the JDK's libverify reads a class. It checks a pool entry's tag before it asks about
 * the entry. Text is a symbol's own, which lives as long as the class that libverify holds. */
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/natives/entry.h"

struct exception_table_entry {
    jint start_bci, end_bci, handler_bci, catch_type;
};

static struct class *class_of(JNIEnv *env, jclass class) {
    VM_ENTRY(env);
    return jni_class(self, class);
}

static const struct classfile *file_of(JNIEnv *env, jclass class) {
    static const struct classfile empty;
    const struct classfile *file = class_of(env, class)->file;
    return file == NULL ? &empty : file;
}

static const struct method_info *method_of(JNIEnv *env, jclass class, jint index) {
    return &file_of(env, class)->methods[index];
}

static const char *class_name_at(const struct class *class, unsigned index) {
    return (index == class->file->this_class ? class->name : pool_text(class->file, index))->text;
}

static const char *owner_name(JNIEnv *env, jclass reference, jint member) {
    const struct class *class = class_of(env, reference);
    return class_name_at(class, class->file->constants[member].first);
}

JVM_EXPORT(jclass, JVM_FindClassFromClass, JNIEnv *env, const char *name, jboolean initialize, jclass from) {
    VM_ENTRY(env);
    SCOPED_SYMBOL symbol = symbol_of(name);
    struct class *user = from == NULL ? known.object_class : jni_class(self, from);
    struct class *class = symbol == user->name ? user : class_load(self, user->loader, symbol);
    return class == NULL || (initialize && !class_initialize(self, class)) ? NULL
                                                                           : local_ref(self, class_mirror(class));
}

JVM_EXPORT(jboolean, JVM_IsSameClassPackage, JNIEnv *env, jclass left, jclass right) {
    return classes_share_package(class_of(env, left), class_of(env, right));
}

JVM_EXPORT(void, JVM_ReleaseUTF, const char *text) {
    (void)text;
}

JVM_EXPORT(const char *, JVM_GetClassNameUTF, JNIEnv *env, jclass class) {
    return class_of(env, class)->name->text;
}

JVM_EXPORT(jint, JVM_GetClassCPEntriesCount, JNIEnv *env, jclass class) {
    return file_of(env, class)->constant_count;
}

JVM_EXPORT(void, JVM_GetClassCPTypes, JNIEnv *env, jclass class, unsigned char *tags) {
    const struct classfile *file = file_of(env, class);
    for (unsigned i = 0; i < file->constant_count; i++)
        tags[i] = file->tags[i];
}

JVM_EXPORT(jint, JVM_GetClassFieldsCount, JNIEnv *env, jclass class) {
    return file_of(env, class)->field_count;
}

JVM_EXPORT(jint, JVM_GetClassMethodsCount, JNIEnv *env, jclass class) {
    return file_of(env, class)->method_count;
}

JVM_EXPORT(const char *, JVM_GetCPClassNameUTF, JNIEnv *env, jclass class, jint index) {
    return class_name_at(class_of(env, class), index);
}

JVM_EXPORT(const char *, JVM_GetCPFieldClassNameUTF, JNIEnv *env, jclass class, jint member) {
    return owner_name(env, class, member);
}

JVM_EXPORT(const char *, JVM_GetCPMethodClassNameUTF, JNIEnv *env, jclass class, jint member) {
    return owner_name(env, class, member);
}

JVM_EXPORT(const char *, JVM_GetCPMethodNameUTF, JNIEnv *env, jclass class, jint member) {
    return pool_member_name(file_of(env, class), member)->text;
}

JVM_EXPORT(const char *, JVM_GetCPFieldSignatureUTF, JNIEnv *env, jclass class, jint member) {
    return pool_member_descriptor(file_of(env, class), member)->text;
}

JVM_EXPORT(const char *, JVM_GetCPMethodSignatureUTF, JNIEnv *env, jclass class, jint member) {
    return pool_member_descriptor(file_of(env, class), member)->text;
}

/* This and the next give -1 unless `holder` itself declares the member. */
JVM_EXPORT(jint, JVM_GetCPFieldModifiers, JNIEnv *env, jclass class, jint member, jclass holder) {
    const struct classfile *file = file_of(env, class);
    struct field *field =
        class_find_field(class_of(env, holder), pool_member_name(file, member), pool_member_descriptor(file, member));
    return field == NULL ? -1 : field->access;
}

JVM_EXPORT(jint, JVM_GetCPMethodModifiers, JNIEnv *env, jclass class, jint member, jclass holder) {
    const struct classfile *file = file_of(env, class);
    struct method *method =
        class_find_method(class_of(env, holder), pool_member_name(file, member), pool_member_descriptor(file, member));
    return method == NULL ? -1 : method->access;
}

JVM_EXPORT(jint, JVM_GetFieldIxModifiers, JNIEnv *env, jclass class, jint field) {
    return file_of(env, class)->fields[field].member.access;
}

JVM_EXPORT(jint, JVM_GetMethodIxModifiers, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->member.access;
}

JVM_EXPORT(const char *, JVM_GetMethodIxNameUTF, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->member.name->text;
}

JVM_EXPORT(const char *, JVM_GetMethodIxSignatureUTF, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->member.descriptor->text;
}

JVM_EXPORT(jboolean, JVM_IsConstructorIx, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->member.name == known.init_name;
}

/* Every method that has an index comes from the class file. */
JVM_EXPORT(jboolean, JVM_IsVMGeneratedMethodIx, JNIEnv *env, jclass class, jint method) {
    (void)env, (void)class, (void)method;
    return JNI_FALSE;
}

JVM_EXPORT(jint, JVM_GetMethodIxArgsSize, JNIEnv *env, jclass class, jint method) {
    const struct member_info *member = &method_of(env, class, method)->member;
    return descriptor_parameter_slots(member->descriptor->text) + !(member->access & ACC_STATIC);
}

JVM_EXPORT(jint, JVM_GetMethodIxLocalsCount, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->max_locals;
}

JVM_EXPORT(jint, JVM_GetMethodIxMaxStack, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->max_stack;
}

JVM_EXPORT(jint, JVM_GetMethodIxByteCodeLength, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->code_length;
}

JVM_EXPORT(void, JVM_GetMethodIxByteCode, JNIEnv *env, jclass class, jint method, unsigned char *code) {
    const struct method_info *info = method_of(env, class, method);
    if (info->code != NULL)
        memcpy(code, info->code, info->code_length);
}

JVM_EXPORT(jint, JVM_GetMethodIxExceptionTableLength, JNIEnv *env, jclass class, jint method) {
    return method_of(env, class, method)->handler_count;
}

JVM_EXPORT(void, JVM_GetMethodIxExceptionTableEntry, JNIEnv *env, jclass class, jint method, jint position,
           struct exception_table_entry *entry) {
    const struct handler_info *handler = &method_of(env, class, method)->handlers[position];
    *entry =
        (struct exception_table_entry){handler->start_bci, handler->end_bci, handler->handler_bci, handler->catch_type};
}

JVM_EXPORT(jint, JVM_GetMethodIxExceptionsCount, JNIEnv *env, jclass class, jint method) {
    struct span exceptions = method_of(env, class, method)->exceptions;
    return exceptions.bytes == NULL ? 0 : read_u16(exceptions.bytes);
}

JVM_EXPORT(void, JVM_GetMethodIxExceptionIndexes, JNIEnv *env, jclass class, jint method, unsigned short *indices) {
    struct span exceptions = method_of(env, class, method)->exceptions;
    for (uint32_t at = 2; at < exceptions.length; at += 2)
        *indices++ = read_u16(exceptions.bytes + at);
}
