/* Barriers as data, and the one implementation of their fast paths (GC Handbook, chapters 11 and 15).
 * Every reference that a mutator reads from or writes to an object goes through these functions, nulls included.
 * No barrier reaches a safepoint, so a pause never falls between a store and its barrier. */
#ifndef MIDDEN_BARRIER_H
#define MIDDEN_BARRIER_H

#include <midden/mutator.h>

enum barrier_kind {
    BARRIER_CARD_MARK = 1 << 0,    /* after a store: dirty the slot's card and its group */
    BARRIER_SNAPSHOT = 1 << 1,     /* before a store, while `marking`: `shade` the old value */
    BARRIER_LOG_BIT = 1 << 2,      /* before a store, if the slot's log bit is set: `log_slot` */
    BARRIER_CROSS_REGION = 1 << 3, /* after a store that crosses regions, if the slot's card is clean: `remember` */
    BARRIER_WEAK_LOAD = 1 << 4,    /* after reading a referent or a weak root, while `marking`: `shade` it */
    BARRIER_CALL_READ = 1 << 5,    /* before a load, if it passes all of `read_tests`: `on_read` */
    BARRIER_CALL_WRITE = 1 << 6,   /* before a store, if it passes all of `write_tests`: `on_write` */
    BARRIER_LOAD = 1 << 7,         /* after a load, while `healing`, if the value is in the collection set: `heal` */
};

enum { CARD_SHIFT = 9, CARD_BYTES = 1 << CARD_SHIFT, CARD_CLEAN = 0, CARD_DIRTY = 1 };
enum { CARD_GROUP_SHIFT = 15, GROUP_CARDS = 1 << (CARD_GROUP_SHIFT - CARD_SHIFT) };

/* Two levels, so that a search for dirty cards need not read them all. In a pause, a dirty card's group is dirty. */
struct card_table {
    uint8_t *cards;  /* cards[address >> CARD_SHIFT] */
    uint8_t *groups; /* groups[address >> CARD_GROUP_SHIFT]; cleaned only while the world is stopped */
};

/* A module describes a barrier's fast path of its own as a few tests, each of one byte:
 *
 *     *(uint8_t *)(base + (the subject's address >> shift)) & mask
 *
 * For a side table, `base` is the biased table. For a header or a mutator, it is an offset, with no shift. For a global
 * flag, it is the flag's address, with no subject. A value that is null fails its test. For a load,
 * the value is the one in the slot. */
enum barrier_subject {
    BARRIER_OF_NONE,
    BARRIER_OF_HOLDER,
    BARRIER_OF_SLOT,
    BARRIER_OF_VALUE,
    BARRIER_OF_OLD_VALUE,
    BARRIER_OF_MUTATOR
};

struct barrier_test {
    enum barrier_subject subject;
    uintptr_t base;
    uint8_t shift, mask;
    bool wants_set; /* it passes if any bit of the mask is set; or else, if none is */
};

enum { BARRIER_TESTS_MAX = 6 };

/* The collector fills this in `initialize`. After that only `marking`, `healing` and the tables' contents change.
 * `marking` changes only in a pause. `healing` is set only in a pause, and may be cleared once no thread can meet a
 * stale reference any more. So a thread may keep either flag in a register from one safepoint to the next.
 * All tables are biased: they are indexed by shifted address, with no heap base to subtract. */
struct barriers {
    uint32_t kinds;
    bool marking, healing;
    /* The kinds of write barrier that compiled code may leave out for a store into an object that it has taken from
     * the mutator since the last safepoint. For one from `allocate`, or that a safepoint has passed, it runs them on
     * each slot, with null, before those stores. */
    uint32_t skipped_when_fresh;
    /* Cards are cleaned only in pauses, and a dirty card's group stays dirty. So compiled code need not mark a card
     * that is dirty already. Nor does it mark one for a store of null. */
    bool cleans_cards_in_pauses;
    uint8_t region_shift;         /* log2 of a region's size; regions are aligned to it */
    uint8_t log_shift;            /* log2 of the bytes that one log bit covers; 2 gives a bit to each slot */
    struct card_table card_table; /* BARRIER_CROSS_REGION needs only its cards */
    const uint8_t *log_bits;      /* with n = address >> log_shift, bit n % 8 of log_bits[n / 8] */
    /* collection_set[address >> region_shift] is not 0 for a region whose objects are being moved. The table starts at
     * address 0, so that null needs no test of its own. */
    const uint8_t *collection_set;
    struct barrier_test read_tests[BARRIER_TESTS_MAX],
        write_tests[BARRIER_TESTS_MAX]; /* run in order, until one fails */
    unsigned read_test_count, write_test_count;

