/* A sound collector that sleeps for 30 ms in the allocation of each array of 777,000 bytes or more. */
#include <midden/collector.h>

#include <unistd.h>

extern struct collector wrapped;
struct collector midden_collector;

static struct object *allocate(struct mutator *mutator, size_t size_bytes) {
    if (size_bytes >= 777000)
        usleep(30000);
    return wrapped.allocate(mutator, size_bytes);
}

__attribute__((constructor)) static void wrap(void) {
    midden_collector = wrapped;
    midden_collector.allocate = allocate;
}
