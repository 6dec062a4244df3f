/* Who may use what (JVMS 5.4.4): packages, modules and nests. */
#ifndef VM_LOADER_RESOLVING_ACCESS_CONTROL_H
#define VM_LOADER_RESOLVING_ACCESS_CONTROL_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

static inline bool classes_share_package(const struct class *left, const struct class *right) {
    return left->package == right->package;
}

bool class_is_accessible(const struct class *from, const struct class *class);
/* Why the module system keeps `class` from `from`, for free(); NULL if it is not what does. */
char *module_refusal(struct mutator *mutator, const struct class *from, const struct class *class);
/* Whether `from` may use a member of `holder`, with these flags, that it names through `named`. Finding nest hosts may
 * load classes, and throw; if `self` is NULL it loads none, and is false where that leaves the answer unknown. */
bool member_is_accessible(struct thread *self, struct class *from, const struct class *named, struct class *holder,
                          uint16_t access);
/* With a security manager: lets it refuse `from` the package of `class`. False if it has thrown, or if it would have
 * to be asked and `self` is NULL. */
MUST_CHECK bool class_check_package_access(struct thread *self, struct class *from, const struct class *class);

/* Throws IllegalAccessError and returns false if `from` may not name `class`. */
MUST_CHECK bool class_check_access(struct thread *self, struct class *from, struct class *class);
/* The class itself if it has no valid host. NULL only after a VirtualMachineError. */
MUST_CHECK struct class *class_nest_host(struct thread *self, struct class *class);
/* For ClassCastException: "A and B are in module java.base of loader 'bootstrap'". For free(). */
char *classes_describe_origins(struct mutator *mutator, const struct class *left, const struct class *right);

#endif
