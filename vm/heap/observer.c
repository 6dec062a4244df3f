/* The list of observers. It is complete before the collector starts, so it is read without a lock. */
#include "vm/heap/observer.h"

#include "vm/heap/host.h"

enum { OBSERVERS_MAX = 24 };

const struct heap_observer *heap_observers[OBSERVERS_MAX + 1];

static bool watch_objects, watch_stalls;

void observers_add(const struct heap_observer *observer) {
    static size_t count;
    CHECK(count < OBSERVERS_MAX && host.heap_base == NULL);
    heap_observers[count++] = observer;
    watch_objects |= observer->allocating != NULL || observer->allocated != NULL;
    watch_stalls |= observer->stall_recorded != NULL;
}

bool observers_watch_objects(void) {
    return watch_objects;
}

bool observers_watch_stalls(void) {
    return watch_stalls;
}
