#include "regions.h"

#include "common/array.h"
#include "common/compactor.h"
#include "common/steps.h"

#include <pthread.h>

/* By default a large heap has about MANY_REGIONS, and a small one at least FEW_REGIONS. */
enum { REGION_MIN_BYTES = 16 * KB, REGION_USUAL_BYTES = 256 * KB, REGION_MAX_BYTES = 32 * MB };
enum { FEW_REGIONS = 128, MANY_REGIONS = 1024, LEAST_REGIONS = 8 };

static uint64_t wanted_bytes;

const struct flag regions_flags[] = {
    {"ShenandoahRegionSize", FLAG_SIZE, &wanted_bytes, "rounded down to a power of two, from 16k; 0 follows -Xmx", 0,
     REGION_MAX_BYTES},
    {NULL},
};

struct region *regions, *regions_by_address;
struct region *_Atomic regions_end;
size_t region_bytes;
unsigned region_shift;

/* The lock guards each change of a region's kind, and what follows. It spins first, since a mutator that sleeps may
 * wake on the background thread's core, and wait there for a time slice. */
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static _Atomic size_t counts[REGION_CONTINUED + 1];
static size_t max_count;
static struct region *lowest_available;

void regions_initialize(void) {
    size_t heap_bytes = gc_host->max_bytes;
    size_t usual_bytes = MAX(heap_bytes / MANY_REGIONS, MIN(heap_bytes / FEW_REGIONS, REGION_USUAL_BYTES));
    region_shift = 63 - __builtin_clzll(MAX(wanted_bytes != 0 ? wanted_bytes : usual_bytes, REGION_MIN_BYTES));
    wanted_bytes = region_bytes = (size_t)1 << region_shift; /* A program may read the flag. */
    counts[REGION_ABSENT] = max_count = heap_bytes / region_bytes;
    if (max_count < LEAST_REGIONS)
        gc_host->refuse("a heap of %zuk must hold %d regions of %zuk; lower -XX:ShenandoahRegionSize or raise -Xmx",
                        heap_bytes / KB, LEAST_REGIONS, region_bytes / KB);
    regions_by_address = heap_table_new(region_shift, sizeof *regions);
    regions_end = lowest_available = regions = region_of(gc_host->heap_base);
}

size_t regions_max(void) {
    return max_count;
}

size_t regions_available(void) {
    return counts[REGION_ABSENT] + counts[REGION_FREE];
}

static void set_kind(struct region *region, enum region_kind kind) {
    counts[kind]++;
    counts[region->kind]--;
    region->kind = kind;
    if (kind <= REGION_FREE)
        lowest_available = MIN(lowest_available, region);
}

/* Makes an absent region free. False if the system refuses. */
static bool commit(struct region *region) {
    if (region == regions_end) {
        char *start = gc_host->heap_base + (region - regions) * region_bytes;
        bump_space_initialize(&region->space, "a region", start, region_bytes, 0);
        region->space.buffer_bytes = MIN(region->space.max_buffer_bytes, region_bytes / 16);
        region->marked_top = region->final_top = start;
        regions_end++;
    }
    if (!bump_space_resize(&region->space, region_bytes))
        return false;
    set_kind(region, REGION_FREE);
    return true;
}

static size_t committed_count(void) {
    return max_count - counts[REGION_ABSENT];
}

/* A system call may be slow, so the lock is taken for one region at a time. */
static bool change_commitment(struct region *region, bool commits) {
    pthread_mutex_lock(&lock);
    bool has_room = !commits || region->kind != REGION_ABSENT || commit(region);
    if (!commits && region->kind == REGION_FREE) {
        set_kind(region, REGION_ABSENT);
        bump_space_resize(&region->space, 0);
    }
    pthread_mutex_unlock(&lock);
    return has_room;
}

size_t regions_resize(size_t count) {
    for (struct region *region = regions; region < regions + max_count && committed_count() < count; region++)
        if (!change_commitment(region, true))
            break;
    for (struct region *region = regions_end; committed_count() > count && region-- > regions;)
        change_commitment(region, false);
    return committed_count();
}

/* The lowest `count` adjacent regions that are available, now free; or NULL. */
static struct region *find_free(size_t count, size_t spared_count) {
    if (regions_available() < count + spared_count)
        return NULL;
    while (lowest_available->kind > REGION_FREE)
        lowest_available++;
    struct region *first = lowest_available, *end = first;
    while (end < first + count) {
        if (end == regions + max_count)
            return NULL;
        if (end++->kind > REGION_FREE)
            first = end;
    }
    for (struct region *region = first; region < end; region++)
        if (region->kind == REGION_ABSENT && !commit(region))
            return NULL;
    return first;
}

