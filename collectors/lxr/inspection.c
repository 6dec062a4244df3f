#include "inspection.h"

#include "backup_trace.h"

#include "common/immix_allocator.h"

#include <string.h>

struct walker {
    extent_visitor *visit;
    void *context;
};

/* What the trace has found dead counts as free, as its class may be gone. An extent's objects are all mature, or none.
 */
static void leave_out_condemned(void *context, enum extent_kind kind, char *start, char *end) {
    const struct walker *walker = context;
    bool is_of_mature = kind == EXTENT_OBJECTS && is_mature((struct object *)start);
    for (char *at = start, *next; is_of_mature && at < end; at = next) {
        next = at + object_bytes((struct object *)at);
        if (backup_trace_has_condemned((struct object *)at)) {
            report_extent(walker->visit, walker->context, EXTENT_OBJECTS, start, at);
            walker->visit(walker->context, EXTENT_FREE, at, next);
            start = next;
        }
    }
    report_extent(walker->visit, walker->context, kind, start, end);
}

void inspection_walk(extent_visitor *visit, void *context) {
    if (backup_trace.phase == TRACE_SWEEPING)
        immix_heap_walk(leave_out_condemned, &(struct walker){visit, context});
    else
        immix_heap_walk(visit, context);
}

static void verify_block(char *start) {
    uint8_t objects[BLOCK_LINES] = {0};
    size_t live_bytes = 0;
    char *end = start + BLOCK_BYTES;
    for (char *at = start; (at = bitmap_next_set(immix.marks, at, end)) < end; at += OBJECT_ALIGN_BYTES) {
        if (!is_mature((struct object *)at))
            gc_host->fatal("the object at %p has its bit among the mature, but no count", (void *)at);
        size_t offset_bytes = (size_t)(at - start), size_bytes = object_bytes((struct object *)at);
        live_bytes += size_bytes;
        for (size_t line = offset_bytes / LINE_BYTES; line * LINE_BYTES < offset_bytes + size_bytes; line++)
            objects[line]++;
    }
    if (live_bytes != block_of(start)->live_bytes ||
        memcmp(objects, &line_objects[(uintptr_t)start >> LINE_SHIFT], sizeof objects) != 0)
        gc_host->fatal("the records of the block at %p do not match its mature objects", (void *)start);
}

void inspection_verify(void) {
    immix_verify();
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES)
        if (block_of(start)->has_lines)
            verify_block(start);
}

const char *inspection_check_edge(struct object *holder, narrow_ref *slot) {
    const struct object *target = ref_decode(*slot);
    if (log_bit_test(slot) && !is_mature(holder))
        return "the log bits of a young object are clear";
    if (log_bit_test(slot) && !is_mature(target))
        return "a slot that has not been logged points to an object that has a count";
    if (is_mature(target) && backup_trace_has_condemned(target))
        return "the backup trace marks every object that is reachable";
    return NULL;
}
