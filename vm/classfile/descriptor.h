/* Java's types and the descriptors that spell them (JVMS 4.3). Descriptors given here are already checked. */
#ifndef VM_CLASSFILE_DESCRIPTOR_H
#define VM_CLASSFILE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRIMITIVE_TYPES(X) /* enum, letter, Java name, C type, log2 of size */ \
    X(BOOLEAN, 'Z', boolean, uint8_t, 0)                                       \
    X(CHAR, 'C', char, uint16_t, 1)                                            \
    X(FLOAT, 'F', float, float, 2)                                             \
    X(DOUBLE, 'D', double, double, 3)                                          \
    X(BYTE, 'B', byte, int8_t, 0)                                              \
    X(SHORT, 'S', short, int16_t, 1)                                           \
    X(INT, 'I', int, int32_t, 2)                                               \
    X(LONG, 'J', long, int64_t, 3)

enum { MAX_DIMENSIONS = 255, MAX_ARGUMENT_SLOTS = 255 };

/* The primitives have the numbers of `newarray`'s operand. */
enum type {
    TYPE_NONE = 0,
    TYPE_BOOLEAN = 4,
    TYPE_CHAR,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_BYTE,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_REF,
    TYPE_VOID,
    TYPE_LIMIT
};

static inline enum type type_of_letter(char letter) {
    switch (letter) {
#define AS_CASE(NAME, LETTER, ...) \
    case LETTER:                   \
        return TYPE_##NAME;
        PRIMITIVE_TYPES(AS_CASE)
#undef AS_CASE
    case 'V':
        return TYPE_VOID;
    default:
        return TYPE_REF;
    }
}

/* Log2 of the bytes that a field or an element takes. */
static inline unsigned type_size_shift(enum type type) {
    return type == TYPE_REF ? 2 : type & 3;
}

static inline bool type_is_wide(enum type type) {
    return type == TYPE_LONG || type == TYPE_DOUBLE;
}

/* The operand stack, and so every slot of a frame, holds the smaller integers as ints. */
static inline enum type type_on_stack(enum type type) {
    return type == TYPE_BOOLEAN || type == TYPE_CHAR || type == TYPE_BYTE || type == TYPE_SHORT ? TYPE_INT : type;
}

static inline bool type_is_floating(enum type type) {
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

char type_letter(enum type type);      /* 'L' for TYPE_REF */
const char *type_name(enum type type); /* "int", "void" */

/* Returns the end of the one type that starts at `text`. To visit a method's parameters:
 *     for (const char *p = descriptor + 1; *p != ')'; p = descriptor_skip(p)) */
static inline const char *descriptor_skip(const char *text) {
    while (*text == '[')
        text++;
    return *text == 'L' ? strchr(text, ';') + 1 : text + 1;
}

const char *descriptor_result(const char *method_descriptor);
unsigned descriptor_parameter_count(const char *method_descriptor);
unsigned descriptor_parameter_slots(const char *method_descriptor); /* a long or a double takes two */
/* As in source, for messages: "java.lang.String[]" for the type at `text`. For free(). */
char *descriptor_source_name(const char *text);

#endif
