/* Concurrent marking from a snapshot at the beginning (Yuasa; GC Handbook, 15.2). All that was reachable when marking
 * began gets a mark, since the barrier logs a reference before the program overwrites it. Objects that are allocated
 * later lie above their region's `marked_top`, and are live with no mark. */
#ifndef SHENANDOAH_MARKING_H
#define SHENANDOAH_MARKING_H

#include "regions.h"

#include "common/bitmap.h"

extern __attribute__((visibility("hidden"))) struct bitmap marking_bits; /* a bit for each marked object's start */

ALWAYS_INLINE bool marking_is_live(const struct object *object) {
    return (const char *)object >= region_of(object)->marked_top || bitmap_test(marking_bits, object);
}

void marking_initialize(struct barriers *barriers);

/* In a pause: takes the snapshot. `scan_mode` is ROOTS_CONCURRENT, or ROOTS_PARALLEL to scan the roots in this pause.
 */
void marking_start(unsigned scan_mode);

/* Does a little marking. False if no object is grey or logged, though a running mutator may log more. */
bool marking_step(void);

/* On the background thread, which yields meanwhile: marks until it runs out of work. */
void marking_run(void);

/* In a pause: marks the rest. From now until `marking_clear_references` ends, a mutator that reads a weak reference to
 * an unmarked object waits, since that reference may have to be cleared. */
void marking_finish(void);

/* Lets the VM clear weak references and revive objects for their finalizers. */
void marking_clear_references(bool is_concurrent);

/* In a pause: turns the barrier off. The first unloads the dead classes; the second drops an unfinished marking. */
void marking_stop(void);
void marking_abandon(void);

void marking_erase(const struct region *region);

#endif
