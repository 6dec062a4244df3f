/* The class library's annotations that the VM obeys. */
#ifndef VM_LIBRARY_ANNOTATIONS_H
#define VM_LIBRARY_ANNOTATIONS_H

#include "vm/base/symbol.h"

/* The bit of `enum member_hint` for an annotation's descriptor, or 0. */
unsigned annotation_hint(const struct symbol *descriptor);

#endif
