/* Finds the class library's annotations that the VM obeys. */
#ifndef VM_CLASSFILE_HINTS_H
#define VM_CLASSFILE_HINTS_H

#include "vm/classfile/classfile.h"

/* Returns bits of `enum member_hint`. A malformed annotation ends the search; reflection reports it. */
unsigned hints_in_annotations(const struct classfile *file, struct span annotations,
                              const struct parse_options *options);

#endif
