/* Where a java.lang.Thread keeps its priority, daemon flag, stack size and status: in itself, or in an object of their
 * own, according to the class library. The `known.thread_holder_` offsets are within that holder. */
#ifndef VM_RUNTIME_THREAD_HOLDER_H
#define VM_RUNTIME_THREAD_HOLDER_H

#include "vm/heap/access.h"
#include "vm/library/known.h"
#include "vm/thread/thread.h"

/* By a running Java thread. May be NULL before Thread's constructor has run, and for a virtual thread. */
static inline struct object *thread_holder(struct object *thread_object) {
    if (known.thread_holder_offset == 0)
        return thread_object;
    return field_load_ref(&thread_current()->mutator, thread_object, known.thread_holder_offset);
}

#endif
