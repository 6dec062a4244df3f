#include "counts.h"

#include "common/immix_large.h"
#include "common/steps.h"

enum { COUNT_BYTE_SHIFT = OBJECT_ALIGN_SHIFT + __builtin_ctz(COUNTS_PER_BYTE), STEP_BLOCKS = 32 };

uint8_t *count_table, *line_objects;

/* The blocks in which lines have been emptied since their last sweep, as a list and as a biased table. */
static ARRAY(char *) unswept_blocks;
static bool *is_unswept;

void counts_initialize(void) {
    count_table = heap_table_new(COUNT_BYTE_SHIFT, 1);
    line_objects = heap_table_new(LINE_SHIFT, 1);
    is_unswept = heap_table_new(BLOCK_SHIFT, sizeof *is_unswept);
}

void mature_free(struct object *object) {
    const struct layout *layout = object_layout(object);
    size_t size_bytes = layout_object_bytes(layout, object), block = (uintptr_t)object >> BLOCK_SHIFT;
    char *start = (char *)object;
    ASSERT(bitmap_test(immix.marks, object));
    count_set(object, 0);
    bitmap_clear(immix.marks, object);
    if (has_counted_slots(layout))
        log_bits_clear_atomic(start, start + size_bytes);
    if (UNLIKELY(!block_of(object)->has_lines)) {
        filler_write(object, size_bytes); /* Its pages are freed by the next pause, and may be walked until then. */
        return;
    }
    block_of(object)->live_bytes -= size_bytes;
    if (UNLIKELY(gc_host->verifying))
        poison(start, start + size_bytes);
    if (add_to_lines(object, size_bytes, -1) && !is_unswept[block]) {
        is_unswept[block] = true;
        ARRAY_PUSH(&unswept_blocks, (char *)(block << BLOCK_SHIFT));
    }
}

bool blocks_await_sweep(void) {
    return unswept_blocks.count > 0;
}

bool blocks_sweep_step(void) {
    size_t count = MIN(unswept_blocks.count, STEP_BLOCKS);
    for (size_t i = 0; i < count; i++) {
        char *start = unswept_blocks.items[--unswept_blocks.count];
        is_unswept[(uintptr_t)start >> BLOCK_SHIFT] = false;
        immix_sweep_counted_block_concurrently(start, line_objects);
    }
    return count > 0;
}

void blocks_sweep_taken(void) {
    gc_host->phase("Sweep");
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES)
        if (block_of(start)->is_taken)
            immix_sweep_counted_block(start, line_objects);
    immix_count_blocks(immix_large_sweep());
}

/* The tables' pages for blocks that hold nothing mature are left untouched. */
void counts_forget(void) {
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES) {
        if (block_of(start)->live_bytes == 0 && block_of(start)->large_pages == 0)
            continue;
        struct extent block = {start, start + BLOCK_BYTES};
        heap_table_fill(count_table, COUNT_BYTE_SHIFT, block, 0);
        heap_table_fill(line_objects, LINE_SHIFT, block, 0);
        log_bits_clear(block.start, block.end);
    }
}

ALWAYS_INLINE void recount_slot(void *context, narrow_ref *slot) {
    (void)context;
    log_bit_set(slot);
    if (*slot != 0)
        count_increment(ref_decode(*slot));
}

void counts_rebuild(void) {
    for (char *at = immix.start; (at = bitmap_next_set(immix.marks, at, immix.limit)) < immix.limit;) {
        struct object *object = (struct object *)at;
        size_t size_bytes = object_bytes(object);
        if (block_of(object)->has_lines)
            add_to_lines(object, size_bytes, 1);
        scan_counted_slots(object, recount_slot, NULL);
        at += size_bytes;
    }
}

void counts_record_all(void) {
    for (char *at = immix.start; (at = bitmap_next_set(immix.marks, at, immix.limit)) < immix.limit;
         at += OBJECT_ALIGN_BYTES)
        RECORD_GC_STEP(GC_STEP_COUNTED, .object = (struct object *)at, .count = count_of((struct object *)at));
}
