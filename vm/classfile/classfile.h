/* A class file, parsed and format-checked (JVMS 4). It is immutable, and keeps the original bytecode and pool indices.
 * Every index and every span in it has been checked, except inside bytecode, stack maps, annotations and
 * MethodParameters. */
#ifndef VM_CLASSFILE_CLASSFILE_H
#define VM_CLASSFILE_CLASSFILE_H

#include "vm/base/arena.h"
#include "vm/base/symbol.h"

#include <stdbool.h>

/* The major versions at which the format changed, and the newest that is known. */
enum {
    JAVA_1 = 45,
    JAVA_1_4 = 48,
    JAVA_5,
    JAVA_6,
    JAVA_7,
    JAVA_8,
    JAVA_9,
    JAVA_11 = 55,
    JAVA_12,
    JAVA_16 = 60,
    JAVA_17,
    JAVA_25 = 69
};

enum access_flag {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_PROTECTED = 0x4,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SUPER = 0x20,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_TRANSIENT = 0x80,
    ACC_VARARGS = 0x80,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_STRICT = 0x800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

enum constant_tag {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELDREF,
    CONSTANT_METHODREF,
    CONSTANT_INTERFACE_METHODREF,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
};

union constant {
    const struct symbol *utf8;
    uint64_t bits; /* a number; an int or a float is zero-extended */
    struct {
        uint16_t first, second; /* the entry's indices in file order; a method handle's `first` is its kind */
    };
};

/* An attribute's body, without its name and length. `bytes` is NULL if the attribute is absent. Packed, since
 * every method has eight. */
struct __attribute__((packed, aligned(4))) span {
    const uint8_t *bytes;
    uint32_t length;
};

/* What the class library's annotations ask of the VM. Only the boot and platform loaders' classes are obeyed, and the
 * hidden classes that the library generates. */
enum member_hint {
    HINT_CALLER_SENSITIVE = 1 << 0, /* the method asks who called it */
    HINT_HIDDEN = 1 << 1,           /* stack traces leave the method out */
    HINT_FORCE_INLINE = 1 << 2,
    HINT_DONT_INLINE = 1 << 3,
    HINT_LAMBDA_FORM = 1 << 4,    /* the method is generated code of a method handle */
    HINT_RESERVED_STACK = 1 << 5, /* the method may use the stack's reserve, so that it does not overflow halfway */
    HINT_STABLE =
        1 << 6, /* once not zero or null, the field keeps its value; so do an array's elements, at any depth */
    HINT_CHANGES_CURRENT_THREAD = 1 << 7, /* Thread.currentThread() may change while the method runs */
    HINT_SCOPED = 1 << 8,                 /* the method touches memory that another thread may be closing */
};

/* What fields, methods and record components have in common. */
struct member_info {
    const struct symbol *name, *descriptor, *signature;
    uint16_t access, hints;
    struct span annotations, type_annotations;
};

struct field_info {
    struct member_info member;
    uint16_t constant_value; /* a pool index, or 0 */
};

struct handler_info {
    uint16_t start_bci, end_bci, handler_bci, catch_type;
};

struct line_info {
    uint16_t start_bci, line;
};

struct method_info {
    struct member_info member;
    const uint8_t *code; /* NULL if abstract or native */
    uint32_t code_length, line_count;
    uint16_t max_stack, max_locals, handler_count;
    const struct handler_info *handlers;
    const struct line_info *lines;
    struct span local_variables; /* the rows of every LocalVariableTable, with no count; see local_variable_read */
    struct span stack_map, exceptions, parameters, parameter_annotations, annotation_default;
};

struct inner_class_info {
    uint16_t inner_class, outer_class, inner_name, access;
};

struct bootstrap_info {
    uint16_t method_handle, argument_count;
    const uint16_t *arguments;
};

struct index_list {
    const uint16_t *indices; /* NULL if the attribute is absent */
    uint16_t count;
};

struct classfile {
    struct arena arena; /* holds all that this points to */
    uint16_t major, minor, access, this_class, super_class, nest_host, enclosing_class, enclosing_method;
    uint16_t constant_count, field_count, method_count, inner_class_count, bootstrap_count, component_count;
    bool is_record;
    const uint8_t *tags; /* enum constant_tag, or 0 for an unusable entry */
    const union constant *constants;
    const struct field_info *fields;
    const struct method_info *methods;
    const struct inner_class_info *inner_classes;
    const struct bootstrap_info *bootstraps;
    const struct member_info *components;
    struct index_list interfaces, nest_members, permitted_subclasses;
    const struct symbol *source_file, *signature;
    struct span annotations, type_annotations;
};

struct parse_options {
    const char *name; /* for messages; may be NULL */
    bool is_trusted;  /* will not be verified: skip the checks of names and flags, and drop stack maps */
    /* The `enum member_hint` of an annotation's descriptor, or 0. NULL if annotations are not to be obeyed. */
    unsigned (*hint_of)(const struct symbol *descriptor);
    bool enable_preview;
    uint16_t newest_major; /* of the versions to accept; 0 for all that this parser knows */
};

struct parse_error {
    enum { PARSE_FORMAT, PARSE_VERSION, PARSE_NOT_A_CLASS } kind; /* the last is for module-info */
    uint16_t major;                                               /* the version, if it is too new; else 0 */
    char message[512];
};

/* Copies what it keeps of `bytes`. Returns NULL and fills `error` if they are malformed. */
struct classfile *classfile_parse(const uint8_t *bytes, size_t length_bytes, const struct parse_options *options,
                                  struct parse_error *error);
void classfile_free(struct classfile *file);
/* -1 if the method has no line table. */
int method_info_line(const struct method_info *method, uint32_t bci);

static inline uint16_t read_u16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] << 8 | bytes[1]);
}

static inline uint32_t read_u32(const uint8_t *bytes) {
    return (uint32_t)read_u16(bytes) << 16 | read_u16(bytes + 2);
}

enum { LOCAL_VARIABLE_BYTES = 10 };

struct local_variable {
    uint16_t start_bci, length_bytes, name, descriptor, slot;
};

static inline struct local_variable local_variable_read(const uint8_t *row) {
    return (struct local_variable){read_u16(row), read_u16(row + 2), read_u16(row + 4), read_u16(row + 6),
                                   read_u16(row + 8)};
}

/* 0 if `index` is outside the pool. */
static inline unsigned pool_tag(const struct classfile *file, unsigned index) {
    return index < file->constant_count ? file->tags[index] : 0;
}

/* The text of a class, string or method-type entry. */
static inline const struct symbol *pool_text(const struct classfile *file, unsigned index) {
    return file->constants[file->constants[index].first].utf8;
}

/* The name and the descriptor of a field, method or dynamic entry. Its class or bootstrap method is `first`. */
static inline const struct symbol *pool_member_name(const struct classfile *file, unsigned index) {
    return pool_text(file, file->constants[index].second);
}

static inline const struct symbol *pool_member_descriptor(const struct classfile *file, unsigned index) {
    return file->constants[file->constants[file->constants[index].second].second].utf8;
}

#endif
