/* Loader constraints (JVMS 5.3.4): promises that two loaders give the same class for a name. */
#ifndef VM_LOADER_LOADING_CONSTRAINTS_H
#define VM_LOADER_LOADING_CONSTRAINTS_H

#include "vm/loader/loading/registry.h"

/* Whether a field or method descriptor names any class on which two loaders could disagree. */
bool descriptor_needs_constraints(const struct symbol *descriptor);
/* Constrains each class that the descriptor names. Returns NULL, or for free() the name of a type on which the loaders
 * disagree. Unless `may_add`, it only looks, and also returns a name that is not known to be agreed on. */
char *constraints_impose(struct loader *left, struct loader *right, const struct symbol *descriptor, bool may_add);

/* Under the lock. Returns the class that `loader` is bound to give for this one's name, if that is a different class;
 * else NULL, and the loaders bound with it must now give this one. */
struct class *constraints_admit(struct loader *loader, struct class *class);
/* Before dead loaders and their classes are freed. */
void constraints_purge(void);

#endif
