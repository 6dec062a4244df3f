/* The survey's live objects, counted by class. */
#include "vm/instruments/histogram.h"

#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/census.h"
#include "vm/instruments/options.h"

static void tally_live(void *tallies, enum byte_class kind, char *start, size_t size_bytes) {
    if (kind == BYTES_LIVE)
        class_tallies_add(tallies, (struct object *)start, size_bytes);
}

static void tally_all(void *tallies, enum byte_class kind, char *start, size_t size_bytes) {
    tally_live(tallies, kind == BYTES_DEAD ? BYTES_LIVE : kind, start, size_bytes);
}

static void print_histogram(bool counts_dead, FILE *out) {
    class_tallies tallies = {0};
    survey_begin("class histogram", SURVEY_LIVE, NULL);
    survey_visit(counts_dead ? tally_all : tally_live, &tallies);
    survey_end();
    class_tallies_sort(&tallies);
    fputs(" num     #instances         #bytes  class name\n----------------------------------------------\n", out);
    struct class_tally total = {0};
    for (size_t i = 0; i < tallies.count; i++) {
        const struct class_tally *tally = &tallies.items[i];
        fprintf(out, "%4zu: %13lu %14lu  %s\n", i + 1, tally->objects, tally->bytes, tally->name);
        total.objects += tally->objects;
        total.bytes += tally->bytes;
    }
    fprintf(out, "Total %13lu %14lu\n", total.objects, total.bytes);
    fflush(out);
    VECTOR_FREE(&tallies);
}

void heap_print_histogram(struct thread *self, bool counts_dead, FILE *out) {
    pause_inspection_begin(self);
    print_histogram(counts_dead, out);
    pause_inspection_end(self);
}

void heap_print_histogram_if_asked(struct thread *self, FILE *out) {
    if (instrument_options.histogram_on_quit)
        heap_print_histogram(self, false, out);
}

static void print_on_stdout(void) {
    print_histogram(false, stdout);
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    if (instrument_options.histogram_after_full && request != NULL &&
        (record->report.is_complete || request->effort >= EFFORT_FULL))
        pause_off_the_clock("class histogram", print_on_stdout);
}

/* The program can set the flag while it runs, so the observer is always there. */
void histogram_start(void) {
    static const struct heap_observer observer = {.collection_ends = collection_ends};
    observers_add(&observer);
}
