/* The objects of java.lang.reflect that describe members: fields, methods, constructors, parameters and components. */
#include "vm/natives/reflect/members.h"

#include "vm/base/memory.h"
#include "vm/loader/call_sites/member_objects.h"
#include "vm/loader/call_sites/synthetic.h"
#include "vm/loader/linking/link.h"
#include "vm/loader/resolving/resolve.h"
#include "vm/natives/entry.h"
#include "vm/natives/reflect/attributes.h"

static struct object *exception_mirrors(struct thread *self, const struct method *method) {
    const uint8_t *attribute = method->info->exceptions.bytes;
    unsigned count = attribute == NULL ? 0 : read_u16(attribute);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle array = handle_new(&scope, known_array_new(self, &known.class_class, count));
    for (unsigned i = 0; i < count; i++)
        if (exception_pending(self) ||
            !fill_element(self, array, i,
                          mirror_or_null(resolve_class(self, method->holder, read_u16(attribute + 2 + 2 * i)))))
            return NULL;
    return handle_get(array);
}

/* Method and Constructor each declare these fields for themselves. */
#define EXECUTABLE_OFFSET(is_constructor, field) \
    ((is_constructor) ? known.reflect_constructor_##field##_offset : known.reflect_method_##field##_offset)

struct object *reflect_method_new(struct thread *self, struct method *method) {
    bool is_constructor = method->name == known.init_name;
    struct class *holder = method->holder;
    const struct method_info *info = method->info;
    struct object *raw =
        known_instance_new(self, is_constructor ? &known.reflect_constructor_class : &known.reflect_method_class);
    if (raw == NULL)
        return NULL;
    FIELD_AT(int32_t, raw, EXECUTABLE_OFFSET(is_constructor, slot)) = (int32_t)(method - holder->methods);
    FIELD_AT(int32_t, raw, EXECUTABLE_OFFSET(is_constructor, modifiers)) = method->access & METHOD_MODIFIERS;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, raw);
    bool is_filled =
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, class), class_mirror(holder)) &&
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, parameters),
                   parameter_mirrors(self, holder, method->descriptor, TYPES_UNCHECKED)) &&
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, exceptions), exception_mirrors(self, method)) &&
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, signature),
                   attribute_string(self, info->member.signature)) &&
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, annotations),
                   attribute_bytes(self, info->member.annotations)) &&
        fill_field(self, object, EXECUTABLE_OFFSET(is_constructor, parameter_annotations),
                   attribute_bytes(self, info->parameter_annotations));
    if (is_filled && !is_constructor)
        is_filled =
            fill_field(self, object, known.reflect_method_name_offset, attribute_string(self, method->name)) &&
            fill_field(self, object, known.reflect_method_result_offset,
                       type_mirror(self, holder, descriptor_result(method->descriptor->text), TYPES_UNCHECKED)) &&
            fill_field(self, object, known.reflect_method_annotation_default_offset,
                       attribute_bytes(self, info->annotation_default));
    return is_filled ? handle_get(object) : NULL;
}

struct method *reflected_method(struct mutator *mutator, struct object *executable) {
    bool is_constructor = object_class(executable) == known.reflect_constructor_class;
    struct class *holder = mirror_class(field_load_ref(mutator, executable, EXECUTABLE_OFFSET(is_constructor, class)));
    return &holder->methods[FIELD_AT(int32_t, executable, EXECUTABLE_OFFSET(is_constructor, slot))];
}

struct object *reflected_parameter_types(struct mutator *mutator, struct object *executable) {
    return field_load_ref(mutator, executable,
                          EXECUTABLE_OFFSET(object_class(executable) == known.reflect_constructor_class, parameters));
}

