/* Allocation sites, and a collector's say in where each one allocates (`claim_site` in collector.h). No safepoints. */
#ifndef VM_HEAP_ALLOCATION_SITES_H
#define VM_HEAP_ALLOCATION_SITES_H

#include "vm/model/class.h"
#include "vm/thread/thread.h"

void allocation_sites_initialize(void);

/* As in a stack trace: "Cache.put(Cache.java:31)". Empty if there is no method. For free(). */
char *allocation_site_text(const struct method *method, uint32_t bci);

/* For an engine that is about to bind or compile the site. If false, the site must call `heap_allocate` each time. */
bool allocation_site_is_inline(const struct method *method, uint32_t bci, uint32_t class_index);

/* The collector's tag for what the thread's innermost frame is allocating. Only if the collector has `claim_site`. */
uint32_t allocation_site_tag(const struct thread *self, uint32_t class_index);

#endif
