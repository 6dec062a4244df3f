/* The stand-in for ObjectMethods: a record's equals, hashCode or toString as a static method of a hidden nestmate. */
#include "vm/library/rows/generated.h"
#include "vm/loader/call_sites/member_names.h"
#include "vm/loader/stand_ins/class_writer.h"
#include "vm/loader/stand_ins/stand_ins.h"

enum { COMPONENTS_MAX = 255, NAME_BYTES_MAX = 4096, STACK_SLOTS = 4 };

struct record {
    struct class *class;
    struct field **fields;
    unsigned count;
};

static void emit_field(struct class_writer *writer, const struct field *field) {
    emit_member(writer, OP_getfield, field->holder->name->text, field->name->text, field->descriptor->text);
}

static void emit_component(struct class_writer *writer, const struct field *field) {
    emit_load(writer, TYPE_REF, 0);
    emit_field(writer, field);
}

/* Calls a static method of the field's box, which takes `count` of its type and returns an int. */
static void emit_box_call(struct class_writer *writer, const struct field *field, const char *name, int count) {
    char letter = type_letter(field->type);
    SCOPED_FREE char *descriptor = text_format("(%.*s)I", count, (const char[]){letter, letter});
    emit_member(writer, OP_invokestatic, known.boxes[field->type]->name->text, name, descriptor);
}

/* Compares the two values on the stack, and returns the branch that is taken if they differ. */
static size_t emit_comparison(struct class_writer *writer, const struct field *field) {
    switch (field->type) {
    case TYPE_REF:
        emit_member(writer, OP_invokestatic, OBJECTS_EQUALS);
        return emit_branch(writer, OP_ifeq);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        emit_box_call(writer, field, "compare", 2);
        return emit_branch(writer, OP_ifne);
    case TYPE_LONG:
        emit(writer, OP_lcmp);
        return emit_branch(writer, OP_ifne);
    default:
        return emit_branch(writer, OP_if_icmpne);
    }
}

/* The library compares the last component first. */
static void emit_equals(struct class_writer *writer, const struct record *record) {
    const char *name = record->class->name->text;
    size_t differences[COMPONENTS_MAX + 1];
    emit_load(writer, TYPE_REF, 0);
    emit_load(writer, TYPE_REF, 1);
    size_t same = emit_branch(writer, OP_if_acmpeq);
    emit_load(writer, TYPE_REF, 1);
    emit_class(writer, OP_instanceof, name);
    differences[record->count] = emit_branch(writer, OP_ifeq);
    emit_load(writer, TYPE_REF, 1);
    emit_class(writer, OP_checkcast, name);
    emit(writer, OP_astore_1);
    for (unsigned i = record->count; i-- > 0;) {
        emit_component(writer, record->fields[i]);
        emit_load(writer, TYPE_REF, 1);
        emit_field(writer, record->fields[i]);
        differences[i] = emit_comparison(writer, record->fields[i]);
    }
    emit_label(writer, same);
    emit(writer, OP_iconst_1);
    emit_return(writer, TYPE_BOOLEAN);
    for (unsigned i = 0; i <= record->count; i++)
        emit_label(writer, differences[i]);
    emit(writer, OP_iconst_0);
}

static bool is_small_integer(enum type type) {
    return type == TYPE_BYTE || type == TYPE_SHORT || type == TYPE_INT;
}

static void emit_hash_code(struct class_writer *writer, const struct record *record) {
    if (record->count == 0)
        emit(writer, OP_iconst_0);
    for (unsigned i = 0; i < record->count; i++) {
        const struct field *field = record->fields[i];
        if (i > 0) {
            emit_int(writer, 31);
            emit(writer, OP_imul);
        }
        emit_component(writer, field);
        if (field->type == TYPE_REF)
            emit_member(writer, OP_invokestatic, OBJECTS_HASH_CODE);
        else if (!is_small_integer(field->type))
            emit_box_call(writer, field, "hashCode", 1);
        if (i > 0)
            emit(writer, OP_iadd);
    }
}

