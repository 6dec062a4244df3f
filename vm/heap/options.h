/* The values of `heap_flags`. After heap_initialize, only the diagnostic bean changes any. */
#ifndef VM_HEAP_OPTIONS_H
#define VM_HEAP_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct heap_options {
    uint64_t max_bytes, initial_bytes;
    uint64_t memory_bytes, processor_count; /* 0 to ask the system */
    bool obeys_container;
    const char *max_percentage, *small_percentage, *initial_percentage;
    bool has_max_percentage;
    bool use_buffers, use_huge_pages, pretouch, bind_workers;
    bool ignore_explicit;
    bool limits_overhead;
    uint64_t time_limit_percent, free_limit_percent;
    uint64_t soft_ms_per_mb;
    bool verify;
    uint64_t stress_interval;
};

extern struct heap_options heap_options __attribute__((visibility("hidden")));

#endif
