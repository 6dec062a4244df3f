/* The heap as equal regions. Each is a bump space that is committed, filled and freed on its own. An object of half a
 * region or more is humongous: it gets adjacent regions to itself, and only a full collection moves it.
 *
 * The mutators fill one region at a time, and evacuation fills another. Some free regions, the evacuation reserve, are
 * kept from the mutators, so that there is room to copy into when the heap is nearly full. */
#ifndef SHENANDOAH_REGIONS_H
#define SHENANDOAH_REGIONS_H

#include "common/bump_space.h"

enum region_kind {
    REGION_ABSENT, /* not committed */
    REGION_FREE,
    REGION_REGULAR,
    REGION_HUMONGOUS, /* starts with such an object */
    REGION_CONTINUED, /* holds more of it */
};

struct region {
    struct bump_space space;
    _Atomic enum region_kind kind;
    _Atomic int pin_count; /* JNI critical regions that are open on its objects */

    /* The rest is the cycle's, and is written in pauses or by the background thread. Both tops are the region's start
     * if it was free at the time. */
    char *marked_top; /* its top when marking began (TAMS). The marks say what is live below it; above it, all is. */
    char *final_top;  /* its top when evacuation began. What the mutators put above it holds no stale reference. */
    size_t marked_bytes;
    _Atomic size_t garbage_bytes; /* if it is in the collection set */
    bool has_failed;              /* evacuation has left objects in it */
};

#pragma GCC visibility push(hidden)
extern const struct flag regions_flags[];
extern struct region *regions, *regions_by_address; /* the same table; the second is biased */
extern struct region *_Atomic regions_end;          /* all from here on are absent */
extern size_t region_bytes;
extern unsigned region_shift;
#pragma GCC visibility pop

#define FOR_EACH_REGION(region) for (struct region *region = regions, *end_ = regions_end; region < end_; region++)

ALWAYS_INLINE struct region *region_of(const void *address) {
    return &regions_by_address[(uintptr_t)address >> region_shift];
}

ALWAYS_INLINE bool size_is_humongous(size_t size_bytes) {
    return size_bytes >= region_bytes / 2;
}

ALWAYS_INLINE size_t regions_to_hold(size_t size_bytes) {
    return (size_bytes + region_bytes - 1) >> region_shift;
}

/* Every function may be called from any thread. */
void regions_initialize(void);
size_t regions_max(void);
size_t regions_available(void); /* free or absent */

/* Commits the lowest absent regions, or gives back the highest free ones, until `count` are committed if it can.
 * Returns how many are. */
size_t regions_resize(size_t count);

/* Replaces the region that `*current` points to by an empty one, unless another thread has replaced `full` already.
 * False if that would leave fewer than `spared_count` available. */
bool regions_replace(struct region *_Atomic *current, const struct region *full, size_t spared_count);

/* A humongous object, zeroed, or NULL. */
struct object *regions_allocate_humongous(size_t size_bytes, size_t spared_count);

/* No thread can reach the region's objects. A humongous object's regions are freed together. */
void region_free(struct region *region);

/* In a pause: marks the heap and slides it together. Returns the last region that is partly filled, or NULL. */
struct region *regions_compact(void);

/* The collector's functions of the same names. */
size_t regions_spaces(struct space_usage usage[SPACES_MAX]);
void regions_walk(extent_visitor *visit, void *context);
void regions_verify(void);

#endif
