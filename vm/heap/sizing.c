/* -Xms and -Xmx, and HotSpot's rules for when they are not given. */
#include "vm/heap/sizing.h"

#include "vm/base/fatal.h"
#include "vm/base/flags.h"
#include "vm/heap/host.h"
#include "vm/heap/machine.h"
#include "vm/heap/options.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/resource.h>

enum { LEAST_HEAP_BYTES = MEGABYTE, DEFAULT_INITIAL_BYTES = 64 * MEGABYTE, SMALL_HEAP_BYTES = 128 * MEGABYTE };

static void check_sizes(size_t initial_bytes, size_t max_bytes) {
    if (MAX(initial_bytes, max_bytes) > ADDRESSABLE_BYTES)
        refuse_or_warn("a heap of %zum is past midden's limit: references are 4 bytes, so a heap has at most 32g",
                       MAX(initial_bytes, max_bytes) / MEGABYTE);
    if (max_bytes != 0 && max_bytes < LEAST_HEAP_BYTES)
        refuse("a heap of %zu bytes is too small: -Xmx must be at least 1m", max_bytes);
    if (max_bytes != 0 && initial_bytes > max_bytes)
        refuse("the initial heap size (-Xms%zuk) is above the maximum (-Xmx%zuk)", initial_bytes / 1024,
               max_bytes / 1024);
}

static size_t share_of(size_t memory_bytes, const char *flag_name, const char *percentage) {
    double share;
    if (!real_parse(percentage, &share) || !(share >= 0 && share <= 100))
        refuse("-XX:%s=%s must be a number between 0 and 100", flag_name, percentage);
    return (size_t)MIN(share / 100 * (double)memory_bytes, (double)ADDRESSABLE_BYTES) & -(size_t)MEGABYTE;
}

/* Under `ulimit -v`, the VM's tables, the class library and the threads' stacks need most of the address space. */
size_t sizing_address_space_share_bytes(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur / 4 : SIZE_MAX;
}

struct heap_sizes sizing_choose(void) {
    const struct heap_options *given = &heap_options;
    check_sizes(given->initial_bytes, given->max_bytes);
    size_t memory_bytes = given->memory_bytes;
    if (memory_bytes == 0 && (given->max_bytes == 0 || given->initial_percentage != NULL))
        memory_bytes = machine_memory_bytes();
    size_t max_bytes = share_of(memory_bytes, "MaxRAMPercentage", given->max_percentage);
    size_t small_bytes = share_of(memory_bytes, "MinRAMPercentage", given->small_percentage);
    if (!given->has_max_percentage)
        max_bytes = MAX(max_bytes, MIN(small_bytes, SMALL_HEAP_BYTES));
    max_bytes = given->max_bytes != 0 ? given->max_bytes : MIN(max_bytes, sizing_address_space_share_bytes());

    size_t initial_bytes = DEFAULT_INITIAL_BYTES;
    if (given->initial_percentage != NULL)
        initial_bytes = share_of(memory_bytes, "InitialRAMPercentage", given->initial_percentage);
    if (given->initial_bytes != 0)
        initial_bytes = given->initial_bytes;
    size_t least_bytes = MAX(MAX(given->initial_bytes, given->max_bytes), LEAST_HEAP_BYTES);
    return (struct heap_sizes){MAX(initial_bytes, LEAST_HEAP_BYTES), MAX(max_bytes, least_bytes), least_bytes};
}
