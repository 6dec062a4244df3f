/* What the pauses so far add up to, and the latest of them, for the management beans and for crash reports. */
#ifndef VM_INSTRUMENTS_HISTORY_H
#define VM_INSTRUMENTS_HISTORY_H

#include "vm/heap/heap.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"

#include <stdio.h>

struct history_totals {
    uint64_t pauses, out_of_memory_errors;
};

void history_start(void);
struct history_totals history_totals(void);

/* Totals and the latest pause for one of the collector's managers; false if it has had none. */
bool history_of_manager(unsigned manager, uint64_t *count, uint64_t *total_ns, struct pause_record *latest);
/* A space's figures when it was fullest, among those before and after the pauses since the reset; zero if none. */
struct space_usage history_space_peak(size_t space);
void history_space_reset_peak(size_t space);
/* Whether a pause collected the space, and the space's figures after the last one that did; zero if none. */
bool history_was_collected(size_t space, const struct pause_record *pause);
struct space_usage history_space_after_collection(size_t space);
/* Blocks, safe, until there is a pause whose id is at least `first_id`, and gives the oldest such that is remembered.
 */
void history_await_pause(struct thread *self, uint64_t first_id, struct pause_record *record);

/* The collector, its spaces, the current phase and the latest pauses. Takes no lock, so a crash report may call it. */
void history_describe(FILE *out);

#endif
