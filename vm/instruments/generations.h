/* The collector's spaces as the generations of HotSpot's Serial collector, in whose terms the logs are written. */
#ifndef VM_INSTRUMENTS_GENERATIONS_H
#define VM_INSTRUMENTS_GENERATIONS_H

#include <midden/collector.h>

struct generations {
    struct space_usage eden;
    struct space_usage survivors; /* both survivor spaces, of which the empty one is `reserve_bytes` */
    struct space_usage young;     /* the sum of those */
    struct space_usage old;       /* every other space */
};

/* Goes by the words "Eden" and "Survivor" in the spaces' names. False if there is no Eden. */
bool generations_find(const struct space_usage *spaces, size_t count, struct generations *found);

/* What objects may fill: as on HotSpot, the copy reserve is left out. */
static inline size_t space_capacity_bytes(const struct space_usage *space) {
    return space->committed_bytes - space->reserve_bytes;
}

#endif
