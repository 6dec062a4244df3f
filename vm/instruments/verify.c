/* The survey checks every edge that a mutator could follow; here are the checks on what the collector says of itself.
 */
#include "vm/instruments/verify.h"

#include "vm/heap/host.h"
#include "vm/heap/observer.h"
#include "vm/heap/options.h"
#include "vm/heap/pause.h"
#include "vm/instruments/survey.h"

#include <stdio.h>

static void verify_heap(const char *when) {
    char occasion[64];
    snprintf(occasion, sizeof occasion, "VerifyGC %s GC(%lu)", when, pause_latest_id());
    survey_begin(occasion, SURVEY_OBTAINABLE, collector->check_edge);
    size_t committed_bytes = spaces_total_now().committed_bytes;
    if (survey_heap_bytes() > host.max_bytes)
        fatal("`walk` reports %zu committed bytes, which is more than -Xmx", survey_heap_bytes());
    if (survey_heap_bytes() != committed_bytes)
        fatal("%s: `walk` must report every committed byte, but it covers %zu and `spaces` has %zu", occasion,
              survey_heap_bytes(), committed_bytes);
    survey_end();
    if (collector->verify != NULL)
        collector->verify();
}

static void verify_before(void) {
    verify_heap("before");
}

static void verify_after(void) {
    verify_heap("after");
}

static void collection_begins(const struct collection_request *request) {
    (void)request;
    pause_off_the_clock("verification before the pause", verify_before);
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    (void)request, (void)record;
    pause_off_the_clock("verification after the pause", verify_after);
}

void verify_start(void) {
    static const struct heap_observer observer = {.collection_begins = collection_begins,
                                                  .collection_ends = collection_ends};
    if (heap_options.verify)
        observers_add(&observer);
}
