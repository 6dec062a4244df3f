/* Growing and shrinking a free-list space, in a pause. Nothing moves, so it can give up only pages that are wholly
 * free: those above its last object, and after a collection those of the large holes below it. */
#ifndef COMMON_FREE_LIST_SIZING_H
#define COMMON_FREE_LIST_SIZING_H

#include "common/free_list.h"

/* Commits pages, or gives the system those above the last object. So it leaves no gap below the limit. */
void free_list_resize(struct free_list *space, size_t capacity_bytes);
/* Sweeps until there is room for an object of this size, and grows if there is none. */
bool free_list_make_room(struct free_list *space, size_t size_bytes);

/* Around a collection of the space. The first returns the bytes that were free, and yet of no use to the waiting
 * allocation. The second counts `extra_bytes` as used when it asks the sizing policy; so, given those, it makes a
 * fragmented space grow as a fuller one would. */
size_t free_list_begin_collection(struct free_list *space, size_t needed_bytes);
void free_list_end_collection(struct free_list *space, size_t needed_bytes, size_t extra_bytes);

#endif
