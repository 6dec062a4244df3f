/* The VM's clocks. */
#include "vm/base/clock.h"

#include <sys/resource.h>
#include <time.h>

static uint64_t loaded_ns;

static uint64_t read_ns(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

__attribute__((constructor)) static void start_uptime(void) {
    loaded_ns = clock_monotonic_ns();
}

uint64_t clock_monotonic_ns(void) {
    return read_ns(CLOCK_MONOTONIC);
}

uint64_t clock_uptime_ns(void) {
    return clock_monotonic_ns() - loaded_ns;
}

uint64_t clock_wall_ns(void) {
    return read_ns(CLOCK_REALTIME);
}

uint64_t clock_thread_cpu_ns(void) {
    return read_ns(CLOCK_THREAD_CPUTIME_ID);
}

uint64_t clock_cpu_ns_of(pthread_t thread) {
    clockid_t clock;
    return pthread_getcpuclockid(thread, &clock) == 0 ? read_ns(clock) : 0;
}

uint64_t clock_process_cpu_ns(void) {
    return read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

uint64_t clock_thread_wait_count(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return (uint64_t)usage.ru_nvcsw;
}
