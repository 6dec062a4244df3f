/* Taking memory for many objects under one lock of the free list: a thread's cells, or a promotion buffer. Each piece
 * comes from the same two steps as a single object does, `holes_find` and `holes_split`. */
#include "common/spaces/holes.h"

enum { SCARCE_DIVISOR = 8 };

/* Free pages are scarce when they are down to this share of the free memory. */
static size_t scarce_page_bytes(const struct free_list *space) {
    return (free_list_max_bytes(space) - space->used_bytes) / SCARCE_DIVISOR;
}

/* A buffer is filled with whatever comes, which is mostly small objects. So while free pages are scarce it must be made
 * of smaller holes, although that is slower. Pages that the sweep has yet to find do not count. */
static bool must_keep_whole(const struct free_list *space, struct extent hole) {
    size_t page_bytes = hole_page_bytes(hole);
    return page_bytes != 0 && holes_free_page_bytes(space) + page_bytes < scarce_page_bytes(space);
}

size_t free_list_last_resort_bytes(struct free_list *space) {
    pthread_mutex_lock(&space->lock);
    size_t size_bytes = space->indexed_tiny_bytes + MIN(space->indexed_page_bytes, scarce_page_bytes(space));
    pthread_mutex_unlock(&space->lock);
    return size_bytes;
}

static struct extent take_roomy_hole(struct free_list *space) {
    struct extent hole = holes_remove(space, FREE_LIST_ROOMY_BYTES);
    if (!must_keep_whole(space, hole))
        return hole;
    holes_add(space, hole);
    return NO_HOLE;
}

struct extent free_list_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes) {
    pthread_mutex_lock(&space->lock);
    struct extent hole = NO_HOLE;
    if (min_bytes < FREE_LIST_ROOMY_BYTES && wanted_bytes >= FREE_LIST_ROOMY_BYTES)
        hole = take_roomy_hole(space);
    if (hole.start == NULL)
        hole = holes_find(space, min_bytes);
    struct extent taken = holes_split(space, hole, must_keep_whole(space, hole) ? min_bytes : wanted_bytes);
    pthread_mutex_unlock(&space->lock);
    return taken;
}

size_t free_list_take_holes(struct free_list *space, size_t min_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces) {
    size_t count = 0;
    pthread_mutex_lock(&space->lock);
    for (struct extent hole;
         count < max_pieces && wanted_bytes >= min_bytes && (hole = holes_remove(space, min_bytes)).start != NULL;) {
        if (extent_bytes(hole) > 2 * FREE_LIST_LARGE_BYTES || must_keep_whole(space, hole)) {
            holes_add(space, hole);
            break;
        }
        pieces[count] = holes_split(space, hole, wanted_bytes);
        wanted_bytes -= extent_bytes(pieces[count++]);
    }
    pthread_mutex_unlock(&space->lock);
    return count;
}

static size_t whole_cells_bytes(size_t size_bytes, size_t cell_bytes) {
    return size_bytes - (uint32_t)size_bytes % (uint32_t)cell_bytes;
}

/* Cells to the end of one page, so that a page is a block of one size class (GC Handbook, 7.4). Objects of a size tend
 * to die together, and their pages are then wholly free. What is too small for a cell is left until the next sweep, or
 * an object of another size would take it. */
static struct extent take_block(struct free_list *space, struct extent hole, size_t cell_bytes) {
    if ((size_t)(heap_pages_round_up(hole.start) - hole.start) < cell_bytes)
        hole.start = heap_pages_round_up(hole.start);
    char *block_end = heap_pages_round_down(hole.start) + PAGE_BYTES;
    holes_add(space, (struct extent){block_end, hole.end});
    holes_prefetch_rest(hole, (struct extent){hole.start, block_end});
    size_t size_bytes = whole_cells_bytes((size_t)(block_end - hole.start), cell_bytes);
    return holes_split(space, (struct extent){hole.start, hole.start + size_bytes}, size_bytes);
}

size_t free_list_take_cells(struct free_list *space, size_t cell_bytes, size_t wanted_bytes, struct extent *pieces,
                            size_t max_pieces) {
    bool wants_block = wanted_bytes >= PAGE_BYTES && cell_bytes <= CELL_MAX_BYTES;
    size_t count = 0;
    pthread_mutex_lock(&space->lock);
    for (struct extent hole;
         count < max_pieces && wanted_bytes >= cell_bytes && (hole = holes_find(space, cell_bytes)).start != NULL;) {
        if (wants_block && hole_page_bytes(hole) != 0) {
            if (count == 0)
                pieces[count++] = take_block(space, hole, cell_bytes);
            else
                holes_add(space, hole);
            break;
        }
        pieces[count] = holes_split(space, hole, whole_cells_bytes(MIN(extent_bytes(hole), wanted_bytes), cell_bytes));
        wanted_bytes -= extent_bytes(pieces[count++]);
    }
    pthread_mutex_unlock(&space->lock);
    return count;
}
