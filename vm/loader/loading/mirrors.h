/* Making the java.lang.Class object of a new class, and entering the class in the registry. */
#ifndef VM_LOADER_LOADING_MIRRORS_H
#define VM_LOADER_LOADING_MIRRORS_H

#include "vm/loader/loading/registry.h"

/* Lays out the statics, and sets `class->mirror`, to a slot that is null if it throws. The mirror is also left in
 * `mirror`, which may be all that keeps it alive. Until `mirrors_start`, it only notes that the class lacks one. */
MUST_CHECK bool mirror_create(struct thread *self, struct class *class, struct handle mirror);
/* Gives the first classes their mirrors, once Class, String and byte[] exist. */
void mirrors_start(struct thread *self);
/* Gives `module` to the mirrors of its classes that were made before Java could supply it. */
void mirrors_set_module(struct mutator *mutator, const struct module *module);

/* Under the lock: one of these follows `mirror_create`. A discarded class is freed like any other that is dead. */
void class_publish(struct mutator *mutator, struct class *class);
void class_discard(struct class *class);

#endif
