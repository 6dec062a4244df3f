/* The steps of common/copier.h, over regions. A table gives each region's fate in this pause: COPIER_TRACKED for a
 * candidate that is not collected yet, and COPIER_UNMOVED for a humongous array that is still treated as young. */
#include "evacuation.h"

#include "marking.h"
#include "remsets.h"

#include "common/assertions.h"
#include "common/copier.h"

#include <string.h>

static bool forces_failure;
static uint64_t failure_interval = 5, run_count;
uint64_t evacuation_failure_count, evacuation_humongous_count;

const struct flag evacuation_flags[] = {
    {"G1EvacuationFailureALot", FLAG_BOOL, &forces_failure,
     "for testing: make evacuation fail part of the way through"},
    {"G1EvacuationFailureALotInterval", FLAG_NUMBER, &failure_interval, "in every Nth evacuation", 1},
    {NULL},
};

static uint8_t *fates; /* it has an entry for any 32 bits, null included */
static unsigned fate_shift;
static struct evacuation *current;

/* Guarded by `regions_lock`. The old destination is kept from pause to pause, to fill it up. */
static struct region *destinations[2];
static size_t survivors_left, takes_left;

void evacuation_initialize(void) {
    fate_shift = region_shift - OBJECT_ALIGN_SHIFT;
    fates = gc_host->side_table_new((size_t)1 << (32 - fate_shift));
}

static uint8_t *fate_of_region(const struct region *region) {
    return &fates[(uintptr_t)region->space.start >> region_shift];
}

ALWAYS_INLINE enum copier_fate fate_of(narrow_ref ref) {
    return fates[ref >> fate_shift];
}

static void reach_humongous(narrow_ref ref) {
    __atomic_store_n(&region_of(ref_decode(ref))->is_reached, true, __ATOMIC_RELAXED);
}

static void note_reference(struct copier *self, narrow_ref *slot) {
    if (fate_of(*slot) == COPIER_UNMOVED)
        reach_humongous(*slot);
    if (fate_of(*slot) != COPIER_TRACKED)
        copier_remember(self, slot, COPY_BY_TABLE);
    else if (!region_is_young(region_of(slot)))
        remset_add(region_of(ref_decode(*slot)), slot);
}

static void note_failure(struct object *object) {
    __atomic_store_n(&region_of(object)->has_failed, true, __ATOMIC_RELAXED);
}

static struct region *new_destination(bool is_old) {
    struct region *region = is_old || survivors_left > 0 ? region_take(is_old ? REGION_OLD : REGION_SURVIVOR) : NULL;
    if (region != NULL) {
        survivors_left -= !is_old;
        *fate_of_region(region) = is_old ? COPIER_IGNORED : COPIER_SURVIVOR;
        destinations[is_old] = region;
    }
    return region;
}

static struct extent take_buffer(bool is_old, size_t min_bytes, size_t wanted_bytes) {
    struct extent taken = {NULL, NULL};
    pthread_mutex_lock(&regions_lock);
    if (takes_left > 0) {
        takes_left--;
        struct region *region = destinations[is_old];
        if (region == NULL || bump_space_free_bytes(&region->space) < min_bytes)
            region = new_destination(is_old);
        if (region != NULL)
            taken = bump_space_take(&region->space, min_bytes, wanted_bytes);
    }
    pthread_mutex_unlock(&regions_lock);
    return taken;
}

static void give_back_buffer(bool is_old, struct extent used, struct extent unused) {
    if (!bump_space_give_back(&region_of(used.start)->space, unused) && is_old)
        crossing_map_record(region_crossings, unused.start, extent_bytes(unused));
}

/* Returns the hull: the smallest extent that holds every region that is not ignored. */
static struct extent decide_fates(void) {
    struct extent hull = {gc_host->heap_base + gc_host->max_bytes, gc_host->heap_base};
    FOR_EACH_REGION (region) {
        enum copier_fate fate = region->is_candidate ? COPIER_TRACKED : COPIER_IGNORED;
        if (region_is_young(region)) {
            fate = COPIER_YOUNG;
            current->young_bytes += bump_space_used_bytes(&region->space);
        } else if (region_is_young_humongous(region)) {
            fate = COPIER_UNMOVED;
            region->is_reached = region->marked_top != NULL; /* The marker may have it on its list. */
        }
        *fate_of_region(region) = fate;
        if (fate != COPIER_IGNORED)
            hull = (struct extent){MIN(hull.start, region->space.start), region->space.end};
    }
    for (size_t i = 0; i < current->old_count; i++)
        *fate_of_region(current->old_regions[i]) = COPIER_OLD;
    return hull;
}

ALWAYS_INLINE uint64_t wanted_among(const narrow_ref *words, uint64_t mask, enum copier_fate least) {
    uint64_t wanted = 0;
    for (; mask != 0; mask &= mask - 1)
        wanted |= (uint64_t)(fate_of(words[__builtin_ctzll(mask)]) >= least) << __builtin_ctzll(mask);
    return wanted;
}

/* Until a region is scrubbed, its dead objects may point into regions that have been freed. */
static card_mask wanted_slots(const char *card, card_mask words) {
    const narrow_ref *first = (const narrow_ref *)card;
    const struct region *region = region_of(card);
    enum copier_fate least = remsets_is_common(card) ? COPIER_UNMOVED : COPIER_TRACKED; /* It enters no further set. */
    words = wanted_among(first, (uint64_t)words, least) |
            (card_mask)wanted_among(first + 64, (uint64_t)(words >> 64), least) << 64;
    if (region->kind != REGION_OLD)
        return words & card_slots_of(card, (struct object *)region->first->space.start);
    return crossing_map_slots(region_crossings, region_objects(region), card, words,
                              region->rebuild_top != NULL ? marking_is_live : NULL);
}

