/* The signature-polymorphic methods (JVMS 2.9.3). Those that the interpreter carries out exist once for each linker
 * and basic descriptor, in which every reference is an Object and every small integer an int. */
#ifndef VM_LOADER_CALL_SITES_LINKERS_H
#define VM_LOADER_CALL_SITES_LINKERS_H

#include "vm/library/methods.h"
#include "vm/model/class.h"

/* MethodHandle is loaded. The method lasts for ever. Thread-safe, with no safepoint. */
struct method *linker_method(enum linker linker, const struct symbol *descriptor);

#endif
