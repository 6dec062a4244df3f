#include "regions.h"

#include "common/steps.h"
#include <stdlib.h>

/* By default a large heap has about MANY_REGIONS, and a small one at least FEW_REGIONS. */
enum { REGION_MIN_BYTES = GROUP_CARDS * CARD_BYTES, REGION_USUAL_BYTES = MB, REGION_MAX_BYTES = 32 * MB };
enum { FEW_REGIONS = 128, MANY_REGIONS = 2048, LEAST_REGIONS = 4 };

static uint64_t wanted_bytes;

const struct flag regions_flags[] = {
    {"G1HeapRegionSize", FLAG_SIZE, &wanted_bytes, "rounded down to a power of two, from 32k; 0 follows -Xmx", 0,
     REGION_MAX_BYTES},
    {NULL},
};

struct region *regions;
struct region *_Atomic regions_end;
_Atomic size_t region_counts[REGION_KINDS];
size_t region_bytes;
unsigned region_shift;
pthread_mutex_t regions_lock = PTHREAD_MUTEX_INITIALIZER;
narrow_ref *region_crossings;

static size_t max_count;
static struct region *lowest_free, *highest_free; /* no region outside these is free */

void regions_initialize(void) {
    size_t heap_bytes = gc_host->max_bytes;
    size_t usual_bytes = MAX(heap_bytes / MANY_REGIONS, MIN(heap_bytes / FEW_REGIONS, REGION_USUAL_BYTES));
    region_shift = 63 - __builtin_clzll(MAX(wanted_bytes != 0 ? wanted_bytes : usual_bytes, REGION_MIN_BYTES));
    wanted_bytes = (size_t)1 << region_shift; /* A program may read the flag. */
    region_bytes = (size_t)1 << region_shift;
    region_counts[REGION_ABSENT] = max_count = heap_bytes / region_bytes;
    if (max_count < LEAST_REGIONS)
        gc_host->refuse("a heap of %zuk must hold %d regions of %zuk; lower -XX:G1HeapRegionSize or raise -Xmx",
                        heap_bytes / KB, LEAST_REGIONS, region_bytes / KB);
    regions_end = lowest_free = highest_free = regions = gc_host->side_table_new(max_count * sizeof *regions);
    region_crossings = crossing_map_new();
}

size_t regions_committed(void) {
    return max_count - region_counts[REGION_ABSENT];
}

size_t regions_available(void) {
    return region_counts[REGION_ABSENT] + region_counts[REGION_FREE];
}

static void set_kind(struct region *region, enum region_kind kind) {
    region_counts[region->kind]--;
    region_counts[kind]++;
    region->kind = kind;
    if (kind == REGION_FREE) {
        lowest_free = MIN(lowest_free, region);
        highest_free = MAX(highest_free, region);
    }
}

static bool commit(struct region *region) {
    if (region == regions_end) {
        bump_space_initialize(&region->space, "a region", gc_host->heap_base + (region - regions) * region_bytes,
                              region_bytes, 0);
        region->space.max_buffer_bytes = MIN(region->space.max_buffer_bytes, region_bytes / 8);
        pthread_mutex_init(&region->remset.lock, NULL);
        regions_end++;
    }
    if (!bump_space_resize(&region->space, region_bytes))
        return false;
    set_kind(region, REGION_FREE);
    return true;
}

void regions_resize(size_t count) {
    for (struct region *region = regions; regions_committed() < MIN(count, max_count); region++)
        if (region->kind == REGION_ABSENT && !commit(region))
            return;
    for (struct region *region = regions_end; regions_committed() > count && region-- > regions;) {
        if (region->kind == REGION_FREE) {
            set_kind(region, REGION_ABSENT);
            bump_space_resize(&region->space, 0);
        }
    }
}

static struct extent whole(const struct region *region) {
    return (struct extent){region->space.start, region->space.end};
}

struct region *region_take(enum region_kind kind) {
    if (region_counts[REGION_FREE] == 0)
        regions_resize(regions_committed() + 1);
    if (region_counts[REGION_FREE] == 0)
        return NULL;
    while (lowest_free->kind != REGION_FREE)
        lowest_free++;
    while (highest_free->kind != REGION_FREE)
        highest_free--;
    struct region *region = kind == REGION_OLD ? lowest_free : highest_free;
    if (kind != REGION_OLD)
        cards_fill(whole(region), CARD_YOUNG);
    set_kind(region, kind);
    return region;
}

