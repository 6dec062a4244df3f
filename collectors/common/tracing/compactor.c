/* Sliding compaction in one pass over the live objects (the Compressor: GC Handbook, 3.4).
 *
 * Marking sets a bit for every word of every live object. An object slides down by the size of the garbage below it, so
 * its new address is the heap's start plus the marked words below it. To spare counting from the start, the offset
 * table has the answer for the first marked word of each 512 bytes, which is one word of the bitmap. So no header holds
 * a forwarding address, and one pass can both update an object's slots and move it. Dead objects are never read.
 *
 * The heap is taken in chunks of 4 KB, and the objects that start in one chunk stay together. Leading chunks with no
 * garbage are the dense prefix: they do not move, and those that point only into the prefix are not even read. */
#include "common/compactor.h"

#include "common/assertions.h"
#include "common/cards.h"
#include "common/fast/slide_tasks.h"
#include "common/marker.h"

enum { CHUNK_WORDS = CHUNK_BYTES / BITMAP_WORD_SPAN_BYTES };

/* All that gives a new address. Passed by value, so that it stays in registers. */
struct forwarding {
    struct bitmap marks;
    narrow_ref *offsets;   /* the offset table, indexed like the words of `marks` */
    narrow_ref prefix_end; /* the objects below it stay where they are */
};

/* Invariant: between collections, the marks and the summaries are all clear. */
static struct forwarding forwarding;
static struct chunk_summary *summaries;
static narrow_ref *crossings; /* the caller's crossing map (cards.h), or NULL */
static size_t marked_bytes;

/* A reference counts words, so `ref / 64` is its word of the bitmap. */
ALWAYS_INLINE narrow_ref new_address(const struct forwarding *table, narrow_ref ref) {
    uint64_t marks_below = table->marks.words[ref / 64] & ((1ULL << ref % 64) - 1);
    return table->offsets[ref / 64] + __builtin_popcountll(marks_below);
}

/* Walking the chunks. A `position` is where the first object that starts in a chunk may be: the chunk's start, or the
 * end of a live object that runs into it from below. */

static struct chunk_summary *summary_of(const char *position) {
    return &summaries[(uintptr_t)position >> CHUNK_SHIFT];
}

static bool has_live_objects(const char *position) {
    return summary_of(position)->reach != 0;
}

static char *chunk_end(const char *position) {
    return (char *)align_down((uintptr_t)position, CHUNK_BYTES) + CHUNK_BYTES;
}

static char *next_position(const char *position) {
    narrow_ref overhang_end = summary_of(position)->overhang_end;
    return overhang_end != 0 ? (char *)ref_decode(overhang_end) : chunk_end(position);
}

/* Phase 1: mark. */

size_t compactor_mark(void) {
    if (summaries == NULL) {
        forwarding.marks = bitmap_new();
        forwarding.offsets = heap_table_new(BITMAP_WORD_SHIFT, sizeof(narrow_ref));
        summaries = heap_table_new(CHUNK_SHIFT, sizeof *summaries);
    }
    char *heap_end = gc_host->heap_base + gc_host->max_bytes;
    ASSERT(bitmap_next_set(forwarding.marks, gc_host->heap_base, heap_end) == heap_end);
    return marked_bytes = marker_mark_heap(forwarding.marks, summaries);
}

/* Phase 2: compute the new locations, from the marks alone. */

static size_t live_bytes_in_chunk(char *position) {
    const uint64_t *words = bitmap_word(forwarding.marks, chunk_end(position) - CHUNK_BYTES);
    size_t marked_words = 0;
    for (size_t i = 0; i < CHUNK_WORDS; i++)
        marked_words += __builtin_popcountll(words[i]);
    /* The marks before `position` are an earlier object's, and the last object's overhang is this chunk's. */
    return marked_words * OBJECT_ALIGN_BYTES + (size_t)(next_position(position) - position) - CHUNK_BYTES;
}

