/* -XX:+CollectCycles: an occasional trace of the whole heap, which frees the dead cycles (GC Handbook, 5.5). */
#ifndef REFCOUNT_BACKUP_TRACE_H
#define REFCOUNT_BACKUP_TRACE_H

#include "common/update_log.h"

#include "common/free_list.h"

/* True if the last pause left so much of the heap in use that the next should trace. */
bool backup_trace_is_due(size_t used_bytes);

/* In a pause, in place of counting: marks and sweeps as marksweep does, and counts what is left from scratch. It
 * empties the log unread. */
void backup_trace_run(struct free_list *heap, struct update_log *log);

#endif
