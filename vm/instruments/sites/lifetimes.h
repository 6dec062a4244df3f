/* How long objects live. Time is measured in the bytes that the program allocates, as is usual (GC Handbook, chapter
 * 9), so it does not depend on the machine. A sample of the objects is followed through weak roots. At intervals the VM
 * makes a check: it traces the heap itself, and notes which of them are no longer reachable. So the answers do not
 * depend on when the collector runs, or on what it frees. The caller does the locking. */
#ifndef VM_INSTRUMENTS_SITES_LIFETIMES_H
#define VM_INSTRUMENTS_SITES_LIFETIMES_H

#include "vm/instruments/sites/site_table.h"

/* Advances the time by a new object, which its site has already counted, and perhaps follows it. */
void lifetimes_add(struct allocation_site *site, const struct object *object, size_t size_bytes);
/* Whether a check falls within the next object's bytes. This alone needs no lock. */
bool lifetimes_check_is_due(size_t next_object_bytes);
/* With the world stopped. Makes the checks that are due. */
void lifetimes_check(size_t next_object_bytes);

uint64_t lifetimes_now_bytes(void);
const uint64_t *lifetimes_check_times(size_t *count); /* in order */

#endif
