/* The monitors that a thread holds, and the frames that took them. */
#ifndef VM_RUNTIME_LOCKED_MONITORS_H
#define VM_RUNTIME_LOCKED_MONITORS_H

#include "vm/base/vector.h"
#include "vm/runtime/thread_view.h"

enum { DEPTH_UNKNOWN = -1 };

typedef void locked_monitor_visitor(void *context, struct object *object, int32_t depth);

/* The innermost frame, whose depth is 0, comes first; unknown depths come last. A thread has given up the monitor that
 * it waits on, but a dump shows where it was locked, and passes its object as `waited_on`. Others pass NULL. */
void locked_monitors_visit(struct thread_view view, struct object *waited_on, locked_monitor_visitor *visit,
                           void *context);

struct locked_monitor {
    struct handle object;
    int32_t depth;
};

typedef VECTOR(struct locked_monitor) locked_monitor_list;

#endif
