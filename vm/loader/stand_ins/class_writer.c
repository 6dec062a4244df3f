/* Writes class files (JVMS 4). The classes are small, so equal pool entries are not shared. */
#include "vm/loader/stand_ins/class_writer.h"

#include "vm/heap/access.h"
#include "vm/library/release.h"
#include "vm/loader/call_sites/signatures.h"
#include "vm/loader/loading/load.h"
#include "vm/loader/resolving/access_control.h"

enum { WRITTEN_MAJOR_VERSION = 59, CODE_ATTRIBUTE_FIXED_BYTES = 12 };

static void put_bytes(byte_vector *out, const void *bytes, size_t length_bytes) {
    for (size_t i = 0; i < length_bytes; i++)
        VECTOR_PUSH(out, ((const uint8_t *)bytes)[i]);
}

static void put_u8(byte_vector *out, unsigned number) {
    VECTOR_PUSH(out, (uint8_t)number);
}

static void put_u16(byte_vector *out, unsigned number) {
    put_u8(out, number >> 8);
    put_u8(out, number);
}

static void put_u32(byte_vector *out, uint32_t number) {
    put_u16(out, number >> 16);
    put_u16(out, number);
}

/* Empties `section`. */
static void put_section(byte_vector *out, byte_vector *section) {
    put_bytes(out, section->items, section->count);
    VECTOR_FREE(section);
}

/* An entry of one index, or of two unless `second` is 0. */
static unsigned add_entry(struct class_writer *writer, enum constant_tag tag, unsigned first, unsigned second) {
    put_u8(&writer->pool, tag);
    put_u16(&writer->pool, first);
    if (second != 0)
        put_u16(&writer->pool, second);
    return writer->constant_count++;
}

static unsigned add_utf8(struct class_writer *writer, const char *text) {
    unsigned index = add_entry(writer, CONSTANT_UTF8, strlen(text), 0);
    put_bytes(&writer->pool, text, strlen(text));
    return index;
}

/* A hidden class can name itself only through `this_class`. */
static unsigned add_class(struct class_writer *writer, const char *name) {
    if (name == writer->name && writer->this_class != 0)
        return writer->this_class;
    return add_entry(writer, CONSTANT_CLASS, add_utf8(writer, name), 0);
}

static unsigned add_member(struct class_writer *writer, enum constant_tag tag, const char *class_name, const char *name,
                           const char *descriptor) {
    unsigned class = add_class(writer, class_name), name_index = add_utf8(writer, name);
    return add_entry(writer, tag, class,
                     add_entry(writer, CONSTANT_NAME_AND_TYPE, name_index, add_utf8(writer, descriptor)));
}

struct class_writer writer_open(struct class *host, const char *role) {
    static unsigned written_count; /* Relaxed: it only tells names apart. */
    unsigned number = __atomic_add_fetch(&written_count, 1, __ATOMIC_RELAXED);
    char *name = jdk_release->numbers_lambda_classes ? text_format("%s$$%s$%u", host->name->text, role, number)
                                                     : text_format("%s$$%s", host->name->text, role);
    struct class_writer writer = {.host = host, .name = name, .constant_count = 1};
    writer.this_class = add_class(&writer, writer.name);
    return writer;
}

void writer_add_interface(struct class_writer *writer, const struct class *interface) {
    put_u16(&writer->interfaces, add_class(writer, interface->name->text));
}

static void put_member(struct class_writer *writer, byte_vector *out, uint16_t access, const char *name,
                       const char *descriptor, unsigned attribute_count) {
    put_u16(out, access);
    put_u16(out, add_utf8(writer, name));
    put_u16(out, add_utf8(writer, descriptor));
    put_u16(out, attribute_count);
}

void writer_add_field(struct class_writer *writer, uint16_t access, const char *name, const char *descriptor) {
    put_member(writer, &writer->fields, access, name, descriptor, 0);
    writer->field_count++;
}

void writer_end_method(struct class_writer *writer, uint16_t access, const char *name, const char *descriptor,
                       unsigned max_stack_slots) {
    byte_vector *out = &writer->methods;
    put_member(writer, out, access, name, descriptor, 1);
    put_u16(out, add_utf8(writer, "Code"));
    put_u32(out, CODE_ATTRIBUTE_FIXED_BYTES + writer->code.count);
    put_u16(out, max_stack_slots);
    put_u16(out, descriptor_parameter_slots(descriptor) + !(access & ACC_STATIC));
    put_u32(out, writer->code.count);
    put_section(out, &writer->code);
    put_u32(out, 0); /* no handlers and no attributes */
    writer->method_count++;
}

