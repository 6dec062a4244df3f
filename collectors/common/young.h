/* A young generation at the top of the heap, over any old generation (GC Handbook, chapter 9).
 *
 *     | old ...                    | Eden                 | survivor | survivor |
 *
 * Between collections one survivor space is empty, and every old slot that points to a young object is on a dirty card.
 * A module has at most one. It lists `young_flags`, `tenuring_flags`, `sizing_flags` and `worklist_flags`. */
#ifndef COMMON_YOUNG_H
#define COMMON_YOUNG_H

#include "common/ages.h"
#include "common/compactor.h"
#include "common/scavenger.h"

extern const struct flag young_flags[];
extern uint64_t young_failure_count;

#define YOUNG_COUNTER \
    { "promotion_failures", "young collections that found no room to promote", &young_failure_count }

/* What is left for the old generation, which starts at the heap's base. */
struct old_bounds {
    size_t initial_bytes, max_bytes;
};

/* Declares the card-marking barrier. `old` outlives the run. */
struct old_bounds young_initialize(const struct old_generation *old, struct barriers *barriers);

/* True for an object that should start in the old generation: it reaches -XX:PretenureSizeThreshold, or is too large
 * for an empty Eden. */
bool young_should_pretenure(size_t size_bytes);

/* True while the young generation holds live objects for which the last full collection had no room in the old one.
 * Memory is then so short that any object is tried in every space. */
bool young_holds_overflow(void);

/* In Eden, or in a survivor space if it holds overflow; or NULL. The module's `detach` is `bump_buffer_retire`. */
struct object *young_allocate(struct mutator *mutator, size_t size_bytes);

/* True if the object would fit in an empty Eden. */
bool young_can_hold(size_t size_bytes);

/* A cautious guess at what the next young collection will promote. */
size_t young_expected_promotion_bytes(void);
/* What the last one did promote. */
size_t young_latest_promotion_bytes(void);

/* True if there is an empty survivor space, and `old_free_bytes` will probably do. */
bool young_can_collect(size_t old_free_bytes);

/* False if promotion failed. The heap is then sound but not emptied, and `young_compact_heap` should follow. */
bool young_collect(void);

/* Its steps. `scavenger_run` comes after the first, and then one of the others. `young_flip` frees Eden and the
 * survivor space that was copied from, and chooses the next tenuring threshold and the generation's size. */
struct scavenge young_begin_collection(void);
void young_flip(const struct scavenge *scavenge);
void young_keep_fromspace(void);

/* Follows `compactor_mark`: slides every live object into `old`, and those that do not fit into Eden. */
void young_compact_heap(struct compaction_range *old);

/* After the old generation has been resized: keeps to -XX:NewRatio, and grows to take `needed_bytes` if it can. */
void young_follow_old(size_t old_before_bytes, size_t old_after_bytes, size_t needed_bytes);

/* In a pause, for tracing from young objects: retires the mutators' buffers and gives the parsable memory. */
enum { YOUNG_SPACE_COUNT = 3 };
void young_objects(struct extent objects[YOUNG_SPACE_COUNT]);

/* The young generation's share of the collector's functions of the same names. `young_spaces` fills two. */
size_t young_spaces(struct space_usage *usage);
void young_walk(extent_visitor *visit, void *context);
void young_verify(void);
const char *young_check_edge(struct object *holder, narrow_ref *slot);

#endif
