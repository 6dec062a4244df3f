#include "backup_trace.h"

#include "batching.h"
#include "references.h"

#include "common/tracer.h"

static size_t live_bytes; /* as the last trace found */

/* When the heap in use has doubled, or has taken three quarters of what was free. */
bool backup_trace_is_due(size_t used_bytes) {
    size_t doubled_bytes = MAX(2 * live_bytes, gc_host->initial_bytes / 4 * 3);
    return used_bytes > MIN(doubled_bytes, live_bytes + (gc_host->max_bytes - live_bytes) / 4 * 3);
}

static void add_survivors(void *survivors, enum extent_kind kind, char *start, char *end) {
    if (kind == EXTENT_OBJECTS)
        ARRAY_PUSH((extent_list *)survivors, (struct extent){start, end});
}

ALWAYS_INLINE void clear_count(struct object *object, const struct layout *layout, size_t size_bytes, void *context) {
    (void)context;
    object->status = (object->status & ~(uint32_t)(COUNT_MASK | COUNT_HAS_MORE)) | COUNT_IS_OLD;
    log_bits_set(object, layout, size_bytes);
}

ALWAYS_INLINE void count_slots(struct object *object, const struct layout *layout, size_t size_bytes, void *batch) {
    (void)size_bytes;
    layout_scan(layout, object, batch_add, batch);
    references_note(object, layout);
}

static void recount(const extent_list *survivors) {
    for_each_object(survivors, clear_count, NULL);
    roots_scan(ROOTS_STRONG | ROOTS_CLASSES, counts_hold, NULL);
    BATCH(increments, counts_increment_all);
    for_each_object(survivors, count_slots, &increments);
    batch_flush(&increments);
    references_hold_uncounted();
}

void backup_trace_run(struct free_list *heap, struct update_log *log) {
    log->new_memory.count = log->stores.count = counts_held.count = references_all.count = 0;
    free_list_mark(heap);
    live_bytes = heap->used_bytes;

    gc_host->phase("Recount");
    counts_forget();
    for (unsigned i = 0; i < FREE_LIST_RANGES; i++)
        log_bits_clear(free_list_range(heap, i).start, free_list_range(heap, i).end);
    free_list_walk(heap, add_survivors, &log->new_memory); /* Every survivor is counted as if it were new. */
    recount(&log->new_memory);
    log->new_memory.count = 0;
}
