/* Starting under `ulimit -v`. Where the address space runs out, the JDK's libraries and jemalloc crash or blame
 * something else, so start-up asks for its room beforehand. */
#ifndef VM_BOOT_ADDRESS_SPACE_H
#define VM_BOOT_ADDRESS_SPACE_H

#include <stddef.h>

/* Refuses unless there is room for the class library, the first threads, and `more_bytes`. */
void address_space_check(const char *java_home, size_t stack_bytes, size_t more_bytes);
/* glibc reserves 64 MB for each arena for as long as it can, which would leave no room for stacks. */
void address_space_limit_arenas(void);

#endif
