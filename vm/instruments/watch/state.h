/* Objects as the records show them. With the recording's lock held, and outside the collector's part of a pause. */
#ifndef VM_INSTRUMENTS_WATCH_STATE_H
#define VM_INSTRUMENTS_WATCH_STATE_H

#include "vm/instruments/json.h"
#include "vm/thread/thread.h"

/* A slot's target. A collector's `on_read` is called, since a slot may make no sense until then. */
struct object *state_load(const struct object *holder, size_t offset_bytes);

/* A watched object as its id, and anything else as text: null, a string in quotes, or a class's name. */
void state_write_reference(struct json *line, const char *name, const struct object *object);

/* Adds `objects`: those that have changed since a record last showed them, or all. */
void state_write_changes(struct json *line, bool writes_all);

/* For free(). */
char *state_thread_name(const struct thread *thread);

#endif
