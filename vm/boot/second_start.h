/* What a launcher carries over when it starts again for its collector. Options may come from a pipe, which cannot be
 * read twice. */
#ifndef VM_BOOT_SECOND_START_H
#define VM_BOOT_SECOND_START_H

#include "vm/boot/arguments.h"

/* `midden` exports this: its command line, with the argument files read. */
extern __attribute__((visibility("default"))) char **midden_expanded_arguments;

bool launcher_is_midden(void); /* and not the JDK's `java`, nor a program that embeds the VM */

/* The launcher's own, ending with NULL. Refuses one that cannot be run twice. */
char **second_start_command_line(const argument_list *arguments);
_Noreturn void second_start_begin(const argument_list *arguments);
/* In the second start: the VM's arguments as the first gathered them. */
argument_list second_start_arguments(void);

#endif
