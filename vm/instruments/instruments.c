/* The list of the instruments. */
#include "vm/instruments/instruments.h"

#include "vm/instruments/census.h"
#include "vm/instruments/dump.h"
#include "vm/instruments/events.h"
#include "vm/instruments/gc_log.h"
#include "vm/instruments/histogram.h"
#include "vm/instruments/history.h"
#include "vm/instruments/verify.h"

/* Observers are called in this order. Verification comes before the other instruments that walk the heap, because its
 * report on a broken heap is the most useful. */
void instruments_start(const char *jdk_version, const char *const *arguments, size_t argument_count) {
    history_start();
    gc_log_start();
    events_start(jdk_version, arguments, argument_count);
    verify_start();
    census_start();
    histogram_start();
    heap_dump_start();
}

void instruments_finish(void) {
    events_finish();
}
