/* The flags that turn the instruments on. */
#include "vm/instruments/options.h"

#include "vm/instruments/gzip.h"

struct instrument_options instrument_options = {.event_counters = "cycles,instructions,cache_misses",
                                                .watch_object_limit = 100,
                                                .watch_pause_limit = 20,
                                                .watch_step_limit = 5000};

const struct flag instrument_flags[] = {
    {"GCEvents", FLAG_TEXT, &instrument_options.events_path, "write events to this file, as JSON Lines"},
    {"GCEventCounters", FLAG_TEXT, &instrument_options.event_counters, "the performance counters that events report"},
    {"GCCensus", FLAG_BOOL, &instrument_options.census, "account for every byte of the heap after each collection"},
    {"GCCensusInterval", FLAG_SIZE, &instrument_options.census_interval_bytes,
     "take a census each time the program has allocated this much more"},
    {"GCCensusFromWindow", FLAG_NUMBER, &instrument_options.census_from_window,
     "take none until the program has set this many begin marks"},
    {"GCSites", FLAG_BOOL, &instrument_options.sites, "record which lines allocate what, and how long it lives"},
    {"GCWatch", FLAG_BOOL, &instrument_options.watch,
     "record the program's objects, and each step of their collection"},
    {"GCWatchClasses", FLAG_TEXT, &instrument_options.watch_classes, "the classes to watch, as in Node,com.example.*"},
    {"GCWatchFrom", FLAG_NUMBER, &instrument_options.watch_from, "start to watch after this many pauses"},
    {"GCWatchObjects", FLAG_NUMBER, &instrument_options.watch_object_limit, "the most objects to watch at once", 1,
     2000},
    {"GCWatchPauses", FLAG_NUMBER, &instrument_options.watch_pause_limit, "stop watching after this many pauses", 1},
    {"GCWatchSteps", FLAG_NUMBER, &instrument_options.watch_step_limit, "stop watching after this many steps", 1},
    {"GCWatchInterleave", FLAG_NUMBER, &instrument_options.watch_interleaved_stores,
     "hold a concurrent trace after its first watched object, for this many stores"},
    {"LogClasses", FLAG_TEXT, &instrument_options.logged_classes,
     "limit the class+init and monitorinflation logs to these, as in Main,com.example.*"},
    {"PrintClassHistogram", FLAG_BOOL, &instrument_options.histogram_on_quit,
     "on SIGQUIT, list the live objects by class"},
    {"PrintClassHistogramAfterFullGC", FLAG_BOOL, &instrument_options.histogram_after_full,
     "list them after each full collection"},
    {"HeapDumpOnOutOfMemoryError", FLAG_BOOL, &instrument_options.dump_on_exhaustion,
     "write an HPROF file when memory first runs out"},
    {"HeapDumpBeforeFullGC", FLAG_BOOL, &instrument_options.dump_before_full, "write one before each full collection"},
    {"HeapDumpAfterFullGC", FLAG_BOOL, &instrument_options.dump_after_full, "write one after each full collection"},
    {"FullGCHeapDumpLimit", FLAG_NUMBER, &instrument_options.full_dump_limit,
     "the most dumps that those two write; 0 for no limit"},
    {"HeapDumpGzipLevel", FLAG_NUMBER, &instrument_options.dump_gzip_level,
     "compress these dumps, from 1 (fastest) to 9; 0 does not", 0, GZIP_LEVEL_MAX},
    {"HeapDumpPath", FLAG_TEXT, &instrument_options.dump_path,
     "the dump, or its folder; else ./java_pid%p.hprof, where %p is the process's number"},
    {NULL},
};
