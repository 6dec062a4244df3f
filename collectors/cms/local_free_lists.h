/* Promotion into a fragmented old generation. A small hole takes only a few objects, so workers would queue at the free
 * list's lock. Instead each has free lists of its own, which it fills with a batch of holes at a time. The ends of
 * holes that it could not use go back in batches too. Between young collections every local list is empty. */
#ifndef CMS_LOCAL_FREE_LISTS_H
#define CMS_LOCAL_FREE_LISTS_H

#include "common/free_list.h"

/* As `free_list_take`, on any worker. */
struct extent local_free_lists_take(struct free_list *space, size_t min_bytes, size_t wanted_bytes);
void local_free_lists_put_back(struct free_list *space, struct extent unused);

/* Ends a young collection, after the workers have stopped. */
void local_free_lists_give_back_all(struct free_list *space);

#endif
