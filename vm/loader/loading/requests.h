/* The names that threads are now asking of a loader that is not parallel capable.
 *
 * The VM holds such a loader's monitor while it asks, but old loaders call `wait` on themselves to avoid deadlock. A
 * second thread that then wants the same name must wait for the first, or the loader would define the class twice. */
#ifndef VM_LOADER_LOADING_REQUESTS_H
#define VM_LOADER_LOADING_REQUESTS_H

#include "vm/loader/loading/registry.h"

/* On the asking thread's C stack. Guarded by the loader's monitor. */
struct load_request {
    struct thread *thread;
    struct loader *loader; /* NULL until it has begun */
    const struct symbol *name;
    bool is_waiting, is_awaited;
    struct load_request *next;
};

/* The caller holds the loader's monitor. Returns when it is this thread's turn; false if it has thrown. */
MUST_CHECK bool load_request_begin(struct thread *self, struct load_request *request, struct loader *loader,
                                   const struct symbol *name);
void load_request_end(struct load_request *request);

#endif
