/* A method descriptor with its classes loaded: what a MethodType is to the class library. */
#ifndef VM_LOADER_CALL_SITES_SIGNATURES_H
#define VM_LOADER_CALL_SITES_SIGNATURES_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

struct signature {
    const struct symbol *descriptor;
    struct class **parameters, *result;
    unsigned count;
};

enum type_access { TYPES_UNCHECKED, TYPES_ACCESSIBLE };

/* The class of the type at `descriptor`, as `from` sees it. NULL or false means that it has thrown. */
MUST_CHECK struct class *type_load(struct thread *self, struct class *from, const char *descriptor,
                                   enum type_access access);
/* With the checks of JVMS 5.4.3.5. `from`'s loader keeps the classes. */
MUST_CHECK bool signature_load(struct thread *self, struct class *from, const struct symbol *descriptor,
                               struct arena *arena, struct signature *signature);

/* Adds a receiver, for which a loaded signature has room. `descriptor` stays as it was. */
void signature_prepend(struct signature *signature, struct class *receiver);

/* The descriptor of a field of this class's type. For free(). */
char *class_descriptor(const struct class *class);

#endif
