/* The copying loop over a young generation that is one range of addresses, with a card table. */
#include "common/scavenger.h"

struct copier_scope {
    narrow_ref young_first, young_count; /* the young generation, as a range of references */
    narrow_ref *crossing_map;
};

#include "common/copier.h"

static struct scavenge *current;
static size_t taken_from_old_bytes;

ALWAYS_INLINE bool is_wanted(const struct copier *self, narrow_ref ref) {
    return ref - self->scope.young_first < self->scope.young_count;
}

ALWAYS_INLINE bool pass_over(struct copier *self, narrow_ref *slot, narrow_ref ref) {
    (void)self, (void)slot, (void)ref;
    return false;
}

ALWAYS_INLINE bool is_tenured(const struct copier *self, const struct object *object) {
    (void)self, (void)object;
    return false;
}

ALWAYS_INLINE void remember_survivor(struct copier *self, narrow_ref *slot) {
    if (!is_wanted(self, ref_encode((struct object *)slot)))
        card_table_dirty(&card_table, slot);
}

ALWAYS_INLINE void remember(struct copier *self, narrow_ref *slot, narrow_ref value) {
    if (is_wanted(self, value))
        remember_survivor(self, slot);
}

ALWAYS_INLINE void note_promotion(struct copier *self, const struct object *object, struct object *copy,
                                  size_t size_bytes) {
    (void)object;
    if (self->scope.crossing_map != NULL)
        crossing_map_record(self->scope.crossing_map, copy, size_bytes);
}

/* Relaxed: it is read after the team's run. */
static void note_failure(struct object *object) {
    (void)object;
    __atomic_store_n(&current->has_failed, true, __ATOMIC_RELAXED);
}

static struct extent take(enum buffer_kind kind, size_t min_bytes, size_t wanted_bytes) {
    if (!(kind & TO_OLD))
        return bump_space_take(current->tospace, min_bytes, wanted_bytes);
    if (current->promotion_limit_bytes == SIZE_MAX)
        return current->old->take(min_bytes, wanted_bytes);
    if (__atomic_add_fetch(&taken_from_old_bytes, min_bytes, __ATOMIC_RELAXED) > current->promotion_limit_bytes)
        return (struct extent){NULL, NULL};
    return current->old->take(min_bytes, min_bytes);
}

static void give_back(enum buffer_kind kind, struct extent used, struct extent unused) {
    if (kind & TO_OLD)
        current->old->retire(used, unused);
    else
        bump_space_give_back(current->tospace, unused);
}

static void process_root(void *tracer, narrow_ref *slot) {
    if (is_wanted(copier_of(tracer), *slot))
        *slot = evacuate(copier_of(tracer), *slot);
}

static bool is_mature(void *tracer, struct object *object) {
    return !is_wanted(copier_of(tracer), ref_encode(object));
}

static struct object *survivor(void *tracer, struct object *object) {
    if (is_mature(tracer, object) || bump_space_contains(current->tospace, object) ||
        (object->status & STATUS_SELF_FORWARDED))
        return object;
    return object_is_forwarded(object) ? object_forwardee(object) : NULL;
}

static void keep_alive(void *tracer, narrow_ref *slot) {
    if (!bump_space_contains(current->tospace, ref_decode(*slot)))
        process_root(tracer, slot);
    remember(copier_of(tracer), slot, *slot);
}

void scavenger_prepare(void) {
    copiers_prepare();
}

void scavenger_run(struct scavenge *scavenge) {
    current = scavenge;
    taken_from_old_bytes = 0;
    struct copier_scope scope = {ref_encode((struct object *)scavenge->young.start),
                                 extent_bytes(scavenge->young) / OBJECT_ALIGN_BYTES, scavenge->old->crossing_map};
    struct copier *leader = copiers_begin(scope, scavenge->threshold, bump_space_capacity_bytes(scavenge->tospace));
    gc_host->phase("Cards");
    remembered_set_add_dirty(&remembered, scavenge->old->in_use());
    remembered_set_find_slots(&remembered, scavenge->old, scavenge->young);
    gc_host->phase("Roots");
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES | ROOTS_RECENT, process_root, &leader->tracer);
    gc_host->phase("Copy");
    copy_reachable(leader);
    gc_host->phase("References");
    copiers_process_references((struct liveness){NULL, survivor, keep_alive, .is_mature = is_mature});
    scavenge->promoted_bytes = copiers_end(scavenge->bytes_by_age);
    gc_host->work->promoted_bytes += scavenge->promoted_bytes;
    if (scavenge->old->finish != NULL)
        scavenge->old->finish();
}
