/* The single steps of a collection, for `midden-lab watch`. A collector reports each one through `host.step`, as it
 * happens. That is optional: the VM also compares the heap before and after each pause, under any collector. */
#ifndef MIDDEN_STEP_H
#define MIDDEN_STEP_H

#include <midden/object.h>

enum gc_step_kind {
    GC_STEP_GREY,      /* `object` was reached, through `slot` unless that is NULL */
    GC_STEP_BLACK,     /* the slots of `object` have been scanned */
    GC_STEP_COPIED,    /* `object` now holds the address of its copy, `to`; `slot` led to it, unless NULL */
    GC_STEP_FORWARDED, /* `slot` led to an object that had been copied, and now points to the copy, `object` */
    GC_STEP_SLID,      /* `object` moves down to `to`, and leaves no forwarding address */
    GC_STEP_COUNTED,   /* the reference count of `object` went from `old_count` to `count` */
    GC_STEP_RESCANNED, /* the objects in `range` are scanned again, because the program has changed some */
    GC_STEP_SWEEP_DUE, /* the dead objects in `range` stay until a GC_STEP_FREED covers them, though `walk` calls them
                          free */
    GC_STEP_FREED,     /* `range` became free memory */
    GC_STEP_SPACE,     /* during `walk`: `range` is a space with this `name`; the last report of a start counts */
};

struct gc_step {
    enum gc_step_kind kind;
    const struct object *object, *to;
    const narrow_ref *slot;
    struct {
        const char *start, *end;
    } range;
    uint64_t old_count, count;
    const char *name;
};

#endif
