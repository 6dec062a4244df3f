/* The reference counts, and the other records of which objects are mature: those that have survived a pause.
 *
 * A count has four bits in a side table. One that reaches 15 is stuck: it never changes again, and only a trace can
 * free its object. Mutators touch none of this. A pause changes it, and between pauses the one background thread.
 *
 * Invariant: an object is mature if and only if its count is not 0. It then has its bit in `immix.marks`, and is
 * included in its block's `live_bytes` and in the number of objects on each of its lines. */
#ifndef LXR_COUNTS_H
#define LXR_COUNTS_H

#include "common/array.h"
#include "common/assertions.h"
#include "common/immix_space.h"
#include "common/update_log.h"

enum { COUNT_BITS = 4, COUNT_STUCK = (1 << COUNT_BITS) - 1, COUNTS_PER_BYTE = 8 / COUNT_BITS };

typedef ARRAY(narrow_ref) object_list;

/* Both are biased. */
extern __attribute__((visibility("hidden"))) uint8_t *count_table, *line_objects;

void counts_initialize(void);

ALWAYS_INLINE uint8_t *count_byte(const struct object *object) {
    return &count_table[ref_encode(object) / COUNTS_PER_BYTE];
}

ALWAYS_INLINE unsigned count_shift(const struct object *object) {
    return ref_encode(object) % COUNTS_PER_BYTE * COUNT_BITS;
}

ALWAYS_INLINE unsigned count_of(const struct object *object) {
    return *count_byte(object) >> count_shift(object) & COUNT_STUCK;
}

ALWAYS_INLINE void count_set(const struct object *object, unsigned count) {
    *count_byte(object) ^= (count_of(object) ^ count) << count_shift(object);
}

ALWAYS_INLINE void count_increment(const struct object *object) {
    *count_byte(object) += (count_of(object) != COUNT_STUCK) << count_shift(object);
}

ALWAYS_INLINE bool is_mature(const struct object *object) {
    return count_of(object) != 0;
}

/* Every slot that is counted: the strong ones, and a Reference's referent. */
ALWAYS_INLINE void scan_counted_slots(struct object *object, slot_visitor *visit, void *context) {
    const struct layout *layout = object_layout(object);
    layout_scan(layout, object, visit, context);
    if (UNLIKELY(layout->traits & LAYOUT_REFERENCE))
        visit(context, referent_slot(object));
}

ALWAYS_INLINE bool has_counted_slots(const struct layout *layout) {
    return layout_has_slots(layout) | ((layout->traits & LAYOUT_REFERENCE) != 0);
}

/* True if that leaves one of the object's lines empty. No processor can predict whether a small object spans two lines,
 * so that takes no branch. */
ALWAYS_INLINE bool add_to_lines(const struct object *object, size_t size_bytes, int change) {
    uint8_t *first = &line_objects[(uintptr_t)object >> LINE_SHIFT];
    uint8_t *last = &line_objects[((uintptr_t)object + size_bytes - 1) >> LINE_SHIFT];
    bool has_emptied = (*first += change) == 0;
    has_emptied |= (*last += change * (last != first)) == 0;
    for (uint8_t *line = first + 1; line < last; line++)
        has_emptied |= (*line += change) == 0;
    return has_emptied;
}

/* Makes the records of a mature object, but for its count. */
ALWAYS_INLINE void mature_add(const struct object *object, size_t size_bytes) {
    bitmap_set(immix.marks, object);
    if (UNLIKELY(!block_of(object)->has_lines)) /* A large object has only its bit. */
        return;
    block_of(object)->live_bytes += size_bytes;
    add_to_lines(object, size_bytes, 1);
}

/* Removes them all. The memory can be used again once the object's block has been swept. */
void mature_free(struct object *object);

/* Sweeps a few of the blocks in which lines have been emptied. False if there were none. */
bool blocks_sweep_step(void);
bool blocks_await_sweep(void);

/* In a pause, when every allocator has been retired: sweeps the blocks that they took, and the large objects. */
void blocks_sweep_taken(void);

/* For a full collection. The first clears the counts, the lines' numbers and the log bits. The second follows the
 * trace, and makes them again for the objects that it marked; the roots are left to the caller. */
void counts_forget(void);
void counts_rebuild(void);
/* For `midden-lab watch`, after that. */
void counts_record_all(void);

#endif
