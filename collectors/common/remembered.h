/* The old slots that point into the young generation, found from the dirty cards at the start of a young collection.
 * They are all found before anything is promoted. So the old generation is parsed only while it stands still, and no
 * card is cleaned after a promotion has dirtied it. */
#ifndef COMMON_REMEMBERED_H
#define COMMON_REMEMBERED_H

#include "common/old_generation.h"
#include "common/team.h"

enum { REMEMBERED_BATCH_CARDS = 64 };

/* Setting `count` to 0 empties it. */
struct remembered_set {
    uint32_t *cards;  /* indices */
    card_mask *slots; /* for each of those */
    size_t count, cursor;
};

void remembered_set_initialize(struct remembered_set *set);

/* Adds the extent's dirty cards, and cleans them. */
void remembered_set_add_dirty(struct remembered_set *set, struct extent extent);

/* Once all are added: finds their slots that point into `young`. Uses the team if there are many. */
void remembered_set_find_slots(struct remembered_set *set, const struct old_generation *old, struct extent young);

/* From any worker: visits the slots of the next few cards. False if all have been taken. */
ALWAYS_INLINE bool remembered_set_scan_batch(struct remembered_set *set, slot_visitor *visit, void *context) {
    size_t i, end;
    if (!team_claim(&set->cursor, set->count, REMEMBERED_BATCH_CARDS, &i, &end))
        return false;
    for (; i < end; i++) {
        narrow_ref *words = (narrow_ref *)card_start(set->cards[i]);
        layout_scan_mask(words, (uint64_t)set->slots[i], visit, context);
        layout_scan_mask(words + 64, (uint64_t)(set->slots[i] >> 64), visit, context);
    }
    return true;
}

#endif
