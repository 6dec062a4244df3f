/* -Xlog: HotSpot's selectors, outputs and decorators, and the shape of its lines. */
#ifndef VM_BASE_LOG_H
#define VM_BASE_LOG_H

#include "vm/base/fatal.h"

/* A module from elsewhere may pair "gc" with tags of its own. */
void log_allow_any_gc_tag(void);
/* Takes what follows "-Xlog", such as ":gc*,class+load=info:file=out.log:uptime". Refuses a wrong one. */
void log_configure(const char *option);
/* Adds to what an output shows, and leaves its decorators. `output_name` is "stdout", "stderr" or any path. */
void log_select(const char *selections, const char *output_name);
bool log_enabled(const char *tags); /* as in "gc+age"; next to free when nothing is logged */
bool log_goes_to_stdout(const char *tags);
void log_line(const char *tags, const char *format, ...) PRINTF_LIKE(2); /* if enabled */
/* The same at level debug, for tags whose other lines are at info. */
void log_debug_line(const char *tags, const char *format, ...) PRINTF_LIKE(2);

#endif
