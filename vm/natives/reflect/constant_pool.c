/* jdk.internal.reflect.ConstantPool, through which annotations are parsed. Its opaque field is the class's mirror. */
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/attributes.h"
#include "vm/natives/reflect/members.h"
#include "vm/runtime/exceptions.h"

enum {
    METHOD_TAGS = TAG_BIT(CONSTANT_METHODREF) | TAG_BIT(CONSTANT_INTERFACE_METHODREF),
    MEMBER_TAGS = METHOD_TAGS | TAG_BIT(CONSTANT_FIELDREF),
};

JVM_EXPORT(jobject, JVM_GetClassConstantPool, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    if (jni_class(self, mirror)->file == NULL)
        return NULL;
    struct object *pool = known_instance_new(self, &known.constant_pool_class);
    if (pool != NULL)
        field_store_ref(&self->mutator, pool, known.constant_pool_class_offset, jni_object(self, mirror));
    return local_ref(self, pool);
}

JVM_EXPORT(jint, JVM_ConstantPoolGetSize, JNIEnv *env, __attribute__((unused)) jobject pool, jclass mirror) {
    VM_ENTRY(env);
    return jni_class(self, mirror)->file->constant_count;
}

static union constant entry_at(const struct class *class, unsigned index) {
    return class->file->constants[index];
}

static union value number_at(const struct class *class, unsigned index) {
    return (union value){.bits = entry_at(class, index).bits};
}

static struct class *loaded_class_at(struct class *class, unsigned index) {
    struct class *resolved = resolved_class(class, index);
    return resolved != NULL ? resolved : class_find_loaded(class->loader, pool_text(class->file, index));
}

static struct object *member_at(struct thread *self, struct class *class, unsigned index, bool may_load) {
    unsigned holder_index = entry_at(class, index).first;
    struct class *holder = may_load ? resolve_class(self, class, holder_index) : loaded_class_at(class, holder_index);
    if (holder == NULL)
        return NULL;
    const struct symbol *name = pool_member_name(class->file, index);
    const struct symbol *descriptor = pool_member_descriptor(class->file, index);
    bool is_field = class->file->tags[index] == CONSTANT_FIELDREF;
    struct field *field = is_field ? class_lookup_field(holder, name, descriptor) : NULL;
    if (field != NULL)
        return reflect_field_new(self, field);
    struct method *method = is_field ? NULL : class_find_method(holder, name, descriptor);
    if (method != NULL)
        return reflect_method_new(self, method);
    struct class *failure = class_require_known(self, &known.runtime_exception_class);
    if (failure != NULL)
        throw_instance(self, failure,
                       is_field ? "Unable to look up field in target class"
                                : "Unable to look up method in target class",
                       NULL_HANDLE);
    return NULL;
}

/* The name and descriptor of a NameAndType entry, after `holder` unless that is NULL. */
static struct object *names_at(struct thread *self, const struct class *class, const struct symbol *holder,
                               unsigned index) {
    const struct symbol *names[] = {holder, entry_at(class, entry_at(class, index).first).utf8,
                                    entry_at(class, entry_at(class, index).second).utf8};
    size_t first = holder == NULL;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle array = handle_new(&scope, known_array_new(self, &known.string_class, COUNT_OF(names) - first));
    for (size_t i = first; i < COUNT_OF(names); i++)
        if (exception_pending(self) || !fill_element(self, array, i - first, attribute_string(self, names[i])))
            return NULL;
    return handle_get(array);
}

static struct object *member_names_at(struct thread *self, const struct class *class, unsigned index) {
    return names_at(self, class, pool_text(class->file, entry_at(class, index).first), entry_at(class, index).second);
}

/* The library has no tag for a dynamic constant. */
static jbyte tag_at(const struct class *class, unsigned index) {
    return (jbyte)(class->file->tags[index] == CONSTANT_DYNAMIC ? 0 : class->file->tags[index]);
}

/* Defines the function that checks `index` against the set of tags and then evaluates `value`. */
#define POOL_READER(result, name, tag_set, value)                                                                   \
    JVM_EXPORT(result, JVM_ConstantPoolGet##name, JNIEnv *env, __attribute__((unused)) jobject pool, jclass mirror, \
               jint index) {                                                                                        \
        VM_ENTRY(env);                                                                                              \
        struct class *class = jni_class(self, mirror);                                                              \
        return pool_check_index(self, class->file, index, tag_set) ? (value) : (result)0;                           \
    }
#define POOL_OBJECT_READER(name, tag_set, object) POOL_READER(jobject, name, tag_set, local_ref(self, object))

POOL_READER(jbyte, TagAt, UINT32_MAX, tag_at(class, index))
POOL_READER(jint, IntAt, TAG_BIT(CONSTANT_INTEGER), number_at(class, index).i)
POOL_READER(jlong, LongAt, TAG_BIT(CONSTANT_LONG), number_at(class, index).j)
POOL_READER(jfloat, FloatAt, TAG_BIT(CONSTANT_FLOAT), number_at(class, index).f)
POOL_READER(jdouble, DoubleAt, TAG_BIT(CONSTANT_DOUBLE), number_at(class, index).d)
POOL_READER(jint, ClassRefIndexAt, MEMBER_TAGS, entry_at(class, index).first)
POOL_READER(jint, NameAndTypeRefIndexAt, MEMBER_TAGS | TAG_BIT(CONSTANT_INVOKE_DYNAMIC), entry_at(class, index).second)
POOL_OBJECT_READER(UTF8At, TAG_BIT(CONSTANT_UTF8), attribute_string(self, entry_at(class, index).utf8))
POOL_OBJECT_READER(StringAt, TAG_BIT(CONSTANT_STRING), attribute_string(self, pool_text(class->file, index)))
POOL_OBJECT_READER(ClassAt, TAG_BIT(CONSTANT_CLASS), mirror_or_null(resolve_class(self, class, index)))
POOL_OBJECT_READER(ClassAtIfLoaded, TAG_BIT(CONSTANT_CLASS), mirror_or_null(loaded_class_at(class, index)))
POOL_OBJECT_READER(MethodAt, METHOD_TAGS, member_at(self, class, index, true))
POOL_OBJECT_READER(MethodAtIfLoaded, METHOD_TAGS, member_at(self, class, index, false))
POOL_OBJECT_READER(FieldAt, TAG_BIT(CONSTANT_FIELDREF), member_at(self, class, index, true))
POOL_OBJECT_READER(FieldAtIfLoaded, TAG_BIT(CONSTANT_FIELDREF), member_at(self, class, index, false))
POOL_OBJECT_READER(MemberRefInfoAt, MEMBER_TAGS, member_names_at(self, class, index))
POOL_OBJECT_READER(NameAndTypeRefInfoAt, TAG_BIT(CONSTANT_NAME_AND_TYPE), names_at(self, class, NULL, index))
