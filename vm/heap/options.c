/* The flags that mean the same under every collector. */
#include "vm/heap/options.h"

#include "vm/heap/heap.h"

struct heap_options heap_options = {.obeys_container = true,
                                    .max_percentage = "25",
                                    .small_percentage = "50",
                                    .use_buffers = true,
                                    .use_huge_pages = true,
                                    .limits_overhead = true,
                                    .time_limit_percent = 98,
                                    .free_limit_percent = 2,
                                    .soft_ms_per_mb = 1000};

const struct flag heap_flags[] = {
    {"MaxHeapSize", FLAG_SIZE, &heap_options.max_bytes, "-Xmx: the bound on all memory that can hold objects"},
    {"InitialHeapSize", FLAG_SIZE, &heap_options.initial_bytes, "-Xms: the heap's first and least size; 0 for 64m"},
    {"MaxRAMPercentage", FLAG_TEXT, &heap_options.max_percentage, "without -Xmx, the heap's share of the memory",
     .was_given = &heap_options.has_max_percentage},
    {"MinRAMPercentage", FLAG_TEXT, &heap_options.small_percentage,
     "with neither, its share of a small memory, up to 128m"},
    {"InitialRAMPercentage", FLAG_TEXT, &heap_options.initial_percentage, "without -Xms, its first share"},
    {"MaxRAM", FLAG_SIZE, &heap_options.memory_bytes, "the memory that those are shares of; 0 asks the system"},
    {"ActiveProcessorCount", FLAG_NUMBER, &heap_options.processor_count,
     "processors for Java and the collector to count on; 0 asks the system", .max = INT32_MAX},
    {"UseContainerSupport", FLAG_BOOL, &heap_options.obeys_container,
     "obey the control group's limits on memory and processors"},
    {"UseTLAB", FLAG_BOOL, &heap_options.use_buffers, "give each thread memory of its own to allocate from"},
    {"UseTransparentHugePages", FLAG_BOOL, &heap_options.use_huge_pages,
     "ask for huge pages for the first classes, and for the heap once it is busy"},
    {"AlwaysPreTouch", FLAG_BOOL, &heap_options.pretouch, "back the heap's pages as they are committed"},
    {"BindGCTaskThreadsToCPUs", FLAG_BOOL, &heap_options.bind_workers, "keep each parallel worker on its own core"},
    {"DisableExplicitGC", FLAG_BOOL, &heap_options.ignore_explicit, "make System.gc() do nothing"},
    {"UseGCOverheadLimit", FLAG_BOOL, &heap_options.limits_overhead,
     "throw OutOfMemoryError when collections take nearly all the time and recover nearly nothing"},
    {"GCTimeLimit", FLAG_NUMBER, &heap_options.time_limit_percent, "for that limit: the percentage of time in pauses",
     .max = 100},
    {"GCHeapFreeLimit", FLAG_NUMBER, &heap_options.free_limit_percent, "and the percentage of the heap recovered",
     .max = 100},
    {"SoftRefLRUPolicyMSPerMB", FLAG_NUMBER, &heap_options.soft_ms_per_mb,
     "milliseconds that an unused soft reference is kept, for each free megabyte", 0, INT32_MAX},
    {"VerifyGC", FLAG_BOOL, &heap_options.verify, "check the heap and the barriers' records around every pause"},
    {"GCStress", FLAG_NUMBER, &heap_options.stress_interval, "collect at every Nth allocation"},
    {NULL},
};
