/* Collecting the method area: when to ask for a collection, and freeing what it finds dead. */
#ifndef VM_LOADER_LOADING_UNLOAD_H
#define VM_LOADER_LOADING_UNLOAD_H

#include "vm/thread/thread.h"

void unloading_initialize(void);
/* Before making a class. Collects if metadata has grown enough, and throws if it is at its limit. */
MUST_CHECK bool metaspace_make_room(struct thread *self);

#endif
