/* What each argument means. */
#ifndef VM_BOOT_OPTIONS_H
#define VM_BOOT_OPTIONS_H

#include "vm/boot/arguments.h"
#include "vm/loader/loading/load.h"

/* After `flag_options_begin`: sets flags, logs, system properties and `options`. Refuses what is wrong. */
void options_apply(const argument_list *arguments, struct boot_options *options);

#endif
