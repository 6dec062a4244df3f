/* Generational collection on one thread (Appel; Ungar; GC Handbook, chapter 9), in the shape of HotSpot's Serial.
 *
 *     | old generation             | Eden                 | survivor | survivor |
 *
 * Mutators bump-allocate in Eden. An object starts old only if it is larger than Eden, or than
 * -XX:PretenureSizeThreshold. When Eden is full, a young collection copies out the few objects that are still live. It
 * does not trace the old generation, so the write barrier dirties a card, 512 bytes of the heap, at each store of a
 * reference, and the old slots on dirty cards count as roots. When the old generation is too full to promote into, a
 * full collection marks and compacts the whole heap, as `markcompact` does.
 *
 * Unlike the Handbook's Appel-style nursery, Eden does not take whatever the old generation leaves free. It is sized by
 * -XX:NewRatio or -Xmn and the sizing policy, and has Ungar's two survivor spaces, in which objects age.
 *
 * Invariants, between collections: one survivor space is empty, and every old slot that points to a young object is on
 * a dirty card.
 *
 * Read on in common/generations/scavenger.c, which finds the roots, and common/copier.h, which copies an object. */
#include "common/generational.h"
#include "common/worklist.h"
#include "policies/policies.h"

/* A minor collection. False if the old generation had no room for an object that had to be promoted. */
static bool collect_young(void) {
    /* Tospace is the empty survivor space. Fromspace is Eden and the other survivor space. */
    struct scavenge scavenge = young_begin_collection();
    /* Copies the young objects that the roots and the dirty cards lead to: into tospace, or to the top of the old
     * generation if they have reached the tenuring threshold or tospace is full. */
    scavenger_run(&scavenge);
    if (scavenge.has_failed) {
        young_keep_fromspace(); /* What found no room is still there. */
        return false;
    }
    young_flip(&scavenge); /* Only garbage is left in fromspace: it is freed whole, and the survivor spaces swap. */
    return true;
}

static void collect(const struct collection_request *request, struct pause_report *report) {
    /* Not for System.gc(), nor if the old generation has less room than recent minor collections have promoted. */
    bool tries_young = generational_young_may_do(request);
    if (tries_young && collect_young()) {
        generational_report_young(report);
        return;
    }
    if (tries_young)
        report->cause = "Promotion Failed";
    /* A major collection: marks the whole heap, and slides the live objects, young ones too, to the start of the old
     * generation. Any that do not fit there stay young. */
    generational_collect_fully(request->needed_bytes, report);
}

struct collector midden_collector = {
    .abi_version = MIDDEN_ABI_VERSION,
    .name = "appel",
    .summary = "generational: a copied young generation over a compacted old one",
    .flag_tables = (const struct flag *const[]){young_flags, tenuring_flags, sizing_flags, worklist_flags, NULL},
    .counters = (const struct counter[]){YOUNG_COUNTER, WORKLIST_COUNTER, {NULL}},
    .events = (const struct event_type[]){AGES_EVENT, {NULL}},
    .managers = (const char *const[]){[MANAGER_YOUNG] = "Appel Young", [MANAGER_FULL] = "Appel Full", NULL},
    .moves_objects = true,
    .initialize = generational_initialize, /* lays out the spaces, and asks for the card-marking barrier */
    .detach = bump_buffer_retire,
    .allocate = generational_allocate,
    .collect = collect,
    .will_collect_fully = generational_will_collect_fully,
    .spaces = generational_spaces,
    .walk = generational_walk,
    .verify = generational_verify,
    .check_edge = young_check_edge,
};
