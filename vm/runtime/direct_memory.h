/* The VM's part in ByteBuffer.allocateDirect when -XX:MaxDirectMemorySize is reached. A dead buffer's memory comes back
 * only after a collection has found the buffer and its cleaner has run. */
#ifndef VM_RUNTIME_DIRECT_MEMORY_H
#define VM_RUNTIME_DIRECT_MEMORY_H

#include "vm/thread/thread.h"

/* System.gc(), which is the library's first resort. */
void direct_memory_collect(struct thread *self);
/* Reference.hasReferencePendingList, by which the library asks whether it is worth waiting for cleaners. */
bool direct_memory_may_be_freed(struct thread *self);

#endif
