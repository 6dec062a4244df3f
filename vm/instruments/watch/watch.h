/* -XX:+GCWatch: records the program's own objects and all that happens to them, for `midden-lab watch`. The records
 * are in docs/events.md.
 *
 *     watch.c       when the recording starts and stops
 *     watched.c     which objects are watched, and where each is
 *     state.c       an object's header and fields, as a record shows them
 *     program.c     the program's steps: allocations, stores and locks
 *     collector.c   the collector's steps, as it reports them (midden/step.h)
 *     view.c        the VM's own view of the heap, before and after each pause
 *     holders.c     why each object is alive
 *     interleave.c  holds a concurrent trace at a known point, so that a race can be shown */
#ifndef VM_INSTRUMENTS_WATCH_WATCH_H
#define VM_INSTRUMENTS_WATCH_WATCH_H

#include "vm/thread/thread.h"

void watch_start(void);
/* As the program ends, while the world still runs: takes the last view. */
void watch_last_view(struct thread *self);
void watch_finish(void);

/* A lock, after something has happened to it. The lists are threads' names, with commas between. */
struct lock_note {
    const char *thread, *event;
    const char *state, *owner; /* the owner is "" if there is none */
    uint64_t count;
    const char *entry_list, *wait_set;
};

/* From a running thread, which reaches no safepoint in these. */
bool watch_follows(const struct object *object);
void watch_note_lock(const struct object *object, const struct lock_note *note);
void watch_note_class(const char *class_name, const char *stage, const char *thread, const char *text);

#endif
