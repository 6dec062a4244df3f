/* -XX:+GCSites: which lines allocate what, and how long it lives. */
#ifndef VM_INSTRUMENTS_SITES_SITES_H
#define VM_INSTRUMENTS_SITES_SITES_H

void sites_start(void);
/* Writes the `site` and `lifetime_checks` records of docs/events.md. */
void sites_finish(void);

#endif
