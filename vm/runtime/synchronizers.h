/* "Ownable synchronizers": the locks of java.util.concurrent that record their owner, such as ReentrantLock. */
#ifndef VM_RUNTIME_SYNCHRONIZERS_H
#define VM_RUNTIME_SYNCHRONIZERS_H

#include "vm/thread/thread.h"

/* `owner` is a Thread object. */
typedef void synchronizer_visitor(void *context, struct object *synchronizer, struct object *owner);
/* Visits those that are held. Between pause_inspection_begin and pause_inspection_end. */
void synchronizers_visit(struct mutator *mutator, synchronizer_visitor *visit, void *context);

#endif
