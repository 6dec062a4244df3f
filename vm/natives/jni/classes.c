/* JNI: finding and defining classes, and asking about them. */
#include "vm/natives/jni/functions.h"

#include "vm/code/frames.h"
#include "vm/heap/access.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/loading/load.h"
#include "vm/runtime/call.h"

static jclass define_class(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length_bytes) {
    JNI_ENTRY(env);
    struct definition definition = {
        .loader = loader_of(&self->mutator, jni_object(self, loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length_bytes = length_bytes < 0 ? 0 : (size_t)length_bytes,
    };
    return local_mirror(self, class_define(self, &definition));
}

static struct loader *application_loader(struct mutator *mutator) {
    return loader_of(mutator,
                     field_load_ref(mutator, class_mirror(known.loader_class), known.loader_application_offset));
}

/* The loader of the running native method; of the class that asked for the library, in JNI_OnLoad; and the
 * application's in JNI_OnUnload and where no Java code is running. NULL when it has thrown. */
static struct loader *context_loader(struct thread *self) {
    struct frame_cursor frame = frames_begin(self);
    if (!frames_next(&frame))
        return application_loader(&self->mutator);
    if (frame.method->holder != known.native_libraries_class)
        return frame.method->holder->loader;
    struct object *requester = ref_decode(call_method(self, known.native_libraries_requester_method, NULL).ref);
    if (exception_pending(self))
        return NULL;
    return requester == NULL ? application_loader(&self->mutator) : mirror_class(requester)->loader;
}

static jclass find_class(JNIEnv *env, const char *name) {
    JNI_ENTRY(env);
    if (name == NULL || strchr(name, '.') != NULL) {
        throw_new(self, EXC_NO_CLASS_DEF_FOUND, "%s", name == NULL ? "No class name given" : name);
        return NULL;
    }
    struct loader *loader = context_loader(self);
    if (loader == NULL)
        return NULL;
    size_t length = strlen(name);
    bool is_descriptor = name[0] == 'L' && name[length - 1] == ';'; /* HotSpot takes this form too. */
    SCOPED_SYMBOL symbol = is_descriptor ? symbol_intern(name + 1, length - 2) : symbol_intern(name, length);
    struct class *class = class_load(self, loader, symbol);
    return class != NULL && class_initialize(self, class) ? local_mirror(self, class) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass reference) {
    VM_ENTRY(env);
    const struct class *class = jni_class(self, reference);
    return class_is_interface(class) ? NULL : local_mirror(self, class->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass from, jclass to) {
    VM_ENTRY(env);
    const struct class *class = jni_class(self, from), *target = jni_class(self, to);
    return class->type != TYPE_REF || target->type != TYPE_REF ? class == target : class_is_subtype(class, target);
}

static jclass get_object_class(JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    return local_mirror(self, object_class(jni_object(self, reference)));
}

static jboolean is_instance_of(JNIEnv *env, jobject reference, jclass class) {
    VM_ENTRY(env);
    struct object *object = jni_object(self, reference);
    return object == NULL || class_is_subtype(object_class(object), jni_class(self, class));
}

static jobject get_module(JNIEnv *env, jclass reference) {
    JNI_ENTRY(env);
    struct object *mirror = jni_object(self, reference);
    if (mirror == NULL)
        throw_new(self, EXC_NULL_POINTER, "class is null");
    else if (object_class(mirror) != known.class_class)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Invalid class");
    else
        return local_ref(self, field_load_ref(&self->mutator, mirror, known.class_module_offset));
    return NULL;
}

void jni_add_classes(struct JNINativeInterface_ *table) {
    table->DefineClass = define_class;
    table->FindClass = find_class;
    table->GetSuperclass = get_superclass;
    table->IsAssignableFrom = is_assignable_from;
    table->GetObjectClass = get_object_class;
    table->IsInstanceOf = is_instance_of;
    table->GetModule = get_module;
}
