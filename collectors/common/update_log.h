/* What the mutators have done since the last pause (coalesced reference counting: Levanoni and Petrank; GC Handbook,
 * 5.4). They change no count. Each only logs the memory that it was given for new objects, and the first store into
 * each slot of an old object, with the value that it overwrote. An old object is one that a pause has counted.
 *
 * Invariant: a slot's log bit is set if and only if its value has been counted, and has not changed since. The write
 * barrier tests the bit inline, and calls `log_slot` if it is set. A new object's bits are clear, so stores into it
 * cost nothing. */
#ifndef COMMON_UPDATE_LOG_H
#define COMMON_UPDATE_LOG_H

#include "common/array.h"
#include "common/bitmap.h"

struct logged_store {
    narrow_ref *slot;
    narrow_ref old_value;
};

typedef ARRAY(struct extent) extent_list;

struct update_log {
    extent_list new_memory; /* in a pause, each extent is objects and unused cells, end to end */
    ARRAY(struct logged_store) stores;
    size_t unreported_bytes; /* not yet added to the backlog */
};

/* Declares the barrier. */
void update_log_initialize(struct barriers *barriers);

/* A collector's `attach` and `detach`, and a `cell_observer`. A collector that keeps more for each thread attaches
 * a record of its own, from `malloc`, that starts with a zeroed log. One that needs no list of new memory adds none. */
void update_log_attach(struct mutator *mutator);
void update_log_detach(struct mutator *mutator);
void update_log_add_new_memory(struct mutator *mutator, const struct extent *pieces, size_t count);

/* From any thread. The backlog measures the work that waits for the next pause: the bytes allocated, and
 * STORE_WEIGHT_BYTES for each store logged, since `update_log_gather`. */
enum { STORE_WEIGHT_BYTES = 32 };
size_t update_log_backlog_bytes(void);

/* With the world stopped: empties every thread's log into one, which the caller empties in turn. */
struct update_log *update_log_gather(void);

/* The log bits, with the world stopped. There is one for every four bytes, so they are a bitmap of doubled addresses.
 */
extern struct bitmap update_log_bits;

ALWAYS_INLINE const char *log_bit_address(const void *address) {
    return (const char *)(2 * (uintptr_t)address);
}

ALWAYS_INLINE void log_bit_set(const narrow_ref *slot) {
    bitmap_set(update_log_bits, log_bit_address(slot));
}

ALWAYS_INLINE bool log_bit_test(const narrow_ref *slot) {
    return bitmap_test(update_log_bits, log_bit_address(slot));
}

ALWAYS_INLINE void log_bit_prefetch(const void *address) {
    __builtin_prefetch(bitmap_word(update_log_bits, log_bit_address(address)), 1);
}

/* Leaves the bit of a Reference's referent clear, for a collector that does not count referents. */
void log_bits_set(struct object *object, const struct layout *layout, size_t size_bytes);
void log_bits_clear(const char *start, const char *end);
/* The same for dead objects, while the mutators run. */
void log_bits_clear_atomic(const char *start, const char *end);

ALWAYS_INLINE bool layout_has_slots(const struct layout *layout) {
    return (layout->ref_mask | (layout->traits & (LAYOUT_REF_ARRAY | LAYOUT_FAR_REFS))) != 0;
}

#endif
