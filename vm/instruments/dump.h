/* Heap dumps. */
#ifndef VM_INSTRUMENTS_DUMP_H
#define VM_INSTRUMENTS_DUMP_H

#include "vm/thread/thread.h"

#include <stdio.h>

struct dump_request {
    const char *path;
    bool live_only;      /* collect first, and leave out what is still unreachable */
    bool replaces_file;  /* else a file that exists is an error */
    unsigned gzip_level; /* 0 for no compression */
};

/* Returns 0 or an errno; a failed dump is removed. It reports on `messages`, unless that is NULL. */
int heap_dump_write(struct thread *self, const struct dump_request *request, FILE *messages);
/* For -XX:+HeapDumpOnOutOfMemoryError, which acts once. */
void heap_dump_if_asked(struct thread *self, const char *reason);

/* At start-up: checks -XX:HeapDumpPath, and watches for full collections. */
void heap_dump_start(void);

#endif
