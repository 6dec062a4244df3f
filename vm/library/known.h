/* What the VM knows of the class library by name. The tables in rows/ have four kinds of row:
 *     CLASS(string, "java/lang/String")      gives known.string_class
 *     FIELD(string, value, "value")          gives known.string_value_offset
 *     INJECT(class, pointer, "J")            gives known.class_pointer_offset, of a field that Java cannot see
 *     METHOD(thread, exit, "exit", "()V")    gives known.thread_exit_method
 * A row may end with the releases that it holds for (release.h), and otherwise holds for all. A class's entries are
 * filled when the boot loader defines it. They are 0 until then, and stay 0 on a release that has no row for them. */
#ifndef VM_LIBRARY_KNOWN_H
#define VM_LIBRARY_KNOWN_H

#include "vm/library/rows/continuations.h"
#include "vm/library/rows/core.h"
#include "vm/library/rows/cryptography.h"
#include "vm/library/rows/reflection.h"
#include "vm/library/rows/runtime.h"
#include "vm/library/rows/system.h"

#include "vm/library/release.h"
#include "vm/model/class.h"

#define JDK_TABLE(CLASS, FIELD, INJECT, METHOD)     \
    JDK_CORE(CLASS, FIELD, INJECT, METHOD)          \
    JDK_RUNTIME(CLASS, FIELD, INJECT, METHOD)       \
    JDK_CONTINUATIONS(CLASS, FIELD, INJECT, METHOD) \
    JDK_CRYPTOGRAPHY(CLASS, FIELD, INJECT, METHOD)  \
    JDK_REFLECTION(CLASS, FIELD, INJECT, METHOD) JDK_SYSTEM(CLASS, FIELD, INJECT, METHOD)

#define AS_EXCEPTION(id, name) EXC_##id,
enum exception { JDK_EXCEPTIONS(AS_EXCEPTION) EXCEPTION_LIMIT };
#undef AS_EXCEPTION

struct known {
#define AS_CLASS(id, ...) struct class *id##_class;
#define AS_OFFSET(holder, id, ...) uint32_t holder##_##id##_offset;
#define AS_METHOD(holder, id, ...) struct method *holder##_##id##_method;
    JDK_TABLE(AS_CLASS, AS_OFFSET, AS_OFFSET, AS_METHOD)
#undef AS_CLASS
#undef AS_OFFSET
#undef AS_METHOD
    struct class *exceptions[EXCEPTION_LIMIT];
    struct class *primitives[TYPE_LIMIT];                           /* int.class, void.class */
    struct class *arrays[TYPE_LIMIT];                               /* int[]; Object[] for TYPE_REF */
    struct class *boxes[TYPE_LIMIT];                                /* Integer; its `value` is at offset 8 */
    const struct symbol *init_name, *clinit_name, *void_descriptor; /* "<init>", "<clinit>", "()V" */
    const struct symbol *finalize_name;
};

extern struct known known __attribute__((visibility("hidden")));

struct known_member {
    struct class **holder;
    const char *name, *descriptor; /* a field that Java declares has no descriptor here */
    uint32_t *offset_bytes;        /* one of these two is set */
    struct method **method;
    enum releases releases;
};

/* A class that has an entry in `known`, with its rows. */
struct known_class {
    struct class **entry;
    const char *name;
    enum releases releases;
    const struct known_member **members; /* ends with NULL */
};

void known_initialize(void);
const struct known_class *known_class_named(const struct symbol *name); /* NULL if the VM does not know it */
const char *known_class_name(struct class *const *entry);               /* NULL if this release has no such class */
/* Fills the entries of a class of the boot loader, if it has any. Refuses a class that lacks a member,
 * unless the row is for SOME_UPDATES. */
void known_bind(struct class *class);

static inline bool known_member_is_injected(const struct known_member *member) {
    return member->offset_bytes != NULL && member->descriptor != NULL;
}

#endif
