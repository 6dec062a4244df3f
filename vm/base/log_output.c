/* Writes log lines in HotSpot's shape: each decoration is padded to the widest that the output has shown. */
#include "vm/base/log_output.h"

#include "vm/base/clock.h"
#include "vm/base/embedder.h"
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static char *calendar_text(const char *format, uint64_t wall_ns, bool in_utc) {
    time_t seconds = (time_t)(wall_ns / NS_PER_S);
    struct tm parts;
    char text[64];
    strftime(text, sizeof text, format, in_utc ? gmtime_r(&seconds, &parts) : localtime_r(&seconds, &parts));
    return text_format("%s", text);
}

static char *iso_time(bool in_utc) {
    uint64_t now_ns = clock_wall_ns();
    SCOPED_FREE char *seconds = calendar_text("%Y-%m-%dT%H:%M:%S", now_ns, in_utc);
    SCOPED_FREE char *zone = calendar_text("%z", now_ns, in_utc);
    return text_format("%s.%03" PRIu64 "%s", seconds, now_ns / NS_PER_MS % 1000, zone);
}

static char *decoration(enum log_decorator decorator, const char *level, const char *tags) {
    char host[256] = "";
    uint64_t uptime_ms = clock_uptime_ns() / NS_PER_MS;
    switch (decorator) {
    case DECORATOR_time:
    case DECORATOR_utctime:
        return iso_time(decorator == DECORATOR_utctime);
    case DECORATOR_uptime: /* Not %f, whose point follows the locale. */
        return text_format("%" PRIu64 ".%03" PRIu64 "s", uptime_ms / 1000, uptime_ms % 1000);
    case DECORATOR_timemillis:
        return text_format("%" PRIu64 "ms", clock_wall_ns() / NS_PER_MS);
    case DECORATOR_uptimemillis:
        return text_format("%" PRIu64 "ms", uptime_ms);
    case DECORATOR_timenanos:
        return text_format("%" PRIu64 "ns", clock_monotonic_ns());
    case DECORATOR_uptimenanos:
        return text_format("%" PRIu64 "ns", clock_uptime_ns());
    case DECORATOR_hostname:
        gethostname(host, sizeof host - 1);
        return text_format("%s", host);
    case DECORATOR_pid:
        return text_format("%d", getpid());
    case DECORATOR_tid:
        return text_format("%d", gettid());
    case DECORATOR_level:
        return text_format("%s", level);
    default:
        return text_replace(text_format("%s", tags), '+', ',');
    }
}

/* Keeps a regular file's contents as PATH.N, in place of the first archive that is missing or else of the oldest.
 * Every N has as many digits as the greatest. */
static void archive(const struct log_output *output) {
    struct stat status;
    if (output->max_file_count == 0 || lstat(output->path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    SCOPED_FREE char *chosen = NULL;
    uint64_t oldest_ns = UINT64_MAX;
    int digit_count = snprintf(NULL, 0, "%" PRIu64, output->max_file_count - 1);
    for (uint64_t i = 0; i < output->max_file_count && oldest_ns != 0; i++) {
        char *path = text_format("%s.%0*" PRIu64, output->path, digit_count, i);
        uint64_t changed_ns =
            stat(path, &status) != 0 ? 0 : (uint64_t)status.st_mtim.tv_sec * NS_PER_S + status.st_mtim.tv_nsec;
        free(changed_ns < oldest_ns ? chosen : path);
        if (changed_ns < oldest_ns) {
            oldest_ns = changed_ns;
            chosen = path;
        }
    }
    rename(output->path, chosen);
}

/* Appending keeps the file whole when a tool such as logrotate cuts it to nothing. */
static bool start_file(struct log_output *output) {
    archive(output);
    output->file = open(output->path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    output->written_bytes = 0;
    return output->file >= 0;
}

void log_output_open(struct log_output *output, const char *name) {
    output->stream = strcmp(name, "stdout") == 0 ? stdout : strcmp(name, "stderr") == 0 ? stderr : NULL;
    SCOPED_FREE char *numbered = text_with_process_id(name);
    SCOPED_FREE char *now = calendar_text("%Y-%m-%d_%H-%M-%S", clock_wall_ns(), false);
    output->path = text_substitute(numbered, "%t", now);
    if (output->stream == NULL && !start_file(output))
        refuse("-Xlog: cannot write to %s: %s", output->path, strerror(errno));
}

static bool write_to_file(struct log_output *output, const char *line) {
    if (!file_append_whole(output->file, line, strlen(line), &output->written_bytes))
        return false;
    if (output->max_file_count == 0 || output->max_file_bytes == 0 ||
        (uint64_t)output->written_bytes < output->max_file_bytes)
        return true;
    close(output->file);
    return start_file(output);
}

void log_output_write(struct log_output *output, const char *level, const char *tags, const char *message) {
    if (output->has_failed)
        return;
    SCOPED_FREE char *line = text_format("%s%s\n", output->decorators == 0 ? "" : " ", message);
    for (enum log_decorator i = DECORATOR_LIMIT; i-- > 0;) {
        if (output->decorators & 1U << i) {
            SCOPED_FREE char *text = decoration(i, level, tags);
            SCOPED_FREE char *rest = line;
            output->widths[i] = MAX(output->widths[i], (int)strlen(text));
            line = text_format("[%-*s]%s", output->widths[i], text, rest);
        }
    }
    output->has_failed =
        output->stream != NULL ? !message_print(output->stream, "%s", line) : !write_to_file(output, line);
    if (output->has_failed && errno != EPIPE)
        message_print(stderr, "midden: the log on %s ends here: %m\n", output->path);
}