static bool has_no_hole(char *position, size_t live_bytes) {
    char *end = MIN(position + live_bytes, chunk_end(position));
    return position + live_bytes == next_position(position) ||
           bitmap_next_clear(forwarding.marks, position, end) == end;
}

static void fill_offsets(char *position, char *destination) {
    size_t first_word = (uintptr_t)(chunk_end(position) - CHUNK_BYTES) >> BITMAP_WORD_SHIFT;
    narrow_ref offset = ref_encode((struct object *)(destination - (uintptr_t)position % CHUNK_BYTES));
    for (size_t word = first_word; word < first_word + CHUNK_WORDS; word++) {
        forwarding.offsets[word] = offset;
        offset += __builtin_popcountll(forwarding.marks.words[word]);
    }
}

/* Where the next live objects go. With one range, this is the Handbook's `free` pointer: that range's `top`. */
struct destination {
    struct compaction_range *current; /* NULL at first */
    struct compaction_range *unused, *end;
};

/* Gives the new address of one chunk's objects. A generational heap has several ranges, filled in turn, so at worst
 * they go to the start of their own. `is_alone` is for a large object that must have a range to itself. */
static char *place(struct destination *next, size_t size_bytes, bool is_alone) {
    struct compaction_range *target = is_alone ? next->unused++ : next->current;
    while (!is_alone && (target == NULL || size_bytes > (size_t)(target->limit - target->top)))
        target = next->current = next->unused++;
    target->is_alone = is_alone;
    target->top += size_bytes;
    while (next->unused < next->end && next->unused->start < target->top)
        next->unused++;
    return target->top - size_bytes;
}

void compactor_compute_locations(struct compaction_range *ranges, size_t range_count) {
    gc_host->phase("Plan");
    struct destination next = {.unused = ranges, .end = ranges + range_count};
    char *prefix_end = ranges->start;
    bool is_in_prefix = true;
    size_t placed_bytes = 0;
    for (struct compaction_range *range = ranges; range < next.end; range++) {
        struct compaction_range before = *range;
        *range = (struct compaction_range){.start = before.start, .top = before.start, .limit = before.limit};
        if (before.is_pinned) {
            *range = before;
            next.unused++;
        }
        slide_tasks_begin_range();
        for (char *position = before.start; position < before.top; position = next_position(position)) {
            if (!has_live_objects(position))
                continue;
            size_t live_bytes = live_bytes_in_chunk(position);
            char *destination = before.is_pinned ? position : place(&next, live_bytes, before.is_alone);
            ASSERT(destination <= position); /* So no object is overwritten before it has moved. */
            is_in_prefix =
                before.is_pinned || (is_in_prefix && position == destination && has_no_hole(position, live_bytes));
            if (is_in_prefix) {
                prefix_end = before.is_pinned ? before.top : position + live_bytes;
            } else {
                fill_offsets(position, destination);
                gc_host->work->copied_bytes += destination != position ? live_bytes : 0;
            }
            slide_tasks_add_chunk((struct extent){position, chunk_end(position)}, live_bytes,
                                  is_in_prefix ? NULL : destination + live_bytes);
            placed_bytes += live_bytes;
        }
    }
    ASSERT(placed_bytes == marked_bytes); /* The ranges hold every live object. */
    forwarding.prefix_end = ref_encode((struct object *)prefix_end);
}

/* Phase 3: update the references and relocate the objects, in address order. */

ALWAYS_INLINE void update(void *context, narrow_ref *slot) {
    const struct forwarding *table = context;
    if (*slot >= table->prefix_end) /* Null is not. */
        *slot = new_address(table, *slot);
}

