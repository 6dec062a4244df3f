/* Pauses: stopping the mutators and the background threads for the collector, and timing it. `self` is NULL on a
 * thread that is not attached. A pause is pause_lock, pause_stop_world, one or more pause_collect, pause_resume_world
 * and pause_unlock; several collections in one stop are recorded as pauses that follow each other with no gap. */
#ifndef VM_HEAP_PAUSE_H
#define VM_HEAP_PAUSE_H

#include "vm/heap/pause_count.h"
#include "vm/thread/thread.h"

#include <midden/collector.h>

void pause_lock(struct thread *self);
void pause_unlock(void);
/* If a JNI critical region is open, it first waits for that, with the world running; but not for the pause of a
 * background thread whose collector pins objects. */
void pause_stop_world(struct thread *self);
void pause_resume_world(struct thread *self);
/* Returns the report's `is_complete`. */
bool pause_collect(const struct collection_request *request, const char *cause);
/* Runs an instrument whose time does not count towards the pause. A crash report calls it `name`. */
void pause_off_the_clock(const char *name, void (*instrument)(void));

/* Stops the world to look at the heap; this is not recorded as a pause, and waits for no critical region. The
 * collector's threads stop too, so a weak load may give an object that is about to be found dead: keep none. */
void pause_inspection_begin(struct thread *self);
void pause_inspection_end(struct thread *self);

/* The host table's `run_pause` and `phase`. */
void pause_run_for_collector(void (*operation)(void *context, struct pause_report *report), void *context);
void pause_phase(const char *name);

/* The cause of a pause that a background thread asked for. */
extern const char pause_concurrent_cause[];

/* From any thread. */
const char *pause_activity(void); /* the current phase, or NULL between pauses */

/* For a thread that has stopped the world without the lock. A background thread records its pause after the world has
 * resumed, so it may still be doing that. */
void pause_await_record(void);

#endif
