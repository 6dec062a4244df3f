/* The folders /tmp/hsperfdata_USER, which all of a user's JVMs share. Each VM's file there is named by its process. */
#ifndef VM_NATIVES_TOOLS_COUNTER_FOLDER_H
#define VM_NATIVES_TOOLS_COUNTER_FOLDER_H

#include <sys/types.h>

/* An empty file that only this user can open, and that is removed at exit. -1 if it cannot be made safely. */
int counter_folder_create_own(void);
void counter_folder_remove_own(void);
/* After that: removes the files of this user's VMs that were killed. It does not use the C heap. */
void counter_folder_remove_stale(void);

/* The file of a running VM, for reading. -1 if there is none, or if this user may not read it. */
int counter_folder_open(pid_t process);

#endif
