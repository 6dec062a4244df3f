/* Writes the small hidden classes that stand in for bootstrap methods. They extend Object and are not verified, so they
 * have no stack maps. Instructions go to the current method, which `writer_end_method` names and closes. */
#ifndef VM_LOADER_STAND_INS_CLASS_WRITER_H
#define VM_LOADER_STAND_INS_CLASS_WRITER_H

#include "vm/base/vector.h"
#include "vm/classfile/opcodes.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

typedef VECTOR(uint8_t) byte_vector;

struct class_writer {
    struct class *host;
    char *name;
    byte_vector pool, interfaces, fields, methods, code;
    unsigned constant_count, field_count, method_count, this_class;
};

/* The class is named after `host`, as in Host$$Lambda$7 for the role "Lambda", and will be its nestmate. */
struct class_writer writer_open(struct class *host, const char *role);
/* Defines the class and frees the writer. Returns the static method of that name, or NULL if it has thrown. */
MUST_CHECK struct method *writer_define(struct thread *self, struct class_writer *writer, const char *entry_name);

void writer_add_interface(struct class_writer *writer, const struct class *interface);
void writer_add_field(struct class_writer *writer, uint16_t access, const char *name, const char *descriptor);
void writer_end_method(struct class_writer *writer, uint16_t access, const char *name, const char *descriptor,
                       unsigned max_stack_slots);

void emit(struct class_writer *writer, enum opcode opcode);
void emit_int(struct class_writer *writer, int16_t number);
void emit_string(struct class_writer *writer, const char *text);
void emit_load(struct class_writer *writer, enum type type, unsigned slot);
void emit_return(struct class_writer *writer, enum type type);
/* new, anewarray, checkcast, instanceof or ldc_w. */
void emit_class(struct class_writer *writer, enum opcode opcode, const char *class_name);
/* A field instruction, or a call of a class's method. */
void emit_member(struct class_writer *writer, enum opcode opcode, const char *class_name, const char *name,
                 const char *descriptor);
/* A call through `class`, which may be an interface. */
void emit_call(struct class_writer *writer, enum opcode opcode, const struct class *class, const struct method *method);
/* A forward branch, and the place where it lands. */
size_t emit_branch(struct class_writer *writer, enum opcode opcode);
void emit_label(struct class_writer *writer, size_t branch);

#endif
