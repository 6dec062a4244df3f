/* Starting the process again with more static thread-local storage. A library such as jemalloc needs more than glibc
 * spares for dlopen, and that amount is fixed when a process starts. */
#ifndef VM_BASE_RELAUNCH_H
#define VM_BASE_RELAUNCH_H

#include <stdbool.h>

#define RELAUNCH_TUNABLE "glibc.rtld.optional_static_tls=8192"
/* Set for the second start, to the user's own GLIBC_TUNABLES. */
#define RELAUNCH_VARIABLE "MIDDEN_RELAUNCHED_FROM_TUNABLES"

/* Runs the same program again in this process, with the environment as it is now. */
_Noreturn void process_replace(char **command_line);
/* The same, with more thread-local storage. */
_Noreturn void relaunch(char **command_line);
/* The first call puts the environment back. */
bool process_was_relaunched(void);

#endif
