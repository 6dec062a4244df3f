/* The objects that the snapshot barrier has greyed, on their way from the mutators to the marker.
 *
 * Each mutator adds to a buffer of its own, with no lock. The marker may take from a buffer that is not full yet, so no
 * grey object, with all that it leads to, is kept back until the last pause. A mutator that slept on a lock here
 * could wait a whole time slice for its core. */
#ifndef COMMON_SNAPSHOT_LOG_H
#define COMMON_SNAPSHOT_LOG_H

#include "common/module.h"

/* On the mutator's thread. They keep its buffer in `collector_state`. */
void snapshot_log_add(struct mutator *mutator, const struct object *object);
void snapshot_log_detach(struct mutator *mutator);

/* The same for a caller that keeps the buffer itself, as a visitor of roots does. It starts with NULL. */
struct snapshot_buffer *snapshot_buffer_add(struct snapshot_buffer *buffer, const struct object *object);
void snapshot_buffer_close(struct snapshot_buffer *buffer);

/* On one thread at a time: passes about `budget` objects to `take`, and returns how many. With the world stopped,
 * 0 means that the log is empty. */
size_t snapshot_log_take(void (*take)(struct object *object), size_t budget);

#endif
