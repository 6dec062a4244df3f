/* The list of observers. It is complete before the first allocation, so it is read without a lock. */
#include "vm/heap/observer.h"

#include "vm/heap/heap.h"
#include "vm/heap/pause_count.h"

enum { OBSERVERS_MAX = 16 };

const struct heap_observer *heap_observers[OBSERVERS_MAX + 1];

void observers_add(const struct heap_observer *observer) {
    static size_t count;
    CHECK(count < OBSERVERS_MAX);
    ASSERT(pause_started_count() == 0);
    heap_observers[count++] = observer;
    if (observer->allocating != NULL)
        heap_allocates_inline = false;
}
