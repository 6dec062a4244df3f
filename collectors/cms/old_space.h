/* The old generation: a free-list space that can be promoted into, and whose objects can be found by card. */
#ifndef CMS_OLD_SPACE_H
#define CMS_OLD_SPACE_H

#include "common/free_list.h"
#include "common/old_generation.h"

extern struct free_list old_space;
extern struct old_generation old_generation;

/* Sets up the young generation too. */
void old_initialize(struct barriers *barriers);

/* For a mutator; NULL if there is no hole. */
struct object *old_allocate(size_t size_bytes);

/* An object from which to walk to those on the card, among the objects whose words are set in `objects`: that is
 * `occupied`, or marks. Walk on with bitmap_next_set, as there may be gaps. */
char *old_object_before(struct bitmap objects, const char *card);

#endif
