/* Threads as text, in the shape of HotSpot's dumps, which tools read. */
#ifndef VM_RUNTIME_THREAD_DUMP_H
#define VM_RUNTIME_THREAD_DUMP_H

#include "vm/thread/thread.h"

#include <stdio.h>

/* Stops the world, and prints each thread with its stack and locks, and then any deadlocks. The locks of
 * java.util.concurrent that it holds take a search of the heap, and are printed only `with_synchronizers`. */
void thread_dump_print(struct thread *self, bool with_synchronizers, FILE *out);

#endif
