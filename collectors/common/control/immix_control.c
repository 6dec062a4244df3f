#include "common/immix_control.h"

enum defrag_mode { DEFRAG_AUTO, DEFRAG_ALWAYS, DEFRAG_NEVER };

/* Memory is tight with less than this part of the space free, and scarce with less than that. */
enum { TIGHT_DIVISOR = 3, SCARCE_DIVISOR = 16 };

static unsigned defrag_mode;
static bool is_tight;

const struct flag immix_defrag_flags[] = {
    {"ImmixDefrag", FLAG_CHOICE, &defrag_mode, "which collections evacuate",
     .choices = (const char *const[]){"auto", "always", "never", NULL}},
    {NULL},
};

bool immix_may_defragment(void) {
    return defrag_mode != DEFRAG_NEVER;
}

/* Memory is fragmented if it ran out while holes were left, or if the last collection freed little. A wrong guess could
 * use up the headroom and empty no block, so a third is withheld. */
size_t immix_guess_candidates(void) {
    bool left_holes = immix.recyclable_blocks > 0 || immix_allocator_lacked_overflow_block;
    immix_allocator_lacked_overflow_block = false;
    immix.withheld_blocks = immix.headroom_blocks / 3;
    if (!immix_may_defragment())
        return 0;
    if (is_tight)
        return immix_choose_by_bytes();
    return left_holes || defrag_mode == DEFRAG_ALWAYS ? immix_choose_by_holes() : 0;
}

static bool could_ever_fit(size_t needed_bytes) {
    return immix.live_bytes + needed_bytes + immix.headroom_blocks * BLOCK_BYTES <= (size_t)(immix.end - immix.start);
}

void immix_grow_for(size_t needed_bytes) {
    for (size_t tried_bytes = 0;
         tried_bytes != immix_capacity_bytes() && could_ever_fit(needed_bytes) && !immix_can_allocate(needed_bytes);) {
        tried_bytes = immix_capacity_bytes();
        immix_resize(tried_bytes + needed_bytes + immix.headroom_blocks * BLOCK_BYTES);
    }
}

void immix_follow_sizer(struct sizer *sizer, size_t needed_bytes) {
    gc_host->phase("Resize");
    size_t held_bytes = immix.used_bytes + immix.headroom_blocks * BLOCK_BYTES;
    size_t wanted_bytes =
        sizer_decide(sizer, sizer_demand_bytes(sizer, held_bytes, needed_bytes), immix_capacity_bytes());
    immix_resize(wanted_bytes);
    if (needed_bytes == 0) /* A program that is still allocating would soon fill them again. */
        immix_release_above(wanted_bytes);
    immix_grow_for(needed_bytes); /* The policy counts only free bytes. */
}

static bool is_scarce(size_t needed_bytes) {
    return immix.free_blocks < immix.headroom_blocks || !immix_can_allocate(needed_bytes) ||
           !immix_has_room(MIN(needed_bytes, LARGE_BYTES), immix_capacity_bytes() / SCARCE_DIVISOR);
}

/* The figures are now exact. Once a large object has enough blocks, one more trace brings them together. */
void immix_defragment_for(size_t needed_bytes) {
    immix.withheld_blocks = 0;
    while (immix_may_defragment() && could_ever_fit(needed_bytes) && is_scarce(needed_bytes)) {
        size_t free_blocks = immix.free_blocks;
        bool lacks_run = !immix_can_allocate(needed_bytes) &&
                         immix_spare_blocks(immix.headroom_blocks) * BLOCK_BYTES >= needed_bytes;
        size_t candidate_count = lacks_run ? immix_choose_run(needed_bytes) : immix_choose_by_bytes();
        if (candidate_count > 0)
            immix_trace_and_sweep(candidate_count);
        if (lacks_run || immix.free_blocks <= free_blocks)
            return;
    }
}

void immix_end_collection(void) {
    is_tight = immix.used_bytes + immix_capacity_bytes() / TIGHT_DIVISOR > immix_capacity_bytes();
    immix_heap_note_collection();
    const struct event_field fields[] = {
        {"free_blocks", immix.free_blocks},
        {"recyclable_blocks", immix.recyclable_blocks},
        {"line_bytes", immix.used_bytes - immix.large_bytes},
        {"large_bytes", immix.large_bytes},
    };
    gc_host->event("immix_blocks", fields, sizeof fields / sizeof *fields);
}