void regions_join(struct region *first, size_t count) {
    for (struct region *region = first; region < first + count; region++) {
        region->first = first;
        set_kind(region, region == first ? REGION_HUMONGOUS : REGION_CONTINUED);
    }
}

struct region *regions_take_humongous(size_t count) {
    struct region *first = regions, *end = regions;
    while (end < first + count) {
        if (end == regions + max_count)
            return NULL;
        if (end++->kind > REGION_FREE)
            first = end;
    }
    for (struct region *region = first; region < end; region++)
        if (region->kind == REGION_ABSENT && !commit(region))
            return NULL;
    regions_join(first, count);
    return first;
}

static void prefault_from(struct region *region, const struct region *end, ptrdiff_t step, size_t count) {
    for (; region != end && count > 0; region += step) {
        if (region->kind == REGION_FREE) {
            bump_space_prefault(&region->space, region_bytes);
            count--;
        }
    }
}

void regions_prefault(size_t young_count, size_t old_count) {
    struct region *end = regions_end;
    prefault_from(end - 1, regions, -1, young_count);
    prefault_from(regions, end, 1, old_count);
}

void region_reset(struct region *region, char *top) {
    cards_fill(whole(region), CARD_CLEAN);
    bump_space_set_top(&region->space, top);
    set_kind(region, top == region->space.start ? REGION_FREE : REGION_OLD);
    region->age = 0;
    region->has_failed = region->is_candidate = false;
    region->marked_top = region->rebuild_top = NULL;
    free(region->remset.indices.items);
    region->remset = (struct card_set){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void region_free(struct region *region) {
    do
        region_reset(region, region->space.start);
    while (++region < regions_end && region->kind == REGION_CONTINUED);
}

void region_fill(char *start, char *end) {
    if (start == end)
        return;
    poison(start, end);
    crossing_map_record(region_crossings, filler_write(start, (size_t)(end - start)), (size_t)(end - start));
}

/* Free regions count as the old generation's. */
size_t regions_spaces(struct space_usage usage[SPACES_MAX]) {
    static const char *const names[] = {"G1 Eden Space", "G1 Survivor Space", "G1 Old Gen"};
    for (size_t i = 0; i < 3; i++)
        usage[i] = (struct space_usage){names[i], .max_bytes = max_count * region_bytes};
    FOR_EACH_REGION (region) {
        enum region_kind kind = region->kind;
        struct space_usage *pool = &usage[kind == REGION_EDEN ? 0 : kind == REGION_SURVIVOR ? 1 : 2];
        if (kind != REGION_ABSENT) {
            pool->used_bytes += bump_space_used_bytes(&region->space);
            pool->committed_bytes += region_bytes;
        }
    }
    return 3;
}

void regions_walk(extent_visitor *visit, void *context) {
    static const char *const names[REGION_KINDS] = {[REGION_FREE] = "Free Region",
                                                    [REGION_EDEN] = "Eden Region",
                                                    [REGION_SURVIVOR] = "Survivor Region",
                                                    [REGION_OLD] = "Old Region"};
    FOR_EACH_REGION (region) {
        char *start = region->space.start;
        if (region->kind == REGION_HUMONGOUS) {
            size_t size_bytes = object_bytes((struct object *)start);
            RECORD_GC_STEP(GC_STEP_SPACE, .range = {start, start + align_up(size_bytes, region_bytes)},
                           .name = "Humongous Region");
            report_extent(visit, context, EXTENT_OBJECTS, start, start + size_bytes);
            report_extent(visit, context, EXTENT_PADDING, start + size_bytes,
                          start + align_up(size_bytes, region_bytes));
        } else if (region->kind != REGION_CONTINUED) {
            bump_space_walk(&region->space, false, visit, context);
            RECORD_GC_STEP(GC_STEP_SPACE, .range = {start, start + region_bytes}, .name = names[region->kind]);
        }
    }
}

void regions_verify(void) {
    FOR_EACH_REGION (region) {
        bump_space_verify(&region->space);
        if (region->kind <= REGION_FREE && region->space.top != region->space.start)
            gc_host->fatal("the free region at %p is not empty", (void *)region->space.start);
        if (region_is_young(region) != (card_table.cards[card_index(region->space.start)] == CARD_YOUNG))
            gc_host->fatal("the cards of the region at %p do not say whether it is young", (void *)region->space.start);
        if (region->kind == REGION_OLD)
            crossing_map_verify(region_crossings, region_objects(region));
    }
}
