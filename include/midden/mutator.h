/* A thread as its collector sees it, and the allocation fast path that the VM runs inline.
 * Only the thread itself touches its mutator, unless the world is stopped. */
#ifndef MIDDEN_MUTATOR_H
#define MIDDEN_MUTATOR_H

#include <midden/object.h>

enum { CELL_MAX_BYTES = 256, CELL_CLASSES = CELL_MAX_BYTES / OBJECT_ALIGN_BYTES + 1 };

/* A collector fills the bump region, the cell lists, both, or neither; what it leaves empty goes to `allocate`. */
struct mutator {
    char *top, *limit;           /* the bump region: all zero, owned by this thread */
    uint64_t cell_bytes;         /* running total of the bytes taken from `cells` */
    uint64_t barrier_slow_paths; /* running total of barrier calls into the collector */
    void *collector_state;       /* the collector's own */
    /* cells[n] lists free cells for objects of 8 * n bytes. Each is a filler that is zero past its length, and its
     * hash field links to the next. */
    narrow_ref cells[CELL_CLASSES];
    /* During `allocate`: the object's class, and what `claim_site` answered for its site, or 0. */
    uint32_t class_index, site_tag;
    uint8_t barrier_flags; /* the collector's own, for a `struct barrier_test` */
};

/* Returns memory that is zero past the header, or NULL. The caller writes the header before the next safepoint. */
ALWAYS_INLINE struct object *mutator_try_allocate(struct mutator *mutator, size_t size_bytes) {
    char *top = mutator->top;
    if (LIKELY(size_bytes <= (size_t)(mutator->limit - top))) {
        mutator->top = top + size_bytes;
        if (top == NULL)
            __builtin_unreachable();
        return (struct object *)top;
    }
    if (size_bytes > CELL_MAX_BYTES)
        return NULL;
    narrow_ref *list = &mutator->cells[size_bytes / OBJECT_ALIGN_BYTES];
    struct object *cell = ref_decode(*list);
    if (cell == NULL)
        return NULL;
    *list = cell->hash;
    mutator->cell_bytes += size_bytes;
    if (size_bytes > sizeof *cell)
        array_set_length(cell, 0);
    return cell;
}

#endif
