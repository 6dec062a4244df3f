/* The report that a crash or a failed check leaves. */
#ifndef VM_BOOT_CRASH_H
#define VM_BOOT_CRASH_H

#include "vm/boot/arguments.h"

#include <midden/flag.h>

extern const struct flag crash_flags[];

/* `arguments` must last. A handler that was there first gets every fault outside the VM's own work, in place of the
 * report; an embedding program's gets the others too, after the report. */
void crash_handlers_install(const argument_list *arguments, bool is_embedded);
void crash_handlers_remove(void);
/* Once the flags are set. `is_likely` has the unwinder loaded now: a crash inside malloc leaves no way to load it. */
void crash_reports_prepare(bool is_likely);

#endif
