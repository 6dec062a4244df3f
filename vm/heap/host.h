/* The two tables that face each other across the ABI, for this layer and the instruments. */
#ifndef VM_HEAP_HOST_H
#define VM_HEAP_HOST_H

#include <midden/collector.h>

extern const struct collector *collector __attribute__((visibility("hidden")));
extern struct host host __attribute__((visibility("hidden")));

enum { MEGABYTE = 1 << 20 };

/* Every space's figures, added up. */
struct space_usage spaces_total(const struct space_usage *spaces, size_t count);
struct space_usage spaces_total_now(void);

#endif
