/* The event file of docs/events.md: -XX:GCEvents. */
#ifndef VM_INSTRUMENTS_EVENTS_H
#define VM_INSTRUMENTS_EVENTS_H

#include "vm/instruments/json.h"

void events_start(const char *jdk_version, const char *const *arguments, size_t argument_count);
void events_finish(void);

/* For an instrument's own record, from any thread. NULL if no file is open; otherwise the caller adds the fields, and
 * then calls events_end_record. A lock is held in between. */
struct json *events_begin_record(const char *type);
void events_end_record(void);

#endif
