/* The accesses that are too long to inline. A bulk copy runs the barriers that come before a store for all its slots,
 * then copies, then runs those that come after. That is sound because no pause can fall in between. */
#include "vm/heap/access.h"

#include "vm/base/bytes.h"
#include "vm/model/class.h"
#include "vm/thread/thread.h"

#include <string.h>
#include <sys/param.h>

enum { CHECKED_BATCH_SLOTS = 256 };

struct copy {
    struct mutator *mutator;
    struct object *from, *to;
    ptrdiff_t distance; /* in slots, from a source slot to its destination */
};

struct object *field_load_unknown_ref(struct mutator *mutator, struct object *object, size_t offset_bytes) {
    if (offset_bytes == REFERENT_OFFSET && (layout_of(layout_table, object)->traits & LAYOUT_REFERENCE))
        return referent_load(mutator, object);
    return field_load_ref(mutator, object, offset_bytes);
}

struct object *field_compare_exchange_ref(struct mutator *mutator, struct object *object, size_t offset_bytes,
                                          const struct object *expected, const struct object *value) {
    narrow_ref *slot = object_slot(object, offset_bytes);
    for (;;) {
        struct object *found = field_load_unknown_ref(mutator, object, offset_bytes);
        if (found != expected)
            return found;
        narrow_ref old = ref_encode(expected);
        barrier_before_write(&heap_barriers, heap_barriers.kinds, mutator, object, slot, ref_encode(value));
        if (__atomic_compare_exchange_n(slot, &old, ref_encode(value), false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
            barrier_after_write(&heap_barriers, heap_barriers.kinds, mutator, slot, ref_encode(value));
            return found;
        }
    }
}

void referent_clear(struct object *reference) {
    barrier_store(&heap_barriers, heap_barriers.kinds & ~(uint32_t)BARRIER_SNAPSHOT, &thread_current()->mutator,
                  reference, referent_slot(reference), 0);
}

static bool has_work_before_write(void) {
    return (heap_barriers.kinds & (BARRIER_LOG_BIT | BARRIER_CALL_WRITE)) ||
           ((heap_barriers.kinds & BARRIER_SNAPSHOT) && heap_barriers.marking);
}

ALWAYS_INLINE void before_copy(void *context, narrow_ref *source) {
    const struct copy *copy = context;
    narrow_ref value = barrier_load(&heap_barriers, heap_barriers.kinds, copy->mutator, copy->from, source);
    barrier_before_write(&heap_barriers, heap_barriers.kinds, copy->mutator, copy->to, source + copy->distance, value);
}

ALWAYS_INLINE void after_copy(void *mutator, narrow_ref *slot) {
    barrier_after_write(&heap_barriers, heap_barriers.kinds, mutator, slot, __atomic_load_n(slot, __ATOMIC_RELAXED));
}

/* The cross-region barrier has nothing to do for the slots of a card that is not clean. */
static void remember_copies(struct mutator *mutator, narrow_ref *slot, narrow_ref *end) {
    while (slot < end) {
        uintptr_t card = (uintptr_t)slot >> CARD_SHIFT;
        narrow_ref *card_end = MIN(end, (narrow_ref *)((card + 1) << CARD_SHIFT));
        do
            after_copy(mutator, slot++);
        while (slot < card_end && card_table_is_clean(&heap_barriers.card_table, slot));
        slot = card_end;
    }
}

/* Not memmove, which may move bytes: a racing thread must never see half a reference. */
static void move_many_slots(narrow_ref *to, const narrow_ref *from, size_t count) {
#ifdef __SANITIZE_THREAD__
    typedef narrow_ref block;
#define MOVE_BLOCK(index) MOVE_SLOT(index)
#else
    typedef narrow_ref block __attribute__((vector_size(16), aligned(4)));
#define MOVE_BLOCK(index) (*(volatile block *)(to + (index)) = *(const volatile block *)(from + (index)))
#endif
#define MOVE_SLOT(index) \
    __atomic_store_n(to + (index), __atomic_load_n(from + (index), __ATOMIC_ACQUIRE), __ATOMIC_RELEASE)
    const size_t step = sizeof(block) / sizeof *to;
    if (to < from || to >= from + count) {
        size_t i = 0;
#pragma GCC unroll 4
        for (; i + step <= count; i += step)
            MOVE_BLOCK(i);
        for (; i < count; i++)
            MOVE_SLOT(i);
    } else {
#pragma GCC unroll 4
        for (; count >= step; count -= step)
            MOVE_BLOCK(count - step);
        for (; count > 0; count--)
            MOVE_SLOT(count - 1);
    }
}

ALWAYS_INLINE void move_slots(narrow_ref *to, const narrow_ref *from, size_t count) {
#ifndef __SANITIZE_THREAD__
    if (LIKELY(count * sizeof *to <= SHORT_MOVE_BYTES)) {
        bytes_move_short(to, from, count * sizeof *to);
        return;
    }
#endif
    move_many_slots(to, from, count);
}

static bool has_work_at_read(void) {
    return (heap_barriers.kinds & BARRIER_CALL_READ) || __atomic_load_n(&heap_barriers.healing, __ATOMIC_RELAXED);
}

/* Runs the read barrier on the slots, which may then be read plainly. Once healed they stay so: no thread stores a
 * stale reference. */
ALWAYS_INLINE const narrow_ref *read_slots(struct mutator *mutator, struct object *array, size_t index, size_t count) {
    if (UNLIKELY(has_work_at_read()))
        for (size_t i = 0; i < count; i++)
            array_load_ref(mutator, array, index + i);
    return array_slots(array) + index;
}

/* Where logging is all there is to do, a clear byte of the log bits spares all the slots that it covers. */
static void before_writes(struct mutator *mutator, struct object *array, narrow_ref *target, const narrow_ref *values,
                          size_t count) {
    bool only_logs = (heap_barriers.kinds & ~(uint32_t)BARRIER_WEAK_LOAD) == BARRIER_LOG_BIT;
    unsigned byte_shift = heap_barriers.log_shift + 3;
    for (narrow_ref *slot = target; slot < target + count;) {
        uintptr_t byte = (uintptr_t)slot >> byte_shift;
        if (only_logs && __atomic_load_n(&heap_barriers.log_bits[byte], __ATOMIC_ACQUIRE) == 0) {
            slot = (narrow_ref *)((byte + 1) << byte_shift);
            continue;
        }
        barrier_before_write(&heap_barriers, heap_barriers.kinds, mutator, array, slot,
                             __atomic_load_n(&values[slot - target], __ATOMIC_ACQUIRE));
        slot++;
    }
}

ALWAYS_INLINE void dirty_cards(const narrow_ref *slots, size_t count) {
    const struct card_table table = heap_barriers.card_table; /* A copy, which the stores cannot change. */
    uintptr_t last_card = (uintptr_t)(slots + count - 1) >> CARD_SHIFT;
    for (uintptr_t card = (uintptr_t)slots >> CARD_SHIFT; card <= last_card; card++)
        card_table_dirty(&table, (void *)(card << CARD_SHIFT));
}

void array_write_refs(struct mutator *mutator, struct object *array, size_t index, const narrow_ref *values,
                      size_t count) {
    if (count == 0)
        return;
    narrow_ref *target = array_slots(array) + index;
    if (has_work_before_write())
        before_writes(mutator, array, target, values, count);
    move_slots(target, values, count);
    if (heap_barriers.kinds & BARRIER_CROSS_REGION)
        remember_copies(mutator, target, target + count);
    else if (heap_barriers.kinds & BARRIER_CARD_MARK)
        dirty_cards(target, count);
}

static __attribute__((noinline)) void copy_with_barriers(struct mutator *mutator, struct object *from,
                                                         size_t from_index, struct object *to, size_t to_index,
                                                         size_t count) {
    array_write_refs(mutator, to, to_index, read_slots(mutator, from, from_index, count), count);
}

/* Most copies are short, and under many collectors they only mark cards. Those make no call. */
void array_copy_refs(struct mutator *mutator, struct object *from, size_t from_index, struct object *to,
                     size_t to_index, size_t count) {
    if (count - 1 >= SHORT_MOVE_BYTES / sizeof(narrow_ref) ||
        (heap_barriers.kinds & ~(uint32_t)(BARRIER_CARD_MARK | BARRIER_WEAK_LOAD))) {
        copy_with_barriers(mutator, from, from_index, to, to_index, count);
        return;
    }
    move_slots(array_slots(to) + to_index, array_slots(from) + from_index, count);
    if (heap_barriers.kinds & BARRIER_CARD_MARK)
        dirty_cards(array_slots(to) + to_index, count);
}

/* The elements wait in a buffer, so that a racing store to the source cannot slip in one that was not checked. */
bool array_copy_storable_refs(struct mutator *mutator, struct object *from, size_t from_index, struct object *to,
                              size_t to_index, size_t count) {
    const struct class *component = object_class(to)->component;
    uint32_t accepted_index = component->index;
    for (size_t done = 0; done < count; done += CHECKED_BATCH_SLOTS) {
        narrow_ref batch[CHECKED_BATCH_SLOTS];
        size_t batch_count = MIN(count - done, CHECKED_BATCH_SLOTS), fitting = 0;
        move_slots(batch, read_slots(mutator, from, from_index + done, batch_count), batch_count);
        for (; fitting < batch_count; fitting++) {
            const struct object *element = ref_decode(batch[fitting]);
            if (LIKELY(element == NULL || object_class_index(element) == accepted_index))
                continue;
            if (!class_is_subtype(object_class(element), component))
                break;
            accepted_index = object_class_index(element);
        }
        array_write_refs(mutator, to, to_index + done, batch, fitting);
        if (fitting < batch_count)
            return false;
    }
    return true;
}

ALWAYS_INLINE void run_skipped_barriers(void *context, narrow_ref *slot) {
    const struct copy *copy = context;
    uint32_t kinds = heap_barriers.kinds & heap_barriers.skipped_when_fresh;
    barrier_before_write(&heap_barriers, kinds, copy->mutator, copy->to, slot, 0);
    barrier_after_write(&heap_barriers, kinds, copy->mutator, slot, 0);
}

void object_prepare_fresh_stores(struct mutator *mutator, struct object *object) {
    if (heap_barriers.skipped_when_fresh == 0)
        return;
    const struct layout *layout = layout_of(layout_table, object);
    struct copy target = {mutator, .to = object};
    layout_scan(layout, object, run_skipped_barriers, &target);
    if (layout->traits & LAYOUT_REFERENCE)
        run_skipped_barriers(&target, referent_slot(object));
}

void object_copy_body(struct mutator *mutator, struct object *from, struct object *to) {
    const struct layout *layout = layout_of(layout_table, from);
    if (layout->traits & LAYOUT_REF_ARRAY) {
        array_copy_refs(mutator, from, 0, to, 0, array_length(from));
        return;
    }
    if (layout->traits & LAYOUT_ARRAY) {
        bytes_move(array_elements(layout, to), array_elements(layout, from),
                   (size_t)array_length(from) << layout->element_shift);
        return;
    }
    CHECK(!(layout->traits & LAYOUT_REFERENCE));
    if (has_work_before_write() || has_work_at_read())
        layout_scan(layout, from, before_copy,
                    &(struct copy){mutator, from, to, (narrow_ref *)to - (narrow_ref *)from});
    for (size_t offset = sizeof *from; offset < layout->base_bytes; offset += sizeof(uint64_t))
        __atomic_store_n(&FIELD_AT(uint64_t, to, offset),
                         __atomic_load_n(&FIELD_AT(uint64_t, from, offset), __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
    if (heap_barriers.kinds & (BARRIER_CARD_MARK | BARRIER_CROSS_REGION))
        layout_scan(layout, to, after_copy, mutator);
}
