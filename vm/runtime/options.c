/* The runtime layer's flags, with HotSpot's names and defaults. */
#include "vm/runtime/options.h"

#include <stddef.h>

struct runtime_options runtime_options = {
    .thread_stack_kb = 1024, .max_trace_depth = 1024, .fills_traces = true, .has_continuations = true};

const struct flag runtime_flags[] = {
    {"ThreadStackSize", FLAG_NUMBER, &runtime_options.thread_stack_kb,
     "a thread's Java stack, in KB (-Xss takes bytes)", .max = THREAD_STACK_MAX_KB},
    {"VMContinuations", FLAG_BOOL, &runtime_options.has_continuations,
     "run virtual threads as continuations; if off, each has a platform thread"},
    {"MaxJavaStackTraceDepth", FLAG_NUMBER, &runtime_options.max_trace_depth,
     "the most frames in an exception's stack trace; 0 for all", .max = INT32_MAX / 2},
    {"StackTraceInThrowable", FLAG_BOOL, &runtime_options.fills_traces, "record a stack trace in each exception"},
    {"ShowHiddenFrames", FLAG_BOOL, &runtime_options.shows_hidden_frames,
     "show lambda forms and hidden classes in stack traces"},
    {"OnOutOfMemoryError", FLAG_LIST, &runtime_options.out_of_memory_command,
     "a shell command to run at the first OutOfMemoryError; %p is the process's number"},
    {"ExitOnOutOfMemoryError", FLAG_BOOL, &runtime_options.exits_on_out_of_memory,
     "exit with code 3 at the first OutOfMemoryError"},
    {"CrashOnOutOfMemoryError", FLAG_BOOL, &runtime_options.crashes_on_out_of_memory,
     "write a crash report and abort at the first OutOfMemoryError"},
    {"ReduceSignalUsage", FLAG_BOOL, &runtime_options.reduces_signal_usage,
     "leave SIGHUP, SIGINT, SIGTERM and SIGQUIT alone (-Xrs)"},
    {"PrintConcurrentLocks", FLAG_BOOL, &runtime_options.prints_synchronizers,
     "on SIGQUIT, also list the java.util.concurrent locks that each thread holds"},
    {0},
};
