/* The collector's side of the root tables. With the world stopped, unless it says otherwise. */
#ifndef VM_HEAP_ROOT_TABLES_H
#define VM_HEAP_ROOT_TABLES_H

#include "vm/heap/roots.h"

#include <midden/host.h>

/* Visits the slots that are not null. Also beside running threads. ROOT_WEAK includes ROOT_WATCHED. */
void root_table_scan(enum root_kind kind, bool recent_only, root_visitor *visit, void *context);

/* Around a concurrent scan. The second runs beside the program, and visits the values that were removed from strong
 * roots in between. A root outside the tables reports its own, before it gives one up. */
void root_tables_begin_snapshot(void);
void root_tables_end_snapshot(slot_visitor *visit, void *context);
void root_note_removal(narrow_ref value);

/* After a trace, in this order. The first clears or updates the weak slots, also beside running threads. The second
 * does so for the holders of classes, notes which slots are still recent, and tells the providers. */
void root_tables_sweep_weak(const struct liveness *liveness);
void root_tables_end_trace(const struct liveness *liveness);

/* Has the providers free what the dead classes leave, if that is due: in the same pause, or after it, on the thread
 * that has kept its turn. */
bool root_tables_unloading_is_due(void);
void root_tables_unload(void);

#endif
