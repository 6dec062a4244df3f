/* The VM's own view of the heap. It uses only `walk`, the roots and the layouts, so it serves any collector. */
#ifndef VM_INSTRUMENTS_WATCH_VIEW_H
#define VM_INSTRUMENTS_WATCH_VIEW_H

#include "vm/instruments/watch/named_roots.h"

#include <midden/step.h>

/* With the world stopped and the recording's lock held: adds the spaces, the roots and the objects to a record. */
void view_write(struct json *line);
/* Ignored unless `view_write` is walking the heap. */
void view_add_space(const struct gc_step *space);

/* As the latest view found them. */
extern named_root_list view_roots;

#endif
