/* The loop of common/copier.h, made fast. It changes only the order in which slots are visited, and by whom. */
#ifndef COMMON_FAST_COPY_LOOP_H
#define COMMON_FAST_COPY_LOOP_H

#include "common/copier.h"

/* Empties the worker's list, while no other works. */
void copy_loop_drain(struct copier *self);

/* The leader works through its list and the remembered set. Most young collections are over before a team could wake;
 * if this one is not, or the last was not, it stops and returns false. */
bool copy_loop_try_alone(size_t last_copied_bytes);

/* All workers finish the collection, stealing from each other. */
void copy_loop_on_team(void);

#endif
