/* The event file of docs/events.md, as a place to write records. From any thread. */
#ifndef VM_INSTRUMENTS_EVENTS_H
#define VM_INSTRUMENTS_EVENTS_H

#include "vm/instruments/json.h"

/* When a record must reach the file. */
enum events_urgency {
    EVENTS_IN_A_BATCH, /* another record will soon follow */
    EVENTS_WHEN_DUE,   /* now, unless the last write was very recent */
    EVENTS_NOW,
    EVENTS_LAST, /* now; it closes the file */
};

/* Refuses a path that cannot be written. */
void events_open(const char *path);
/* NULL if no file is open. Otherwise the caller adds the fields, and then calls events_end_record. A lock is held in
 * between, so it must not reach a safepoint. */
struct json *events_begin_record(const char *type);
void events_end_record(enum events_urgency urgency);

#endif
