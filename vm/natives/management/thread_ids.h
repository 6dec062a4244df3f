/* From Thread.getId to threads. The caller is running; for the lists, it holds `threads_lock` or has stopped the
 * world. */
#ifndef VM_NATIVES_MANAGEMENT_THREAD_IDS_H
#define VM_NATIVES_MANAGEMENT_THREAD_IDS_H

#include "vm/runtime/deadlocks.h"

/* Adds one entry for each id, NULL where no such thread is alive. */
void threads_with_ids(const int64_t *ids, size_t count, thread_list *threads);
/* The same for a long[], or for every Java thread if that is NULL. */
void threads_named_in(struct object *ids, thread_list *threads);
/* `handshake_hold`, for the thread with this id. */
struct thread *thread_hold_by_id(struct thread *self, int64_t id);

#endif
