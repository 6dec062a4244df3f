#include "common/immix_large.h"

#include "common/array.h"

#include <string.h>

enum { REMEMBERED_PAGES = 256, PAGE_SHIFT = __builtin_ctz(PAGE_BYTES) };

/* All under the space's lock. */
static ARRAY(struct extent) objects;
/* No run of n free pages lies above searched_to[n], unless that is NULL. So the first fit is found in few steps. */
static char *searched_to[REMEMBERED_PAGES + 1];
static narrow_ref *owners; /* biased: for each page that a large object has, that object */

static struct extent pages_of(struct extent object) {
    return (struct extent){object.start, object.start + align_up(extent_bytes(object), PAGE_BYTES)};
}

/* The start of the highest run of free pages below `end` that is long enough, or NULL. */
static char *find_run_below(char *end, size_t size_bytes) {
    for (char *page = end; page > immix.start;) {
        page -= PAGE_BYTES;
        const struct block *block = block_of(page);
        if (block->has_lines || block->large_pages == UINT8_MAX)
            end = page = (char *)align_down((uintptr_t)page, BLOCK_BYTES);
        else if (block->large_pages & page_bit(page))
            end = page;
        else if ((size_t)(end - page) >= size_bytes)
            return page;
    }
    return NULL;
}

static size_t free_blocks_under(const char *start, size_t size_bytes) {
    size_t count = 0;
    for (const struct block *block = block_of(start); block <= block_of(start + size_bytes - 1); block++)
        count += block_is_free(block);
    return count;
}

static char *find_place(size_t size_bytes) {
    char *end = searched_to[MIN(howmany(size_bytes, PAGE_BYTES), REMEMBERED_PAGES)];
    char *start = find_run_below(end != NULL ? end : immix.limit, size_bytes);
    bool is_allowed =
        start != NULL && free_blocks_under(start, size_bytes) <= immix_spare_blocks(immix.headroom_blocks);
    return is_allowed ? start : NULL;
}

static void take_pages(struct extent pages) {
    if (owners == NULL)
        owners = heap_table_new(PAGE_SHIFT, sizeof *owners);
    for (char *page = pages.start; page < pages.end; page += PAGE_BYTES) {
        block_of(page)->large_pages |= page_bit(page);
        owners[(uintptr_t)page >> PAGE_SHIFT] = ref_encode((struct object *)pages.start);
    }
}

static void free_pages(struct extent pages) {
    for (char *page = pages.start; page < pages.end; page += PAGE_BYTES) {
        block_of(page)->large_pages &= ~page_bit(page);
        block_of(page)->is_dirty = true;
    }
}

struct object *immix_large_object_at(const char *address) {
    return block_of(address)->large_pages & page_bit(address) ? ref_decode(owners[(uintptr_t)address >> PAGE_SHIFT])
                                                              : NULL;
}

static void claim(struct extent object) {
    ARRAY_PUSH(&objects, object);
    immix.free_blocks -= free_blocks_under(object.start, extent_bytes(object));
    immix.used_bytes += extent_bytes(pages_of(object));
    immix.large_bytes += extent_bytes(pages_of(object));
    take_pages(pages_of(object));
    for (size_t n = howmany(extent_bytes(object), PAGE_BYTES); n <= REMEMBERED_PAGES; n++) {
        if (searched_to[n] != NULL && searched_to[n] <= object.start)
            break;
        searched_to[n] = object.start;
    }
}

static void zero(struct extent object) {
    for (char *at = object.start, *end; at < object.end; at = end) {
        end = MIN((char *)align_up((uintptr_t)at + 1, BLOCK_BYTES), object.end);
        if (block_of(at)->is_dirty)
            memset(at, 0, (size_t)(end - at));
    }
}

struct object *immix_large_take(size_t size_bytes) {
    pthread_mutex_lock(&immix.lock);
    char *start = find_place(size_bytes);
    if (start != NULL)
        claim((struct extent){start, start + size_bytes});
    pthread_mutex_unlock(&immix.lock);
    return (struct object *)start;
}

struct object *immix_large_allocate(size_t size_bytes) {
    char *start = (char *)immix_large_take(size_bytes);
    if (start != NULL)
        zero((struct extent){start, start + size_bytes});
    return (struct object *)start;
}

bool immix_large_has_room(size_t size_bytes) {
    return find_place(size_bytes) != NULL;
}

void immix_large_prepare(void) {
    for (size_t i = 0; i < objects.count; i++)
        bitmap_clear(immix.marks, objects.items[i].start);
}

size_t immix_large_sweep(void) {
    size_t kept_count = 0, kept_bytes = 0;
    for (size_t i = 0; i < objects.count; i++) {
        struct extent object = objects.items[i];
        if (bitmap_test(immix.marks, object.start)) {
            objects.items[kept_count++] = object;
            kept_bytes += extent_bytes(pages_of(object));
        } else {
            free_pages(pages_of(object));
            poison(object.start, object.end);
        }
        gc_host->work->swept_bytes += extent_bytes(pages_of(object));
    }
    objects.count = kept_count;
    memset(searched_to, 0, sizeof searched_to);
    return kept_bytes;
}

void immix_large_walk(extent_visitor *visit, void *context) {
    for (size_t i = 0; i < objects.count; i++) {
        visit(context, EXTENT_OBJECTS, objects.items[i].start, objects.items[i].end);
        report_extent(visit, context, EXTENT_PADDING, objects.items[i].end, pages_of(objects.items[i]).end);
    }
}
