/* The marking of the old generation; marking.c has the algorithm and its invariant.
 * The state is the background thread's while it works, and a pause's otherwise. */
#ifndef CMS_MARKING_H
#define CMS_MARKING_H

#include "common/cards.h"

#include <stdatomic.h>

extern uint64_t marking_precleaned_cards, marking_remarked_cards, marking_remarked_bytes;

void marking_initialize(void);
bool marking_is_active(void);

/* In a pause. After `marking_finish`, the marks are the old space's map of what is occupied. */
void marking_start(void);
void marking_finish(void);
void marking_abandon(void);
void marking_note_promotion(struct extent promoted); /* from any worker */
bool marking_collect_young(void);                    /* `young_collect`, whether or not marking is active */

/* On the background thread, working. They yield to pauses, and return early if marking is abandoned. */
bool marking_trace(void); /* false if so */
/* Returns how many cards it scanned. Once `*must_stop` is set, it leaves the rest to the remark. */
size_t marking_preclean(const atomic_bool *must_stop);
/* After marking has ended either way: clears the spare bitmap for the next cycle. */
void marking_reset(void);

/* Under -XX:+VerifyGC. */
const char *marking_check_edge(struct object *holder, narrow_ref *slot);

#endif
