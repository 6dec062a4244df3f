/* The HPROF heap dump format, as VisualVM and Eclipse MAT read it. */
#ifndef VM_INSTRUMENTS_HPROF_H
#define VM_INSTRUMENTS_HPROF_H

#include <stdbool.h>
#include <stdio.h>

/* With the world stopped. Returns 0 or an errno. */
int hprof_write(FILE *file, bool live_only);

#endif
