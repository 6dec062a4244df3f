/* Closing a shared memory scope. Java has marked it as closing, so no new access can begin; the memory may be freed
 * once every thread has been seen outside the methods that check a scope and then access it. */
#include "vm/base/map.h"
#include "vm/code/frames.h"
#include "vm/natives/binding.h"
#include "vm/thread/handshake.h"
#include "vm/thread/safepoint.h"

#include <sched.h>

static bool is_accessing(const struct thread *thread) {
    for (struct frame_cursor frame = frames_begin(thread); frames_next(&frame);) {
        if (method_has_hint(frame.method, HINT_SCOPED))
            return true;
    }
    return false;
}

/* A thread that makes one long access after another, to any memory, answers every handshake at the end of one, and so
 * inside such a method. To be seen outside, it looks at itself at each of its next polls. */
enum { WATCHED_POLLS = 64 };

static void look_at_self(struct thread *thread) {
    bool is_outside = !is_accessing(thread);
    thread->watch.sighting_count += is_outside;
    if (is_outside || --thread->watch.polls_left == 0)
        thread->watch.look = NULL;
    else
        thread_request_poll(thread);
}

struct search {
    /* The threads that have not been seen outside, each with its `mark_of` then; empty before the first look. */
    struct map suspects;
    struct map found;     /* those that still have not, after this look */
    pthread_mutex_t lock; /* guards `found` */
};

/* Changes when the thread sees itself outside. Never NULL. */
static void *mark_of(const struct thread *thread) {
    return (void *)((uintptr_t)thread->watch.sighting_count + 1);
}

static void look_at(void *context, struct thread *thread) {
    struct search *search = context;
    if ((search->suspects.count > 0 && map_get(&search->suspects, thread) != mark_of(thread)) || !is_accessing(thread))
        return;
    thread->watch.look = look_at_self;
    thread->watch.polls_left = WATCHED_POLLS;
    thread_request_poll(thread);
    pthread_mutex_lock(&search->lock);
    map_put(&search->found, thread, mark_of(thread));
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