static byte_vector finish(struct class_writer *writer) {
    unsigned super_class = add_class(writer, known.object_class->name->text);
    byte_vector out = {0};
    put_u32(&out, 0xcafebabe);
    put_u32(&out, WRITTEN_MAJOR_VERSION);
    put_u16(&out, writer->constant_count);
    put_section(&out, &writer->pool);
    put_u16(&out, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC);
    put_u16(&out, writer->this_class);
    put_u16(&out, super_class);
    put_u16(&out, writer->interfaces.count / sizeof(uint16_t));
    put_section(&out, &writer->interfaces);
    put_u16(&out, writer->field_count);
    put_section(&out, &writer->fields);
    put_u16(&out, writer->method_count);
    put_section(&out, &writer->methods);
    put_u16(&out, 0); /* no attributes */
    return out;
}

struct method *writer_define(struct thread *self, struct class_writer *writer, const char *entry_name) {
    SCOPED_FREE char *name = writer->name;
    byte_vector bytes = finish(writer);
    struct class *host = writer->host, *nest_host = class_nest_host(self, host);
    HANDLE_SCOPE(scope, &self->handles);
    struct definition definition = {
        .loader = host->loader,
        .name = name,
        .bytes = bytes.items,
        .length_bytes = bytes.count,
        .source = host->external_name,
        .protection_domain = handle_new(
            &scope, field_load_ref(&self->mutator, class_mirror(host), known.class_protection_domain_offset)),
        .is_hidden = true,
        .dies_with_loader = true,
        .is_generated = true,
        .nest_host = nest_host,
    };
    struct class *class = nest_host == NULL ? NULL : class_define(self, &definition);
    VECTOR_FREE(&bytes);
    for (uint32_t i = 0; class != NULL && i < class->method_count; i++)
        if (strcmp(class->methods[i].name->text, entry_name) == 0)
            return &class->methods[i];
    return NULL;
}

void emit(struct class_writer *writer, enum opcode opcode) {
    put_u8(&writer->code, opcode);
}

static void emit_with_operand(struct class_writer *writer, enum opcode opcode, unsigned operand) {
    emit(writer, opcode);
    put_u16(&writer->code, operand);
}

void emit_int(struct class_writer *writer, int16_t number) {
    emit_with_operand(writer, OP_sipush, (uint16_t)number);
}

void emit_string(struct class_writer *writer, const char *text) {
    emit_with_operand(writer, OP_ldc_w, add_entry(writer, CONSTANT_STRING, add_utf8(writer, text), 0));
}

/* Typed instructions come in the order int, long, float, double, reference. */
static enum opcode typed(enum opcode int_opcode, enum type type) {
    static const uint8_t distances[TYPE_LIMIT] = {
        [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REF] = 4, [TYPE_VOID] = 5};
    return int_opcode + distances[type];
}

void emit_load(struct class_writer *writer, enum type type, unsigned slot) {
    emit(writer, typed(OP_iload, type));
    put_u8(&writer->code, slot);
}

void emit_return(struct class_writer *writer, enum type type) {
    emit(writer, typed(OP_ireturn, type));
}

void emit_class(struct class_writer *writer, enum opcode opcode, const char *class_name) {
    emit_with_operand(writer, opcode, add_class(writer, class_name));
}

void emit_member(struct class_writer *writer, enum opcode opcode, const char *class_name, const char *name,
                 const char *descriptor) {
    enum constant_tag tag = descriptor[0] == '(' ? CONSTANT_METHODREF : CONSTANT_FIELDREF;
    emit_with_operand(writer, opcode, add_member(writer, tag, class_name, name, descriptor));
}

void emit_call(struct class_writer *writer, enum opcode opcode, const struct class *class,
               const struct method *method) {
    enum constant_tag tag = class_is_interface(class) ? CONSTANT_INTERFACE_METHODREF : CONSTANT_METHODREF;
    emit_with_operand(writer, opcode,
                      add_member(writer, tag, class->name->text, method->name->text, method->descriptor->text));
    if (opcode == OP_invokeinterface)
        put_u16(&writer->code, (descriptor_parameter_slots(method->descriptor->text) + 1) << 8);
}

size_t emit_branch(struct class_writer *writer, enum opcode opcode) {
    size_t branch = writer->code.count;
    emit_with_operand(writer, opcode, 0);
    return branch;
}

void emit_label(struct class_writer *writer, size_t branch) {
    size_t distance = writer->code.count - branch;
    writer->code.items[branch + 1] = (uint8_t)(distance >> 8);
    writer->code.items[branch + 2] = (uint8_t)distance;
}