/* For live objects that lie end to end, and will go to `destination`. */
ALWAYS_INLINE void update_references(struct forwarding *table, const struct layout *layouts, narrow_ref *crossing_map,
                                     struct extent run, char *destination) {
    for (char *next = run.start; next < run.end;) {
        struct object *object = (struct object *)next;
        const struct layout *layout = layout_of(layouts, object);
        size_t size_bytes = layout_object_bytes(layout, object);
        if (crossing_map != NULL)
            crossing_map_record(crossing_map, destination + (next - run.start), size_bytes);
        next += size_bytes;
        if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
            update(table, referent_slot(object));
        layout_scan(layout, object, update, table);
    }
}

/* Each run of set marks is live objects with no garbage between them, and moves as one piece. */
ALWAYS_INLINE void slide_chunk(struct forwarding table, char *position, char *destination, enum slide_steps steps) {
    const struct layout *layouts = gc_host->layouts;
    narrow_ref *crossing_map = crossings;
    char *end = chunk_end(position), *last_end = next_position(position);
    for (char *run = position, *run_end; (run = bitmap_next_set(table.marks, run, end)) < end; run = run_end) {
        run_end = bitmap_next_clear(table.marks, run, end);
        if (steps & SLIDE_UPDATE)
            update_references(&table, layouts, crossing_map, (struct extent){run, run_end}, destination);
        size_t run_bytes = (size_t)((run_end == end ? last_end : run_end) - run);
        if ((steps & SLIDE_MOVE) && destination != run)
            object_copy(destination, run, run_bytes);
        destination += run_bytes;
    }
}

ALWAYS_INLINE void slide_chunks(struct extent chunks, enum slide_steps steps) {
    for (char *position = chunks.start; position < chunks.end; position = next_position(position)) {
        narrow_ref ref = ref_encode((struct object *)position);
        bool stays = ref < forwarding.prefix_end;
        bool points_past_prefix = summary_of(position)->reach >= forwarding.prefix_end;
        if (stays && (steps & SLIDE_UPDATE) && points_past_prefix)
            slide_chunk(forwarding, position, position, SLIDE_UPDATE);
        else if (!stays && has_live_objects(position))
            slide_chunk(forwarding, position, (char *)ref_decode(new_address(&forwarding, ref)), steps);
    }
}

/* For a watched run: the moves that `slide_chunks` is about to make. */
static void record_slides(struct extent chunks) {
    for (char *position = chunks.start; position < chunks.end; position = next_position(position)) {
        char *end = chunk_end(position);
        for (char *next = position; next < end && (next = bitmap_next_set(forwarding.marks, next, end)) < end;) {
            struct object *object = (struct object *)next;
            narrow_ref ref = ref_encode(object);
            update(&forwarding, &ref);
            RECORD_GC_STEP(GC_STEP_SLID, .object = object, .to = ref_decode(ref));
            next += object_bytes(object);
        }
    }
}

/* Several threads may have to update and move in separate steps (fast/slide_tasks.h). A single thread takes both at
 * once, and gets a loop that is compiled for that. */
static void slide(struct extent chunks, enum slide_steps steps) {
    if (steps_are_recorded() && (steps & SLIDE_MOVE))
        record_slides(chunks);
    if (steps == (SLIDE_UPDATE | SLIDE_MOVE))
        slide_chunks(chunks, SLIDE_UPDATE | SLIDE_MOVE);
    else
        slide_chunks(chunks, steps);
}

static void clear_marks(struct extent chunks) {
    for (char *position = chunks.start, *next; position < chunks.end; position = next) {
        next = next_position(position);
        if (has_live_objects(position)) {
            bitmap_clear_range(forwarding.marks, position, next);
            *summary_of(position) = (struct chunk_summary){0};
        }
    }
}

void compactor_relocate(narrow_ref *crossing_map) {
    gc_host->phase("Compact");
    crossings = crossing_map;
    roots_scan(ROOTS_ALL, update, &forwarding);
    slide_tasks_run(slide, clear_marks);
}

void compactor_slide(struct compaction_range *ranges, size_t range_count, narrow_ref *crossing_map) {
    compactor_compute_locations(ranges, range_count);
    compactor_relocate(crossing_map);
}
