/* Between calls, a mutator's usual hole is its bump region. The unused part of any other hole is a filler. */
#include "common/immix_allocator.h"

#include "common/immix_large.h"

#include <string.h>

uint64_t immix_allocator_overflow_blocks;
bool immix_allocator_lacked_overflow_block;

static char *take_free_block(const struct immix_allocator *allocator) {
    return immix_take_free(allocator->is_evacuating && !allocator->spares_headroom);
}

/* With no free block left, an overflowing object looks for a long hole before it gives up. */
static char *take_overflow_block(const struct immix_allocator *allocator) {
    char *block = take_free_block(allocator);
    if (!allocator->is_evacuating && block != NULL)
        __atomic_fetch_add(&immix_allocator_overflow_blocks, 1, __ATOMIC_RELAXED);
    else if (!allocator->is_evacuating)
        __atomic_store_n(&immix_allocator_lacked_overflow_block, true, __ATOMIC_RELAXED);
    return block != NULL ? block : immix_take_recyclable();
}

static char *take_usual_block(const struct immix_allocator *allocator) {
    char *block = allocator->prefers_free_blocks ? take_free_block(allocator) : NULL;
    if (block == NULL)
        block = immix_take_recyclable();
    return block != NULL ? block : take_free_block(allocator);
}

static void fill(struct extent unused) {
    if (unused.start != unused.end)
        filler_write(unused.start, extent_bytes(unused));
}

struct immix_cursor *immix_allocator_refill(struct immix_allocator *allocator, size_t size_bytes) {
    bool overflows = size_bytes > LINE_BYTES;
    struct immix_cursor *cursor = overflows ? &allocator->overflow : &allocator->usual;
    struct extent hole = cursor->hole;
    if (size_bytes <= extent_bytes(hole))
        return cursor;
    do {
        if (cursor->rest.start == cursor->rest.end) {
            char *block = overflows ? take_overflow_block(allocator) : take_usual_block(allocator);
            if (block == NULL)
                return NULL;
            cursor->rest = (struct extent){block, block + BLOCK_BYTES};
        }
        hole = immix_next_hole(cursor->rest);
        cursor->rest.start = hole.end;
    } while (size_bytes > extent_bytes(hole));

    if (!allocator->is_evacuating) {
        fill(cursor->hole);
        memset(line_of(hole.start), LINE_NEW, extent_bytes(hole) / LINE_BYTES);
        if (block_of(hole.start)->is_dirty)
            memset(hole.start, 0, extent_bytes(hole));
    }
    cursor->hole = hole;
    return cursor;
}

static struct object *allocate_in_lines(struct immix_allocator *allocator, struct mutator *mutator, size_t size_bytes) {
    struct extent *usual = &allocator->usual.hole;
    if (gc_host->use_buffers)
        *usual = (struct extent){mutator->top, mutator->limit};
    struct object *object = immix_allocator_take(allocator, size_bytes);
    if (object != NULL && size_bytes > sizeof *object)
        array_set_length(object, 0); /* It may start where a filler did. */
    fill(allocator->overflow.hole);
    if (gc_host->use_buffers) {
        mutator->top = usual->start;
        mutator->limit = usual->end;
    } else {
        fill(*usual);
    }
    return object;
}

/* A block counts as used once a thread has taken it. Under -XX:-UseTLAB each object must show in `Runtime.freeMemory`,
 * so this is reported instead: what the last collection left, and the objects made since. Relaxed: a statistic. */
static size_t unbuffered_used_bytes;

struct object *immix_allocate(struct immix_allocator *allocator, struct mutator *mutator, size_t size_bytes) {
    struct object *object =
        size_bytes > LARGE_BYTES ? immix_large_allocate(size_bytes) : allocate_in_lines(allocator, mutator, size_bytes);
    if (object != NULL && !gc_host->use_buffers)
        __atomic_fetch_add(&unbuffered_used_bytes, size_bytes, __ATOMIC_RELAXED);
    return object;
}

bool immix_can_allocate(size_t size_bytes) {
    return size_bytes > LARGE_BYTES ? immix_large_has_room(size_bytes) : immix_has_room(size_bytes, size_bytes);
}

void immix_allocator_retire(struct immix_allocator *allocator, struct mutator *mutator) {
    fill((struct extent){mutator->top, mutator->limit});
    mutator->top = mutator->limit = NULL;
    allocator->usual = allocator->overflow = (struct immix_cursor){0};
}

size_t immix_heap_spaces(struct space_usage usage[SPACES_MAX]) {
    usage[0] = immix_usage();
    if (!gc_host->use_buffers)
        usage[0].used_bytes = MIN(usage[0].used_bytes, __atomic_load_n(&unbuffered_used_bytes, __ATOMIC_RELAXED));
    return 1;
}

void immix_heap_walk(extent_visitor *visit, void *context) {
    immix_walk(visit, context);
    immix_large_walk(visit, context);
}

void immix_heap_note_collection(void) {
    __atomic_store_n(&unbuffered_used_bytes, immix.used_bytes, __ATOMIC_RELAXED);
}
