/* HotSpot's flags that have no effect of their own, but stand for other flags, logs or system properties. */
#ifndef VM_BOOT_DERIVED_FLAGS_H
#define VM_BOOT_DERIVED_FLAGS_H

#include <midden/flag.h>

extern const struct flag derived_flags[];
extern const char *gc_log_path; /* -Xloggc */

/* After the last option, since their meaning depends on what else was given. */
void derived_flags_resolve(void);

#endif