bool regions_replace(struct region *_Atomic *current, const struct region *full, size_t spared_count) {
    pthread_mutex_lock(&lock);
    struct region *region = *current == full ? find_free(1, spared_count) : NULL;
    if (region != NULL) {
        set_kind(region, REGION_REGULAR);
        *current = region;
    }
    bool is_replaced = *current != full;
    pthread_mutex_unlock(&lock);
    return is_replaced;
}

struct object *regions_allocate_humongous(size_t size_bytes, size_t spared_count) {
    size_t count = regions_to_hold(size_bytes);
    pthread_mutex_lock(&lock);
    struct region *first = find_free(count, spared_count);
    for (size_t i = 0; first != NULL && i < count; i++)
        set_kind(&first[i], i == 0 ? REGION_HUMONGOUS : REGION_CONTINUED);
    pthread_mutex_unlock(&lock);
    if (first == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++)
        bump_space_allocate(&first[i].space, NULL, MIN(size_bytes - i * region_bytes, region_bytes));
    return (struct object *)first->space.start;
}

static void reset(struct region *region, enum region_kind kind, char *top) {
    bump_space_set_top(&region->space, top);
    region->marked_top = region->final_top = region->space.start;
    region->garbage_bytes = region->marked_bytes = 0;
    region->pin_count = 0;
    set_kind(region, kind);
}

void region_free(struct region *region) {
    pthread_mutex_lock(&lock);
    do
        reset(region, REGION_FREE, region->space.start);
    while (++region < regions_end && region->kind == REGION_CONTINUED);
    pthread_mutex_unlock(&lock);
}

/* A humongous object may slide over any region below it. */
static void commit_below_humongous(void) {
    bool is_below = false;
    for (struct region *region = regions_end; region-- > regions;) {
        is_below |= region->kind == REGION_HUMONGOUS;
        if (is_below && !change_commitment(region, true))
            gc_host->refuse("the system refused memory that the heap had given back; raise -Xms or lower -Xmx");
    }
}

struct region *regions_compact(void) {
    static ARRAY(struct compaction_range) ranges; /* one for each region */
    compactor_mark();
    commit_below_humongous();
    ranges.count = 0;
    FOR_EACH_REGION (region) {
        const struct bump_space *space = &region->space;
        char *top = region->kind == REGION_CONTINUED ? space->start : space->top;
        ARRAY_PUSH(&ranges,
                   (struct compaction_range){space->start, top, space->limit, region->kind == REGION_HUMONGOUS});
    }
    compactor_slide(ranges.items, ranges.count, NULL);

    struct region *last = NULL;
    char *humongous_end = NULL;
    FOR_EACH_REGION (region) {
        const struct compaction_range *range = &ranges.items[region - regions];
        if (range->is_alone)
            humongous_end = range->top;
        if (range->start < humongous_end)
            reset(region, range->is_alone ? REGION_HUMONGOUS : REGION_CONTINUED, MIN(humongous_end, region->space.end));
        else if (range->top != range->start)
            reset(last = region, REGION_REGULAR, range->top);
        else if (region->kind != REGION_ABSENT)
            reset(region, REGION_FREE, range->start);
    }
    return last;
}

size_t regions_spaces(struct space_usage usage[SPACES_MAX]) {
    *usage = (struct space_usage){"Shenandoah", .max_bytes = max_count * region_bytes};
    FOR_EACH_REGION (region) {
        if (region->kind == REGION_ABSENT)
            continue;
        size_t used_bytes = bump_space_used_bytes(&region->space), garbage_bytes = region->garbage_bytes;
        usage->used_bytes += used_bytes - MIN(garbage_bytes, used_bytes);
        usage->committed_bytes += region_bytes;
    }
    return 1;
}

void regions_walk(extent_visitor *visit, void *context) {
    FOR_EACH_REGION (region) {
        char *start = region->space.start;
        if (region->kind == REGION_HUMONGOUS) {
            size_t size_bytes = object_bytes((struct object *)start);
            report_extent(visit, context, EXTENT_OBJECTS, start, start + size_bytes);
            report_extent(visit, context, EXTENT_PADDING, start + size_bytes,
                          start + align_up(size_bytes, region_bytes));
        } else if (region->kind != REGION_CONTINUED) {
            bump_space_walk(&region->space, false, visit, context);
            RECORD_GC_STEP(GC_STEP_SPACE, .range = {start, start + region_bytes},
                           .name = region->garbage_bytes > 0 ? "Collection Set Region" : "Region");
        }
    }
}

void regions_verify(void) {
    FOR_EACH_REGION (region) {
        const struct bump_space *space = &region->space;
        bump_space_verify(space);
        if (region->kind <= REGION_FREE && space->top != space->start)
            gc_host->fatal("the free region at %p is not empty", (void *)space->start);
        if (region->marked_top > space->top || region->final_top > space->top)
            gc_host->fatal("the region at %p has been fuller in this cycle than it is now", (void *)space->start);
    }
}
