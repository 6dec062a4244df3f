/* The overflow table is an open-addressed hash table. An entry that falls to 0 stays until the table is next rebuilt.
 */
#include "counts.h"

#include <string.h>

/* Counts move between a header and the table in steps of half of what the header can hold. */
enum { STEP = (STATUS_AGE_MAX + 1) / 2, FIRST_CAPACITY = KB };

struct entry {
    narrow_ref object;
    uint32_t steps; /* enough for every slot of the largest heap */
};

uint64_t count_increments, count_decrements, count_overflows;
object_list counts_held;

static struct entry *entries;
static size_t entry_count, capacity;

static struct entry *probe(narrow_ref object) {
    size_t index = (size_t)(object * 0x9e3779b97f4a7c15 >> 32);
    while (entries[index &= capacity - 1].object != object && entries[index].object != 0)
        index++;
    return &entries[index];
}

static void rebuild(void) {
    struct entry *old = entries;
    size_t old_capacity = capacity;
    entry_count = 0;
    for (size_t i = 0; i < old_capacity; i++)
        entry_count += old[i].steps != 0;
    for (capacity = FIRST_CAPACITY; capacity < 4 * entry_count;)
        capacity *= 2;
    entries = gc_host->side_table_new(capacity * sizeof *entries);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].steps != 0)
            *probe(old[i].object) = old[i];
    if (old != NULL)
        gc_host->side_table_free(old, old_capacity * sizeof *old);
}

void count_spill(struct object *object) {
    if (2 * entry_count >= capacity)
        rebuild();
    struct entry *entry = probe(ref_encode(object));
    entry_count += entry->object == 0;
    count_overflows += entry->steps == 0;
    *entry = (struct entry){ref_encode(object), entry->steps + 1};
    object->status = (object->status - STEP * COUNT_ONE) | COUNT_HAS_MORE;
}

void count_refill(struct object *object) {
    object->status += STEP * COUNT_ONE;
    if (--probe(ref_encode(object))->steps == 0)
        object->status &= ~(uint32_t)COUNT_HAS_MORE;
}

uint64_t count_of(const struct object *object) {
    return object_age(object) +
           (object->status & COUNT_HAS_MORE ? (uint64_t)STEP * probe(ref_encode(object))->steps : 0);
}

void counts_forget(void) {
    if (entries != NULL)
        memset(entries, 0, capacity * sizeof *entries);
    entry_count = 0;
}

bool count_change_and_record(struct object *object, bool increments) {
    uint64_t old_count = count_of(object);
    if (increments)
        count_increment(object);
    else
        count_decrement(object);
    RECORD_GC_STEP(GC_STEP_COUNTED, .object = object, .old_count = old_count, .count = count_of(object));
    return count_is_zero(object);
}

void counts_increment_all(const narrow_ref *targets, size_t count) {
    if (steps_are_recorded())
        for (size_t i = 0; i < count; i++)
            count_change_and_record(ref_decode(targets[i]), true);
    else
        for (size_t i = 0; i < count; i++)
            count_increment(ref_decode(targets[i]));
    count_increments += count;
}

void counts_hold(void *context, narrow_ref *slot) {
    (void)context;
    counts_increment_target(slot);
    ARRAY_PUSH(&counts_held, *slot);
}

void counts_filter(object_list *list, bool keeps_zero) {
    size_t kept = 0;
    for (size_t i = 0, count = list->count; i < count; i++) {
        narrow_ref object = list->items[kept] = list->items[i];
        kept += count_is_zero(ref_decode(object)) == keeps_zero;
    }
    list->count = kept;
}
