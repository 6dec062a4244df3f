/* Why each watched object is alive: a breadth-first trace of the heap that notes what reached each object first.
 * With the world stopped and the recording's lock held. */
#ifndef VM_INSTRUMENTS_WATCH_HOLDERS_H
#define VM_INSTRUMENTS_WATCH_HOLDERS_H

#include "vm/instruments/watch/named_roots.h"

/* Also starts to watch, while there is room, the wanted objects that it meets and the collections that lead to them. */
void holders_trace(const named_root_list *roots);
/* Adds `reached` to a record, and ends the trace. */
void holders_write(struct json *line, const named_root_list *roots);

#endif
