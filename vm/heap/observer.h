/* How the instruments (vm/instruments) watch the heap. Each adds an observer, a table of functions that the heap calls
 * as things happen, so the heap knows no instrument by name. An instrument that is off adds none, and costs nothing. */
#ifndef VM_HEAP_OBSERVER_H
#define VM_HEAP_OBSERVER_H

#include "vm/thread/thread.h"

#include <midden/collector.h>

struct pause_record {
    uint64_t id, start_ns, duration_ns;
    uint64_t manager_count; /* how many pauses its manager has had, with this one */
    bool is_background;     /* one that the collector's own thread ran, whatever cause it gave */
    struct pause_report report;
    size_t space_count;
    struct space_usage before[SPACES_MAX], after[SPACES_MAX];
};

enum { PHASES_MAX = 32 };

struct phase_record {
    const char *name;
    uint64_t duration_ns;
};

struct pause_details {
    struct pause_record record;
    uint64_t safepoint_ns, cpu_ns;
    size_t phase_count;
    struct phase_record phases[PHASES_MAX];
};

/* A phase of a background thread's work. `id` is that of the latest pause before it. */
struct concurrent_record {
    uint64_t id;
    const char *name;
    uint64_t start_ns, duration_ns, cpu_ns;
};

/* One call into the collector, outside any pause, that held a mutator up for STALL_NS or more. */
struct stall_record {
    const char *name;
    pid_t thread; /* the kernel's number for it */
    uint64_t start_ns, duration_ns;
};

enum { STALL_NS = 1000 * 1000 };

/* Every member is optional. */
struct heap_observer {
    /* At the end of heap_initialize: the collector is ready, and the flags have their final values. */
    void (*heap_ready)(void);

    /* On the allocating thread, for each object. The first may stop the world, and the second must not reach a
     * safepoint. Setting either turns inline allocation off. */
    void (*allocating)(struct thread *self, size_t size_bytes);
    void (*allocated)(struct thread *thread, struct object *object, size_t size_bytes);
    /* On the thread that stalled, which must not reach a safepoint. Setting it turns on mutator_time.h. */
    void (*stall_recorded)(const struct stall_record *stall);

    /* With the world stopped, just before and after the collector's work. `request` is NULL in a pause that a
     * background thread asked for. They are on the pause's clock, so longer work goes through pause_off_the_clock. */
    void (*collection_begins)(const struct collection_request *request);
    void (*collection_ends)(const struct collection_request *request, const struct pause_record *record);
    /* With the world still stopped, when even the last resort has not made room for an object. */
    void (*heap_exhausted)(size_t needed_bytes);
    /* Once a pause's length is known. Calls come one at a time and in order, but the mutators may be running again. */
    void (*pause_recorded)(const struct pause_details *pause);

    /* On a background thread, around each phase of its work. */
    void (*concurrent_begins)(void);
    void (*concurrent_recorded)(const struct concurrent_record *phase);

    /* From any thread. */
    void (*allocation_failed)(void); /* an OutOfMemoryError will follow */
    void (*collector_event)(const char *type, const struct event_field *fields, size_t count); /* `host.event` */
};

/* Before heap_initialize. Observers are called in the order in which they were added. */
void observers_add(const struct heap_observer *observer);
bool observers_watch_objects(void);
bool observers_watch_stalls(void);

/* The observers, ending with NULL. */
extern const struct heap_observer *heap_observers[] __attribute__((visibility("hidden")));

#define OBSERVERS_NOTIFY(member, ...)                                                              \
    for (const struct heap_observer **observer_ = heap_observers; *observer_ != NULL; observer_++) \
    (*observer_)->member != NULL ? (*observer_)->member(__VA_ARGS__) : (void)0

#endif
