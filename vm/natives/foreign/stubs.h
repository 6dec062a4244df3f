/* Upcall stubs: the function pointers that C code is given. Each has an address of its own, and passes the call on to
 * its receiver. Thread-safe, with no safepoint. */
#ifndef VM_NATIVES_FOREIGN_STUBS_H
#define VM_NATIVES_FOREIGN_STUBS_H

#include "vm/natives/foreign/convention.h"

/* NULL if the system refuses the memory. */
const void *stub_new(struct receiver *receiver);
/* Returns its receiver. A call of the stub now ends the program with a message, until the stub is used again. */
struct receiver *stub_free(const void *stub);

#endif
