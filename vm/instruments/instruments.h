/* Starting and finishing the instruments. Each watches the heap through an observer (vm/heap/observer.h), keeps its
 * data off the Java heap, and changes nothing that the program or the collector can see. */
#ifndef VM_INSTRUMENTS_INSTRUMENTS_H
#define VM_INSTRUMENTS_INSTRUMENTS_H

#include <stddef.h>

/* Just before heap_initialize. Refuses flags that cannot work. The event file records the arguments. */
void instruments_start(const char *jdk_version, const char *const *arguments, size_t argument_count);
/* Writes what is due at exit. Other threads may still be running. Calling it again does nothing. */
void instruments_finish(void);

#endif
