#include "common/immix_space.h"

#include "common/assertions.h"

#include <string.h>

#define EACH_LINE 0x0101010101010101ULL /* in a word that holds the states of eight */

struct immix_space immix = {.lock = PTHREAD_MUTEX_INITIALIZER};

static uint64_t headroom_permille = 25;

const struct flag immix_flags[] = {
    {"ImmixHeadroomPermille", FLAG_NUMBER, &headroom_permille, "thousandths of the heap held back for evacuation", 0,
     500},
    {NULL},
};

void immix_initialize(struct extent reserved, size_t capacity_bytes) {
    ASSERT((uintptr_t)reserved.start % BLOCK_BYTES == 0);
    immix.start = immix.limit = immix.next_recyclable = immix.next_free = reserved.start;
    immix.end = immix.start + align_down(extent_bytes(reserved), BLOCK_BYTES);
    immix.blocks = heap_table_new(BLOCK_SHIFT, sizeof(struct block));
    immix.lines = heap_table_new(LINE_SHIFT, 1);
    immix.marks = bitmap_new();
    immix_resize(capacity_bytes);
    if (immix.limit == immix.start)
        gc_host->refuse("the system refused %zu bytes for the initial heap; lower -Xms", capacity_bytes);
}

void immix_resize(size_t capacity_bytes) {
    char *wanted = immix.start + MIN(align_up(capacity_bytes, BLOCK_BYTES), (size_t)(immix.end - immix.start));
    char *limit = immix.limit;
    if (wanted > limit && gc_host->commit(limit, (size_t)(wanted - limit)))
        limit = wanted;
    for (; limit > wanted && block_is_free(block_of(limit - 1)); limit -= BLOCK_BYTES)
        block_of(limit - 1)->is_dirty = false;
    if (limit < immix.limit)
        gc_host->uncommit(limit, (size_t)(immix.limit - limit));

    pthread_mutex_lock(&immix.lock);
    immix.free_blocks += (limit - immix.limit) / BLOCK_BYTES;
    immix.limit = limit;
    immix.headroom_blocks = howmany(immix_capacity_bytes() / BLOCK_BYTES * headroom_permille, 1000);
    pthread_mutex_unlock(&immix.lock);
}

void immix_release_above(size_t capacity_bytes) {
    for (char *start = immix.start + align_up(capacity_bytes, BLOCK_BYTES); start < immix.limit;) {
        char *end = start;
        for (; end < immix.limit && block_is_free(block_of(end)) && block_of(end)->is_dirty; end += BLOCK_BYTES)
            block_of(end)->is_dirty = false;
        if (end > start)
            gc_host->release(start, (size_t)(end - start));
        start = end + BLOCK_BYTES;
    }
}

static bool is_recyclable(const struct block *block) {
    return block->is_recyclable;
}

static char *next_block(char **cursor, bool (*is_wanted)(const struct block *)) {
    while (*cursor < immix.limit) {
        char *start = *cursor;
        *cursor += BLOCK_BYTES;
        if (is_wanted(block_of(start)) && !block_of(start)->is_candidate)
            return start;
    }
    return NULL;
}

char *immix_take_recyclable(void) {
    pthread_mutex_lock(&immix.lock);
    char *start = immix.recyclable_blocks > 0 ? next_block(&immix.next_recyclable, is_recyclable) : NULL;
    if (start != NULL) {
        block_of(start)->is_recyclable = false;
        block_of(start)->is_taken = true;
        immix.recyclable_blocks--;
        immix.used_bytes += (size_t)block_of(start)->free_lines * LINE_BYTES;
    }
    pthread_mutex_unlock(&immix.lock);
    return start;
}

char *immix_take_free(bool may_use_headroom) {
    pthread_mutex_lock(&immix.lock);
    bool has_any = immix_spare_blocks(may_use_headroom ? immix.withheld_blocks : immix.headroom_blocks) > 0;
    char *start = has_any ? next_block(&immix.next_free, block_is_free) : NULL;
    if (start != NULL) {
        *block_of(start) = (struct block){
            .has_lines = true, .is_taken = true, .was_free = true, .is_dirty = block_of(start)->is_dirty};
        immix.free_blocks--;
        immix.used_bytes += BLOCK_BYTES;
    }
    pthread_mutex_unlock(&immix.lock);
    return start;
}

/* The end of the lines from `start` that are all in the same state, up to `end`, which ends a block. */
static char *run_end(char *start, char *end) {
    const uint8_t *first = line_of(start);
    const uint64_t *word = (const uint64_t *)align_down((uintptr_t)first, sizeof *word);
    uint64_t same = *first * EACH_LINE, others = (*word ^ same) & UINT64_MAX << (uintptr_t)first % sizeof *word * 8;
    for (; others == 0; others = *word ^ same)
        if ((const uint8_t *)++word == line_of(end))
            return end;
    return start + ((const uint8_t *)word + __builtin_ctzll(others) / 8 - first) * LINE_BYTES;
}

