/* java.lang.reflect.Array. References here are raw: none is used after a step that may reach a safepoint. */
#include "vm/heap/access.h"
#include "vm/loader/loading/load.h"
#include "vm/natives/binding.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/widening.h"
#include "vm/runtime/exceptions.h"

/* NULL if it has thrown. */
static const struct class *component_of(struct thread *self, const struct object *array) {
    if (array == NULL) {
        throw_plain(self, EXC_NULL_POINTER);
        return NULL;
    }
    const struct class *component = object_class(array)->component;
    if (component == NULL)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Argument is not an array");
    return component;
}

/* TYPE_NONE if it has thrown. */
static enum type primitive_component_of(struct thread *self, const struct object *array) {
    const struct class *component = component_of(self, array);
    if (component != NULL && component->type == TYPE_REF)
        throw_new(self, EXC_ILLEGAL_ARGUMENT, "Argument is not an array of primitive type");
    return exception_pending(self) ? TYPE_NONE : component->type;
}

/* 0 if it has thrown. */
static size_t element_offset(struct thread *self, const struct object *array, int32_t index) {
    if ((uint32_t)index >= array_length(array)) {
        throw_plain(self, EXC_ARRAY_INDEX);
        return 0;
    }
    const struct layout *layout = layout_of(layout_table, array);
    return layout->base_bytes + ((size_t)index << layout->element_shift);
}

static int32_t get_length(struct thread *self, const struct object *array) {
    return component_of(self, array) == NULL ? 0 : (int32_t)array_length(array);
}

static struct object *get_boxed(struct thread *self, struct object *array, int32_t index) {
    const struct class *component = component_of(self, array);
    size_t offset_bytes = component == NULL ? 0 : element_offset(self, array, index);
    if (offset_bytes == 0)
        return NULL;
    union value value = value_load(&self->mutator, array, offset_bytes, component->type);
    return component->type == TYPE_REF ? ref_decode(value.ref) : box_new(self, component->type, value);
}

static union value get_primitive(struct thread *self, struct object *array, int32_t index, enum type wanted) {
    enum type type = primitive_component_of(self, array);
    size_t offset_bytes = type == TYPE_NONE ? 0 : element_offset(self, array, index);
    if (offset_bytes == 0)
        return VALUE_VOID;
    union value value = value_load(&self->mutator, array, offset_bytes, type);
    return value_widen(self, &value, type, wanted) ? value : VALUE_VOID;
}

static void set_primitive(struct thread *self, struct object *array, int32_t index, union value value,
                          enum type given) {
    enum type type = primitive_component_of(self, array);
    size_t offset_bytes = type == TYPE_NONE ? 0 : element_offset(self, array, index);
    if (offset_bytes != 0 && value_widen(self, &value, given, type))
        value_store(&self->mutator, array, offset_bytes, type, value);
}

static void set_boxed(struct thread *self, struct object *array, int32_t index, struct object *element) {
    const struct class *component = component_of(self, array);
    if (component == NULL)
        return;
    if (component->type == TYPE_REF) {
        if (element_offset(self, array, index) == 0)
            return;
        if (element == NULL || class_is_subtype(object_class(element), component))
            array_store_ref(&self->mutator, array, index, element);
        else
            throw_new(self, EXC_ILLEGAL_ARGUMENT, "array element type mismatch");
    } else if (element == NULL) {
        throw_plain(self, EXC_ILLEGAL_ARGUMENT);
    } else {
        union value value = VALUE_VOID;
        enum type given = box_open(element, &value);
        set_primitive(self, array, index, value, given);
    }
}

