/* Closing a shared memory scope. Java has marked it as closing, so no new access can begin; the memory may be freed
 * once every thread has been seen outside the methods that check a scope and then access it. */
#include "vm/base/map.h"
#include "vm/code/frames.h"
#include "vm/natives/binding.h"
#include "vm/thread/handshake.h"

#include <sched.h>

static bool is_accessing(const struct thread *thread) {
    for (struct frame_cursor frame = frames_begin(thread); frames_next(&frame);) {
        if (method_has_hint(frame.method, HINT_SCOPED))
            return true;
    }
    return false;
}

struct search {
    struct map suspects;  /* the threads that every look so far has found accessing; empty before the first */
    struct map found;     /* those that this look has */
    pthread_mutex_t lock; /* guards `found` */
};

static void look_at(void *context, struct thread *thread) {
    struct search *search = context;
    if ((search->suspects.count > 0 && map_get(&search->suspects, thread) == NULL) || !is_accessing(thread))
        return;
    pthread_mutex_lock(&search->lock);
    map_put(&search->found, thread, thread);
    pthread_mutex_unlock(&search->lock);
}

BUILTIN(close_scope) {
    struct search search = {.lock = PTHREAD_MUTEX_INITIALIZER};
    for (;; sched_yield()) {
        handshake_all(self, look_at, &search);
        map_free(&search.suspects);
        if (search.found.count == 0)
            return value_int(true);
        search.suspects = search.found;
        search.found = (struct map){0};
    }
}
