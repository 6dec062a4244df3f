/* A young collection over a young generation that is one range of addresses. `scavenger_run`, at the end, orders the
 * phases; common/copier.h has the step that copies one object. */
#include "common/scavenger.h"

#include "common/assertions.h"
#include "common/copier.h"

#include <string.h>

static struct scavenge *current;
static size_t taken_from_old_bytes; /* counted only while a failure is being forced; relaxed, as it publishes nothing */

/* Relaxed: it is read after the team's run. */
static void note_failure(struct object *object) {
    (void)object;
    __atomic_store_n(&current->has_failed, true, __ATOMIC_RELAXED);
}

static struct extent take_buffer(bool is_old, size_t min_bytes, size_t wanted_bytes) {
    if (!is_old)
        return bump_space_take(current->tospace, min_bytes, wanted_bytes);
    if (current->promotion_limit_bytes == SIZE_MAX)
        return current->old->take(min_bytes, wanted_bytes);
    if (__atomic_add_fetch(&taken_from_old_bytes, min_bytes, __ATOMIC_RELAXED) > current->promotion_limit_bytes)
        return (struct extent){NULL, NULL};
    return current->old->take(min_bytes, min_bytes);
}

static void give_back_buffer(bool is_old, struct extent used, struct extent unused) {
    if (is_old)
        current->old->retire(used, unused);
    else
        bump_space_give_back(current->tospace, unused);
}

static bool is_young(void *tracer, narrow_ref ref) {
    return copier_fate(copier_of(tracer), ref, 0) == COPIER_YOUNG;
}

static void visit_root(void *tracer, narrow_ref *slot) {
    if (is_young(tracer, *slot))
        copier_visit_root(copier_of(tracer), slot);
}

/* The next three answer the VM's questions about weak references: see `struct liveness`. */
static bool is_mature(void *tracer, struct object *object) {
    return !is_young(tracer, ref_encode(object));
}

static struct object *survivor(void *tracer, struct object *object) {
    if (is_mature(tracer, object) || bump_space_contains(current->tospace, object) ||
        (object->status & STATUS_SELF_FORWARDED))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void keep_alive(void *tracer, narrow_ref *slot) {
    if (bump_space_contains(current->tospace, ref_decode(*slot)))
        copier_remember(copier_of(tracer), slot, 0);
    else if (is_young(tracer, *slot))
        copier_visit(copier_of(tracer), slot);
}

void scavenger_prepare(void) {
    copiers_prepare();
}

void scavenger_run(struct scavenge *scavenge) {
    ASSERT(bump_space_used_bytes(scavenge->tospace) == 0);
    current = scavenge;
    taken_from_old_bytes = 0;
    struct copier *leader = copiers_begin(&(struct copy_plan){
        .young_first = ref_encode((struct object *)scavenge->young.start),
        .young_count = extent_bytes(scavenge->young) / OBJECT_ALIGN_BYTES,
        .threshold = scavenge->threshold,
        .survivor_bytes = bump_space_capacity_bytes(scavenge->tospace),
        .crossing_map = scavenge->old->crossing_map,
        .source = {.take = take_buffer, .give_back = give_back_buffer},
        .note_failure = note_failure,
    });

    /* Old objects are not traced. Their slots that point to young ones, all on dirty cards, count as roots.
     * They are listed first, as this pause's remembered set, and the cards are cleaned. */
    gc_host->phase("Cards");
    remembered_set_add_dirty(&copiers_remembered_set, scavenge->old->in_use());
    remembered_set_find_slots(&copiers_remembered_set, scavenge->old, scavenge->young);
    gc_host->phase("Roots");
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES | ROOTS_RECENT, visit_root, &leader->tracer);
    gc_host->phase("Copy");
    copiers_copy_reachable();
    gc_host->phase("References");
    copiers_process_references(
        (struct liveness){.survivor = survivor, .keep_alive = keep_alive, .is_mature = is_mature});

    struct copy_totals totals = copiers_end();
    ASSERT(totals.survivor_bytes <= bump_space_used_bytes(scavenge->tospace));
    scavenge->promoted_bytes = totals.promoted_bytes;
    memcpy(scavenge->bytes_by_age, totals.bytes_by_age, sizeof totals.bytes_by_age);
    if (scavenge->old->finish != NULL)
        scavenge->old->finish();
}
