/* The VM's clocks, in nanoseconds. */
#ifndef VM_BASE_CLOCK_H
#define VM_BASE_CLOCK_H

#include <pthread.h>
#include <stdint.h>

enum { NS_PER_MS = 1000 * 1000, NS_PER_S = 1000 * NS_PER_MS };

uint64_t clock_monotonic_ns(void);
uint64_t clock_uptime_ns(void); /* since this code was loaded */
uint64_t clock_wall_ns(void);   /* since 1970 */
uint64_t clock_thread_cpu_ns(void);
uint64_t clock_cpu_ns_of(pthread_t thread);
uint64_t clock_process_cpu_ns(void);
/* How often this thread has given up its processor of its own accord, to sleep or to wait. */
uint64_t clock_thread_wait_count(void);

#endif
