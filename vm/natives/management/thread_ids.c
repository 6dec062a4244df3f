/* The index is built for each request, so that starting a thread pays nothing for the beans. */
#include "vm/natives/management/thread_ids.h"

#include "vm/base/map.h"
#include "vm/runtime/blocking.h"
#include "vm/thread/handshake.h"

static bool is_alive(const struct thread *thread) {
    return thread->java != NULL && thread_status(thread) != THREAD_NEW && thread_status(thread) != THREAD_TERMINATED;
}

static int64_t id_of(const struct thread *thread) {
    return FIELD_AT(int64_t, thread_java_object(thread), known.thread_tid_offset);
}

void threads_with_ids(const int64_t *ids, size_t count, thread_list *threads) {
    struct map by_id = {0};
    size_t all_count;
    struct thread *const *all = threads_all(&all_count);
    for (size_t i = 0; i < all_count; i++) {
        if (is_alive(all[i]) && id_of(all[i]) != 0 && (count > 1 || (count == 1 && id_of(all[i]) == ids[0])))
            map_put(&by_id, (void *)id_of(all[i]), all[i]);
    }
    for (size_t i = 0; i < count; i++)
        VECTOR_PUSH(threads, ids[i] == 0 ? NULL : map_get(&by_id, (void *)ids[i]));
    map_free(&by_id);
}

void threads_named_in(struct object *ids, thread_list *threads) {
    if (ids != NULL) {
        threads_with_ids(array_elements(layout_of(layout_table, ids), ids), array_length(ids), threads);
        return;
    }
    size_t count;
    struct thread *const *all = threads_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (is_alive(all[i]) && id_of(all[i]) != 0)
            VECTOR_PUSH(threads, all[i]);
    }
}

static struct thread *find_by_id(void *id) {
    thread_list found = {0};
    threads_with_ids(id, 1, &found);
    struct thread *thread = found.items[0];
    VECTOR_FREE(&found);
    return thread;
}

struct thread *thread_hold_by_id(struct thread *self, int64_t id) {
    return handshake_hold(self, find_by_id, &id);
}
