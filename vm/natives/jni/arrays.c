/* JNI: arrays. Get<Type>ArrayElements copies, so that it holds up no collection; a critical region does not copy. */
#include "vm/base/memory.h"
#include "vm/natives/jni/functions.h"

#include "vm/heap/access.h"
#include "vm/heap/heap.h"
#include "vm/loader/loading/load.h"

#include <inttypes.h>
#include <stdlib.h>

struct elements {
    char *start;
    size_t size_bytes;
};

static struct elements elements_of(struct object *array, size_t first, size_t count) {
    const struct layout *layout = layout_of(layout_table, array);
    return (struct elements){(char *)array_elements(layout, array) + (first << layout->element_shift),
                             count << layout->element_shift};
}

static jsize get_array_length(JNIEnv *env, jarray array) {
    VM_ENTRY(env);
    return (jsize)array_length(jni_object(self, array));
}

static jobjectArray new_object_array(JNIEnv *env, jsize length, jclass component, jobject initial) {
    JNI_ENTRY(env);
    struct class *class = class_array_of(self, jni_class(self, component));
    struct object *array = class == NULL ? NULL : array_new(self, class, length);
    struct object *element = jni_object(self, initial);
    for (jsize i = 0; array != NULL && element != NULL && i < length; i++)
        array_store_ref(&self->mutator, array, i, element);
    return local_ref(self, array);
}

static bool check_index(struct thread *self, uint32_t length, jsize index) {
    if ((uint32_t)index < length)
        return true;
    throw_new(self, EXC_ARRAY_INDEX, "Index %d out of bounds for length %u", index, length);
    return false;
}

static jobject get_object_array_element(JNIEnv *env, jobjectArray reference, jsize index) {
    JNI_ENTRY(env);
    struct object *array = jni_object(self, reference);
    return check_index(self, array_length(array), index) ? local_ref(self, array_load_ref(&self->mutator, array, index))
                                                         : NULL;
}

static void set_object_array_element(JNIEnv *env, jobjectArray reference, jsize index, jobject value) {
    JNI_ENTRY(env);
    struct object *array = jni_object(self, reference), *element = jni_object(self, value);
    if (!check_index(self, array_length(array), index))
        return;
    const struct class *component = object_class(array)->component;
    if (element == NULL || class_is_subtype(object_class(element), component)) {
        array_store_ref(&self->mutator, array, index, element);
        return;
    }
    SCOPED_FREE char *type = descriptor_source_name(object_class(array)->name->text);
    int inside = (int)strcspn(type, "]");
    throw_new(self, EXC_ARRAY_STORE, "type mismatch: can not store %s to %.*s%d%s",
              object_class(element)->external_name, inside, type, index, type + inside);
}

static jarray new_primitive_array(JNIEnv *env, enum type type, jsize length) {
    JNI_ENTRY(env);
    return local_ref(self, array_new(self, known.arrays[type], length));
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    JNI_ENTRY(env);
    struct object *array = jni_object(self, reference);
    struct elements elements = elements_of(array, 0, array_length(array));
    void *copy = malloc(elements.size_bytes + 1);
    if (copy == NULL) {
        throw_new(self, EXC_OUT_OF_MEMORY, "no native memory for a copy of an array");
        return NULL;
    }
    if (is_copy != NULL)
        *is_copy = JNI_TRUE;
    return memcpy(copy, elements.start, elements.size_bytes);
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode) {
    if (mode != JNI_ABORT) {
        VM_ENTRY(env);
        struct object *array = jni_object(self, reference);
        struct elements elements = elements_of(array, 0, array_length(array));
        memcpy(elements.start, copy, elements.size_bytes);
    }
    if (mode != JNI_COMMIT)
        free(copy);
}

/* Empty when it has thrown. */
static struct elements checked_region(struct thread *self, jarray reference, jsize first, jsize count) {
    struct object *array = jni_object(self, reference);
    int64_t end = (int64_t)first + count;
    if (count < 0)
        throw_new(self, EXC_ARRAY_INDEX, "Length %d is negative", count);
    else if (first < 0 || end > array_length(array))
        throw_new(self, EXC_ARRAY_INDEX, "Array region %d..%" PRId64 " out of bounds for length %u", first, end,
                  array_length(array));
    else
        return elements_of(array, first, count);
    return (struct elements){0};
}

static void get_region(JNIEnv *env, jarray reference, jsize first, jsize count, void *buffer) {
    JNI_ENTRY(env);
    struct elements region = checked_region(self, reference, first, count);
    if (region.size_bytes > 0)
        memcpy(buffer, region.start, region.size_bytes);
}

static void set_region(JNIEnv *env, jarray reference, jsize first, jsize count, const void *buffer) {
    JNI_ENTRY(env);
    struct elements region = checked_region(self, reference, first, count);
    if (region.size_bytes > 0)
        memcpy(region.start, buffer, region.size_bytes);
}

static void *get_critical(JNIEnv *env, jarray reference, jboolean *is_copy) {
    VM_ENTRY(env);
    HANDLE_SCOPE(scope, &self->handles);
    heap_enter_critical(self, handle_new(&scope, jni_object(self, reference)));
    if (is_copy != NULL)
        *is_copy = JNI_FALSE;
    return elements_of(jni_object(self, reference), 0, 0).start;
}

static void release_critical(JNIEnv *env, jarray reference, __attribute__((unused)) void *elements,
                             __attribute__((unused)) jint mode) {
    VM_ENTRY(env);
    heap_leave_critical(self, jni_object(self, reference));
}

#define DEFINE_TYPED(Name, type, kind, member)                                                                    \
    static jarray New##Name##Array(JNIEnv *env, jsize length) {                                                   \
        return new_primitive_array(env, kind, length);                                                            \
    }                                                                                                             \
    static type *Get##Name##ArrayElements(JNIEnv *env, jarray array, jboolean *is_copy) {                         \
        return get_elements(env, array, is_copy);                                                                 \
    }                                                                                                             \
    static void Release##Name##ArrayElements(JNIEnv *env, jarray array, type *copy, jint mode) {                  \
        release_elements(env, array, copy, mode);                                                                 \
    }                                                                                                             \
    static void Get##Name##ArrayRegion(JNIEnv *env, jarray array, jsize first, jsize count, type *buffer) {       \
        get_region(env, array, first, count, buffer);                                                             \
    }                                                                                                             \
    static void Set##Name##ArrayRegion(JNIEnv *env, jarray array, jsize first, jsize count, const type *buffer) { \
        set_region(env, array, first, count, buffer);                                                             \
    }
JNI_PRIMITIVES(DEFINE_TYPED)

#define ADD_TYPED(Name, ...)                                            \
    table->New##Name##Array = New##Name##Array;                         \
    table->Get##Name##ArrayElements = Get##Name##ArrayElements;         \
    table->Release##Name##ArrayElements = Release##Name##ArrayElements; \
    table->Get##Name##ArrayRegion = Get##Name##ArrayRegion;             \
    table->Set##Name##ArrayRegion = Set##Name##ArrayRegion;

void jni_add_arrays(struct JNINativeInterface_ *table) {
    JNI_PRIMITIVES(ADD_TYPED)
    table->GetArrayLength = get_array_length;
    table->NewObjectArray = new_object_array;
    table->GetObjectArrayElement = get_object_array_element;
    table->SetObjectArrayElement = set_object_array_element;
    table->GetPrimitiveArrayCritical = get_critical;
    table->ReleasePrimitiveArrayCritical = release_critical;
}
