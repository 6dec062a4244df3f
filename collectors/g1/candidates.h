/* The old regions that mixed collections will evacuate: those with the most garbage for their cost come first.
 * Used in pauses, and by the background thread while it works. */
#ifndef G1_CANDIDATES_H
#define G1_CANDIDATES_H

#include "evacuation.h"

extern const struct flag candidates_flags[];

/* At the remark, from each old region's `live_bytes`. */
void candidates_choose(void);

/* Once their remembered sets are complete. Mixed collections start with the next pause. */
void candidates_release(void);

/* How many are left, released or not. */
size_t candidates_count(void);

/* A mixed collection takes a certain number of candidates at least, whatever the pause goal. This is what those will
 * add to the next pause, and how many regions their live objects will fill. */
double candidates_least_ns(void);
size_t candidates_least_regions(void);

/* Gives the evacuation as many as fit in the pause and in the free regions. */
void candidates_take(struct evacuation *evacuation);

/* For a full collection, which resets the regions. */
void candidates_forget(void);

#endif
