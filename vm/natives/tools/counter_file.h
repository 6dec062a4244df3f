/* The file that jps and jstat map to read a VM's counters: /tmp/hsperfdata_USER/PID, in version 2.0 of the format of
 * the JDK's sun.jvmstat.perfdata. The counters are all added first; then the file is published, and only their values
 * change. One thread at a time uses these. */
#ifndef VM_NATIVES_TOOLS_COUNTER_FILE_H
#define VM_NATIVES_TOOLS_COUNTER_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The format's own numbers. */
enum counter_unit { UNIT_NONE = 1, UNIT_BYTES, UNIT_TICKS, UNIT_EVENTS, UNIT_STRING, UNIT_HERTZ };

/* Each returns the place of the value, for the functions that store. A text has room for at least `room_bytes`. */
size_t counter_file_add_number(const char *name, enum counter_unit unit, uint64_t value);
size_t counter_file_add_text(const char *name, const char *text, size_t room_bytes);
/* False if the file cannot be made safely. */
bool counter_file_publish(void);

/* These may wait for the disk, so no pause calls them. A text is cut to fit `room_bytes`. */
void counter_file_store_number(size_t place, uint64_t value);
void counter_file_store_text(size_t place, const char *text, size_t room_bytes);

#endif
