/* Child processes that are this JDK's `java`. The variable that puts them on midden (see vm/boot/fork.h) is not enough
 * when the program clears the child's environment or passes -server, so ProcessBuilder's launch is adjusted too. */
#ifndef VM_NATIVES_PROCESS_CHILDREN_H
#define VM_NATIVES_PROCESS_CHILDREN_H

/* During start-up. `vm_folder` is the variable's value, and must last. */
void children_run_on(const char *vm_folder, const char *java_home);
/* Takes each function that is found in libjava, and returns the one to call in its place. */
void *children_intercept(const char *jni_name, void *function);

#endif
