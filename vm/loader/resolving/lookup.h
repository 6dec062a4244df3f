/* The searches behind resolving and selecting methods. None loads a class or throws. */
#ifndef VM_LOADER_RESOLVING_LOOKUP_H
#define VM_LOADER_RESOLVING_LOOKUP_H

#include "vm/model/class.h"

/* The maximally specific methods of a class's superinterfaces (JVMS 5.4.3.3). */
struct specific_methods {
    struct method *chosen; /* one that is not abstract, if there is any; NULL if there is no method at all */
    struct method *rival;  /* a second that is not abstract, or NULL */
};

/* The first method in `class` or a superclass, or else those of its superinterfaces. It passes over the methods of
 * classes that have any of `skipped_access`. */
struct specific_methods inherited_method(const struct class *class, const struct symbol *name,
                                         const struct symbol *descriptor, uint16_t skipped_access);

#endif
