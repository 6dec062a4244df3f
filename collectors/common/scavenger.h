/* One young collection: copies what the roots and the dirty cards reach, depth first, into a survivor space or any old
 * generation (GC Handbook, chapters 9 and 14). Runs with the world stopped, on the team if that is enabled. */
#ifndef COMMON_SCAVENGER_H
#define COMMON_SCAVENGER_H

#include "common/bump_space.h"
#include "common/old_generation.h"

#include <midden/policy.h>

struct scavenge {
    const struct old_generation *old;
    struct extent young; /* everything in it is collected, but for `tospace` */
    struct bump_space *tospace;
    unsigned threshold;           /* objects of this age are promoted */
    size_t promotion_limit_bytes; /* for forcing a failure; SIZE_MAX otherwise */

    /* Results, which start as zero. */
    uint64_t bytes_by_age[AGE_COUNT];
    size_t promoted_bytes;
    /* Some objects found no room, and stay put with STATUS_SELF_FORWARDED set. Every slot is still right. */
    bool has_failed;
};

/* Optional, on one mutator: sets up now what the first pause would have to. */
void scavenger_prepare(void);

void scavenger_run(struct scavenge *scavenge);

#endif
