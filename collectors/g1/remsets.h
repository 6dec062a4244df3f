/* The records that let some regions be collected without the rest (GC Handbook, 11.8 and 16.5).
 *
 * Invariant: a slot outside the young regions that points
 *   - to a young object, or to a humongous array that is still treated as young, is on a dirty card;
 *   - into another region that is a candidate is on a dirty card, on one in that region's remembered set or on a common
 *     one, unless the rebuild has yet to reach it.
 * The barrier only dirties cards. The next pause scans them, and adds each to the remembered sets of the candidates
 * that it points into. A card that has entered several sets moves to one set that is common to all candidates: every
 * mixed collection scans it, and it enters no further set. That bounds the memory that the sets take. */
#ifndef G1_REMSETS_H
#define G1_REMSETS_H

#include "regions.h"

/* Declares the cross-region barrier. */
void remsets_initialize(struct barriers *barriers);

/* From any worker, or the rebuild: records a slot that points into the candidate. */
void remset_add(struct region *candidate, const narrow_ref *slot);

/* Whether the address is on a common card, and how many of those there are. */
bool remsets_is_common(const void *address);
size_t remsets_common_count(void);

/* For candidates that are about to be collected: dirties the cards that may point into them. */
void remsets_merge(struct region *const *candidates, size_t count);

/* On the background thread, working, while there are no candidates: makes every card an ordinary one again. */
void remsets_reset(void);

/* Under -XX:+VerifyGC. */
const char *remsets_check_edge(const struct object *holder, const narrow_ref *slot);

#endif
