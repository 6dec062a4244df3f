/* The steps that the files of the free-list space share. The caller holds the space's lock, or the world is stopped. */
#ifndef COMMON_SPACES_HOLES_H
#define COMMON_SPACES_HOLES_H

#include "common/free_list.h"

enum { HOLE_MIN_BYTES = 16 }; /* a lone word is not indexed, and waits for its neighbours to die */

#define NO_HOLE ((struct extent){NULL, NULL})

ALWAYS_INLINE size_t hole_page_bytes(struct extent hole) {
    return extent_bytes(hole) < PAGE_BYTES ? 0 : extent_bytes(heap_pages_between(hole.start, hole.end));
}

ALWAYS_INLINE size_t hole_tiny_bytes(struct extent hole) {
    return extent_bytes(hole) < FREE_LIST_ROOMY_BYTES ? extent_bytes(hole) : 0;
}

ALWAYS_INLINE void holes_add(struct free_list *space, struct extent hole) {
    if (hole.end - hole.start < HOLE_MIN_BYTES)
        return;
    space->indexed_page_bytes += hole_page_bytes(hole);
    space->indexed_tiny_bytes += hole_tiny_bytes(hole);
    if (!space->fit->add(space->index, (struct hole){(uintptr_t)hole.start, extent_bytes(hole)}))
        gc_host->fatal("the free list could not get native memory for another hole");
}

/* Takes the fit policy's choice out of the index, whole; or NO_HOLE. */
ALWAYS_INLINE struct extent holes_remove(struct free_list *space, size_t size_bytes) {
    struct hole chosen = space->fit->take(space->index, size_bytes);
    if (chosen.size_bytes == 0)
        return NO_HOLE;
    struct extent hole = {(char *)chosen.start, (char *)chosen.start + chosen.size_bytes};
    space->indexed_page_bytes -= hole_page_bytes(hole);
    space->indexed_tiny_bytes -= hole_tiny_bytes(hole);
    return hole;
}

/* The same, sweeping as far as it must, and keeping to the rules in free_list.h that protect the free pages. */
struct extent holes_find(struct free_list *space, size_t size_bytes);

/* Takes up to `size_bytes` from the start of a hole that is out of the index, and puts the rest back. */
struct extent holes_split(struct free_list *space, struct extent hole, size_t size_bytes);

/* What is left of a hole is likely to be taken next. If it is in the cache by then, zeroing it need not wait. */
ALWAYS_INLINE void holes_prefetch_rest(struct extent hole, struct extent taken) {
    size_t size_bytes = MIN(MIN(extent_bytes(taken), PAGE_BYTES), (size_t)(hole.end - taken.end));
    for (size_t offset = 0; offset < size_bytes; offset += CACHE_LINE_BYTES)
        prefetch_exclusive(taken.end + offset);
}

/* Empties the index, and starts the sweep again. */
void holes_forget(struct free_list *space);

/* The whole pages that a large object could have, if the space grew as far as it may. */
ALWAYS_INLINE size_t holes_free_page_bytes(const struct free_list *space) {
    return space->indexed_page_bytes + space->large.spare_bytes + free_list_max_bytes(space) -
           free_list_capacity_bytes(space);
}

/* Commits more pages for holes: first those that were given to the system, then those above the limit. */
bool holes_commit(struct free_list *space, size_t size_bytes);

#endif
