/* JNI: naming methods and fields, and registering native methods. */
#include "vm/natives/jni/functions.h"

#include "vm/loader/linking/link.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/binding.h"
#include "vm/natives/reflect/members.h"

/* Libraries ask for the same members again and again, with the same string literals. These tables remember the latest
 * answers by class and literal, but for classes that may be unloaded. Stored with release, for others to acquire. */
enum { RECENT_BITS = 8 };
static struct method *recent_methods[1 << RECENT_BITS];
static struct field *recent_fields[1 << RECENT_BITS];

static size_t recent_position(const struct class *class, const char *name, const char *descriptor) {
    return ((uintptr_t) class + (uintptr_t)name + (uintptr_t)descriptor) * 0x9E3779B97F4A7C15U >> (64 - RECENT_BITS);
}

#define IS_DECLARED_AS(member, class, name_text, descriptor_text)                                       \
    ((member) != NULL && (member)->holder == (class) && strcmp((member)->name->text, name_text) == 0 && \
     strcmp((member)->descriptor->text, descriptor_text) == 0)

/* Constructors are not inherited. NULL if there is none. */
static struct method *method_named(struct class *class, const char *name_text, const char *descriptor_text) {
    struct method **recent = &recent_methods[recent_position(class, name_text, descriptor_text)];
    struct method *method = __atomic_load_n(recent, __ATOMIC_ACQUIRE);
    if (IS_DECLARED_AS(method, class, name_text, descriptor_text))
        return method;
    if (class->type != TYPE_REF)
        return NULL;
    SCOPED_SYMBOL name = symbol_of(name_text);
    SCOPED_SYMBOL descriptor = symbol_of(descriptor_text);
    method =
        name_text[0] == '<' ? class_find_method(class, name, descriptor) : class_lookup_method(class, name, descriptor);
    if (!class->is_unloadable)
        __atomic_store_n(recent, method, __ATOMIC_RELEASE);
    return method;
}

/* A field of the other kind does not hide the one asked for. NULL if there is none. */
static struct field *field_named(struct class *class, const char *name_text, const char *descriptor_text,
                                 unsigned static_flag) {
    struct field **recent = &recent_fields[recent_position(class, name_text, descriptor_text)];
    struct field *field = __atomic_load_n(recent, __ATOMIC_ACQUIRE);
    if (IS_DECLARED_AS(field, class, name_text, descriptor_text) && (field->access & ACC_STATIC) == static_flag)
        return field;
    SCOPED_SYMBOL name = symbol_of(name_text);
    SCOPED_SYMBOL descriptor = symbol_of(descriptor_text);
    for (; class != NULL; class = class->super) {
        field = class_lookup_field(class, name, descriptor);
        if (field == NULL || (field->access & ACC_STATIC) != static_flag)
            continue;
        if (!class->is_unloadable)
            __atomic_store_n(recent, field, __ATOMIC_RELEASE);
        return field;
    }
    return NULL;
}

static jmethodID method_id(JNIEnv *env, jclass reference, const char *name, const char *descriptor,
                           unsigned static_flag) {
    JNI_ENTRY(env);
    struct class *class = jni_class(self, reference);
    if (!class_initialize(self, class))
        return NULL;
    struct method *method = method_named(class, name, descriptor);
    if (method == NULL || (method->access & ACC_STATIC) != static_flag) {
        throw_new(self, EXC_NO_SUCH_METHOD, "%s", name);
        return NULL;
    }
    return (jmethodID)method;
}

static jmethodID get_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return method_id(env, class, name == NULL ? known.init_name->text : name, descriptor, 0);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return method_id(env, class, name, descriptor, ACC_STATIC);
}

static jfieldID field_id(JNIEnv *env, jclass reference, const char *name, const char *descriptor,
                         unsigned static_flag) {
    JNI_ENTRY(env);
    struct class *class = jni_class(self, reference);
    if (!class_initialize(self, class))
        return NULL;
    struct field *field = field_named(class, name, descriptor, static_flag);
    if (field == NULL)
        throw_new(self, EXC_NO_SUCH_FIELD, "%s", name);
    return (jfieldID)field;
}

static jfieldID get_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return field_id(env, class, name, descriptor, 0);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return field_id(env, class, name, descriptor, ACC_STATIC);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reference) {
    JNI_ENTRY(env);
    struct method *method = reflected_method(&self->mutator, jni_object(self, reference));
    return class_initialize(self, method->holder) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reference) {
    JNI_ENTRY(env);
    struct field *field = reflected_field(&self->mutator, jni_object(self, reference));
    return class_initialize(self, field->holder) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, __attribute__((unused)) jclass class, jmethodID method,
                                   __attribute__((unused)) jboolean is_static) {
    JNI_ENTRY(env);
    return local_ref(self, reflect_method_new(self, (struct method *)method));
}

static jobject to_reflected_field(JNIEnv *env, __attribute__((unused)) jclass class, jfieldID field,
                                  __attribute__((unused)) jboolean is_static) {
    JNI_ENTRY(env);
    return local_ref(self, reflect_field_new(self, (struct field *)field));
}

static jint register_natives(JNIEnv *env, jclass reference, const JNINativeMethod *rows, jint count) {
    JNI_ENTRY(env);
    struct class *class = jni_class(self, reference);
    for (const JNINativeMethod *row = rows; row < rows + count; row++) {
        struct method *method = method_named(class, row->name, row->signature);
        if (method == NULL || !(method->access & ACC_NATIVE)) {
            throw_new(self, EXC_NO_SUCH_METHOD, "Method %s.%s%s %s", class->external_name, row->name, row->signature,
                      method == NULL ? "not found" : "is not declared as native");
            return JNI_ERR;
        }
        native_register(method, row->fnPtr);
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, reference);
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].access & ACC_NATIVE)
            native_register(&class->methods[i], NULL);
    }
    return JNI_OK;
}

void jni_add_members(struct JNINativeInterface_ *table) {
    table->GetMethodID = get_method_id;
    table->GetStaticMethodID = get_static_method_id;
    table->GetFieldID = get_field_id;
    table->GetStaticFieldID = get_static_field_id;
    table->FromReflectedMethod = from_reflected_method;
    table->FromReflectedField = from_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
    table->ToReflectedField = to_reflected_field;
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
