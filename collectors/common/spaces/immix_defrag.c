#include "common/immix_defrag.h"

enum {
    MIN_HOLES = 2,                      /* a block with one hole is compact already */
    PACKED_BYTES = BLOCK_BYTES / 8 * 7, /* what copying can be trusted to fit in a block */
};

uint64_t immix_failed_evacuations;

/* From 0 to BLOCK_LINES; the highest go first. */
typedef unsigned ranking(const struct block *block);

/* Nothing is known of a block that was free at the last trace. */
static bool is_worth_emptying(const struct block *block) {
    return block->live_bytes != 0 && block->live_bytes < PACKED_BYTES;
}

/* If its holes have been filled since, the guess is that a quarter of that survives. */
static size_t cost_bytes(const struct block *block) {
    return block->live_bytes + (block->is_recyclable ? 0 : (size_t)block->free_lines * LINE_BYTES / 4);
}

static size_t choose(ranking *rank, unsigned min_rank, size_t available_bytes) {
    struct block *first = block_of(immix.start), *end = block_of(immix.limit);
    size_t cost_by_rank[BLOCK_LINES + 1] = {0};
    for (const struct block *block = first; block < end; block++)
        if (is_worth_emptying(block))
            cost_by_rank[rank(block)] += cost_bytes(block);

    unsigned threshold = BLOCK_LINES; /* Higher ranks fit whole, and this one perhaps in part. */
    for (; threshold > min_rank && cost_by_rank[threshold] <= available_bytes; threshold--)
        available_bytes -= cost_by_rank[threshold];

    size_t count = 0;
    for (struct block *block = first; block < end; block++) {
        if (!is_worth_emptying(block) || rank(block) < threshold)
            continue;
        if (rank(block) == threshold) {
            if (cost_bytes(block) > available_bytes)
                continue;
            available_bytes -= cost_bytes(block);
        }
        block->is_candidate = true;
        count++;
    }
    return count;
}

static size_t room_bytes(void) {
    return immix_spare_blocks(immix.withheld_blocks) * PACKED_BYTES;
}

static unsigned hole_count(const struct block *block) {
    return block->hole_count;
}

size_t immix_choose_by_holes(void) {
    return choose(hole_count, MIN_HOLES, room_bytes());
}

static unsigned spare_lines(const struct block *block) {
    return (BLOCK_BYTES - block->live_bytes) / LINE_BYTES;
}

size_t immix_choose_by_bytes(void) {
    return choose(spare_lines, 0, room_bytes());
}

size_t immix_choose_half_empty(size_t max_live_bytes) {
    return choose(spare_lines, BLOCK_LINES / 2, MIN(max_live_bytes, room_bytes()));
}

size_t immix_choose_run(size_t size_bytes) {
    size_t wanted = howmany(size_bytes, BLOCK_BYTES), length = 0, live_bytes = 0, least_bytes = SIZE_MAX;
    struct block *best_last = NULL;
    for (struct block *block = block_of(immix.start); block < block_of(immix.limit); block++) {
        if (block->large_pages != 0) {
            length = live_bytes = 0;
            continue;
        }
        live_bytes += block->live_bytes;
        if (++length > wanted)
            live_bytes -= (block - wanted)->live_bytes;
        if (length >= wanted && live_bytes <= least_bytes) {
            least_bytes = live_bytes;
            best_last = block;
        }
    }
    if (best_last == NULL)
        return 0;
    for (size_t i = 0; i < wanted; i++)
        (best_last - i)->is_candidate = true; /* The free ones too, so that nothing is copied into them. */
    return wanted;
}

struct object *immix_evacuate(struct immix_allocator *allocator, struct object *object,
                              void (*note_copy)(struct extent copy)) {
    if (bitmap_test(immix.marks, object))
        return object;
    if (object_is_forwarded(object))
        return object_forwardee(object);
    size_t size_bytes = object_bytes(object);
    struct object *copy = immix_allocator_take(allocator, size_bytes);
    if (copy == NULL) {
        immix_failed_evacuations++;
        return object;
    }
    object_copy(copy, object, size_bytes);
    object_forward(object, copy);
    gc_host->work->copied_bytes += size_bytes;
    if (note_copy != NULL)
        note_copy((struct extent){(char *)copy, (char *)copy + size_bytes});
    return copy;
}