struct object *reflect_field_new(struct thread *self, struct field *field) {
    struct class *holder = field->holder;
    struct object *raw = known_instance_new(self, &known.reflect_field_class);
    if (raw == NULL)
        return NULL;
    FIELD_AT(int32_t, raw, known.reflect_field_slot_offset) = (int32_t)(field - holder->fields);
    FIELD_AT(int32_t, raw, known.reflect_field_modifiers_offset) = field->access & FIELD_MODIFIERS;
    FIELD_AT(bool, raw, known.reflect_field_trusted_final_offset) = field_is_trusted_final(field);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, raw);
    bool is_filled = fill_field(self, object, known.reflect_field_class_offset, class_mirror(holder)) &&
                     fill_field(self, object, known.reflect_field_name_offset, attribute_string(self, field->name)) &&
                     fill_field(self, object, known.reflect_field_type_offset,
                                type_mirror(self, holder, field->descriptor->text, TYPES_UNCHECKED)) &&
                     fill_field(self, object, known.reflect_field_signature_offset,
                                attribute_string(self, field->info->member.signature)) &&
                     fill_field(self, object, known.reflect_field_annotations_offset,
                                attribute_bytes(self, field->info->member.annotations));
    return is_filled ? handle_get(object) : NULL;
}

struct field *reflected_field(struct mutator *mutator, struct object *field) {
    struct class *holder = mirror_class(field_load_ref(mutator, field, known.reflect_field_class_offset));
    return &holder->fields[FIELD_AT(int32_t, field, known.reflect_field_slot_offset)];
}

static bool is_listed(const struct member_info *member, bool only_public) {
    return (!only_public || (member->access & ACC_PUBLIC)) && !name_is_secret(member->name);
}

JVM_EXPORT(jobjectArray, JVM_GetClassDeclaredFields, JNIEnv *env, jclass mirror, jboolean only_public) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    if (class->file != NULL && !class_link(self, class))
        return NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < class->field_count; i++)
        count += is_listed(&class->fields[i].info->member, only_public);
    struct handle array = handle_push(&self->handles, known_array_new(self, &known.reflect_field_class, count));
    for (size_t i = 0, position = 0; position < count && !exception_pending(self); i++)
        if (is_listed(&class->fields[i].info->member, only_public))
            position += fill_element(self, array, position, reflect_field_new(self, &class->fields[i]));
    return local_ref(self, handle_get(array));
}

static bool is_listed_method(const struct method *method, bool are_constructors, bool only_public) {
    return is_listed(&method->info->member, only_public) && method->name != known.clinit_name &&
           (method->name == known.init_name) == are_constructors;
}

static jobjectArray declared_methods(struct thread *self, struct class *class, bool are_constructors,
                                     bool only_public) {
    if (class->file != NULL && !class_link(self, class))
        return NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < class->method_count; i++)
        count += is_listed_method(&class->methods[i], are_constructors, only_public);
    struct class **element = are_constructors ? &known.reflect_constructor_class : &known.reflect_method_class;
    struct handle array = handle_push(&self->handles, known_array_new(self, element, count));
    for (size_t i = 0, position = 0; position < count && !exception_pending(self); i++)
        if (is_listed_method(&class->methods[i], are_constructors, only_public))
            position += fill_element(self, array, position, reflect_method_new(self, &class->methods[i]));
    return local_ref(self, handle_get(array));
}

JVM_EXPORT(jobjectArray, JVM_GetClassDeclaredMethods, JNIEnv *env, jclass mirror, jboolean only_public) {
    VM_ENTRY(env);
    return declared_methods(self, jni_class(self, mirror), false, only_public);
}

JVM_EXPORT(jobjectArray, JVM_GetClassDeclaredConstructors, JNIEnv *env, jclass mirror, jboolean only_public) {
    VM_ENTRY(env);
    return declared_methods(self, jni_class(self, mirror), true, only_public);
}

JVM_EXPORT(jbyteArray, JVM_GetFieldTypeAnnotations, JNIEnv *env, jobject field) {
    VM_ENTRY(env);
    const struct field_info *info = reflected_field(&self->mutator, jni_object(self, field))->info;
    return local_ref(self, attribute_bytes(self, info->member.type_annotations));
}

