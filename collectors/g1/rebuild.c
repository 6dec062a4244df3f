#include "rebuild.h"

#include "marking.h"
#include "remsets.h"

enum { STEP_SLOTS = 4 * KB };

static bool records_slots;

/* Relaxed: if a store races with this load, its barrier dirties the card. */
ALWAYS_INLINE void record_slot(void *context, narrow_ref *slot) {
    (void)context;
    struct object *target = ref_decode(__atomic_load_n(slot, __ATOMIC_RELAXED));
    if (target != NULL && region_of(target)->is_candidate)
        remset_add(region_of(target), slot);
}

/* False if a full collection has made the work pointless. */
ALWAYS_INLINE bool yield(const struct region *region) {
    if (UNLIKELY(__atomic_load_n(gc_host->stop_requested, __ATOMIC_RELAXED)))
        gc_host->work_yield();
    return region->rebuild_top != NULL;
}

static void record_slots(const struct region *region, struct object *object) {
    const struct layout *layout = object_layout(object);
    if (layout->traits & LAYOUT_REFERENCE)
        record_slot(NULL, referent_slot(object));
    if (!(layout->traits & LAYOUT_REF_ARRAY)) {
        layout_scan(layout, object, record_slot, NULL);
        return;
    }
    for (uint32_t i = 0, length = array_length(object); i < length && (i % STEP_SLOTS != 0 || yield(region)); i++)
        record_slot(NULL, &array_slots(object)[i]);
}

/* The crossing map may name any dead object, so a live one that follows a filler is recorded again. */
static void rebuild_region(struct region *region) {
    for (char *next = region->space.start; yield(region) && next < region->rebuild_top;) {
        char *live = next < region->marked_top ? bitmap_next_set(marking_bits, next, region->marked_top) : next;
        region_fill(next, live);
        if (live != next)
            __atomic_fetch_add(&gc_host->work->swept_bytes, live - next, __ATOMIC_RELAXED);
        if (live == region->rebuild_top)
            break;
        size_t size_bytes = object_bytes((struct object *)live);
        if (live != next)
            crossing_map_record(region_crossings, live, size_bytes);
        if (records_slots)
            record_slots(region, (struct object *)live);
        next = live + size_bytes;
    }
    region->marked_top = region->rebuild_top = NULL;
}

void rebuild_regions(bool has_candidates) {
    records_slots = has_candidates;
    FOR_EACH_REGION (region)
        if (region->rebuild_top != NULL)
            rebuild_region(region);
}
