/* Finding the JDK whose class library the VM runs. The launcher uses this too. */
#ifndef VM_BOOT_JAVA_HOME_H
#define VM_BOOT_JAVA_HOME_H

#include <stdbool.h>

bool java_home_is_supported(const char *folder);
/* MIDDEN_JDK, else JAVA_HOME if it is of a supported release, else the JDK that midden was built against, or if that is
 * gone, one of the system's. Not checked. */
const char *java_home_choose(void);
/* Its version, such as "17.0.21". Refuses a folder that holds no JDK of a supported release. */
char *java_home_check(const char *folder);
/* The real path of the folder `levels` above a file; for free(). */
char *folder_above(const char *path, unsigned levels);

#endif
