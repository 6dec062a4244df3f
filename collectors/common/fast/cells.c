#include "common/cells.h"

#include <string.h>

enum {
    BATCH_MAX_BYTES = 4 * KB,
    BATCH_MAX_PIECES = 64,
    ALLOCATED_DIVISOR = 64, /* a batch is at most this part of what its thread has allocated */
    HELD_DIVISOR = 8,       /* all threads' batches together are at most this part of the space */
};

static size_t batch_limit_bytes = BATCH_MAX_BYTES; /* changed in a pause */

/* Links the piece's cells in order of address, in front of `next`. Returns the first. Each cell is made a filler,
 * a dummy object that keeps the heap parsable, by copying the header of `model`. */
static narrow_ref link_cells(struct extent piece, size_t cell_bytes, narrow_ref next) {
    struct {
        struct object header;
        uint32_t length;
    } model = {0};
    filler_write(&model, cell_bytes);
    memset(piece.start, 0, extent_bytes(piece));
    for (char *cell = piece.end; cell != piece.start; next = ref_encode((struct object *)cell)) {
        cell -= cell_bytes;
        *(struct object *)cell = (struct object){model.header.status, next};
        if (cell_bytes > ARRAY_WIDE_BASE_OFFSET)
            array_set_length((struct object *)cell, model.length);
    }
    return next;
}

struct object *cells_allocate(struct free_list *space, struct mutator *mutator, size_t size_bytes,
                              cell_observer *observe) {
    if (size_bytes > CELL_MAX_BYTES || !gc_host->use_buffers) {
        char *object = (char *)free_list_allocate(space, size_bytes);
        if (object != NULL && observe != NULL)
            observe(mutator, &(struct extent){object, object + size_bytes}, 1);
        return (struct object *)object;
    }
    size_t batch_bytes = MAX(MIN(mutator->cell_bytes / ALLOCATED_DIVISOR, batch_limit_bytes), size_bytes);
    struct extent pieces[BATCH_MAX_PIECES];
    size_t count = free_list_take_cells(space, size_bytes, batch_bytes, pieces, BATCH_MAX_PIECES);
    if (observe != NULL)
        observe(mutator, pieces, count);
    narrow_ref *list = &mutator->cells[size_bytes / OBJECT_ALIGN_BYTES];
    while (count > 0)
        *list = link_cells(pieces[--count], size_bytes, *list);
    return mutator_try_allocate(mutator, size_bytes);
}

void cells_give_back(struct free_list *space, struct mutator *mutator) {
    struct free_run run = {.space = space};
    pthread_mutex_lock(&space->lock);
    for (size_t words = 1; words < CELL_CLASSES; words++) {
        for (struct object *cell; (cell = ref_decode(mutator->cells[words])) != NULL;) {
            mutator->cells[words] = cell->hash;
            free_list_free(&run, (char *)cell, words * OBJECT_ALIGN_BYTES);
        }
    }
    free_list_flush(&run);
    pthread_mutex_unlock(&space->lock);
}

void cells_abandon_all(const struct free_list *space) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        memset(mutators[i]->cells, 0, sizeof mutators[i]->cells);
    size_t share_bytes = free_list_capacity_bytes(space) / (HELD_DIVISOR * MAX(count, 1));
    batch_limit_bytes = MIN(share_bytes / (CELL_CLASSES / 4), BATCH_MAX_BYTES); /* Few threads use every size. */
}
