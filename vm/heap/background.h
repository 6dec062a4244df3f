/* A collector's own threads: the gate that keeps them out of pauses, and the timing of their phases. */
#ifndef VM_HEAP_BACKGROUND_H
#define VM_HEAP_BACKGROUND_H

#include <stdbool.h>
#include <stdint.h>

/* The host table's entries. */
extern bool background_stop_requested;
void background_start_thread(const char *name, void (*run)(void *context), void *context);
void background_work_begin(void);
void background_work_end(void);
void background_work_yield(void);
void background_phase_begin(const char *name);
void background_phase_end(void);

/* For a host function that waits for its turn to stop the mutators. */
void background_require_idle(const char *function);
/* Waits until none is working, and keeps them so. */
void background_stop(void);
void background_resume(void);
/* CPU time that this thread spent in a pause, which is then not counted in its concurrent phase too. */
void background_discount(uint64_t cpu_ns);
/* The concurrent phase that this thread is in, or NULL. */
const char *background_phase_name(void);

#endif
