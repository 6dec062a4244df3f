/* A thread waits for at most one other, so a deadlock is found by following that edge until a thread comes again. */
#include "vm/runtime/deadlocks.h"

#include "vm/runtime/blocking.h"
#include "vm/runtime/monitor_owners.h"
#include "vm/runtime/threads.h"

static bool is_parked(const struct thread *thread) {
    return thread_status(thread) == THREAD_PARKED || thread_status(thread) == THREAD_PARKED_TIMED;
}

struct object *thread_blocker(struct mutator *mutator, const struct thread *thread) {
    if (is_parked(thread))
        return field_load_ref(mutator, thread_java_object(thread), known.thread_park_blocker_offset);
    return root_load(&thread->awaited);
}

struct thread *thread_blocker_owner(struct mutator *mutator, const struct thread *thread) {
    struct object *blocker = thread_blocker(mutator, thread);
    if (blocker == NULL)
        return NULL;
    if (!is_parked(thread))
        return monitor_owner(blocker);
    if (!class_is_subtype(object_class(blocker), known.synchronizer_class))
        return NULL;
    struct object *owner = field_load_ref(mutator, blocker, known.synchronizer_owner_offset);
    return owner == NULL ? NULL : java_thread_of(owner);
}

static struct thread *waits_for(struct mutator *mutator, const struct thread *thread, bool with_synchronizers) {
    bool is_stuck = thread_status(thread) == THREAD_BLOCKED || (with_synchronizers && is_parked(thread));
    return is_stuck ? thread_blocker_owner(mutator, thread) : NULL;
}

void deadlocks_find(struct mutator *mutator, bool with_synchronizers, thread_list *cycles) {
    size_t count;
    struct thread *const *threads = threads_all(&count);
    SCOPED_FREE size_t *visiting_walk = memory_new(count * sizeof *visiting_walk);
    for (size_t walk = 1; walk <= count; walk++) {
        struct thread *thread = threads[walk - 1];
        for (; thread != NULL && visiting_walk[thread->position] == 0;
             thread = waits_for(mutator, thread, with_synchronizers))
            visiting_walk[thread->position] = walk;
        if (thread == NULL || visiting_walk[thread->position] != walk)
            continue;
        struct thread *member = thread;
        do {
            VECTOR_PUSH(cycles, member);
            member = waits_for(mutator, member, with_synchronizers);
        } while (member != thread);
        VECTOR_PUSH(cycles, NULL);
    }
}
