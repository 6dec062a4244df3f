/* The heap as equal regions. Each is a bump space, and is committed, given a role and freed on its own.
 *
 *     | O | O | H | h | O |   |   |   | S | E | E | E | . . . not committed . . . |
 *
 * Old and humongous regions are taken from the bottom and young ones from the top, so that free ones lie together.
 * Regions are taken under `regions_lock`. They are freed, and change their role, only in a pause. */
#ifndef G1_REGIONS_H
#define G1_REGIONS_H

#include "common/array.h"
#include "common/bump_space.h"
#include "common/cards.h"

#include <pthread.h>

enum region_kind {
    REGION_ABSENT, /* not committed */
    REGION_FREE,
    REGION_EDEN,
    REGION_SURVIVOR,
    REGION_OLD,
    REGION_HUMONGOUS, /* starts with an object of half a region or more, and holds no other */
    REGION_CONTINUED, /* holds more of that object */
    REGION_KINDS,
};

/* The cards of young regions are never clean, so the barrier skips stores into young objects. */
enum { CARD_YOUNG = 2 };

struct card_set {
    ARRAY(uint32_t) indices;
    pthread_mutex_t lock; /* between the workers that add to it */
    size_t sorted_count;  /* how many there were when -XX:+VerifyGC last sorted them */
};

struct region {
    struct bump_space space;
    _Atomic enum region_kind kind; /* `regions_spaces` reads it at any time */
    struct region *first;          /* of a humongous object's regions */
    unsigned age;                  /* the pauses that its humongous object has survived */
    bool is_reached, has_failed;   /* by the evacuation in progress; workers set them, relaxed */

    /* Its top when marking started (G1's TAMS). Below it the marks say what is live, and above it everything is. It is
     * NULL from when the rebuild has scrubbed the region (see rebuild.h) until the next cycle. */
    char *marked_top;
    size_t marked_bytes;
    char *rebuild_top; /* its top at the remark, until it is scrubbed */

    bool is_candidate;      /* for a mixed collection; only candidates have a remembered set */
    size_t live_bytes;      /* at the last remark */
    struct card_set remset; /* cards that may point into it */
};

#pragma GCC visibility push(hidden)
extern const struct flag regions_flags[];
extern struct region *regions;
extern struct region *_Atomic regions_end; /* all from here on are absent */
extern _Atomic size_t region_counts[REGION_KINDS];
extern size_t region_bytes;
extern unsigned region_shift;
extern pthread_mutex_t regions_lock;
extern narrow_ref *region_crossings; /* covers the old regions */
#pragma GCC visibility pop

#define FOR_EACH_REGION(region) for (struct region *region = regions, *end_ = regions_end; region < end_; region++)

ALWAYS_INLINE struct region *region_of(const void *address) {
    return &regions[((uintptr_t)address - (uintptr_t)gc_host->heap_base) >> region_shift];
}

ALWAYS_INLINE bool region_is_young(const struct region *region) {
    return region->kind == REGION_EDEN || region->kind == REGION_SURVIVOR;
}

/* In a pause. An array without references is freed in place by the first pause that does not reach it, until it is as
 * old as any young object gets. */
ALWAYS_INLINE bool region_is_young_humongous(const struct region *region) {
    return region->kind == REGION_HUMONGOUS && region->age < STATUS_AGE_MAX &&
           (object_layout((struct object *)region->space.start)->traits & (LAYOUT_ARRAY | LAYOUT_REF_ARRAY)) ==
               LAYOUT_ARRAY;
}

ALWAYS_INLINE struct extent region_objects(const struct region *region) {
    return (struct extent){region->space.start, region->space.top};
}

ALWAYS_INLINE bool size_is_humongous(size_t size_bytes) {
    return size_bytes >= region_bytes / 2;
}

ALWAYS_INLINE size_t regions_to_hold(size_t size_bytes) {
    return (size_bytes + region_bytes - 1) >> region_shift;
}

void regions_initialize(void);

size_t regions_committed(void);
size_t regions_available(void); /* free or absent */

/* Commits the lowest absent regions, or gives back the highest free ones, until `count` are committed if it can. */
void regions_resize(size_t count);

/* These grow the heap if they must, and return NULL if it cannot. The second gives the first of its regions. */
struct region *region_take(enum region_kind kind);
struct region *regions_take_humongous(size_t count);

/* Makes committed regions those of one humongous object. */
void regions_join(struct region *first, size_t count);

/* Has the system back the free regions that will be taken next. From any thread. */
void regions_prefault(size_t young_count, size_t old_count);

/* In a pause. The region's objects end at `top` and are old, or it is free if there are none. Its cards are cleaned,
 * and it forgets its marks and its remembered set. */
void region_reset(struct region *region, char *top);

/* In a pause. Frees a humongous object's regions together. */
void region_free(struct region *region);

/* Turns dead objects of an old region into one filler. The extent may be empty. */
void region_fill(char *start, char *end);

/* For `pause_report.collected_spaces`, in the order of `regions_spaces`. */
enum { REGIONS_YOUNG_SPACES = 1 << 0 | 1 << 1, REGIONS_OLD_SPACE = 1 << 2 };

/* The collector's functions of the same names. */
size_t regions_spaces(struct space_usage usage[SPACES_MAX]);
void regions_walk(extent_visitor *visit, void *context);
void regions_verify(void);

#endif
