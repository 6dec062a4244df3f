#include "cycle.h"

#include "candidates.h"
#include "marking.h"
#include "rebuild.h"
#include "remsets.h"
#include "sizes.h"

#include "common/concurrent.h"

bool cycle_consider(size_t needed_bytes) {
    size_t old_count = regions_committed() - region_counts[REGION_FREE] - region_counts[REGION_SURVIVOR];
    bool is_due = concurrent_is_due(old_count * region_bytes + needed_bytes, regions_committed() * region_bytes,
                                    sizes_headroom() * region_bytes);
    if (!is_due || candidates_count() > 0)
        return false;
    concurrent_request();
    concurrent_start(); /* This very pause takes the snapshot. */
    marking_start();
    return true;
}

void cycle_abandon(void) {
    concurrent_interrupt();
    candidates_forget();
    FOR_EACH_REGION (region)
        region->marked_top = region->rebuild_top = NULL;
}

/* Frees the regions that hold nothing live, and readies the others for the rebuild. Returns the live old bytes. */
static size_t free_empty_regions(void) {
    size_t live_bytes = 0;
    FOR_EACH_REGION (region) {
        if (region->kind != REGION_OLD && region->kind != REGION_HUMONGOUS)
            continue;
        if (region->kind == REGION_HUMONGOUS && region->marked_top == NULL)
            region->live_bytes = object_bytes((struct object *)region->space.start);
        else
            region->live_bytes =
                region->marked_bytes + (size_t)(region->space.top - MAX(region->marked_top, region->space.start));
        live_bytes += region->live_bytes;
        if (region->live_bytes == 0)
            region_free(region);
        else if (region_is_young_humongous(region)) /* It has no slots, and any pause may free it. */
            region->marked_top = NULL;
        else
            region->rebuild_top = region->space.top;
    }
    return live_bytes;
}

static void remark(struct pause_report *report) {
    sizes_begin();
    marking_finish();
    gc_host->phase("Free Empty Regions");
    size_t live_bytes = free_empty_regions();
    candidates_choose();
    gc_host->phase("Resize");
    sizes_follow_liveness(live_bytes, 0);
    report->collected_spaces = REGIONS_OLD_SPACE;
    sizes_end();
}

static void mark(void) {
    remsets_reset();
    marking_trace();
}

static void rebuild(void) {
    rebuild_regions(candidates_count() > 0);
    candidates_release();
    concurrent_note_reclaimed();
}

/* A step is false if a full collection has ended the cycle meanwhile. */
static void run_cycle(void) {
    if (concurrent_phase("Scan Root Regions", marking_scan_root_regions) && concurrent_phase("Mark", mark) &&
        concurrent_remark(remark))
        concurrent_phase("Rebuild Remembered Sets", rebuild);
}

static const struct concurrent_cycle cycle = {
    .thread_name = "G1 Conc#0",
    .manager = MANAGER_OLD,
    .run = run_cycle,
    .reset_name = "Cleanup for Next Mark",
    .reset = marking_clear,
    .is_marking = marking_is_active,
    .abandon_marking = marking_abandon,
};

void cycle_initialize(void) {
    concurrent_initialize(&cycle);
}
