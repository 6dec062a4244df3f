/* The monitors that a thread holds, and the frames that took them. */
#ifndef VM_RUNTIME_LOCKED_MONITORS_H
#define VM_RUNTIME_LOCKED_MONITORS_H

#include "vm/runtime/thread_view.h"

enum { DEPTH_UNKNOWN = -1 };

typedef void locked_monitor_visitor(void *context, struct object *object, int32_t depth);

/* The innermost frame, whose depth is 0, comes first; unknown depths come last. */
void locked_monitors_visit(struct thread_view view, locked_monitor_visitor *visit, void *context);

#endif
