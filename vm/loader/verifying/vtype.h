/* Verification types (JVMS 4.10.1.2), each in one word. A class or an array is the address of its name, with the name's
 * length in the 16 bits that user addresses leave free. So a type is cut from a descriptor with no copy or look-up, and
 * two words may differ and yet be the same type. */
#ifndef VM_LOADER_VERIFYING_VTYPE_H
#define VM_LOADER_VERIFYING_VTYPE_H

#include "vm/classfile/descriptor.h"
#include "vm/classfile/specified_names.h"
#include "vm/loader/verifying/type_check.h"

typedef uint64_t vtype;

/* As far as VTYPE_UNINITIALIZED_THIS, these are the tags of a StackMapTable. */
enum {
    VTYPE_TOP,
    VTYPE_INT,
    VTYPE_FLOAT,
    VTYPE_DOUBLE,
    VTYPE_LONG,
    VTYPE_NULL,
    VTYPE_UNINITIALIZED_THIS,
    VTYPE_UPPER_HALF,
    VTYPE_ANY_REFERENCE, /* any reference, even an uninitialised one; no value has this type */
    VTYPE_UNINITIALIZED, /* plus the bci of the `new` */
};

enum { VTYPE_LENGTH_SHIFT = 48, VTYPE_MAX_NAME_BYTES = 0xffff };

#define VTYPE_LITERAL(text) vtype_of_name(text, sizeof(text) - 1)
#define VTYPE_OBJECT VTYPE_LITERAL(OBJECT_CLASS)
#define VTYPE_THROWABLE VTYPE_LITERAL(THROWABLE_CLASS)

static inline vtype vtype_of_name(const char *text, size_t length) {
    return (vtype)length << VTYPE_LENGTH_SHIFT | (uintptr_t)text;
}

static inline vtype vtype_of_symbol(const struct symbol *name) {
    return vtype_of_name(name->text, name->length);
}

static inline struct name_slice vtype_name(vtype type) {
    return (struct name_slice){(const char *)(type & (((vtype)1 << VTYPE_LENGTH_SHIFT) - 1)),
                               type >> VTYPE_LENGTH_SHIFT};
}

static inline bool vtype_is_named(vtype type) {
    return type >> VTYPE_LENGTH_SHIFT != 0;
}

static inline bool vtype_is_array(vtype type) {
    return vtype_is_named(type) && *vtype_name(type).text == '[';
}

static inline bool vtype_is_wide(vtype type) {
    return type == VTYPE_LONG || type == VTYPE_DOUBLE;
}

static inline bool vtype_is_new_object(vtype type) {
    return type >= VTYPE_UNINITIALIZED && !vtype_is_named(type);
}

static inline bool vtype_is_reference(vtype type) {
    return type == VTYPE_NULL || type == VTYPE_UNINITIALIZED_THIS || type >= VTYPE_UNINITIALIZED;
}

static inline bool vtype_equals(vtype left, vtype right) {
    struct name_slice a = vtype_name(left), b = vtype_name(right);
    return left == right || (a.length == b.length && a.length != 0 && memcmp(a.text, b.text, a.length) == 0);
}

/* For a primitive's letter, or the 'A' of an opcode's effect. */
static inline vtype vtype_of_letter(char letter) {
    return letter == 'A'   ? VTYPE_ANY_REFERENCE
           : letter == 'J' ? VTYPE_LONG
           : letter == 'D' ? VTYPE_DOUBLE
           : letter == 'F' ? VTYPE_FLOAT
                           : VTYPE_INT;
}

/* Reads the field type at `*descriptor`, and moves past it. */
static inline vtype vtype_read(const char **descriptor) {
    const char *start = *descriptor, *end = *descriptor = descriptor_skip(start);
    if (*start == 'L')
        return vtype_of_name(start + 1, end - start - 2);
    return *start == '[' ? vtype_of_name(start, end - start) : vtype_of_letter(*start);
}

static inline vtype vtype_of_descriptor(const char *descriptor) {
    return vtype_read(&descriptor);
}

static inline vtype vtype_component(vtype array) {
    return vtype_of_descriptor(vtype_name(array).text + 1);
}

#endif
