/* Members that the VM makes up, and that reflection does not list. */
#ifndef VM_LOADER_CALL_SITES_SYNTHETIC_H
#define VM_LOADER_CALL_SITES_SYNTHETIC_H

#include "vm/model/class.h"

/* For a member of a class that the VM writes. No class file may spell a member's name with a slash (JVMS 4.2.2). */
#define SECRET_NAME(text) "/" text

static inline bool name_is_secret(const struct symbol *name) {
    return name->text[0] == SECRET_NAME("")[0];
}

/* A hidden native method that lives in its holder's metadata, but is not among its methods. The caller gives it a body,
 * and keeps the symbols for as long as the holder. */
struct method *synthetic_native_new(struct class *holder, const struct symbol *name, const struct symbol *descriptor,
                                    uint16_t access);

#endif
