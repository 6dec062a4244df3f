#include "evacuation.h"

#include "backup_trace.h"

#include "common/immix_control.h"
#include "common/steps.h"

uint64_t evacuation_bytes;

static size_t candidate_count;
static ARRAY(narrow_ref *) remembered;
static object_list copies;

void evacuation_choose(size_t max_live_bytes) {
    ASSERT(candidate_count == 0 && remembered.count == 0);
    candidate_count = immix_may_defragment() ? immix_choose_half_empty(max_live_bytes) : 0;
    immix_candidate_blocks += candidate_count;
}

void evacuation_remember(narrow_ref *slot, const struct object *target) {
    bool is_in_heap = extent_contains((struct extent){immix.start, immix.end}, slot);
    if (backup_trace.phase == TRACE_MARKING && is_in_heap && count_of(target) != COUNT_STUCK)
        ARRAY_PUSH(&remembered, slot);
}

static void evacuate(struct immix_allocator *allocator, struct object *object) {
    size_t size_bytes = object_bytes(object);
    struct object *copy = immix_allocator_take(allocator, size_bytes);
    if (copy == NULL) {
        immix_failed_evacuations++;
        return;
    }
    object_copy(copy, object, size_bytes);
    object_forward(object, copy);
    RECORD_GC_STEP(GC_STEP_COPIED, .object = object, .to = copy);
    mature_add(copy, size_bytes);
    count_set(copy, count_of(object));
    backup_trace_note_new(copy);
    bitmap_clear(backup_trace.marks, object);
    ARRAY_PUSH(&copies, ref_encode(copy));
    evacuation_bytes += size_bytes;
    gc_host->work->copied_bytes += size_bytes;
}

static void evacuate_block(struct immix_allocator *allocator, char *start) {
    char *end = start + BLOCK_BYTES;
    for (char *at = start; (at = bitmap_next_set(immix.marks, at, end)) < end; at += OBJECT_ALIGN_BYTES)
        if (backup_trace_has_marked((struct object *)at) && count_of((struct object *)at) != COUNT_STUCK)
            evacuate(allocator, (struct object *)at);
}

void evacuation_update(void *context, narrow_ref *slot) {
    (void)context;
    struct object *object = ref_decode(*slot);
    if (object != NULL && block_of(object)->is_candidate && object_is_forwarded(object))
        *slot = ref_encode(object_forwardee(object));
}

static void update_slot_of_copy(void *context, narrow_ref *slot) {
    log_bit_set(slot);
    evacuation_update(context, slot);
}

/* A remembered slot may have been freed by counting since, and its memory used again. But after a pause's increments
 * the log bits are set for exactly the slots of mature objects, so they tell. */
bool evacuation_run(void) {
    if (candidate_count == 0)
        return false;
    gc_host->phase("Evacuate");
    struct immix_allocator allocator = {.is_evacuating = true};
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES)
        if (block_of(start)->is_candidate)
            evacuate_block(&allocator, start);
    for (size_t i = 0; i < remembered.count; i++)
        if (log_bit_test(remembered.items[i]))
            evacuation_update(NULL, remembered.items[i]);
    for (size_t i = 0; i < copies.count; i++)
        scan_counted_slots(ref_decode(copies.items[i]), update_slot_of_copy, NULL);
    bool has_moved = copies.count > 0;
    remembered.count = copies.count = 0;
    blocks_sweep_taken();
    return has_moved;
}

void evacuation_forget(void) {
    for (char *start = immix.start; candidate_count > 0 && start < immix.limit; start += BLOCK_BYTES)
        block_of(start)->is_candidate = false;
    candidate_count = remembered.count = 0;
}
