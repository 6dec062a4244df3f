/* Heap dumps. */
#ifndef VM_INSTRUMENTS_DUMP_H
#define VM_INSTRUMENTS_DUMP_H

#include "vm/thread/thread.h"

/* Returns 0 or an errno, which is EEXIST if the file exists; a failed dump is removed. With `live_only`, it collects
 * first and leaves out what is still unreachable. */
int heap_dump_write(struct thread *self, const char *path, bool live_only);
/* For -XX:+HeapDumpOnOutOfMemoryError, which acts once. */
void heap_dump_if_asked(struct thread *self, const char *reason);

/* At start-up: refuses an -XX:HeapDumpPath that such a dump could not be written to. */
void heap_dump_check_path(void);

#endif