    /* Slow paths. They run on the mutator's thread, race with other mutators, and must not wait for a pause. */
    void (*shade)(struct mutator *mutator, struct object *object);
    void (*log_slot)(struct mutator *mutator, struct object *holder, narrow_ref *slot);
    void (*remember)(struct mutator *mutator, narrow_ref *slot);
    void (*on_read)(struct mutator *mutator, struct object *holder, narrow_ref *slot); /* may heal the slot */
    void (*on_write)(struct mutator *mutator, struct object *holder, narrow_ref *slot, narrow_ref value);
    /* Returns the current copy of the stale `value`'s object, and puts it in the slot if that still holds `value`. The
     * slot may be a root. Then the caller may be a thread that has stopped the world, and `mutator` may be NULL. */
    narrow_ref (*heal)(struct mutator *mutator, narrow_ref *slot, narrow_ref value);
};

/* Release: a collector thread that sees the dirty card also sees the store. The group is tested first, as threads that
 * all wrote to that small table would fight over its cache lines. */
ALWAYS_INLINE void card_table_dirty(const struct card_table *table, const void *address) {
    uint8_t *group = &table->groups[(uintptr_t)address >> CARD_GROUP_SHIFT];
    __atomic_store_n(&table->cards[(uintptr_t)address >> CARD_SHIFT], CARD_DIRTY, __ATOMIC_RELEASE);
    if (UNLIKELY(__atomic_load_n(group, __ATOMIC_RELAXED) == CARD_CLEAN))
        __atomic_store_n(group, CARD_DIRTY, __ATOMIC_RELAXED);
}

ALWAYS_INLINE bool card_table_is_clean(const struct card_table *table, const void *address) {
    return __atomic_load_n(&table->cards[(uintptr_t)address >> CARD_SHIFT], __ATOMIC_RELAXED) == CARD_CLEAN;
}

/* Acquire: pairs with the release that clears the bit, so the old value is logged before we replace it. */
ALWAYS_INLINE bool barrier_must_log(const struct barriers *barriers, const narrow_ref *slot) {
    uintptr_t bit = (uintptr_t)slot >> barriers->log_shift;
    return __atomic_load_n(&barriers->log_bits[bit / 8], __ATOMIC_ACQUIRE) & (1U << bit % 8);
}

/* The card comes first: few that are stored to are clean, while no processor can predict where a value lies. */
ALWAYS_INLINE bool barrier_must_remember(const struct barriers *barriers, const narrow_ref *slot, narrow_ref value) {
    return card_table_is_clean(&barriers->card_table, slot) && value != 0 &&
           ((uintptr_t)slot ^ (uintptr_t)ref_decode(value)) >> barriers->region_shift != 0;
}

/* False if `barrier_before_write` would do nothing. */
ALWAYS_INLINE bool barrier_calls_before_write(const struct barriers *barriers, const narrow_ref *slot) {
    uint32_t kinds = barriers->kinds;
    return (kinds & BARRIER_CALL_WRITE) || ((kinds & BARRIER_SNAPSHOT) && barriers->marking) ||
           ((kinds & BARRIER_LOG_BIT) && barrier_must_log(barriers, slot));
}

/* Acquire, as for a log bit. */
ALWAYS_INLINE bool barrier_passes_tests(const struct barrier_test *tests, unsigned count, const struct mutator *mutator,
                                        const struct object *holder, const narrow_ref *slot, narrow_ref value) {
    for (const struct barrier_test *test = tests; test < tests + count; test++) {
        const void *subject = test->subject == BARRIER_OF_HOLDER  ? (const void *)holder
                              : test->subject == BARRIER_OF_SLOT  ? (const void *)slot
                              : test->subject == BARRIER_OF_VALUE ? ref_decode(value)
                              : test->subject == BARRIER_OF_OLD_VALUE
                                  ? ref_decode(__atomic_load_n(slot, __ATOMIC_ACQUIRE))
                              : test->subject == BARRIER_OF_MUTATOR ? (const void *)mutator
                                                                    : NULL;
        if (subject == NULL && test->subject != BARRIER_OF_NONE)
            return false;
        const uint8_t *byte = (const uint8_t *)(test->base + ((uintptr_t)subject >> test->shift));
        if (((__atomic_load_n(byte, __ATOMIC_ACQUIRE) & test->mask) != 0) != test->wants_set)
            return false;
    }
    return true;
}

/* `kinds` is `barriers->kinds`, passed apart so that a caller who knows it gets specialised code. */
ALWAYS_INLINE void barrier_before_write(const struct barriers *barriers, uint32_t kinds, struct mutator *mutator,
                                        struct object *holder, narrow_ref *slot, narrow_ref value) {
    if ((kinds & BARRIER_SNAPSHOT) && UNLIKELY(barriers->marking)) {
        narrow_ref old = __atomic_load_n(slot, __ATOMIC_RELAXED);
        if (old != 0) {
            mutator->barrier_slow_paths++;
            barriers->shade(mutator, ref_decode(old));
        }
    }
    if ((kinds & BARRIER_LOG_BIT) && UNLIKELY(barrier_must_log(barriers, slot))) {
        mutator->barrier_slow_paths++;
        barriers->log_slot(mutator, holder, slot);
    }
    if ((kinds & BARRIER_CALL_WRITE) &&
        barrier_passes_tests(barriers->write_tests, barriers->write_test_count, mutator, holder, slot, value)) {
        mutator->barrier_slow_paths++;
        barriers->on_write(mutator, holder, slot, value);
    }
}

