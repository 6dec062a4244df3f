/* The lines of -Xlog:gc* and -Xlog:safepoint that the VM writes for every collector. */
#ifndef VM_INSTRUMENTS_GC_LOG_H
#define VM_INSTRUMENTS_GC_LOG_H

#include "vm/heap/observer.h"

#include <stdio.h>

void gc_log_start(void);
/* An earlier pause's line. Takes no lock and no memory, so a crash report may call it. */
void gc_log_recall(const struct pause_record *record, FILE *out);

#endif
