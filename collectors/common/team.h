/* The threads that share a pause's work, and work stealing between their lists.
 * A work list stays private, so pushing and popping need no atomics. Now and then its owner moves some old items to
 * a public offer, which any idle worker may steal whole (split deques: Dinan and others).
 * Waiting workers give up their core, so there may be more of them than cores. */
#ifndef COMMON_TEAM_H
#define COMMON_TEAM_H

#include "common/worklist.h"

enum {
    TEAM_SHARE_INTERVAL = 2 * KB, /* items that a worker scans between calls of `team_share` */
    TEAM_SOLO_ITEMS = 8 * KB,     /* less work than this takes no longer than waking the team */
};

/* -XX:ParallelGCThreads. A module that lists these flags calls `team_enable`; any other works alone. */
extern const struct flag team_flags[];
extern uint64_t team_steal_count;

#define TEAM_COUNTER \
    { "steals", "batches of work that one worker took from another", &team_steal_count }

void team_enable(void);

/* In a pause, or on one mutator. The first call may ask the host about the machine, which takes milliseconds. */
unsigned team_size(void);

/* Runs `work` on every worker, and waits for them. */
void team_run(void (*work)(void *context, unsigned worker), void *context);

/* Fills the worker's offer again, if it has been taken. */
void team_share(unsigned worker, struct worklist *list);

/* For a worker whose list is empty: waits until it has stolen work (true) or none is left anywhere (false).
 * If one worker of a run calls this, all must, until it returns false. */
bool team_steal(unsigned worker, struct worklist *list);

/* One round of a wait for another worker. `*rounds` starts at 0. */
void team_wait(unsigned *rounds);

/* Takes the next `batch` numbers below `count` from a shared cursor. False when they have all been taken. */
ALWAYS_INLINE bool team_claim(size_t *cursor, size_t count, size_t batch, size_t *first, size_t *end) {
    *first = __atomic_fetch_add(cursor, batch, __ATOMIC_RELAXED); /* Relaxed: it only divides the work. */
    *end = MIN(*first + batch, count);
    return *first < count;
}

#endif
