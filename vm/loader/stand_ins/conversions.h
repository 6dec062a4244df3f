/* Conversions between Java's types (JLS 5). */
#ifndef VM_LOADER_STAND_INS_CONVERSIONS_H
#define VM_LOADER_STAND_INS_CONVERSIONS_H

#include "vm/loader/stand_ins/class_writer.h"

/* Whether there is a widening primitive conversion (JLS 5.1.2). */
static inline bool type_widens_to(enum type from, enum type to) {
    static const uint8_t ranks[TYPE_LIMIT] = {[TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,  [TYPE_INT] = 3,
                                              [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};
    return ranks[from] != 0 && ranks[from] < ranks[to] && to != TYPE_CHAR;
}

/* Whether LambdaMetafactory adapts `from` to `to`. Unless it `is_strict`, a reference is left to a cast at run time. */
bool class_adapts_to(const struct class *from, const struct class *to, bool is_strict);
/* Converts the value on the stack. A reference is first cast to `through`, unless that is primitive. */
void emit_conversion(struct class_writer *writer, const struct class *from, const struct class *through,
                     const struct class *to);

#endif
