#include "vm/runtime/monitor_log.h"

#include "vm/instruments/names.h"
#include "vm/instruments/watch/watch.h"
#include "vm/runtime/threads.h"

#include <inttypes.h>

static const struct {
    const char *change, *reason; /* for a line of `monitorinflation` */
    const char *deed;            /* between the thread and the lock */
} events[] = {
    [MONITOR_INFLATED_BY_CONTENTION] = {"inflating", "another thread holds it", "finds it held, and inflates"},
    [MONITOR_INFLATED_TO_WAIT] = {"inflating", "wait() needs a wait set", "needs a wait set, and inflates"},
    [MONITOR_INFLATED_FOR_ROOM] = {"inflating", "the lock stack is full", "has a full lock stack, and inflates"},
    [MONITOR_INFLATED_TO_RELEASE] = {"inflating", "it is released out of turn", "inflates, so as to release,"},
    [MONITOR_DEFLATED] = {"deflating", "no thread holds it or waits for it", "is the last to use, and deflates,"},
    [MONITOR_BLOCKED] = {.deed = "blocks in the entry list of"},
    [MONITOR_ENTERED] = {.deed = "enters"},
    [MONITOR_WAITING] = {.deed = "gives up, and joins the wait set of,"},
    [MONITOR_NOTIFIED] = {.deed = "moves a waiter from the wait set to the entry list of"},
    [MONITOR_EXITED] = {.deed = "exits"},
};

static char *name_of(const struct java_thread *thread) {
    return thread == NULL ? text_format("%s", "") : java_thread_name(&thread_current()->mutator, thread->carrier);
}

static char *names_in(const struct waiter *ring) {
    char *names = name_of(ring != NULL ? ring->thread : NULL);
    for (const struct waiter *waiter = ring != NULL ? ring->next : NULL; waiter != ring; waiter = waiter->next) {
        SCOPED_FREE char *earlier = names;
        SCOPED_FREE char *name = name_of(waiter->thread);
        names = text_format("%s, %s", earlier, name);
    }
    return names;
}

/* The owner may be running, so this may be out of date at once. */
__attribute__((no_sanitize("thread"))) static uint64_t light_count(const volatile struct lock_stack *locks, const struct object *object) {
    uint64_t count = 0;
    for (uint32_t i = locks->count; i-- > 0;)
        count += locks->objects[i] == ref_encode(object);
    return count;
}

static void write_lines(enum monitor_event event, const struct object *object, const struct lock_note *note) {
    const char *class_name = object_class(object)->external_name, *filter = instrument_options.logged_classes;
    if (filter != NULL && !class_name_matches(filter, class_name))
        return;
    SCOPED_FREE char *owner = *note->owner != '\0' ? text_format("\"%s\"", note->owner) : text_format("none");
    if (events[event].change != NULL)
        log_line("monitorinflation", "%s the lock of %s@%x in thread \"%s\", owner %s, because %s", events[event].change,
                 class_name, object->hash, note->thread, owner, events[event].reason);
    else
        log_line("monitorinflation+owner", "\"%s\" %s the lock of %s@%x: owner %s, count %" PRIu64 ", entry list [%s], wait set [%s]",
                 note->thread, note->event, class_name, object->hash, owner, note->count, note->entry_list, note->wait_set);
}

void monitor_log(enum monitor_event event, const struct monitor *monitor, const struct java_thread *light_owner) {
    const struct object *object = root_load(monitor->object);
    bool is_light = monitor->owner == OWNER_UNKNOWN;
    SCOPED_FREE char *thread = name_of(thread_current()->java);
    SCOPED_FREE char *owner = name_of(is_light ? light_owner : monitor->owner);
    SCOPED_FREE char *entry_list = names_in(monitor->entry_list);
    SCOPED_FREE char *wait_set = names_in(monitor->wait_set);
    struct lock_note note = {
        .thread = thread,
        .event = events[event].deed,
        .state = event == MONITOR_DEFLATED ? "free" : "inflated",
        .owner = owner,
        .count = is_light ? light_count(&light_owner->carrier->locks, object) : monitor->owner != NULL ? monitor->count : 0,
        .entry_list = entry_list,
        .wait_set = wait_set,
    };
    write_lines(event, object, &note);
    watch_note_lock(object, &note);
}
