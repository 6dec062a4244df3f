/* Which final fields can be trusted. Reflection, JNI and deserialisation may write most final instance fields. */
#ifndef VM_LIBRARY_FIELDS_H
#define VM_LIBRARY_FIELDS_H

#include "vm/library/known.h"

static inline bool class_is_record(const struct class *class) {
    return class->file != NULL && class->file->is_record && (class->access & ACC_FINAL) &&
           class->super == known.record_class;
}

/* Whether even reflection may not write it. */
static inline bool field_is_trusted_final(const struct field *field) {
    return (field->access & ACC_FINAL) &&
           ((field->access & ACC_STATIC) || field->holder->is_hidden || class_is_record(field->holder));
}

/* Whether compiled code may go on using a value that it has read, once the field's holder is initialised. */
bool field_never_changes(const struct field *field);

#endif
