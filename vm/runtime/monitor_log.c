#include "vm/runtime/monitor_log.h"

#include "vm/base/log.h"
#include "vm/instruments/names.h"
#include "vm/instruments/options.h"
#include "vm/instruments/watch/watch.h"
#include "vm/runtime/blocking.h"
#include "vm/runtime/threads.h"

#include <inttypes.h>

static const struct {
    const char *change, *reason; /* for a line of `monitorinflation` */
    const char *deed;            /* between the thread and the lock */
} events[] = {
    [MONITOR_INFLATED_BY_CONTENTION] = {"inflating", "another thread holds it", "finds it held, and inflates"},
    [MONITOR_INFLATED_TO_WAIT] = {"inflating", "wait() needs a wait set", "needs a wait set, and inflates"},
    [MONITOR_INFLATED_FOR_ROOM] = {"inflating", "it must leave the lock stack", "empties its lock stack, and inflates"},
    [MONITOR_INFLATED_TO_RELEASE] = {"inflating", "it is released out of turn", "inflates"},
    [MONITOR_DEFLATED] = {"deflating", "no thread holds it or waits for it", "leaves it unused, and deflates"},
    [MONITOR_BLOCKED] = {.deed = "blocks in the entry list of"},
    [MONITOR_ENTERED] = {.deed = "enters"},
    [MONITOR_WAITING] = {.deed = "calls wait(), which releases"},
    [MONITOR_NOTIFIED] = {.deed = "calls notify(), which moves a waiter to the entry list of"},
    [MONITOR_EXITED] = {.deed = "exits"},
};

bool monitor_log_is_wanted;

void monitor_log_start(void) {
    monitor_log_is_wanted =
        instrument_options.watch || log_enabled("monitorinflation") || log_enabled("monitorinflation+owner");
}

static char *name_of(lock_owner owner) {
    if (owner == OWNER_NONE)
        return text_format("%s", "");
    if (owner % 2 != 0)
        return text_format("(a virtual thread)");
    return java_thread_name(&thread_current()->mutator, (const struct thread *)(uintptr_t)owner);
}

static void add_name(char **names, lock_owner thread) {
    SCOPED_FREE char *earlier = *names;
    SCOPED_FREE char *name = name_of(thread);
    *names = text_format("%s%s%s", earlier, *earlier != '\0' ? ", " : "", name);
}

static void add_names(char **names, const struct waiter *ring) {
    for (const struct waiter *waiter = ring; waiter != NULL; waiter = waiter->next != ring ? waiter->next : NULL)
        add_name(names, waiter->thread != NULL ? (uintptr_t)waiter->thread->system_thread : OWNER_UNKNOWN);
}

/* A concurrent collector may not have healed another thread's roots yet. `object` is a current copy, so its own
 * forwarding is complete; that of any other may race with this. */
__attribute__((no_sanitize("thread"))) static bool stands_for(narrow_ref entry, const struct object *object) {
    if (!barrier_is_stale(&heap_barriers, entry) || entry == ref_encode(object))
        return entry == ref_encode(object);
    return object_is_forwarded(ref_decode(entry)) && object_forwardee(ref_decode(entry)) == object;
}

/* The count of a lock that a contender has inflated is still on its holder's lock stack. That thread may be running. */
__attribute__((no_sanitize("thread"))) static lock_owner find_holder(const struct object *object, uint64_t *count) {
    size_t thread_count;
    struct thread *const *threads = threads_all(&thread_count);
    for (size_t i = 0; i < thread_count; i++) {
        const volatile struct lock_stack *locks = &threads[i]->locks;
        for (uint32_t entry = locks->count; entry-- > 0;)
            *count += stands_for(locks->objects[entry], object);
        if (*count != 0)
            return locks->owner;
    }
    return OWNER_NONE;
}

static void write_lines(enum monitor_event event, const struct object *object, const struct lock_note *note) {
    const char *class_name = object_class(object)->external_name, *filter = instrument_options.logged_classes;
    if (filter != NULL && !class_name_matches(filter, class_name))
        return;
    SCOPED_FREE char *owner = *note->owner != '\0' ? text_format("\"%s\"", note->owner) : text_format("none");
    if (events[event].change != NULL)
        log_line("monitorinflation", "%s the lock of %s@%x in thread \"%s\", owner %s, because %s",
                 events[event].change, class_name, object->hash, note->thread, owner, events[event].reason);
    else
        log_line("monitorinflation+owner",
                 "\"%s\" %s the lock of %s@%x: owner %s, count %" PRIu64 ", entry list [%s], wait set [%s]",
                 note->thread, note->event, class_name, object->hash, owner, note->count, note->entry_list,
                 note->wait_set);
}

void monitor_log(enum monitor_event event, const struct monitor *monitor) {
    const struct object *object = root_load(monitor->object);
    lock_owner self = thread_current()->locks.owner;
    uint64_t count = monitor->owner == OWNER_UNKNOWN || monitor->owner == OWNER_NONE ? 0 : monitor->count;
    SCOPED_FREE char *thread = name_of(self);
    SCOPED_FREE char *owner = name_of(monitor->owner == OWNER_UNKNOWN ? find_holder(object, &count) : monitor->owner);
    SCOPED_FREE char *entry_list = name_of(OWNER_NONE);
    SCOPED_FREE char *wait_set = name_of(OWNER_NONE);
    add_names(&entry_list, monitor->blocked.ring);
    add_names(&entry_list, monitor->unmounted.ring);
    if (event == MONITOR_BLOCKED) /* It joins before the bucket is unlocked. */
        add_name(&entry_list, self);
    add_names(&wait_set, monitor->wait_set);
    struct lock_note note = {
        thread,  events[event].deed, event == MONITOR_DEFLATED ? "free" : "inflated", owner, count, entry_list,
        wait_set};
    write_lines(event, object, &note);
    watch_note_lock(object, &note);
}
