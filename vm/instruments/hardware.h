/* The processor's performance counters, split between the mutators and the collector: -XX:GCEventCounters. */
#ifndef VM_INSTRUMENTS_HARDWARE_H
#define VM_INSTRUMENTS_HARDWARE_H

#include "vm/instruments/json.h"

/* Before the VM starts any thread. Refuses a name that is no counter's. */
void hardware_start(void);
/* From the compiler's thread, as it starts: what that does is in neither share. */
void hardware_leave_out_compiler(void);
/* Why nothing is counted, or NULL. */
const char *hardware_unavailable(void);
/* Adds the member `hardware`, if anything is counted. */
void hardware_add_totals(struct json *record);

#endif
