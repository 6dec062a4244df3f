/* The compiler, as start-up sees it. docs/compiler.md is its manual, and compilation.h is where to start reading. */
#ifndef VM_COMPILER_COMPILER_H
#define VM_COMPILER_COMPILER_H

#include <midden/flag.h>

extern const struct flag compiler_flags[];

/* Once the flags are parsed, and before the heap and the interpreter are initialised. Refuses what is wrong. */
void compiler_initialize(void);

#endif
