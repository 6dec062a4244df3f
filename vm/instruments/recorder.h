/* Writes the events of a run as they happen, and its running totals at each mark and at the end. */
#ifndef VM_INSTRUMENTS_RECORDER_H
#define VM_INSTRUMENTS_RECORDER_H

#include "vm/thread/thread.h"

void recorder_start(void);
/* The start or the end of a window that the program wants measured. Does nothing without an event file. */
void recorder_mark(struct thread *self, bool is_begin);
uint64_t recorder_windows_begun(void);
void recorder_finish(void);

#endif
