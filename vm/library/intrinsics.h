/* Intrinsics: methods of the class library that the VM can carry out itself, without calling them. */
#ifndef VM_LIBRARY_INTRINSICS_H
#define VM_LIBRARY_INTRINSICS_H

#include "vm/library/rows/intrinsics.h"
#include "vm/model/class.h"

#define AS_INTRINSIC(unused, id, ...) INTRINSIC_##id,
enum intrinsic { INTRINSIC_NONE, INTRINSICS(AS_INTRINSIC, ) INTRINSIC_LIMIT };
#undef AS_INTRINSIC

void intrinsics_initialize(void);
/* Marks the intrinsic methods of a new class of the boot loader. */
void intrinsics_mark(struct class *class);

static inline enum intrinsic method_intrinsic(const struct method *method) {
    return method->intrinsic;
}

#endif
