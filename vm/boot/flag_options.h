/* The -XX options. A `setting` is what follows "-XX:". */
#ifndef VM_BOOT_FLAG_OPTIONS_H
#define VM_BOOT_FLAG_OPTIONS_H

#include "vm/boot/arguments.h"

/* Registers every flag, for which it loads the collector and its policies. */
void flag_options_begin(const argument_list *arguments, bool ignores_unknown, bool may_relaunch);
/* `typed` is the option as the user wrote it, which may be another spelling such as -Xmn8m. */
void flag_option_apply(const char *setting, const char *typed);
/* After the last option. */
void flag_options_end(void);

bool unknown_options_are_ignored(void);

#endif
