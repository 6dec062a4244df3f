/* Selection as resolution needs it; `method_select` is in resolve.h. */
#ifndef VM_LOADER_RESOLVING_SELECT_H
#define VM_LOADER_RESOLVING_SELECT_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

/* What invokespecial runs, searching from `class` (JVMS 6.5). On failure it throws, unless `self` is NULL. */
MUST_CHECK struct method *method_select_special(struct thread *self, const struct class *class,
                                                struct method *declared);

/* What invokeinterface dispatches on: a method that `named` seems to declare, and that stands for the one resolved. So
 * selection checks each receiver's class against the interface that the call names, once, at no cost to later calls. */
struct method *method_seen_through(struct class *named, struct method *resolved);

#endif
