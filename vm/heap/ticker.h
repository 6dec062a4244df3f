/* A coarse clock that costs one load to read: a count that a thread of its own raises. */
#ifndef VM_HEAP_TICKER_H
#define VM_HEAP_TICKER_H

#include <stdint.h>

enum { TICK_NS = 2 * 1000 * 1000 }; /* the least time between two ticks */

extern uint64_t ticker_count __attribute__((visibility("hidden"))); /* relaxed: it publishes no data */

/* From any thread, any number of times. The count stands still until the first. */
void ticker_start(void);

#endif
