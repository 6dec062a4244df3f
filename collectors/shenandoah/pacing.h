/* How much the mutators may allocate, and when a cycle starts.
 *
 * A cycle must end before the free regions do. So each of its two halves, marking and moving, begins by holding some of
 * them back, and lets them go in step with its work. A mutator that gets ahead of the collector is paced: it sleeps
 * until there is a region for it, or for at most -XX:ShenandoahPacingMaxDelay. */
#ifndef SHENANDOAH_PACING_H
#define SHENANDOAH_PACING_H

#include "evacuation.h"

extern const struct flag pacing_flags[];
extern uint64_t pacing_delay_count;

void pacing_set_defaults(void);
void pacing_initialize(void);

/* On a mutator. How many of the available regions it must leave. */
size_t pacing_spared_count(void);

/* On a mutator that has taken or wanted regions: asks for a cycle if it is time. */
void pacing_consider_cycle(size_t wanted_bytes);

/* The collector's `request_cycle` and `await_memory`. */
void pacing_request_cycle(void);
bool pacing_await(size_t size_bytes, uint64_t waited_ns);

/* On any thread that has taken a region of the reserve to copy into. */
void pacing_note_tospace_region(void);

/* By whichever thread runs the cycle, in this order. `needed_bytes` is an allocation that waits for it, or 0. */
void pacing_begin_marking(void);
void pacing_begin_moving(const struct evacuation_plan *plan);
void pacing_note_work(size_t done_bytes);
void pacing_end_evacuation(void);
void pacing_end_cycle(size_t needed_bytes, bool was_concurrent);

#endif
