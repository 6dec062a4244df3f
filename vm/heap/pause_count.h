/* How many pauses there have been, and how long they took. Any thread may ask. */
#ifndef VM_HEAP_PAUSE_COUNT_H
#define VM_HEAP_PAUSE_COUNT_H

#include <stdint.h>

uint64_t pause_started_count(void);
uint64_t pause_latest_id(void); /* pauses are numbered from 0; also 0 before the first */
uint64_t pause_total_ns(void);  /* of those that have ended */

/* Under the pause's lock. */
void pause_count_start(void);
void pause_count_end(uint64_t duration_ns);

#endif
