/* The attach protocol of the JDK's tools, version 1. A tool that finds no socket at /tmp/.java_pidPID makes a file
 * .attach_pidPID, in the process's working folder or in /tmp, and sends SIGQUIT. The VM then opens the socket. A
 * request is five strings, each ending in a zero byte: the version, an operation and three arguments. The answer is a
 * line with a status, and then the output. */
#include "vm/base/files.h"
#include "vm/base/memory.h"
#include "vm/base/temporary_files.h"
#include "vm/natives/tools/attach_operations.h"
#include "vm/natives/tools/tools.h"
#include "vm/runtime/exceptions.h"
#include "vm/runtime/options.h"
#include "vm/runtime/threads.h"
#include "vm/thread/safepoint.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { STATUS_DONE = 0, STATUS_FAILED = -1, STATUS_WRONG_VERSION = 101 };
enum { REQUEST_STRINGS = 2 + OPERATION_ARGUMENTS, REQUEST_MAX_BYTES = 16 << 10, BACKLOG = 8 };
/* Tools are served one at a time, so one that goes quiet is dropped. One whose output goes to a pager gets longer. */
enum { REQUEST_TIMEOUT_S = 5, ANSWER_TIMEOUT_S = 300 };

static bool is_disabled, listens_from_start;

const struct flag attach_flags[] = {
    {"DisableAttachMechanism", FLAG_BOOL, &is_disabled, "refuse jcmd, jstack, jmap and jinfo"},
    {"StartAttachListener", FLAG_BOOL, &listens_from_start,
     "open their socket at start-up, not when the first one asks"},
    {NULL},
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards these; taken with thread_lock */
static char *socket_path;                                /* NULL until start-up has ended */
static bool was_asked_early, has_made_socket;
static int listener = -1; /* keeps its number once the thread that serves it has started */

bool attach_is_allowed(void) {
    return !is_disabled;
}

static bool is_trusted(uid_t user) {
    return user == geteuid() || user == 0;
}

static bool is_trusted_peer(int connection) {
    struct ucred peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
           is_trusted(peer.uid);
}

/* False if the request is cut short or too long. */
static bool read_request(int connection, char bytes[REQUEST_MAX_BYTES], const char *strings[REQUEST_STRINGS]) {
    size_t size_bytes = 0, start = 0;
    for (size_t count = 0; count < REQUEST_STRINGS;) {
        const char *end = memchr(bytes + start, '\0', size_bytes - start);
        if (end != NULL) {
            strings[count++] = bytes + start;
            start = (size_t)(end + 1 - bytes);
            continue;
        }
        ssize_t read_bytes = TEMP_FAILURE_RETRY(read(connection, bytes + size_bytes, REQUEST_MAX_BYTES - size_bytes));
        if (read_bytes <= 0)
            return false;
        size_bytes += (size_t)read_bytes;
    }
    return true;
}

static void send_answer(int connection, int status, const char *output, size_t output_bytes) {
    if (dprintf(connection, "%d\n", status) > 0)
        file_append_whole(connection, output, output_bytes, &(off_t){0});
}

/* The output is gathered first, so that a slow tool cannot keep the world stopped. */
static void serve_request(struct thread *self, int connection) {
    static const char malformed[] = "the request is cut short, or longer than 16 KB\n";
    char bytes[REQUEST_MAX_BYTES];
    const char *strings[REQUEST_STRINGS];
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){REQUEST_TIMEOUT_S}, sizeof(struct timeval));
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){ANSWER_TIMEOUT_S}, sizeof(struct timeval));
    if (!read_request(connection, bytes, strings)) {
        send_answer(connection, STATUS_FAILED, malformed, strlen(malformed));
        return;
    }
    if (strcmp(strings[0], "1") != 0) {
        send_answer(connection, STATUS_WRONG_VERSION, "", 0);
        return;
    }
    SCOPED_FREE char *output = NULL;
    size_t output_bytes;
    FILE *out = open_memstream(&output, &output_bytes);
    CHECK(out != NULL);
    thread_leave_safe(self);
    bool is_done = attach_operation_run(self, strings[1], &strings[2], out);
    thread_enter_safe(self);
    fclose(out);
    send_answer(connection, is_done ? STATUS_DONE : STATUS_FAILED, output, output_bytes);
}

static void serve(struct thread *self) {
    thread_enter_safe(self);
    for (;;) {
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0) { /* The socket was replaced, or the process is out of descriptors for now. */
            nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL);
            continue;
        }
        if (is_trusted_peer(connection))
            serve_request(self, connection);
        close(connection);
    }
}

/* A tool connects as soon as it sees the file, so the socket gets its real name only when it is listening. Its mode is
 * set before it has a name at all. -1 on failure. */
static int open_socket(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s.tmp", socket_path);
    unlink(address.sun_path);
    int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened >= 0 && fchmod(opened, S_IRUSR | S_IWUSR) == 0 &&
        bind(opened, (const struct sockaddr *)&address, sizeof address) == 0 && listen(opened, BACKLOG) == 0 &&
        lchown(address.sun_path, geteuid(), getegid()) == 0 && rename(address.sun_path, socket_path) == 0)
        return opened;
    warning("tools cannot attach: cannot make %s: %m", socket_path);
    unlink(address.sun_path);
    if (opened >= 0)
        close(opened);
    return -1;
}

/* Something that cleans /tmp has removed the old socket's name. Shutting it down wakes the thread that waits on it. */
static void replace_listener(int opened) {
    int old = fcntl(listener, F_DUPFD_CLOEXEC, 0);
    dup3(opened, listener, O_CLOEXEC);
    close(opened);
    shutdown(old, SHUT_RDWR);
    close(old);
}

/* Under the lock. */
static void listen_for_tools(struct thread *self) {
    if (listener >= 0 && access(socket_path, F_OK) == 0)
        return;
    int opened = open_socket();
    if (opened < 0)
        return;
    if (!has_made_socket)
        temporary_file_add(socket_path);
    has_made_socket = true;
    if (listener >= 0) {
        replace_listener(opened);
        return;
    }
    listener = opened;
    if (java_thread_start_service(self, "Attach Listener", serve))
        return;
    warning("tools cannot attach: %s while starting a thread for them",
            object_class(exception_take(self))->external_name);
    unlink(socket_path);
    close(listener);
    listener = -1;
}

void attach_start(struct thread *self) {
    if (is_disabled)
        return;
    thread_lock(self, &lock);
    socket_path = text_format(P_tmpdir "/.java_pid%d", getpid());
    unlink(socket_path); /* A killed process may have had this number, and tools would try its socket. */
    /* Under -Xrs, SIGQUIT would end the process. */
    if (listens_from_start || was_asked_early || runtime_options.reduces_signal_usage)
        listen_for_tools(self);
    pthread_mutex_unlock(&lock);
}

static bool has_request_file(const char *folder) {
    SCOPED_FREE char *path = text_format("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && is_trusted(status.st_uid);
}

bool attach_answer_signal(struct thread *self) {
    if (is_disabled || !(has_request_file(".") || has_request_file(P_tmpdir)))
        return false;
    thread_lock(self, &lock);
    if (socket_path == NULL)
        was_asked_early = true;
    else
        listen_for_tools(self);
    pthread_mutex_unlock(&lock);
    return true;
}
