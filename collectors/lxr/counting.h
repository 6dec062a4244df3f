/* Increments, which a pause applies, and decrements, which wait for the background thread.
 *
 * Invariant, between pauses: a count that is not stuck is at least the number of counted slots that pointed to the
 * object when the last pause ended, plus the decrements that wait for it, plus its holds. A hold is a count that lasts
 * until the next pause; each root has one, as no barrier watches roots. A count may be too high, since the backup trace
 * frees objects without decrementing what they point to. That only leaves an object for a later trace to free. */
#ifndef LXR_COUNTING_H
#define LXR_COUNTING_H

#include "counts.h"

#include "common/tracer.h"

extern uint64_t counting_increments, counting_decrements, counting_freed_objects;

void counting_initialize(void);

/* Applies all of a pause's increments, and empties the log. Every young object that is not promoted is then garbage.
 * Returns the bytes promoted. */
size_t counting_increment(struct update_log *log);

/* Applies a few decrements, and frees the objects that reach 0. False if none was waiting. */
bool counting_decrement_step(void);
size_t counting_waiting_decrements(void);

/* `next_reference` for `struct liveness`, whose context is a tracer. The VM may make a root of the Reference, so this
 * gives it a hold. */
struct object *counting_next_reference(void *context);

/* When a trace has finished marking: forgets the decrements and holds of the objects that it found dead, and pins the
 * others that are held. After any evacuation: updates the addresses of the decrements. */
void counting_forget_dead(void);
void counting_follow_evacuation(void);

/* After a full collection: makes every count again. */
void counting_restart(void);

#endif
