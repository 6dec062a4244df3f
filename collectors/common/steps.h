/* Recording the single steps of a collection, for `midden-lab watch` (midden/step.h).
 *
 * The test for a watched run comes once, before a loop; only `tracer_scan` makes it for each object. A watched run
 * takes a plain loop over the same steps, on one thread and without prefetching, and reports what each step has
 * changed. */
#ifndef COMMON_STEPS_H
#define COMMON_STEPS_H

#include "common/module.h"

ALWAYS_INLINE bool steps_are_recorded(void) {
    return UNLIKELY(gc_host->step != NULL);
}

/* Takes the members of a `struct gc_step`. */
#define RECORD_GC_STEP(...) (steps_are_recorded() ? gc_host->step(&(struct gc_step){__VA_ARGS__}) : (void)0)

/* The rest is for watched runs only. */

struct tracer;

/* Calls `visit`, and records what became of the slot's target: that it was copied, that the slot followed a forwarding
 * address, or that it turned grey by joining the tracer's work list. */
void steps_visit(struct tracer *tracer, narrow_ref *slot, slot_visitor *visit);

/* `tracer_scan`, with each slot going through `steps_visit`. Then the object is recorded as black. */
size_t steps_scan(struct tracer *tracer, struct object *object, slot_visitor *visit);

/* `tracer_drain_some`, likewise. */
bool steps_drain_some(struct tracer *tracer, size_t budget, slot_visitor *visit,
                      bool (*before_scan)(struct tracer *tracer, struct object *object, size_t size_bytes));

/* Records as grey the objects that have joined the work list since its top was `old_top`. `slot` may be NULL. */
void steps_note_grey(const struct tracer *tracer, const uint64_t *old_top, const narrow_ref *slot);

#endif