JVM_EXPORT(jbyteArray, JVM_GetMethodTypeAnnotations, JNIEnv *env, jobject executable) {
    VM_ENTRY(env);
    const struct method_info *info = reflected_method(&self->mutator, jni_object(self, executable))->info;
    return local_ref(self, attribute_bytes(self, info->member.type_annotations));
}

/* `row` is a name and flags from the MethodParameters attribute. */
static struct object *parameter_new(struct thread *self, struct handle executable, const struct classfile *file,
                                    const uint8_t *row, unsigned position) {
    unsigned name = read_u16(row);
    if (name != 0 && !pool_check_index(self, file, name, TAG_BIT(CONSTANT_UTF8)))
        return NULL;
    struct object *raw = known_instance_new(self, &known.reflect_parameter_class);
    if (raw == NULL)
        return NULL;
    FIELD_AT(int32_t, raw, known.reflect_parameter_modifiers_offset) = read_u16(row + 2);
    FIELD_AT(int32_t, raw, known.reflect_parameter_index_offset) = position;
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, raw);
    bool is_filled = fill_field(self, object, known.reflect_parameter_executable_offset, handle_get(executable)) &&
                     fill_field(self, object, known.reflect_parameter_name_offset,
                                attribute_string(self, name == 0 ? NULL : file->constants[name].utf8));
    return is_filled ? handle_get(object) : NULL;
}

JVM_EXPORT(jobjectArray, JVM_GetMethodParameters, JNIEnv *env, jobject reference) {
    VM_ENTRY(env);
    struct handle executable = jni_handle(self, reference);
    const struct method *method = reflected_method(&self->mutator, handle_get(executable));
    const uint8_t *attribute = method->info->parameters.bytes;
    if (attribute == NULL)
        return NULL;
    struct handle array =
        handle_push(&self->handles, known_array_new(self, &known.reflect_parameter_class, attribute[0]));
    for (unsigned i = 0; i < attribute[0]; i++)
        if (exception_pending(self) ||
            !fill_element(self, array, i,
                          parameter_new(self, executable, method->holder->file, attribute + 1 + 4 * i, i)))
            return NULL;
    return local_ref(self, handle_get(array));
}

static struct object *component_new(struct thread *self, struct class *class, const struct member_info *info) {
    SCOPED_FREE char *text = text_format("()%s", info->descriptor->text);
    SCOPED_SYMBOL descriptor = symbol_of(text);
    struct method *accessor = class_find_method(class, info->name, descriptor);
    HANDLE_SCOPE(scope, &self->handles);
    struct handle object = handle_new(&scope, known_instance_new(self, &known.record_component_class));
    bool is_filled =
        fill_field(self, object, known.record_component_class_offset, class_mirror(class)) &&
        fill_field(self, object, known.record_component_name_offset, attribute_string(self, info->name)) &&
        fill_field(self, object, known.record_component_type_offset,
                   type_mirror(self, class, info->descriptor->text, TYPES_UNCHECKED)) &&
        fill_field(self, object, known.record_component_accessor_offset,
                   accessor == NULL ? NULL : reflect_method_new(self, accessor)) &&
        fill_field(self, object, known.record_component_signature_offset, attribute_string(self, info->signature)) &&
        fill_field(self, object, known.record_component_annotations_offset, attribute_bytes(self, info->annotations)) &&
        fill_field(self, object, known.record_component_type_annotations_offset,
                   attribute_bytes(self, info->type_annotations));
    return is_filled ? handle_get(object) : NULL;
}

JVM_EXPORT(jobjectArray, JVM_GetRecordComponents, JNIEnv *env, jclass mirror) {
    VM_ENTRY(env);
    struct class *class = jni_class(self, mirror);
    const struct classfile *file = class->file;
    if (file == NULL || !file->is_record)
        return NULL;
    struct handle array =
        handle_push(&self->handles, known_array_new(self, &known.record_component_class, file->component_count));
    for (unsigned i = 0; i < file->component_count; i++)
        if (exception_pending(self) || !fill_element(self, array, i, component_new(self, class, &file->components[i])))
            return NULL;
    return local_ref(self, handle_get(array));
}
