/* java.lang.Class: what a class says about itself. */
#include "vm/loader/call_sites/member_objects.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/attributes.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/strings.h"

static bool is_array(const struct class *class) {
    return class->component != NULL;
}

static bool is_primitive(const struct class *class) {
    return class->type != TYPE_REF;
}

static bool is_hidden(const struct class *class) {
    return class->is_hidden && !is_array(class);
}

static int32_t access_flags(const struct class *class) {
    return is_primitive(class) ? ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT : class->access & CLASS_MODIFIERS;
}

#define CLASS_QUERIES(X) /* body, result, JVM_ function */ \
    X(class_is_interface, jboolean, JVM_IsInterface)       \
    X(is_array, jboolean, JVM_IsArrayClass)                \
    X(is_primitive, jboolean, JVM_IsPrimitiveClass)        \
    X(is_hidden, jboolean, JVM_IsHiddenClass)              \
    X(class_is_record, jboolean, JVM_IsRecord)             \
    X(class_modifiers, jint, JVM_GetClassModifiers)        \
    X(access_flags, jint, JVM_GetClassAccessFlags)

#define AS_ENTRY_POINTS(body, result, export)                                \
    JVM_EXPORT(result, export, JNIEnv *env, jclass class) {                  \
        VM_ENTRY(env);                                                       \
        return body(jni_class(self, class));                                 \
    }                                                                        \
    BUILTIN(body) {                                                          \
        return value_int(body(mirror_class(argument_object(arguments, 0)))); \
    }
CLASS_QUERIES(AS_ENTRY_POINTS)

BUILTIN(is_instance) {
    const struct object *object = argument_object(arguments, 1);
    return value_int(object != NULL &&
                     class_is_subtype(object_class(object), mirror_class(argument_object(arguments, 0))));
}

BUILTIN(is_assignable_from) {
    if (arguments[1].ref == 0) {
        throw_plain(self, EXC_NULL_POINTER);
        return VALUE_VOID;
    }
    const struct class *target = mirror_class(argument_object(arguments, 0));
    const struct class *class = mirror_class(argument_object(arguments, 1));
    return value_int(class == target ||
                     (!is_primitive(class) && !is_primitive(target) && class_is_subtype(class, target)));
}

BUILTIN(get_superclass) {
    const struct class *class = mirror_class(argument_object(arguments, 0));
    return value_object(class_is_interface(class) ? NULL : mirror_or_null(class->super));
}

/* The minor version is in the upper half. A primitive class has the release's own. */
JVM_EXPORT(jint, JVM_GetClassFileVersion, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct classfile *file = jni_class(self, mirror)->file;
    return file == NULL ? jdk_release->class_file_major : (jint)((uint32_t)file->minor << 16 | file->major);
}

JVM_EXPORT(jstring, JVM_InitClassName, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct object *name = string_intern_utf8(self, jni_class(self, mirror)->external_name);
    return fill_field(self, jni_handle(self, mirror), known.class_name_offset, name) ? local_ref(self, name) : NULL;
}

JVM_EXPORT(jobjectArray, JVM_GetClassInterfaces, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct class *class = jni_class(self, mirror);
    if (is_array(class))
        return local_ref(
            self, mirror_array_new(self, (struct class *[]){known.cloneable_class, known.serializable_class}, 2));
    return local_ref(self, mirror_array_new(self, class->interfaces, class->direct_interface_count));
}

JVM_EXPORT(jobjectArray, JVM_GetClassSigners, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct object *signers = field_load_ref(&self->mutator, jni_object(self, mirror), known.class_signers_offset);
    return signers == NULL ? NULL : local_ref(self, object_clone(self, handle_push(&self->handles, signers)));
}

JVM_EXPORT(void, JVM_SetClassSigners, JNIEnv *env, jclass mirror, jobjectArray signers) {
    VM_ENTRY(env);
    if (jni_class(self, mirror)->file != NULL)
        field_store_ref(&self->mutator, jni_object(self, mirror), known.class_signers_offset,
                        jni_object(self, signers));
}

JVM_EXPORT(jobject, JVM_GetProtectionDomain, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    if (mirror == NULL) {
        throw_plain(self, EXC_NULL_POINTER);
        return NULL;
    }
    return local_ref(self,
                     field_load_ref(&self->mutator, jni_object(self, mirror), known.class_protection_domain_offset));
}

JVM_EXPORT(jstring, JVM_GetClassSignature, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct classfile *file = jni_class(self, mirror)->file;
    return file == NULL ? NULL : local_ref(self, attribute_string(self, file->signature));
}

JVM_EXPORT(jbyteArray, JVM_GetClassAnnotations, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct classfile *file = jni_class(self, mirror)->file;
    return file == NULL ? NULL : local_ref(self, attribute_bytes(self, file->annotations));
}

JVM_EXPORT(jbyteArray, JVM_GetClassTypeAnnotations, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct classfile *file = jni_class(self, mirror)->file;
    return file == NULL ? NULL : local_ref(self, attribute_bytes(self, file->type_annotations));
}
