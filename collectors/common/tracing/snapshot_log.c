#include "common/snapshot_log.h"

#include <stdlib.h>

enum { BUFFER_ITEMS = 250 };

struct snapshot_buffer {
    struct snapshot_buffer *next;
    /* The mutator writes these two with release, which pairs with the acquires in `snapshot_log_take`. After it has set
     * `is_closed` it does not touch the buffer again. */
    uint32_t added_count;
    bool is_closed;
    uint32_t taken_count; /* the marker's */
    narrow_ref items[BUFFER_ITEMS];
};

static struct snapshot_buffer *arrivals; /* any thread pushes, and the marker takes them all */
static struct snapshot_buffer *buffers;  /* the marker's */

/* Release: pairs with the acquire in `adopt_arrivals`. */
static struct snapshot_buffer *open_buffer(void) {
    struct snapshot_buffer *buffer = checked_realloc(NULL, sizeof *buffer);
    *buffer = (struct snapshot_buffer){.next = __atomic_load_n(&arrivals, __ATOMIC_RELAXED)};
    while (!__atomic_compare_exchange_n(&arrivals, &buffer->next, buffer, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        continue;
    return buffer;
}

static void adopt_arrivals(void) {
    for (struct snapshot_buffer *buffer = __atomic_exchange_n(&arrivals, NULL, __ATOMIC_ACQUIRE), *next; buffer != NULL;
         buffer = next) {
        next = buffer->next;
        buffer->next = buffers;
        buffers = buffer;
    }
}

void snapshot_buffer_close(struct snapshot_buffer *buffer) {
    if (buffer != NULL)
        __atomic_store_n(&buffer->is_closed, true, __ATOMIC_RELEASE);
}

struct snapshot_buffer *snapshot_buffer_add(struct snapshot_buffer *buffer, const struct object *object) {
    if (buffer == NULL)
        buffer = open_buffer();
    uint32_t count = __atomic_load_n(&buffer->added_count, __ATOMIC_RELAXED);
    buffer->items[count] = ref_encode(object);
    __atomic_store_n(&buffer->added_count, count + 1, __ATOMIC_RELEASE);
    if (count + 1 < BUFFER_ITEMS)
        return buffer;
    snapshot_buffer_close(buffer);
    return NULL;
}

void snapshot_log_detach(struct mutator *mutator) {
    snapshot_buffer_close(mutator->collector_state);
    mutator->collector_state = NULL;
}

void snapshot_log_add(struct mutator *mutator, const struct object *object) {
    mutator->collector_state = snapshot_buffer_add(mutator->collector_state, object);
}

size_t snapshot_log_take(void (*take)(struct object *object), size_t budget) {
    size_t total = 0;
    adopt_arrivals();
    for (struct snapshot_buffer **link = &buffers, *buffer; total < budget && (buffer = *link) != NULL;) {
        bool is_closed = __atomic_load_n(&buffer->is_closed, __ATOMIC_ACQUIRE); /* First: the count is then final. */
        uint32_t count = __atomic_load_n(&buffer->added_count, __ATOMIC_ACQUIRE);
        for (; buffer->taken_count < count; total++)
            take(ref_decode(buffer->items[buffer->taken_count++]));
        if (is_closed) {
            *link = buffer->next;
            free(buffer);
        } else {
            link = &buffer->next;
        }
    }
    return total;
}
