/* An old generation, as the young one and common/generational.h see it. Fill the table by name. */
#ifndef COMMON_OLD_GENERATION_H
#define COMMON_OLD_GENERATION_H

#include "common/cards.h"
#include "common/compactor.h"

struct sizer;

struct old_generation {
    /* For young collections. Workers may call `slots`, `take` and `retire` at once. */

    /* The committed memory that may hold objects. */
    struct extent (*in_use)(void);
    /* Which of a card's `candidates` are slots of objects. All calls come before the first promotion.
     * See `card_slots_of` and `crossing_map_slots`. */
    card_mask (*slots)(const char *card, card_mask candidates);
    /* Memory to promote into: `min_bytes` or more, at best `wanted_bytes`; or none. It need not be zero. */
    struct extent (*take)(size_t min_bytes, size_t wanted_bytes);
    /* Ends the use of what `take` gave: objects end to end, and then the rest. Either part may be empty. */
    void (*retire)(struct extent promoted, struct extent unused);
    /* Optional, on a mutator's thread: about this much will be promoted soon. */
    void (*prepare)(size_t size_bytes);
    narrow_ref *crossing_map; /* optional: promoted objects are recorded in it */
    /* Optional: the workers have stopped, and retired all that they took. */
    void (*finish)(void);

    /* For common/generational.h only. */

    /* On a mutator's thread: an object that starts old, or NULL. */
    struct object *(*allocate)(size_t size_bytes);
    /* In a pause: the memory to compact and to compact into, whose size is the generation's capacity. */
    struct compaction_range (*range)(void);
    /* After a compaction: objects now lie end to end up to `top`, and the rest is free. */
    void (*set_top)(char *top);
    /* In a pause: changes the capacity, as far as it can. */
    void (*resize)(size_t capacity_bytes);
    struct sizer *sizer;
    unsigned spare_promotions; /* resizing leaves room for what this many young collections are expected to promote */
    /* Its share of the collector's functions of the same names. */
    struct space_usage (*usage)(void);
    void (*walk)(extent_visitor *visit, void *context);
    void (*verify)(void);
};

#endif
