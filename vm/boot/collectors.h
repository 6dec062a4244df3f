/* All that the VM knows of particular collectors: the default, and HotSpot's names for them. */
#ifndef VM_BOOT_COLLECTORS_H
#define VM_BOOT_COLLECTORS_H

#include "vm/boot/arguments.h"

#include <midden/flag.h>

#include <stddef.h>

extern const struct flag collector_choice_flags[];

/* Takes what follows "-XX:". False unless it is GC=... or one of HotSpot's Use...GC. */
bool collector_choose(const char *setting);
/* Whether it is the user's own module, not an installed one. */
bool collector_is_by_path(void);
/* Loads the chosen collector, or prints them all and exits. It may start the process again, if `may_relaunch`. */
void collector_load(const argument_list *arguments, bool may_relaunch);
/* Gives the Use...GC flags the values that describe the loaded collector. */
void collector_settle_aliases(void);
void collector_warn_of_other_design(void);
/* For a refusal: the installed collectors that have this flag, for free(), or NULL. It may start the process again. */
char *collectors_with_flag(const char *name);
/* With -XX:GC=help beside a collector's name or path: describes that one and its chosen policies, and exits. */
void collector_help_if_asked(void);

#endif