struct extent immix_next_hole(struct extent lines) {
    const uint8_t *first = line_of(lines.start), *line = memchr(first, LINE_FREE, extent_bytes(lines) / LINE_BYTES);
    if (line == NULL)
        return (struct extent){lines.end, lines.end};
    char *start = lines.start + (line - first) * LINE_BYTES;
    return (struct extent){start, run_end(start, lines.end)};
}

bool immix_has_room(size_t size_bytes, size_t total_bytes) {
    size_t room_bytes = immix_spare_blocks(immix.headroom_blocks) * BLOCK_BYTES;
    for (char *start = immix.start; start < immix.limit && room_bytes < total_bytes; start += BLOCK_BYTES) {
        struct extent rest = {start, start + BLOCK_BYTES};
        while (block_of(start)->is_recyclable && !block_of(start)->is_candidate && rest.start < rest.end) {
            struct extent hole = immix_next_hole(rest);
            room_bytes += extent_bytes(hole) >= size_bytes ? extent_bytes(hole) : 0;
            rest.start = hole.end;
        }
    }
    return room_bytes >= total_bytes;
}

void immix_prepare(void) {
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES) {
        struct block *block = block_of(start);
        if (block->live_bytes != 0)
            bitmap_clear_range(immix.marks, start, start + BLOCK_BYTES);
        ASSERT(bitmap_next_set(immix.marks, start, start + BLOCK_BYTES) == start + BLOCK_BYTES || block->large_pages);
        block->live_bytes = 0;
        block->is_dirty |= !block_is_free(block);
    }
}

static void poison_dead_lines(char *start) {
    for (char *line = start; line < start + BLOCK_BYTES; line += LINE_BYTES)
        if (*line_of(line) == LINE_KEPT || *line_of(line) == LINE_NEW)
            poison(line, line + LINE_BYTES);
}

/* Eight lines at a time: only LINE_MARKED has both of its low bits set, and LINE_KEPT is the lower of them. */
static void sweep_lines(struct block *block, uint8_t *lines) {
    unsigned kept_count = 0, hole_count = 0;
    uint64_t was_kept = 1;
    for (uint64_t *word = (uint64_t *)lines; word < (uint64_t *)(lines + BLOCK_LINES); word++) {
        uint64_t kept = *word & *word >> 1 & EACH_LINE;
        kept_count += __builtin_popcountll(kept);
        hole_count += __builtin_popcountll((kept << 8 | was_kept) & ~kept);
        was_kept = kept >> 56;
        *word = kept;
    }
    block->free_lines = BLOCK_LINES - kept_count;
    block->hole_count = hole_count;
}

static void sweep_block(char *start) {
    struct block *block = block_of(start);
    if (gc_host->verifying)
        poison_dead_lines(start);
    block->is_dirty = true;
    block->has_lines = block->live_bytes != 0;
    if (block->has_lines)
        sweep_lines(block, line_of(start));
    else
        memset(line_of(start), LINE_FREE, BLOCK_LINES);
    block->is_recyclable = block->has_lines && block->free_lines > 0;
    block->is_taken = block->was_free = false;
    block->is_candidate &= block->has_lines;
    __atomic_fetch_add(&gc_host->work->swept_bytes, BLOCK_BYTES, __ATOMIC_RELAXED);
}

static size_t kept_bytes(const struct block *block) {
    return block->has_lines ? BLOCK_BYTES - (size_t)block->free_lines * LINE_BYTES : 0;
}

void immix_count_blocks(size_t large_bytes) {
    size_t free_blocks = 0, recyclable_blocks = 0, line_bytes = 0, live_bytes = 0;
    for (const struct block *block = block_of(immix.start); block < block_of(immix.limit); block++) {
        ASSERT(block->has_lines ? block->large_pages == 0 && block->free_lines < BLOCK_LINES : block->live_bytes == 0);
        ASSERT(!block->is_taken);
        free_blocks += block_is_free(block);
        recyclable_blocks += block->is_recyclable;
        line_bytes += kept_bytes(block);
        live_bytes += block->live_bytes;
    }
    pthread_mutex_lock(&immix.lock);
    immix.free_blocks = free_blocks;
    immix.recyclable_blocks = recyclable_blocks;
    immix.large_bytes = large_bytes;
    immix.used_bytes = large_bytes + line_bytes;
    immix.live_bytes = large_bytes + live_bytes;
    immix.next_recyclable = immix.next_free = immix.start;
    pthread_mutex_unlock(&immix.lock);
}

