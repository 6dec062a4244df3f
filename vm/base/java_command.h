/* How the JDK's launcher reads its command line and environment when it chooses a VM. */
#ifndef VM_BASE_JAVA_COMMAND_H
#define VM_BASE_JAVA_COMMAND_H

#include <stdbool.h>

/* The folder of the VM to load. An option such as -server or -XXaltjvm overrides it. */
#define ALTERNATE_VM_VARIABLE "JDK_ALTERNATE_VM"

/* Whether the next word is the option's value. The options end at the first other word with no dash. */
bool java_option_takes_value(const char *option);

#endif
