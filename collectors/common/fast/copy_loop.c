/* Four accelerations wrap the steps of common/copier.h:
 *   - a slot waits in a short queue while its target is fetched;
 *   - the slots of a small copy are pushed at once, with no branch on their values;
 *   - a linked list is followed without the stack or the queue;
 *   - a team shares the work. */
#include "common/fast/copy_loop.h"

enum {
    LONG_COLLECTION_BYTES = MB,
    SHORT_ARRAY_LENGTH = 32,
    ITEMS_PER_CARD = 8, /* a guess at the work that a remembered card brings */
};

/* `copier_visit`, and for a small object `copier_scan` too. The values are read from the original, as those loads need
 * not wait for the copying. The caller keeps the top of the work list in a register, and is given the new one. */
ALWAYS_INLINE work_item *visit(struct copier *self, narrow_ref *slot, work_item *top, enum copy_mode mode) {
    struct worklist *list = &self->tracer.grey;
    struct object *object = ref_decode(*slot);
    union copier_header header;
    if (!copier_is_first_visit(self, slot, &header, mode))
        return top;
    const struct layout *layout = copier_layout(self, header);
    uint64_t mask = layout->ref_mask;
    size_t size_bytes = layout->base_bytes;
    bool fits_mask = true;
    if (layout->traits & (LAYOUT_ARRAY | COPIER_IRREGULAR_TRAITS)) {
        size_bytes = layout_object_bytes(layout, object);
        if ((layout->traits & LAYOUT_REF_ARRAY) && array_length(object) <= SHORT_ARRAY_LENGTH)
            mask = ((1ULL << array_length(object)) - 1) << ARRAY_BASE_OFFSET / sizeof(narrow_ref);
        else
            fits_mask = !(layout->traits & COPIER_IRREGULAR_TRAITS);
    }
    if (UNLIKELY(!fits_mask || top >= list->limit)) {
        list->top = top;
        copier_visit(self, slot);
        return list->top;
    }
    struct object *copy = copier_evacuate(self, slot, object, header, size_bytes, mode);
    if (copy == NULL)
        return top;
    for (; mask != 0; mask &= mask - 1) { /* Up to 64 items may go past the limit, into the list's headroom. */
        size_t word = (unsigned)__builtin_ctzll(mask);
        *top = (uintptr_t)((narrow_ref *)copy + word);
        top += copier_needs_visit(self, ((narrow_ref *)object)[word], mode);
    }
    return top;
}

/* Visits a slot when no other is waiting, which is what happens all along a linked list. Each link must be read before
 * the next is known, so prefetching cannot help, and every step between two links counts. While the links are of one
 * class and lead to one object each, this keeps their layout and the next slot in registers. */
ALWAYS_INLINE void follow_list(struct copier *self, narrow_ref *slot, enum copy_mode mode) {
    const uint32_t varying_bits = STATUS_AGE_MAX << STATUS_AGE_SHIFT | STATUS_LOCK_MASK;
    struct worklist *list = &self->tracer.grey;
    narrow_ref ref = *slot;
    if (copier_is_outside_collection_set(self, ref, mode)) {
        copier_visit(self, slot);
        return;
    }
    uint32_t class_index = copier_read_header(ref_decode(ref)).fields.status >> STATUS_CLASS_SHIFT;
    const struct layout *layout = &self->layouts[class_index];
    while (!(layout->traits & (LAYOUT_ARRAY | COPIER_IRREGULAR_TRAITS)) && list->top == list->bottom &&
           list->top < list->limit && !copier_is_outside_collection_set(self, ref, mode)) {
        struct object *link = ref_decode(ref);
        union copier_header header = copier_read_header(link);
        if ((header.fields.status & ~varying_bits) != class_index << STATUS_CLASS_SHIFT)
            break; /* It is of another class, or forwarded. */
        struct object *copy = copier_evacuate(self, slot, link, header, layout->base_bytes, mode);
        if (copy == NULL)
            return;
        slot = NULL;
        for (uint64_t mask = layout->ref_mask; mask != 0; mask &= mask - 1) {
            size_t word = (unsigned)__builtin_ctzll(mask);
            if (!copier_needs_visit(self, ((narrow_ref *)link)[word], mode))
                continue;
            if (slot != NULL)
                *list->top++ = (uintptr_t)slot;
            slot = (narrow_ref *)copy + word;
            ref = ((narrow_ref *)link)[word];
        }
        if (slot == NULL)
            return;
    }
    list->top = visit(self, slot, list->top, mode);
}

