/* Records are built on the C heap and go out whole, so the file always ends with a whole record. A write costs several
 * times what building one does, so those that come in quick succession share a write. */
#include "vm/instruments/events.h"

#include "vm/base/clock.h"
#include "vm/base/fatal.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BATCH_BYTES = 4096, BATCH_NS = 10 * NS_PER_MS };

static const char *file_path; /* NULL without -XX:GCEvents; set at start-up */

/* The lock is held from events_begin_record to events_end_record, and guards all of these. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int file = -1;
static off_t whole_bytes;
static uint64_t last_write_ns;
static struct json line; /* after the lines that wait for a write */

/* False if another process is writing events there. Devices and pipes can be shared. */
static bool try_to_open(const char *path) {
    file_path = path;
    file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        refuse("cannot write events to %s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return true;
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(file);
        file = -1;
        return false;
    }
    if (ftruncate(file, 0) != 0)
        refuse("cannot write events to %s: %s", path, strerror(errno));
    return true;
}

/* A harness that forks JVMs passes its own flags on to them, and they must not overwrite its file. */
void events_open(const char *path) {
    if (try_to_open(path))
        return;
    char *own_path = text_format("%s.%d", path, getpid());
    if (!try_to_open(own_path))
        refuse("cannot write events to %s or %s: other processes are writing to both", path, own_path);
    fprintf(stderr, "midden: another process is writing events to %s, so this one writes to %s\n", path, own_path);
}

struct json *events_begin_record(const char *type) {
    if (file_path == NULL)
        return NULL;
    pthread_mutex_lock(&lock);
    if (file < 0) {
        pthread_mutex_unlock(&lock);
        return NULL;
    }
    json_open(&line, NULL, '{');
    json_text(&line, "type", type);
    return &line;
}

static void write_batch(bool is_last) {
    if (!file_append_whole(file, line.bytes, line.length, &whole_bytes)) {
        const char *reason = strerror(errno);
        if (whole_bytes == 0)
            refuse("cannot write events to %s: %s", file_path, reason);
        fprintf(
            stderr,
            "midden: cannot write events to %s: %s; the file stops at its last whole record, and gets no end record\n",
            file_path, reason);
        is_last = true;
    }
    if (is_last) {
        close(file);
        file = -1;
    }
    line.length = 0;
    last_write_ns = clock_uptime_ns();
}

void events_end_record(enum events_urgency urgency) {
    json_close(&line, '}');
    json_close(&line, '\n');
    if (urgency >= EVENTS_NOW || line.length >= BATCH_BYTES ||
        (urgency == EVENTS_WHEN_DUE && clock_uptime_ns() - last_write_ns >= BATCH_NS))
        write_batch(urgency == EVENTS_LAST);
    pthread_mutex_unlock(&lock);
}
