/* Class histograms. */
#ifndef VM_INSTRUMENTS_HISTOGRAM_H
#define VM_INSTRUMENTS_HISTOGRAM_H

#include "vm/thread/thread.h"

#include <stdio.h>

/* The live objects by class, and the dead too if asked, in the shape of `jmap -histo`. */
void heap_print_histogram(struct thread *self, bool counts_dead, FILE *out);
/* After a thread dump: the same, if -XX:+PrintClassHistogram. */
void heap_print_histogram_if_asked(struct thread *self, FILE *out);
/* After each full collection: the same on standard output, if -XX:+PrintClassHistogramAfterFullGC. */
void histogram_start(void);

#endif