/* Starts to fetch the slot's target, and returns the slot that has waited longest, or 0 if the queue is not full. */
ALWAYS_INLINE work_item wait_for_target(struct prefetch_queue *queue, work_item slot, enum copy_mode mode) {
    const struct object *object = ref_decode(*(narrow_ref *)slot);
    if (!(mode & COPY_SHARED))
        return prefetch_queue_exchange(queue, slot, object);
    prefetch_exclusive(object);
    prefetch_exclusive(object + 2);
    return prefetch_queue_enter(queue, slot);
}

/* Works until the list is empty (true), or about `budget` slots are done (false). */
ALWAYS_INLINE bool drain_in_mode(struct copier *self, size_t budget, enum copy_mode mode) {
    struct worklist *list = &self->tracer.grey;
    work_item waiting[PREFETCH_DEPTH], item, *top = list->top;
    struct prefetch_queue queue = {waiting};
    for (;;) {
        if (LIKELY(top != list->bottom && prefetch_queue_within(&queue, budget))) {
            item = *--top;
            if (UNLIKELY(!work_item_is_slot(item))) {
                list->top = top;
                copier_scan(self, item);
                top = list->top;
                continue;
            }
            if ((item = wait_for_target(&queue, item, mode)) == 0)
                continue;
        } else if ((item = prefetch_queue_take(&queue)) == 0 || (queue.left == queue.entered && top == list->bottom)) {
            list->top = top;
            if (item != 0)
                follow_list(self, (narrow_ref *)item, mode);
            else if (!prefetch_queue_within(&queue, budget) || !worklist_refill(list))
                return prefetch_queue_within(&queue, budget);
            top = list->top;
            continue;
        }
        top = visit(self, (narrow_ref *)item, top, mode);
    }
}

ALWAYS_INLINE bool drain(struct copier *self, size_t budget, enum copy_mode sharing) {
    return self->plan.fates != NULL ? drain_in_mode(self, budget, sharing | COPY_BY_TABLE)
                                    : drain_in_mode(self, budget, sharing);
}

void copy_loop_drain(struct copier *self) {
    drain(self, SIZE_MAX, 0);
}

ALWAYS_INLINE void push_remembered_slot(void *tracer, narrow_ref *slot) {
    struct worklist *list = &copier_of(tracer)->tracer.grey;
    __builtin_prefetch(slot, 1);
    if (LIKELY(list->top < list->limit))
        *list->top++ = (uintptr_t)slot;
    else
        copier_visit(copier_of(tracer), slot);
}

/* False if no cards are left. */
static bool push_remembered_batch(struct copier *self) {
    return remembered_set_scan_batch(&copiers_remembered_set, push_remembered_slot, &self->tracer);
}

bool copy_loop_try_alone(size_t last_copied_bytes) {
    struct copier *leader = &copiers[0];
    if (team_size() > 1 && last_copied_bytes >= LONG_COLLECTION_BYTES)
        return false;
    do {
        if (team_size() == 1)
            copy_loop_drain(leader);
        else if (!drain(leader, TEAM_SOLO_ITEMS, 0) ||
                 copiers_remembered_set.cursor * ITEMS_PER_CARD >= TEAM_SOLO_ITEMS)
            return false;
    } while (push_remembered_batch(leader));
    return true;
}

static void work_in_team(void *context, unsigned worker) {
    (void)context;
    struct copier *self = &copiers[worker];
    do {
        while (!drain(self, TEAM_SHARE_INTERVAL, COPY_SHARED))
            team_share(worker, &self->tracer.grey);
    } while (push_remembered_batch(self) || team_steal(worker, &self->tracer.grey));
}

void copy_loop_on_team(void) {
    team_run(work_in_team, NULL);
}
