/* A program that starts another JVM, as a benchmark harness or a build tool does, expects the VM that it runs on. So
 * midden names itself to its descendants in JDK_ALTERNATE_VM, which every JDK's launcher obeys. A descendant that
 * midden cannot run then goes back to its JDK's own VM. */
#ifndef VM_BOOT_FORK_H
#define VM_BOOT_FORK_H

#include "vm/boot/arguments.h"

/* In the parent. The environment of a program that embeds the VM is left alone, as its other threads may read it. */
void fork_prepare_children(const char *java_home, bool is_launched);
/* In the child: starts the launcher again without the variable, if the JDK or an option is one that midden lacks. */
void fork_leave_if_unsupported(const char *java_home, const argument_list *arguments);

#endif
