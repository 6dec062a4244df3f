/* The compiler, as start-up sees it. docs/compiler.md is its manual, and compilation.h is where to start reading. */
#ifndef VM_COMPILER_COMPILER_H
#define VM_COMPILER_COMPILER_H

#include <midden/flag.h>

extern const struct flag compiler_flags[];

/* Once the flags are parsed, and before the heap and the interpreter are initialised. Refuses what is wrong. */
void compiler_initialize(void);

/* Once the module system is up. Until then nothing is compiled in the background: what is hot so early ends before
 * its code would repay the compiling, and has a profile unlike the program's. */
void compiler_end_startup(void);

#endif
