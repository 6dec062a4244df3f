/* What the files of this instrument share. One lock guards all of their data, and is never held across a safepoint. */
#ifndef VM_INSTRUMENTS_WATCH_RECORDING_H
#define VM_INSTRUMENTS_WATCH_RECORDING_H

#include "vm/instruments/json.h"
#include "vm/thread/thread.h"

#include <midden/step.h>

/* Takes the lock and returns true, unless no steps are being recorded. Nor are those of a load barrier that the
 * recording itself has run. */
bool recording_enter(void);
void recording_lock(void); /* whether or not steps are being recorded */
void recording_leave(void);

/* With the lock held. Starts a record, which counts as a step. Never NULL. */
struct json *recording_begin(const char *kind);
void recording_end(void);

/* program.c */
void program_start(void);
void program_allocated(struct thread *thread, struct object *object, size_t size_bytes);

/* collector.c */
void collector_step(const struct gc_step *step);

/* interleave.c, without the lock. */
void interleave_arm(void);
void interleave_disarm(void);
void interleave_after_scan(void);
void interleave_before_store(void);

#endif
