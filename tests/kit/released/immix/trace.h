/* One pass that marks objects and their lines, and evacuates opportunistically: an object in a candidate block is
 * copied when it is first reached, if there is room, and otherwise marked where it is. */
#ifndef IMMIX_TRACE_H
#define IMMIX_TRACE_H

#include "space.h"

extern uint64_t trace_failed_evacuations;

void trace_initialize(void);

/* The marks are clear. Processes references and unloads classes. Returns the live bytes. */
size_t trace_heap(bool has_candidates);

#endif
