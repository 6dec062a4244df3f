#include "references.h"

object_list references_all;

static object_list reviving;  /* dead objects that the VM has kept, whose slots have yet to be counted again */
static object_list undecided; /* live References that the VM has yet to look at */
static size_t examined_count;

void references_hold_soft(void) {
    for (size_t i = 0; i < references_all.count; i++) {
        struct object *reference = ref_decode(references_all.items[i]);
        if (object_layout(reference)->reference_kind == REFERENCE_SOFT && *referent_slot(reference) != 0)
            counts_hold(NULL, referent_slot(reference));
    }
}

void references_hold_uncounted(void) {
    for (size_t i = 0; i < references_all.count; i++) {
        narrow_ref *slot = referent_slot(ref_decode(references_all.items[i]));
        if (*slot != 0 && count_is_zero(ref_decode(*slot)))
            counts_hold(NULL, slot);
    }
}

static struct object *survivor(void *context, struct object *object) {
    (void)context;
    examined_count++;
    return count_is_zero(object) ? NULL : object;
}

/* A referent that is alive is not held, or a weak one would never die. */
static void keep_alive(void *context, narrow_ref *slot) {
    if (!count_is_zero(ref_decode(*slot)))
        return;
    ARRAY_PUSH(&reviving, *slot);
    counts_hold(context, slot);
}

/* Undoes the decrement that the death of the slot's object caused. */
static void revive_target(void *context, narrow_ref *slot) {
    (void)context;
    if (*slot != 0 && count_is_zero(ref_decode(*slot)))
        ARRAY_PUSH(&reviving, *slot);
    counts_increment_target(slot);
}

static void complete(void *context) {
    (void)context;
    while (reviving.count > 0) {
        struct object *object = ref_decode(reviving.items[--reviving.count]);
        layout_scan(object_layout(object), object, revive_target, NULL);
        if (object_layout(object)->traits & LAYOUT_REFERENCE)
            ARRAY_PUSH(&undecided, ref_encode(object));
    }
}

static struct object *next_reference(void *context) {
    (void)context;
    return undecided.count > 0 ? ref_decode(undecided.items[--undecided.count]) : NULL;
}

size_t references_process(void) {
    examined_count = 0;
    for (size_t i = 0; i < references_all.count; i++)
        if (!count_is_zero(ref_decode(references_all.items[i])))
            ARRAY_PUSH(&undecided, references_all.items[i]);
    gc_host->process_references(&(struct liveness){
        .survivor = survivor, .keep_alive = keep_alive, .complete = complete, .next_reference = next_reference});
    ASSERT(reviving.count == 0 && undecided.count == 0);
    counts_filter(&references_all, false);
    return examined_count;
}