void immix_sweep(size_t large_bytes) {
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES) {
        if (block_of(start)->has_lines)
            sweep_block(start);
        block_of(start)->is_candidate = false;
    }
    immix_count_blocks(large_bytes);
}

/* Sixteen lines at a time: a comparison of vectors gives all ones where it holds. */
void immix_sweep_counted_block(char *start, const uint8_t *line_objects) {
    typedef int8_t bytes __attribute__((vector_size(16), may_alias, aligned(1)));
    bytes *lines = (bytes *)line_of(start);
    const bytes *objects = (const bytes *)&line_objects[(uintptr_t)start >> LINE_SHIFT];
    if (block_of(start)->live_bytes != 0)
        for (size_t i = 0; i < BLOCK_LINES / sizeof *lines; i++)
            lines[i] |= (objects[i] != 0) & LINE_MARKED;
    sweep_block(start);
}

void immix_sweep_counted_block_concurrently(char *start, const uint8_t *line_objects) {
    struct block *block = block_of(start);
    pthread_mutex_lock(&immix.lock);
    if (block->has_lines && !block->is_taken) {
        immix.used_bytes -= kept_bytes(block);
        immix.recyclable_blocks -= block->is_recyclable;
        immix_sweep_counted_block(start, line_objects);
        immix.used_bytes += kept_bytes(block);
        immix.recyclable_blocks += block->is_recyclable;
        immix.free_blocks += block_is_free(block);
        char **cursor = block_is_free(block) ? &immix.next_free : &immix.next_recyclable;
        *cursor = MIN(*cursor, start);
    }
    pthread_mutex_unlock(&immix.lock);
}

struct space_usage immix_usage(void) {
    pthread_mutex_lock(&immix.lock);
    struct space_usage usage = {"Heap", immix.used_bytes, immix_capacity_bytes(), (size_t)(immix.end - immix.start),
                                MIN(immix.free_blocks, immix.headroom_blocks) * BLOCK_BYTES};
    pthread_mutex_unlock(&immix.lock);
    return usage;
}

/* What lies between the survivors cannot be used until its whole line is dead, so it is padding. */
static void walk_kept_lines(char *at, char *end, extent_visitor *visit, void *context) {
    while (at < end) {
        char *first = bitmap_next_set(immix.marks, at, end);
        report_extent(visit, context, EXTENT_PADDING, at, first);
        for (at = first; at < end && bitmap_test(immix.marks, at);)
            at += object_bytes((struct object *)at);
        report_extent(visit, context, EXTENT_OBJECTS, first, at);
    }
}

static void walk_lines(char *start, extent_visitor *visit, void *context) {
    for (char *at = start, *end; at < start + BLOCK_BYTES; at = end) {
        end = run_end(at, start + BLOCK_BYTES);
        if (*line_of(at) == LINE_KEPT)
            walk_kept_lines(at, end, visit, context);
        else
            visit(context, *line_of(at) == LINE_NEW ? EXTENT_OBJECTS : EXTENT_FREE, at, end);
    }
}

void immix_walk(extent_visitor *visit, void *context) {
    size_t free_left = immix.free_blocks; /* The headroom is a number of blocks; the last ones stand for it. */
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES) {
        const struct block *block = block_of(start);
        if (block->has_lines) {
            walk_lines(start, visit, context);
        } else if (block_is_free(block)) {
            visit(context, free_left-- > immix.headroom_blocks ? EXTENT_FREE : EXTENT_RESERVE, start,
                  start + BLOCK_BYTES);
        } else {
            for (char *page = start; page < start + BLOCK_BYTES; page += PAGE_BYTES)
                if (!(block->large_pages & page_bit(page)))
                    visit(context, EXTENT_FREE, page, page + PAGE_BYTES);
        }
    }
}

void immix_verify(void) {
    size_t free_blocks = 0, recyclable_blocks = 0;
    for (char *start = immix.start; start < immix.limit; start += BLOCK_BYTES) {
        const struct block *block = block_of(start);
        if (block->has_lines ? block->large_pages != 0 : block->is_candidate)
            gc_host->fatal("the block at %p is a candidate without lines, or has both lines and large objects",
                           (void *)start);
        free_blocks += block_is_free(block);
        recyclable_blocks += block->is_recyclable;
    }
    if (free_blocks != immix.free_blocks || recyclable_blocks != immix.recyclable_blocks)
        gc_host->fatal("%zu blocks are free and %zu recyclable, but %zu and %zu are counted", free_blocks,
                       recyclable_blocks, immix.free_blocks, immix.recyclable_blocks);
}
