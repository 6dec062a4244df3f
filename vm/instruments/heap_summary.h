/* The summary of the heap that -XX:+PrintGCDetails and -Xlog:gc* end with. */
#ifndef VM_INSTRUMENTS_HEAP_SUMMARY_H
#define VM_INSTRUMENTS_HEAP_SUMMARY_H

#include <stdio.h>

void heap_summary_print(FILE *out); /* from any thread */
void heap_summary_log(void);        /* under the tags gc+heap+exit, if they are on */

#endif
