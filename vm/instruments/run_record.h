/* The first record of the event file: what ran, with which flags, and on what machine. */
#ifndef VM_INSTRUMENTS_RUN_RECORD_H
#define VM_INSTRUMENTS_RUN_RECORD_H

#include <stddef.h>

/* The texts must stay until the record is written, at the end of heap_initialize. */
void run_record_start(const char *jdk_version, const char *const *arguments, size_t argument_count);

#endif
