/* When and where heap dumps are written. The messages are HotSpot's, which scripts look for. */
#include "vm/instruments/dump.h"

#include "vm/base/clock.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"
#include "vm/heap/heap.h"
#include "vm/heap/pause.h"
#include "vm/instruments/hprof.h"
#include "vm/instruments/options.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int heap_dump_write(struct thread *self, const char *path, bool live_only) {
    /* A dump holds all of the program's secrets, so only its owner may read it. */
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (file == NULL)
        return errno;
    if (live_only)
        heap_collect(self, "Heap Dump Initiated GC");
    pause_inspection_begin(self);
    int error = hprof_write(file, live_only);
    pause_inspection_end(self);
    if (fclose(file) != 0 && error == 0)
        error = errno;
    if (error != 0)
        unlink(path);
    return error;
}

static char *dump_path(void) {
    const char *given = instrument_options.dump_path;
    struct stat status;
    if (given == NULL || *given == 0)
        return text_format("java_pid%d.hprof", getpid());
    if (stat(given, &status) == 0 && S_ISDIR(status.st_mode))
        return text_format("%s/java_pid%d.hprof", given, getpid());
    return text_with_process_id(given);
}

void heap_dump_check_path(void) {
    if (!instrument_options.dump_on_exhaustion || instrument_options.dump_path == NULL)
        return;
    SCOPED_FREE char *path = dump_path();
    file_check_creatable("-XX:HeapDumpPath", path);
}

void heap_dump_if_asked(struct thread *self, const char *reason) {
    static bool has_dumped; /* relaxed: only elects the thread */
    if (!instrument_options.dump_on_exhaustion || self->critical_depth != 0 ||
        __atomic_exchange_n(&has_dumped, true, __ATOMIC_RELAXED))
        return;
    SCOPED_FREE char *path = dump_path();
    printf("java.lang.OutOfMemoryError: %s\nDumping heap to %s ...\n", reason, path);
    fflush(stdout);
    uint64_t start_ns = clock_uptime_ns();
    int error = heap_dump_write(self, path, false);
    struct stat status;
    if (error == 0 && stat(path, &status) == 0)
        printf("Heap dump file created [%ld bytes in %.3f secs]\n", status.st_size,
               (double)(clock_uptime_ns() - start_ns) / 1e9);
    else
        printf("Unable to create %s: %s\n", path, strerror(error != 0 ? error : errno));
    fflush(stdout);
}
