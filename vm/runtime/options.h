/* The flags of threads, exceptions and diagnosis. */
#ifndef VM_RUNTIME_OPTIONS_H
#define VM_RUNTIME_OPTIONS_H

#include <midden/flag.h>

enum { THREAD_STACK_MIN_KB = 136, THREAD_STACK_MAX_KB = 1024 * 1024 };

struct runtime_options {
    uint64_t thread_stack_kb, max_trace_depth;
    bool has_continuations;
    bool fills_traces, shows_hidden_frames;
    bool exits_on_out_of_memory, crashes_on_out_of_memory;
    const char *out_of_memory_command;
    bool reduces_signal_usage, prints_synchronizers;
};

extern struct runtime_options runtime_options;
extern const struct flag runtime_flags[];

#endif