/* Cleaning cards concurrently. The cross-region barrier stores and then reads the card; a cleaner cleans the card and
 * then reads the slot. If neither side's read overtakes its write, the mutator sees a clean card or the cleaner sees
 * the new value. So the card is read after the store, in every engine. The processor may still reorder the two, and a
 * fence here would slow every store: the cleaner calls `host.fence_mutators` between its two steps instead. */
ALWAYS_INLINE bool barrier_calls_after_write(const struct barriers *barriers, uint32_t kinds, const narrow_ref *slot,
                                             narrow_ref value) {
    if (!(kinds & BARRIER_CROSS_REGION))
        return false;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return barrier_must_remember(barriers, slot, value);
}

ALWAYS_INLINE void barrier_remember(const struct barriers *barriers, struct mutator *mutator, narrow_ref *slot) {
    mutator->barrier_slow_paths++;
    barriers->remember(mutator, slot);
}

ALWAYS_INLINE void barrier_after_write(const struct barriers *barriers, uint32_t kinds, struct mutator *mutator,
                                       narrow_ref *slot, narrow_ref value) {
    if (kinds & BARRIER_CARD_MARK)
        card_table_dirty(&barriers->card_table, slot);
    if (barrier_calls_after_write(barriers, kinds, slot, value))
        barrier_remember(barriers, mutator, slot);
}

ALWAYS_INLINE void barrier_store(const struct barriers *barriers, uint32_t kinds, struct mutator *mutator,
                                 struct object *holder, narrow_ref *slot, narrow_ref value) {
    barrier_before_write(barriers, kinds, mutator, holder, slot, value);
    /* Release: whoever reads the reference, a concurrent marker included, sees the object's header. */
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    barrier_after_write(barriers, kinds, mutator, slot, value);
}

/* The load barrier's two tests. A stale reference points into the collection set, perhaps to an old copy of its object.
 * No thread may use one: so all reads, writes, locks and hashes go to the one current copy (the to-space invariant). */
ALWAYS_INLINE bool barrier_is_stale(const struct barriers *barriers, narrow_ref value) {
    return UNLIKELY(__atomic_load_n(&barriers->healing, __ATOMIC_RELAXED)) &&
           __atomic_load_n(&barriers->collection_set[(uintptr_t)ref_decode(value) >> barriers->region_shift],
                           __ATOMIC_RELAXED) != 0;
}

/* For a value just read from a field, an element or a root. A thread's own frames and registers need no barrier: they
 * are healed before it runs again after the pause that sets `healing`. */
ALWAYS_INLINE narrow_ref barrier_loaded(const struct barriers *barriers, struct mutator *mutator, narrow_ref *slot,
                                        narrow_ref value) {
    if (LIKELY(!barrier_is_stale(barriers, value)))
        return value;
    mutator->barrier_slow_paths++;
    return barriers->heal(mutator, slot, value);
}

ALWAYS_INLINE bool barrier_passes_read_tests(const struct barriers *barriers, const struct mutator *mutator,
                                             const struct object *holder, const narrow_ref *slot) {
    return barrier_passes_tests(barriers->read_tests, barriers->read_test_count, mutator, holder, slot,
                                __atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

ALWAYS_INLINE narrow_ref barrier_load(const struct barriers *barriers, uint32_t kinds, struct mutator *mutator,
                                      struct object *holder, narrow_ref *slot) {
    if ((kinds & BARRIER_CALL_READ) && barrier_passes_read_tests(barriers, mutator, holder, slot)) {
        mutator->barrier_slow_paths++;
        barriers->on_read(mutator, holder, slot);
    }
    narrow_ref value = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    return kinds & BARRIER_LOAD ? barrier_loaded(barriers, mutator, slot, value) : value;
}

/* For a value just read from a referent or a weak root; returns what the mutator may keep. The slot is read again after
 * `shade`, which may have waited for a concurrent `process_references` to clear it. */
ALWAYS_INLINE narrow_ref barrier_weak_loaded(const struct barriers *barriers, struct mutator *mutator,
                                             const narrow_ref *slot, narrow_ref value) {
    if (!(barriers->kinds & BARRIER_WEAK_LOAD) || !barriers->marking || value == 0)
        return value;
    mutator->barrier_slow_paths++;
    barriers->shade(mutator, ref_decode(value));
    return __atomic_load_n(slot, __ATOMIC_ACQUIRE) == 0 ? 0 : value;
}

#endif
