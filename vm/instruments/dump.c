/* When and where heap dumps are written. The messages and the files' names are HotSpot's, which scripts look for. */
#include "vm/instruments/dump.h"

#include "vm/base/clock.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/heap.h"
#include "vm/heap/observer.h"
#include "vm/heap/pause.h"
#include "vm/instruments/gzip.h"
#include "vm/instruments/hprof.h"
#include "vm/instruments/options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static uint64_t full_dump_count; /* guarded by the stopped world */

/* Returns 0 or an errno. `self` is NULL in a pause, when the world is already stopped. */
static int write_file(struct thread *self, const struct dump_request *request) {
    if (request->replaces_file)
        unlink(request->path);
    /* A dump holds all of the program's secrets, so only its owner may read it. */
    int descriptor = open(request->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (file == NULL)
        return errno;
    if (request->gzip_level > 0)
        file = gzip_open(file, request->gzip_level);
    if (request->live_only)
        heap_collect(self, "Heap Dump Initiated GC");
    if (self != NULL)
        pause_inspection_begin(self);
    int error = hprof_write(file, request->live_only);
    if (self != NULL)
        pause_inspection_end(self);
    if (fclose(file) != 0 && error == 0)
        error = errno;
    if (error != 0)
        unlink(request->path);
    return error;
}

int heap_dump_write(struct thread *self, const struct dump_request *request, FILE *messages) {
    ASSERT(self != NULL || !request->live_only);
    if (messages == NULL)
        return write_file(self, request);
    fprintf(messages, "Dumping heap to %s ...\n", request->path);
    fflush(messages);
    uint64_t start_ns = clock_uptime_ns();
    int error = write_file(self, request);
    uint64_t duration_ms = (clock_uptime_ns() - start_ns) / NS_PER_MS;
    struct stat status;
    if (error == 0 && stat(request->path, &status) == 0)
        fprintf(messages, "Heap dump file created [%ld bytes in %lu.%03lu secs]\n", status.st_size, duration_ms / 1000,
                duration_ms % 1000);
    else
        fprintf(messages, "Unable to create %s: %s\n", request->path, strerror(error != 0 ? error : errno));
    fflush(messages);
    return error;
}

/* For free(). */
static char *first_dump_path(unsigned gzip_level) {
    const char *given = instrument_options.dump_path, *suffix = gzip_level > 0 ? ".gz" : "";
    struct stat status;
    if (given == NULL || *given == 0)
        return text_format("java_pid%d.hprof%s", getpid(), suffix);
    if (stat(given, &status) == 0 && S_ISDIR(status.st_mode))
        return text_format("%s/java_pid%d.hprof%s", given, getpid(), suffix);
    return text_with_process_id(given);
}

/* A dump that a flag asks for. The second goes to PATH.1, the third to PATH.2, and so on. */
static void write_numbered(struct thread *self) {
    static unsigned count; /* relaxed: only gives out numbers */
    unsigned number = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
    unsigned gzip_level = (unsigned)instrument_options.dump_gzip_level;
    SCOPED_FREE char *first = first_dump_path(gzip_level);
    SCOPED_FREE char *path = number == 0 ? text_format("%s", first) : text_format("%s.%u", first, number);
    heap_dump_write(self, &(struct dump_request){.path = path, .gzip_level = gzip_level}, stdout);
}

void heap_dump_if_asked(struct thread *self, const char *reason) {
    static bool has_dumped; /* relaxed: only elects the thread */
    if (!instrument_options.dump_on_exhaustion || self->critical_depth != 0 ||
        __atomic_exchange_n(&has_dumped, true, __ATOMIC_RELAXED))
        return;
    printf("java.lang.OutOfMemoryError: %s\n", reason);
    write_numbered(self);
}

static void write_in_pause(void) {
    if (instrument_options.full_dump_limit != 0 && full_dump_count >= instrument_options.full_dump_limit)
        return;
    full_dump_count++;
    write_numbered(NULL);
}

static bool will_be_full(const struct collection_request *request) {
    if (request->effort >= EFFORT_FULL)
        return true;
    const struct collector *module = heap_collector();
    return module->will_collect_fully != NULL ? module->will_collect_fully(request) : heap_manager_count() == 1;
}

static void collection_begins(const struct collection_request *request) {
    if (instrument_options.dump_before_full && request != NULL && will_be_full(request))
        pause_off_the_clock("heap dump", write_in_pause);
}

static void collection_ends(const struct collection_request *request, const struct pause_record *record) {
    if (instrument_options.dump_after_full && request != NULL &&
        (record->report.is_complete || request->effort >= EFFORT_FULL))
        pause_off_the_clock("heap dump", write_in_pause);
}

/* The program can set the flags while it runs, so the observer is always there. */
void heap_dump_start(void) {
    static const struct heap_observer observer = {.collection_begins = collection_begins,
                                                  .collection_ends = collection_ends};
    observers_add(&observer);
    const struct instrument_options *options = &instrument_options;
    if (options->dump_path == NULL ||
        !(options->dump_on_exhaustion || options->dump_before_full || options->dump_after_full))
        return;
    SCOPED_FREE char *path = first_dump_path((unsigned)options->dump_gzip_level);
    if (!file_is_creatable(path))
        refuse_or_warn("-XX:HeapDumpPath: cannot write %s: %m", path);
}