static struct object *new_array(struct thread *self, const struct object *element_mirror, const int32_t *lengths,
                                unsigned count) {
    if (element_mirror == NULL) {
        throw_plain(self, EXC_NULL_POINTER);
        return NULL;
    }
    for (unsigned i = 0; i < count; i++)
        if (lengths[i] < 0) {
            throw_new(self, EXC_NEGATIVE_ARRAY_SIZE, "%d", lengths[i]);
            return NULL;
        }
    struct class *class = mirror_class(element_mirror);
    size_t dimensions = class->component == NULL ? count : count + strspn(class->name->text, "[");
    if (class->type == TYPE_VOID || dimensions > MAX_DIMENSIONS) {
        throw_plain(self, EXC_ILLEGAL_ARGUMENT);
        return NULL;
    }
    for (unsigned i = 0; i < count && class != NULL; i++)
        class = class_array_of(self, class);
    if (class == NULL)
        return NULL;
    return count == 1 ? array_new(self, class, lengths[0]) : array_new_multi(self, class, lengths, count);
}

JVM_EXPORT(jobject, JVM_NewArray, JNIEnv *env, jclass component, jint length) {
    VM_ENTRY(env);
    return local_ref(self, new_array(self, jni_object(self, component), &length, 1));
}

JVM_EXPORT(jobject, JVM_NewMultiArray, JNIEnv *env, jclass element, jintArray dimensions) {
    VM_ENTRY(env);
    int32_t count = get_length(self, jni_object(self, dimensions));
    if (!exception_pending(self) && element != NULL && (count == 0 || count > MAX_DIMENSIONS))
        throw_plain(self, EXC_ILLEGAL_ARGUMENT);
    if (exception_pending(self))
        return NULL;
    int32_t lengths[MAX_DIMENSIONS];
    for (int32_t i = 0; i < count && i < MAX_DIMENSIONS; i++)
        lengths[i] = FIELD_AT(int32_t, jni_object(self, dimensions), ARRAY_BASE_OFFSET + i * sizeof(int32_t));
    return local_ref(self, new_array(self, jni_object(self, element), lengths, count));
}

JVM_EXPORT(jint, JVM_GetArrayLength, JNIEnv *env, jobject array) {
    VM_ENTRY(env);
    return get_length(self, jni_object(self, array));
}

JVM_EXPORT(jobject, JVM_GetArrayElement, JNIEnv *env, jobject array, jint index) {
    VM_ENTRY(env);
    return local_ref(self, get_boxed(self, jni_object(self, array), index));
}

JVM_EXPORT(void, JVM_SetArrayElement, JNIEnv *env, jobject array, jint index, jobject element) {
    VM_ENTRY(env);
    set_boxed(self, jni_object(self, array), index, jni_object(self, element));
}

/* The JDK's type codes are those of `enum type`, and a jvalue holds its value as an element does. */
JVM_EXPORT(jvalue, JVM_GetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jint wanted) {
    VM_ENTRY(env);
    return (jvalue){.j = get_primitive(self, jni_object(self, array), index, wanted).j};
}

JVM_EXPORT(void, JVM_SetPrimitiveArrayElement, JNIEnv *env, jobject array, jint index, jvalue element,
           unsigned char given) {
    VM_ENTRY(env);
    union value value = value_load(&self->mutator, (struct object *)&element, 0, given);
    set_primitive(self, jni_object(self, array), index, value, given);
}

BUILTIN(new_array) {
    return value_object(new_array(self, argument_object(arguments, 0), &arguments[1].i, 1));
}

BUILTIN(get_length) {
    return value_int(get_length(self, argument_object(arguments, 0)));
}

BUILTIN(get_boxed) {
    return value_object(get_boxed(self, argument_object(arguments, 0), arguments[1].i));
}

BUILTIN(set_boxed) {
    set_boxed(self, argument_object(arguments, 0), arguments[1].i, argument_object(arguments, 2));
    return VALUE_VOID;
}

/* getInt, setLong and their kin: the method's descriptor names the type. */
BUILTIN(get_primitive) {
    return get_primitive(self, argument_object(arguments, 0), arguments[1].i, method->result_type);
}

BUILTIN(set_primitive) {
    set_primitive(self, argument_object(arguments, 0), arguments[1].i, arguments[2], method->argument_types[2]);
    return VALUE_VOID;
}
