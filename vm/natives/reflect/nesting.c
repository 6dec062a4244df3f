/* java.lang.Class: the classes around a class. Inner and enclosing classes, nests, and permitted subclasses. */
#include "vm/base/memory.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/resolving/access_control.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/attributes.h"
#include "vm/runtime/exceptions.h"

static struct class **class_list_new(size_t capacity) {
    return memory_new((capacity + 1) * sizeof(struct class *));
}

static bool entry_names(const struct classfile *file, unsigned index, const struct class *class) {
    return index != 0 && pool_text(file, index) == class->name;
}

JVM_EXPORT(jobjectArray, JVM_GetDeclaredClasses, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    unsigned row_count = class->file == NULL ? 0 : class->file->inner_class_count;
    SCOPED_FREE struct class **members = class_list_new(row_count);
    size_t count = 0;
    for (unsigned i = 0; i < row_count; i++) {
        const struct inner_class_info *row = &class->file->inner_classes[i];
        if (row->inner_class == 0 || !entry_names(class->file, row->outer_class, class))
            continue;
        members[count] = resolve_class(self, class, row->inner_class);
        if (members[count++] == NULL)
            return NULL;
    }
    return local_ref(self, mirror_array_new(self, members, count));
}

/* Whether `outer` lists `inner` too: as its member, or else as a local or anonymous class. */
static bool outer_agrees(struct thread *self, struct class *outer, struct class *inner, bool is_member) {
    const struct classfile *file = outer->file;
    for (unsigned i = 0; file != NULL && i < file->inner_class_count; i++) {
        const struct inner_class_info *row = &file->inner_classes[i];
        if (entry_names(file, row->inner_class, inner) &&
            (is_member ? entry_names(file, row->outer_class, outer) : row->outer_class == 0))
            return resolve_class(self, outer, row->inner_class) == inner;
    }
    return false;
}

JVM_EXPORT(jclass, JVM_GetDeclaringClass, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    const struct inner_class_info *row = class_inner_info(class);
    if (row == NULL)
        return NULL;
    bool is_member = row->outer_class != 0;
    unsigned outer_index = is_member ? row->outer_class : class->file->enclosing_class;
    struct class *outer = outer_index == 0 ? NULL : resolve_class(self, class, outer_index);
    if (outer == NULL)
        return NULL;
    if (outer_agrees(self, outer, class, is_member))
        return is_member ? local_ref(self, class_mirror(outer)) : NULL;
    if (!exception_pending(self))
        throw_new(self, EXC_INCOMPATIBLE_CLASS_CHANGE, "%s and %s disagree on InnerClasses attribute",
                  outer->external_name, class->external_name);
    return NULL;
}

JVM_EXPORT(jstring, JVM_GetSimpleBinaryName, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    const struct class *class = jni_class(self, mirror);
    const struct inner_class_info *row = class_inner_info(class);
    if (row == NULL || row->inner_name == 0)
        return NULL;
    return local_ref(self, attribute_string(self, class->file->constants[row->inner_name].utf8));
}

/* The enclosing class, and the name and descriptor of the enclosing method if there is one. */
JVM_EXPORT(jobjectArray, JVM_GetEnclosingMethodInfo, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    const struct classfile *file = class->file;
    if (file == NULL || file->enclosing_class == 0)
        return NULL;
    struct handle info = handle_push(&self->handles, array_new(self, known.arrays[TYPE_REF], 3));
    if (exception_pending(self) ||
        !fill_element(self, info, 0, mirror_or_null(resolve_class(self, class, file->enclosing_class))))
        return NULL;
    union constant method = file->constants[file->enclosing_method];
    if (file->enclosing_method != 0 &&
        !(fill_element(self, info, 1, attribute_string(self, file->constants[method.first].utf8)) &&
          fill_element(self, info, 2, attribute_string(self, file->constants[method.second].utf8))))
        return NULL;
    return local_ref(self, handle_get(info));
}

JVM_EXPORT(jclass, JVM_GetNestHost, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    return local_ref(self, mirror_or_null(class_nest_host(self, jni_class(self, mirror))));
}

JVM_EXPORT(jboolean, JVM_AreNestMates, JNIEnv *env, jclass left, jclass right) {
    VM_ENTRY(env);
    struct class *host = class_nest_host(self, jni_class(self, left));
    return host != NULL && host == class_nest_host(self, jni_class(self, right));
}

/* NULL if the entry names no class that can be loaded; only an asynchronous exception stays pending. */
static struct class *resolve_listed(struct thread *self, struct class *from, unsigned index) {
    struct class *class = resolve_class(self, from, index);
    if (class == NULL && !exception_is_asynchronous(self))
        exception_take(self);
    return class == NULL || class->file == NULL ? NULL : class;
}

JVM_EXPORT(jobjectArray, JVM_GetNestMembers, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *host = class_nest_host(self, jni_class(self, mirror));
    if (host == NULL)
        return NULL;
    struct index_list listed = host->file->nest_members;
    SCOPED_FREE struct class **members = class_list_new(listed.count);
    size_t count = 0;
    members[count++] = host;
    for (unsigned i = 0; i < listed.count; i++) {
        struct class *member = resolve_listed(self, host, listed.indices[i]);
        if (member != NULL && class_nest_host(self, member) == host)
            members[count++] = member;
        if (exception_pending(self))
            return NULL;
    }
    return local_ref(self, mirror_array_new(self, members, count));
}

JVM_EXPORT(jobjectArray, JVM_GetPermittedSubclasses, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    if (class->file == NULL || class->file->permitted_subclasses.indices == NULL)
        return NULL;
    struct index_list listed = class->file->permitted_subclasses;
    SCOPED_FREE struct class **subclasses = class_list_new(listed.count);
    size_t count = 0;
    for (unsigned i = 0; i < listed.count; i++) {
        subclasses[count] = resolve_listed(self, class, listed.indices[i]);
        if (exception_pending(self))
            return NULL;
        count += subclasses[count] != NULL;
    }
    return local_ref(self, mirror_array_new(self, subclasses, count));
}
