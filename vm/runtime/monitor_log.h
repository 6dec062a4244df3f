/* What happens to inflated locks, for -Xlog:monitorinflation and for -XX:+GCWatch. Private to the runtime layer. */
#ifndef VM_RUNTIME_MONITOR_LOG_H
#define VM_RUNTIME_MONITOR_LOG_H

#include "vm/base/log.h"
#include "vm/instruments/options.h"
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

static inline bool monitor_log_is_on(void) {
    return UNLIKELY(instrument_options.watch || log_enabled("monitorinflation") || log_enabled("monitorinflation+owner"));
}

/* By the thread that did it, with the bucket locked. If the monitor's owner is OWNER_UNKNOWN, the caller also holds
 * `threads_lock`, and gives the thread that has the object on its lock stack as `light_owner`. */
void monitor_log(enum monitor_event event, const struct monitor *monitor, const struct java_thread *light_owner);

#endif
