/* What the command line tells the class library. Set while the VM has one thread, in the platform's encoding. */
#ifndef VM_NATIVES_PROCESS_SETTINGS_H
#define VM_NATIVES_PROCESS_SETTINGS_H

#include <stdbool.h>

void property_set(const char *key, const char *value); /* copies both; the last value of a key wins */
const char *property_get(const char *key);             /* NULL if unset */
void vm_argument_add(const char *argument);            /* for RuntimeMXBean.getInputArguments */
char *vm_arguments_text(void);                         /* those, between spaces; for free() */
extern const char *vm_jdk_version;                     /* such as "17.0.21" */

/* -ea and -da. `target` is "", a class, or a package followed by "...". */
void assertions_switch(const char *target, bool is_enabled);
void assertions_switch_system(bool is_enabled);

#endif
