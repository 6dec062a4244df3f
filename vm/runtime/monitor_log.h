/* What happens to inflated locks, for -Xlog:monitorinflation and for -XX:+GCWatch. */
#ifndef VM_RUNTIME_MONITOR_LOG_H
#define VM_RUNTIME_MONITOR_LOG_H

#include "vm/runtime/monitor_table.h"

enum monitor_event {
    MONITOR_INFLATED_BY_CONTENTION,
    MONITOR_INFLATED_TO_WAIT,
    MONITOR_INFLATED_FOR_ROOM,
    MONITOR_INFLATED_TO_RELEASE,
    MONITOR_DEFLATED,
    MONITOR_BLOCKED,
    MONITOR_ENTERED,
    MONITOR_WAITING,
    MONITOR_NOTIFIED,
    MONITOR_EXITED,
};

/* Set by `monitor_log_start`, whenever -Xlog has changed. */
extern bool monitor_log_is_wanted __attribute__((visibility("hidden")));
void monitor_log_start(void);

static inline bool monitor_log_is_on(void) {
    return UNLIKELY(monitor_log_is_wanted);
}

/* By the thread that did it, with the bucket locked. If another thread owns the lock, the caller also holds
 * `threads_lock`. */
void monitor_log(enum monitor_event event, const struct monitor *monitor);

static inline void monitor_note(enum monitor_event event, const struct monitor *monitor) {
    if (monitor_log_is_on())
        monitor_log(event, monitor);
}

#endif
