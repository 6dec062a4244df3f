#include "stock.h"

enum { STOCK_PIECES = 64, TINY_STOCK_BYTES = 2 * KB, ROOMY_STOCK_BYTES = 16 * KB, SMALL_HOLE_BYTES = 4 * KB };
enum { STEP_HOLES = 2048, MOST_STEPS = 4 };

struct stock {
    size_t count;
    struct stock *next_in_use;
    bool is_in_use;
    struct extent pieces[STOCK_PIECES];
};

/* Roomy holes fit any small object. Tiny ones are kept by the size of object that they fit. */
static _Thread_local struct stock roomy, tiny[FREE_LIST_ROOMY_BYTES / OBJECT_ALIGN_BYTES], ends;
static size_t stocked_count; /* of holes, in this collection. Relaxed: it only steers. */
static struct stock *in_use; /* in this collection. Relaxed: it is read after the team's run. */

static void note_use(struct stock *stock) {
    if (!stock->is_in_use)
        stock->next_in_use = __atomic_exchange_n(&in_use, stock, __ATOMIC_RELAXED);
    stock->is_in_use = true;
}

static void fill(struct free_list *space, struct stock *stock, size_t min_bytes, size_t wanted_bytes) {
    note_use(stock);
    stock->count = free_list_take_holes(space, min_bytes, wanted_bytes, stock->pieces, STOCK_PIECES);
    __atomic_fetch_add(&stocked_count, stock->count, __ATOMIC_RELAXED);
    for (size_t i = 0; i < stock->count; i++)
        __builtin_prefetch(stock->pieces[i].start, 1);
}

static void empty(struct free_list *space, struct stock *stock) {
    free_list_give_back(space, stock->pieces, stock->count);
    stock->count = 0;
}

/* Every hole costs a few cache misses, whatever its size. So the more of them a collection has used, the larger are
 * those that it asks for first. The smallest wait for a later collection, or for their neighbours to die. */
static size_t preferred_bytes(void) {
    return (size_t)FREE_LIST_ROOMY_BYTES << MIN(__atomic_load_n(&stocked_count, __ATOMIC_RELAXED) / STEP_HOLES,
                                                MOST_STEPS);
}

struct extent stock_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes) {
    if (min_bytes >= FREE_LIST_ROOMY_BYTES || wanted_bytes < FREE_LIST_ROOMY_BYTES)
        return free_list_take(space, min_bytes, wanted_bytes);
    struct stock *stock = roomy.count > 0 ? &roomy : &tiny[min_bytes / OBJECT_ALIGN_BYTES];
    if (stock->count > 0)
        return stock->pieces[--stock->count];
    size_t preferred = MIN(preferred_bytes(), wanted_bytes);
    struct extent taken = {NULL, NULL};
    if (preferred == FREE_LIST_ROOMY_BYTES || free_list_take_holes(space, preferred, wanted_bytes, &taken, 1) == 0) {
        preferred = FREE_LIST_ROOMY_BYTES;
        taken = free_list_take(space, min_bytes, wanted_bytes);
    }
    if (extent_bytes(taken) < FREE_LIST_ROOMY_BYTES)
        fill(space, stock, min_bytes, TINY_STOCK_BYTES);
    else if (extent_bytes(taken) < MIN(SMALL_HOLE_BYTES, wanted_bytes))
        fill(space, &roomy, preferred, ROOMY_STOCK_BYTES);
    return taken;
}

void stock_put_back(struct free_list *space, struct extent unused) {
    if (unused.start == unused.end)
        return;
    note_use(&ends);
    ends.pieces[ends.count++] = unused;
    if (ends.count == STOCK_PIECES || extent_bytes(unused) >= FREE_LIST_ROOMY_BYTES)
        empty(space, &ends);
}

void stock_give_back_all(struct free_list *space) {
    stocked_count = 0;
    for (; in_use != NULL; in_use = in_use->next_in_use) {
        empty(space, in_use);
        in_use->is_in_use = false;
    }
}
