/* Linking and initialising classes (JVMS 5.4, 5.5). False means that it has thrown. Layouts and vtables are made when
 * a class is defined, so linking is verification and loader constraints. */
#ifndef VM_LOADER_LINKING_LINK_H
#define VM_LOADER_LINKING_LINK_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

MUST_CHECK bool class_link(struct thread *self, struct class *class);
/* Also true while this thread is the one initialising it. */
MUST_CHECK bool class_initialize(struct thread *self, struct class *class);

/* NoClassDefFoundError. `cause` may be NULL; it is raw, and becomes a root before the first safepoint. */
void throw_no_class(struct thread *self, const char *message, const struct object *cause);

#endif
