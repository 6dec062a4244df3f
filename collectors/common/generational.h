/* The two generations together: where an object starts, the full collection, and the sizes of both.
 * A function that is named after a member of `struct collector` has that member's contract. */
#ifndef COMMON_GENERATIONAL_H
#define COMMON_GENERATIONAL_H

#include "common/young.h"

enum { MANAGER_YOUNG, MANAGER_FULL };

/* For `pause_report.collected_spaces`, in the order of `generational_spaces`. */
enum { GENERATIONAL_YOUNG_SPACES = 1 << 0 | 1 << 1, GENERATIONAL_OLD_SPACE = 1 << 2 };

/* Over any old generation, which outlives the run. Sets up the young one, and returns what is left for the old. */
struct old_bounds generational_initialize_over(const struct old_generation *old, struct barriers *barriers);

/* In Eden, unless the object is pretenured: see `young_should_pretenure`. */
struct object *generational_allocate(struct mutator *mutator, size_t size_bytes);

/* In the old generation if that has room, else as usual. */
struct object *generational_allocate_old(struct mutator *mutator, size_t size_bytes);

/* Sizes both generations, after a collection of the old one. `before_bytes` was its capacity until then.
 * `was_asked_for` is true of System.gc() and the like, after which a policy may give more memory back. */
void generational_resize(size_t before_bytes, size_t needed_bytes, bool was_asked_for);

/* Marks the whole heap, slides all live objects into the old generation, which grows if it must, and resizes. */
void generational_collect_fully(size_t needed_bytes, struct pause_report *report);

void generational_report_young(struct pause_report *report);
void generational_report_full(struct pause_report *report);

size_t generational_spaces(struct space_usage usage[SPACES_MAX]);
void generational_walk(extent_visitor *visit, void *context);
void generational_verify(void);

/* Over an old generation that is one bump space (generations/bump_old.c). */
void generational_initialize(const struct host *host, struct barriers *barriers);
/* True if a young collection is likely to find room for its promotions, and to meet the request. */
bool generational_young_may_do(const struct collection_request *request);
bool generational_will_collect_fully(const struct collection_request *request);
/* A young collection if that may do; a full one if not, or if its promotion fails. */
void generational_collect(const struct collection_request *request, struct pause_report *report);

/* The rows of `struct collector` for a module that takes all of this as it is. */
#define GENERATIONAL_FUNCTIONS                                                                 \
    .moves_objects = true, .detach = bump_buffer_retire, .allocate = generational_allocate,    \
    .collect = generational_collect, .spaces = generational_spaces, .walk = generational_walk, \
    .will_collect_fully = generational_will_collect_fully, .verify = generational_verify,      \
    .check_edge = young_check_edge

#endif
