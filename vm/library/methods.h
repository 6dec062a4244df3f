/* Recognising the methods of the class library that the VM treats specially. */
#ifndef VM_LIBRARY_METHODS_H
#define VM_LIBRARY_METHODS_H

#include "vm/model/class.h"

/* The position of its row in rows/natives.h, or -1. For a native method of the boot loader. */
int native_row_of(const struct method *method);

bool name_is_in_java_lang(const struct symbol *class_name);
/* Whether it is signature-polymorphic (JVMS 2.9.3). The question comes before the class is loaded. */
bool name_is_polymorphic(const struct symbol *class_name, const struct symbol *name);
/* LINKER_NONE for any other method of MethodHandle. */
enum linker linker_named(const struct symbol *name);
const char *linker_name(enum linker linker);

/* Whether it does its work by being called, so that it must not be inlined: it keeps an argument alive, or keeps it
 * where a walk of the stack will look for it. */
bool method_needs_own_frame(const struct method *method);
/* Whether it is long only with assertions and rare cases, and is best inlined all the same: the steps into and out of a
 * continuation, where each frame costs a mispredicted return, and the check before each restricted foreign operation.
 */
bool method_is_shorter_than_it_looks(const struct method *method);
/* Reflection and method handles call on behalf of someone else, so a search for a method's caller passes them over. */
bool method_is_go_between(const struct method *method);
/* For a native method: whether it is one of StrictMath's, which take and give only doubles. */
bool method_is_native_arithmetic(const struct method *method);
/* For one of Unsafe's accesses: whether it is volatile; and whether it is that or has any other ordering. */
bool method_is_volatile_access(const struct method *method);
bool method_orders_access(const struct method *method);
/* AccessController.executePrivileged. Both forms take (action, context, caller), and keep the last two alive. */
bool method_is_privileged_call(const struct method *method);
/* The `runWith` of Thread or of ScopedValue.Carrier, whose argument after the receiver is the bindings in force. */
bool method_binds_scoped_values(const struct method *method);

#endif
