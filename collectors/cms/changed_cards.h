/* The cards of the old generation whose objects marking must scan again, because a mutator has stored into them.
 *
 * The barrier records that in the card table. But young collections use the same table, and clean it. So before each
 * one, the dirty cards are copied to a second table, the mod-union table: the union of the cards that were modified
 * between all the young collections of this cycle (Printezis and Detlefs).
 *
 * A card has changed if it is CARD_DIRTY in either table. The tables are read eight cards at a time. */
#ifndef CMS_CHANGED_CARDS_H
#define CMS_CHANGED_CARDS_H

#include "common/bitmap.h"
#include "common/cards.h"

enum { CHANGED_CARDS_BATCH_BYTES = 128 * KB };

void changed_cards_initialize(void);

bool changed_cards_contain(const void *address);

/* From any worker of a young collection. */
void changed_cards_add(struct extent extent);

/* Before a young collection, moves the dirty cards to the mod-union table. After it, disregards those that it dirtied
 * itself: they lead only to young objects. */
void changed_cards_before_young(struct extent old);
void changed_cards_after_young(struct extent old);

/* Calls `rescan` for each changed card of at most one batch, having first made it unchanged. Returns how many.
 * `marks` and `crossing_map` are what `rescan` will read, and are fetched ahead. */
size_t changed_cards_take(struct extent batch, void (*rescan)(const char *card), struct bitmap marks,
                          const narrow_ref *crossing_map);

#endif
