/* Generational Immix (Blackburn and McKinley, PLDI 2008): `appel`'s young generation over `immix`'s space.
 *
 *     | old generation: blocks of lines      | Eden                 | survivor | survivor |
 *
 * Mutators bump-allocate in Eden, and the write barrier dirties a card at each store of a reference. A young collection
 * copies what the roots and the dirty cards lead to, and promotes into the old generation's holes, the runs of free
 * lines. When those run short, a full collection traces the whole heap and frees the lines that hold nothing live. It
 * moves an old object only to empty a fragmented block, where `appel` slides them all.
 *
 * Invariants, between collections: every old object has its mark bit, and every old slot that points to a young object
 * is on a dirty card.
 *
 * Read on in common/generations/scavenger.c for a young collection, and common/tracing/immix_trace.c for a full one. */
#include "common/immix_old.h"
#include "common/worklist.h"

static bool will_collect_fully(const struct collection_request *request) {
    return request->effort != EFFORT_ORDINARY || !young_can_hold(request->needed_bytes) ||
           !young_can_collect(immix_free_bytes());
}

/* The trace marks young objects where they are, as the old generation has no room for them until it has been swept.
 * A young collection then empties Eden. If the old generation cannot take them even so, they are slid together in
 * Eden instead, so that the whole heap can fill with live objects. */
static void collect_both_generations(bool promotion_failed) {
    bool is_overfull = promotion_failed || young_holds_overflow();
    if (is_overfull)
        immix_old_compact_young();
    immix_trace_and_sweep(immix_guess_candidates());
    if (is_overfull) /* The holes may be too small for what waits to be promoted. */
        immix_defragment_for(LARGE_BYTES);
    if (is_overfull && !young_can_collect(immix_free_bytes() + (size_t)(immix.end - immix.limit)))
        return;
    if (!young_collect()) {
        immix_old_compact_young();
        immix_trace_and_sweep(immix_guess_candidates());
    }
}

static void collect_fully(size_t needed_bytes, bool promotion_failed) {
    size_t old_capacity_bytes = immix_old_begin_collection();
    collect_both_generations(promotion_failed);
    gc_host->phase("Resize");
    generational_resize(old_capacity_bytes, needed_bytes, needed_bytes == 0);
    /* An object that starts old needs its room in one piece. */
    size_t old_needed_bytes = young_should_pretenure(needed_bytes) || young_holds_overflow() ? needed_bytes : 0;
    immix_grow_for(old_needed_bytes);
    immix_defragment_for(old_needed_bytes);
    if (!immix_can_allocate(old_needed_bytes))
        young_follow_old(0, 0, needed_bytes); /* Eden may have to take it after all. */
    immix_end_collection();
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    bool tries_young = !will_collect_fully(request);
    if (tries_young && young_collect()) {
        generational_report_young(report);
        return;
    }
    if (tries_young)
        report->cause = "Promotion Failed";
    collect_fully(request->needed_bytes, tries_young);
    generational_report_full(report);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "genimmix",
    .summary = "generational: a copied young generation over Immix's blocks and lines",
    .flag_tables = (const struct flag *const[]){young_flags, tenuring_flags, immix_defrag_flags, immix_flags,
                                                sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){YOUNG_COUNTER, IMMIX_COUNTERS, WORKLIST_COUNTER, {NULL}},
    .events = (const struct event_type[]){AGES_EVENT, IMMIX_EVENT, {NULL}},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "GenImmix Young", [MANAGER_FULL] = "GenImmix Full", NULL},
    .moves_objects = true,
    .initialize = immix_old_initialize,
    .detach = bump_buffer_retire,
    .allocate = generational_allocate,
    .collect = collect,
    .will_collect_fully = will_collect_fully,
    .spaces = generational_spaces,
    .walk = generational_walk,
    .verify = generational_verify,
    .check_edge = young_check_edge,
};