static void scan_cards(struct extent hull) {
    remsets_merge(current->old_regions, current->old_count);
    FOR_EACH_REGION (region)
        if (region->kind >= REGION_OLD && *fate_of_region(region) != COPIER_OLD)
            remembered_set_add_dirty(&copiers_remembered_set, region_objects(region));
    current->card_count = copiers_remembered_set.count;
    if (hull.start >= hull.end)
        copiers_remembered_set.count = 0;
    remembered_set_find_slots(&copiers_remembered_set,
                              &(struct old_generation){.slots = wanted_slots, .crossing_map = region_crossings}, hull);
}

static void visit_root(void *tracer, narrow_ref *slot) {
    if (fate_of(*slot) >= COPIER_YOUNG)
        copier_visit_root(copier_of(tracer), slot);
    else if (fate_of(*slot) == COPIER_UNMOVED)
        reach_humongous(*slot);
}

static struct object *survivor(void *tracer, struct object *object) {
    (void)tracer;
    enum copier_fate fate = fate_of(ref_encode(object));
    if (fate == COPIER_UNMOVED)
        return region_of(object)->is_reached ? object : NULL;
    if (fate < COPIER_YOUNG || (object->status & STATUS_SELF_FORWARDED))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void keep_alive(void *tracer, narrow_ref *slot) {
    if (fate_of(*slot) != COPIER_IGNORED)
        copier_visit(copier_of(tracer), slot);
}

static bool is_mature(void *tracer, struct object *object) {
    (void)tracer;
    return fate_of(ref_encode(object)) <= COPIER_TRACKED;
}

/* What stayed is old now, and what did not becomes fillers. The next pause finds out what the former points to. */
static void keep_failed_region(struct region *region) {
    struct extent objects = region_objects(region);
    char *kept_end = objects.start;
    region_reset(region, objects.end);
    for (char *next = objects.start; next < objects.end;) {
        struct object *object = (struct object *)next;
        next += object_bytes(object);
        if (!(object->status & STATUS_SELF_FORWARDED))
            continue;
        object->status &= ~STATUS_SELF_FORWARDED;
        region_fill(kept_end, (char *)object);
        crossing_map_record(region_crossings, object, object_bytes(object));
        cards_fill((struct extent){(char *)object, next}, CARD_DIRTY);
        kept_end = next;
    }
    bump_space_set_top(&region->space, kept_end);
    current->has_failed = true;
}

static void free_collection_set(void) {
    FOR_EACH_REGION (region) {
        enum copier_fate fate = *fate_of_region(region);
        if (region->has_failed) {
            keep_failed_region(region);
        } else if (fate >= COPIER_YOUNG || (fate == COPIER_UNMOVED && !region->is_reached)) {
            evacuation_humongous_count += fate == COPIER_UNMOVED;
            region_free(region);
        } else if (fate == COPIER_UNMOVED) {
            region->age++;
        }
    }
}

static void count_copies(void) {
    struct copy_totals totals = copiers_end();
    current->promoted_bytes = totals.promoted_bytes;
    current->survived_bytes = totals.survivor_bytes + totals.promoted_bytes;
    current->copied_bytes = totals.copied_bytes;
    memcpy(current->bytes_by_age, totals.bytes_by_age, sizeof totals.bytes_by_age);
}

static void choose_destinations(void) {
    const struct region *old = destinations[COPY_TO_OLD];
    if (old != NULL && (old->kind != REGION_OLD || old->is_candidate))
        destinations[COPY_TO_OLD] = NULL;
    destinations[COPY_TO_SURVIVOR] = NULL;
    survivors_left = current->survivor_limit;
    run_count++;
    takes_left = forces_failure && run_count % failure_interval == 0 ? run_count / failure_interval % 4 : SIZE_MAX;
}

void evacuation_prepare(void) {
    copiers_prepare();
}

void evacuation_run(struct evacuation *evacuation) {
    current = evacuation;
    bool is_mixed = current->old_count > 0;
    ASSERT(!is_mixed || !marking_is_active()); /* No old object moves while it may be marked. */
    gc_host->phase("Cards");
    choose_destinations();
    struct copier *leader = copiers_begin(&(struct copy_plan){
        .fates = fates,
        .fate_shift = fate_shift,
        .threshold = current->threshold,
        .survivor_bytes = current->survivor_limit * region_bytes,
        .crossing_map = region_crossings,
        .source = {.take = take_buffer, .give_back = give_back_buffer},
        .note_failure = note_failure,
        .note_reference = note_reference,
    });
    struct extent hull = decide_fates();
    uint64_t start_ns = gc_host->now_ns();
    scan_cards(hull);
    current->cards_ns = gc_host->now_ns() - start_ns;

    gc_host->phase("Roots");
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES | (is_mixed ? 0 : ROOTS_RECENT), visit_root, &leader->tracer);
    gc_host->phase("Copy");
    start_ns = gc_host->now_ns();
    copiers_copy_reachable();
    current->copy_ns = gc_host->now_ns() - start_ns;
    gc_host->phase("References");
    copiers_process_references(
        (struct liveness){.survivor = survivor, .keep_alive = keep_alive, .is_mature = is_mixed ? NULL : is_mature});

    gc_host->phase("Free Collection Set");
    count_copies();
    free_collection_set();
    ASSERT(region_counts[REGION_EDEN] == 0);
    evacuation_failure_count += current->has_failed;
}
