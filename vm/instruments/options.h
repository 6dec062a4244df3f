/* The instruments' flags and their values. After start-up, only the diagnostic bean changes any. */
#ifndef VM_INSTRUMENTS_OPTIONS_H
#define VM_INSTRUMENTS_OPTIONS_H

#include <midden/flag.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct instrument_options {
    const char *events_path, *event_counters;
    uint64_t census_interval_bytes, census_from_window;
    bool census, sites, watch;
    const char *watch_classes, *logged_classes;
    uint64_t watch_from, watch_object_limit, watch_pause_limit, watch_step_limit, watch_interleaved_stores;
    bool histogram_on_quit, histogram_after_full, dump_on_exhaustion;
    bool dump_before_full, dump_after_full;
    uint64_t full_dump_limit, dump_gzip_level;
    const char *dump_path;
};

extern struct instrument_options instrument_options __attribute__((visibility("hidden")));
extern const struct flag instrument_flags[];

#endif
