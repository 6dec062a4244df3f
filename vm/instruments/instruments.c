/* The list of the instruments. */
#include "vm/instruments/instruments.h"

#include "vm/heap/observer.h"
#include "vm/instruments/census.h"
#include "vm/instruments/dump.h"
#include "vm/instruments/events.h"
#include "vm/instruments/exhaustion.h"
#include "vm/instruments/gc_log.h"
#include "vm/instruments/hardware.h"
#include "vm/instruments/heap_summary.h"
#include "vm/instruments/histogram.h"
#include "vm/instruments/history.h"
#include "vm/instruments/options.h"
#include "vm/instruments/recorder.h"
#include "vm/instruments/run_record.h"
#include "vm/instruments/sites/sites.h"
#include "vm/instruments/verify.h"
#include "vm/instruments/watch/watch.h"

/* From when the heap is ready until instruments_finish. Relaxed: it only elects the thread that finishes. */
static bool is_running;

static void heap_ready(void) {
    __atomic_store_n(&is_running, true, __ATOMIC_RELAXED);
}

static const struct heap_observer observer = {.heap_ready = heap_ready};

/* Observers are called in this order. Verification comes before the other instruments that walk the heap, because its
 * report on a broken heap is the most useful. */
void instruments_start(const char *jdk_version, const char *const *arguments, size_t argument_count) {
    observers_add(&observer);
    history_start();
    gc_log_start();
    if (instrument_options.events_path != NULL) {
        hardware_start();
        events_open(instrument_options.events_path);
        run_record_start(jdk_version, arguments, argument_count);
        recorder_start();
    }
    verify_start();
    census_start();
    exhaustion_start();
    sites_start();
    watch_start();
    histogram_start();
    heap_dump_start();
}

void instruments_finish(void) {
    if (!__atomic_exchange_n(&is_running, false, __ATOMIC_RELAXED))
        return;
    sites_finish();
    watch_finish();
    recorder_finish();
    heap_summary_log();
}