static void emit_append(struct class_writer *writer, enum type type) {
    char letter[] = {type_letter(is_small_integer(type) ? TYPE_INT : type), '\0'};
    SCOPED_FREE char *descriptor = text_format("(%s)L" BUILDER_CLASS ";", type == TYPE_REF ? STRING_TYPE : letter);
    emit_member(writer, OP_invokevirtual, BUILDER_CLASS, "append", descriptor);
}

static void emit_to_string(struct class_writer *writer, const struct record *record) {
    emit_class(writer, OP_new, BUILDER_CLASS);
    emit(writer, OP_dup);
    emit_class(writer, OP_ldc_w, record->class->name->text);
    emit_member(writer, OP_invokevirtual, CLASS_SIMPLE_NAME);
    emit_member(writer, OP_invokespecial, BUILDER_INIT);
    for (unsigned i = 0; i < record->count; i++) {
        const struct field *field = record->fields[i];
        SCOPED_FREE char *label = text_format("%s%s=", i == 0 ? "[" : ", ", field->name->text);
        emit_string(writer, label);
        emit_append(writer, TYPE_REF);
        emit_component(writer, field);
        if (field->type == TYPE_REF)
            emit_member(writer, OP_invokestatic, OBJECTS_TO_STRING);
        emit_append(writer, field->type);
    }
    emit_string(writer, record->count == 0 ? "[]" : "]");
    emit_append(writer, TYPE_REF);
    emit_member(writer, OP_invokevirtual, BUILDER_TO_STRING);
}

/* NULL unless the next argument is the getter of one of the class's own instance fields. */
static struct field *take_getter(struct site_request *request) {
    const struct classfile *file = request->from->file;
    unsigned index = site_take_argument(request, CONSTANT_METHOD_HANDLE), member = file->constants[index].second;
    if (index == 0 || file->constants[index].first != HANDLE_GET_FIELD ||
        file->constants[member].first != file->this_class)
        return NULL;
    struct field *field =
        class_find_field(request->from, pool_member_name(file, member), pool_member_descriptor(file, member));
    return field == NULL || (field->access & ACC_STATIC) ? NULL : field;
}

/* As javac writes them: the calling class, the fields' names joined by semicolons, and the fields' getters. */
static bool take_record(struct site_request *request, struct record *record) {
    const struct classfile *file = request->from->file;
    unsigned names_index = site_take_argument(request, CONSTANT_CLASS) == file->this_class
                               ? site_take_argument(request, CONSTANT_STRING)
                               : 0;
    if (names_index == 0 || pool_text(file, names_index)->length > NAME_BYTES_MAX ||
        request->argument_count > COMPONENTS_MAX)
        return false;
    *record = (struct record){request->from, ARENA_ARRAY(&request->arena, struct field *, request->argument_count + 1),
                              request->argument_count};
    const char *names = pool_text(file, names_index)->text;
    for (unsigned i = 0; i < record->count; i++) {
        struct field *field = record->fields[i] = take_getter(request);
        if (field == NULL || (i > 0 && *names++ != ';') || strncmp(names, field->name->text, field->name->length) != 0)
            return false;
        names += field->name->length;
    }
    return *names == '\0';
}

static const struct {
    const char *name, *descriptor_after_receiver;
    void (*emit)(struct class_writer *writer, const struct record *record);
} methods[] = {
    {"equals", OBJECT_TYPE ")Z", emit_equals},
    {"hashCode", ")I", emit_hash_code},
    {"toString", ")" STRING_TYPE, emit_to_string},
};

struct method *link_record_method(struct thread *self, struct site_request *request) {
    const struct signature *type = &request->type;
    struct record record;
    if (type->count == 0 || type->parameters[0] != request->from || request->from->name->length > NAME_BYTES_MAX ||
        !take_record(request, &record))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(request->name->text, methods[i].name) != 0 ||
            strcmp(descriptor_skip(type->descriptor->text + 1), methods[i].descriptor_after_receiver) != 0)
            continue;
        struct class_writer writer = writer_open(request->from, "Record");
        methods[i].emit(&writer, &record);
        emit_return(&writer, type->result->type);
        writer_end_method(&writer, ACC_STATIC, methods[i].name, type->descriptor->text, STACK_SLOTS);
        return writer_define(self, &writer, methods[i].name);
    }
    return NULL;
}
