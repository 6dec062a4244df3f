#include "local_free_lists.h"

enum { LIST_PIECES = 64, TINY_BATCH_BYTES = 2 * KB, ROOMY_BATCH_BYTES = 16 * KB, SMALL_HOLE_BYTES = 4 * KB };
enum { STEP_HOLES = 2048, MOST_STEPS = 4 };

struct local_list {
    size_t count;
    struct local_list *next_in_use;
    bool is_in_use;
    struct extent pieces[LIST_PIECES];
};

/* Roomy holes, of FREE_LIST_ROOMY_BYTES or more, fit any small object. The smaller, tiny ones are listed by the size of
 * the object that they were taken for. `ends` has what is left of holes that have been used. */
static _Thread_local struct local_list roomy, tiny[FREE_LIST_ROOMY_BYTES / OBJECT_ALIGN_BYTES], ends;
static size_t taken_count;        /* of holes, in this collection. Relaxed: it only steers. */
static struct local_list *in_use; /* in this collection. Relaxed: it is read after the team's run. */

static void note_use(struct local_list *list) {
    if (!list->is_in_use)
        list->next_in_use = __atomic_exchange_n(&in_use, list, __ATOMIC_RELAXED);
    list->is_in_use = true;
}

static void fill(struct free_list *space, struct local_list *list, size_t min_bytes, size_t wanted_bytes) {
    note_use(list);
    list->count = free_list_take_holes(space, min_bytes, wanted_bytes, list->pieces, LIST_PIECES);
    __atomic_fetch_add(&taken_count, list->count, __ATOMIC_RELAXED);
    for (size_t i = 0; i < list->count; i++)
        __builtin_prefetch(list->pieces[i].start, 1);
}

static void empty(struct free_list *space, struct local_list *list) {
    free_list_give_back(space, list->pieces, list->count);
    list->count = 0;
}

/* Every hole costs a few cache misses, whatever its size. So the more of them a collection has used, the larger are
 * those that it asks for first. The smallest wait for a later collection, or for their neighbours to die. */
static size_t preferred_bytes(void) {
    return (size_t)FREE_LIST_ROOMY_BYTES << MIN(__atomic_load_n(&taken_count, __ATOMIC_RELAXED) / STEP_HOLES,
                                                MOST_STEPS);
}

struct extent local_free_lists_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes) {
    if (min_bytes >= FREE_LIST_ROOMY_BYTES || wanted_bytes < FREE_LIST_ROOMY_BYTES)
        return free_list_take(space, min_bytes, wanted_bytes);
    struct local_list *list = roomy.count > 0 ? &roomy : &tiny[min_bytes / OBJECT_ALIGN_BYTES];
    if (list->count > 0)
        return list->pieces[--list->count];
    size_t preferred = MIN(preferred_bytes(), wanted_bytes);
    struct extent taken = {NULL, NULL};
    if (preferred == FREE_LIST_ROOMY_BYTES || free_list_take_holes(space, preferred, wanted_bytes, &taken, 1) == 0) {
        preferred = FREE_LIST_ROOMY_BYTES;
        taken = free_list_take(space, min_bytes, wanted_bytes);
    }
    if (extent_bytes(taken) < FREE_LIST_ROOMY_BYTES)
        fill(space, list, min_bytes, TINY_BATCH_BYTES);
    else if (extent_bytes(taken) < MIN(SMALL_HOLE_BYTES, wanted_bytes))
        fill(space, &roomy, preferred, ROOMY_BATCH_BYTES);
    return taken;
}

void local_free_lists_put_back(struct free_list *space, struct extent unused) {
    if (unused.start == unused.end)
        return;
    note_use(&ends);
    ends.pieces[ends.count++] = unused;
    if (ends.count == LIST_PIECES || extent_bytes(unused) >= FREE_LIST_ROOMY_BYTES)
        empty(space, &ends);
}

void local_free_lists_give_back_all(struct free_list *space) {
    taken_count = 0;
    for (; in_use != NULL; in_use = in_use->next_in_use) {
        empty(space, in_use);
        in_use->is_in_use = false;
    }
}
