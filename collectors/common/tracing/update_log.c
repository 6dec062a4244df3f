/* The write barrier's slow path, and each thread's log. update_log.h says what is logged, and what a log bit means. */
#include "common/update_log.h"

#include <pthread.h>
#include <stdlib.h>

enum { LOG_SHIFT = 2, REPORT_BYTES = 8 * KB };

struct bitmap update_log_bits;

static size_t backlog_bytes; /* relaxed: it only times the next pause */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct update_log gathered; /* threads that end add to it under the lock */

static void report(struct update_log *log) {
    __atomic_fetch_add(&backlog_bytes, log->unreported_bytes, __ATOMIC_RELAXED);
    log->unreported_bytes = 0;
}

static void add_to_backlog(struct update_log *log, size_t size_bytes) {
    log->unreported_bytes += size_bytes;
    if (log->unreported_bytes >= REPORT_BYTES)
        report(log);
}

/* The write barrier's slow path, before the first store into a slot since it was counted. Threads may race here, and
 * the one that clears the bit logs the slot. No store is made until the bit is clear, so that thread has read the value
 * that was counted. Release: pairs with the acquire in the inline barrier. */
static void log_slot(struct mutator *mutator, struct object *holder, narrow_ref *slot) {
    (void)holder;
    narrow_ref old_value = __atomic_load_n(slot, __ATOMIC_RELAXED);
    uint64_t bit = bitmap_bit(log_bit_address(slot));
    if (!(__atomic_fetch_and(bitmap_word(update_log_bits, log_bit_address(slot)), ~bit, __ATOMIC_ACQ_REL) & bit))
        return;
    struct update_log *log = mutator->collector_state;
    ARRAY_PUSH(&log->stores, (struct logged_store){.slot = slot, .old_value = old_value});
    add_to_backlog(log, STORE_WEIGHT_BYTES);
}

void update_log_initialize(struct barriers *barriers) {
    update_log_bits.words = heap_table_new(BITMAP_WORD_SHIFT - 1, sizeof(uint64_t));
    barriers->kinds = BARRIER_LOG_BIT;
    barriers->log_shift = LOG_SHIFT;
    barriers->log_bits = (const uint8_t *)update_log_bits.words;
    barriers->log_slot = log_slot;
}

void update_log_attach(struct mutator *mutator) {
    struct update_log *log = mutator->collector_state = checked_realloc(NULL, sizeof *log);
    *log = (struct update_log){0};
}

static void add_new_memory(struct update_log *log, struct extent piece) {
    if (log->new_memory.count > 0 && log->new_memory.items[log->new_memory.count - 1].end == piece.start)
        log->new_memory.items[log->new_memory.count - 1].end = piece.end;
    else
        ARRAY_PUSH(&log->new_memory, piece);
}

static void hand_over(struct update_log *log) {
    for (size_t i = 0; i < log->new_memory.count; i++)
        add_new_memory(&gathered, log->new_memory.items[i]);
    for (size_t i = 0; i < log->stores.count; i++)
        ARRAY_PUSH(&gathered.stores, log->stores.items[i]);
    log->new_memory.count = log->stores.count = 0;
    report(log);
}

void update_log_detach(struct mutator *mutator) {
    struct update_log *log = mutator->collector_state;
    pthread_mutex_lock(&lock);
    hand_over(log);
    pthread_mutex_unlock(&lock);
    free(log->new_memory.items);
    free(log->stores.items);
    free(log);
}

void update_log_add_new_memory(struct mutator *mutator, const struct extent *pieces, size_t count) {
    for (size_t i = 0; i < count; i++) {
        add_new_memory(mutator->collector_state, pieces[i]);
        add_to_backlog(mutator->collector_state, extent_bytes(pieces[i]));
    }
}

size_t update_log_backlog_bytes(void) {
    return __atomic_load_n(&backlog_bytes, __ATOMIC_RELAXED);
}

struct update_log *update_log_gather(void) {
    size_t count;
    struct mutator *const *mutators = gc_host->mutators(&count);
    for (size_t i = 0; i < count; i++)
        hand_over(mutators[i]->collector_state);
    backlog_bytes = 0;
    return &gathered;
}

void log_bits_set(struct object *object, const struct layout *layout, size_t size_bytes) {
    if (layout_has_slots(layout))
        bitmap_set_range(update_log_bits, log_bit_address(object), log_bit_address((char *)object + size_bytes));
    if (layout->traits & LAYOUT_REFERENCE)
        bitmap_clear(update_log_bits, log_bit_address(referent_slot(object)));
}

void log_bits_clear(const char *start, const char *end) {
    bitmap_clear_range(update_log_bits, log_bit_address(start), log_bit_address(end));
}

void log_bits_clear_atomic(const char *start, const char *end) {
    bitmap_clear_range_atomic(update_log_bits, log_bit_address(start), log_bit_address(end));
}
