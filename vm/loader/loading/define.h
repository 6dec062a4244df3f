/* What loading and defining share. */
#ifndef VM_LOADER_LOADING_DEFINE_H
#define VM_LOADER_LOADING_DEFINE_H

#include "vm/loader/loading/registry.h"

/* As `class_define`, for bytes that the VM found itself: if another thread defines the class first, returns that. */
MUST_CHECK struct class *class_define_once(struct thread *self, const struct definition *definition);
/* Records that `loader` gives `class`, which another defined, for its name. False if it has thrown. */
MUST_CHECK bool class_record_initiated(struct thread *self, struct loader *loader, struct class *class);

/* Around loading or defining through a loader: takes its monitor, unless it is parallel capable. */
struct loader_guard {
    struct thread *self;
    struct handle locked; /* null if nothing was locked */
};

struct loader_guard loader_guard_enter(struct thread *self, struct loader *loader);
void loader_guard_exit(struct loader_guard *guard);

#define LOADER_GUARD(self, loader)                                                         \
    __attribute__((cleanup(loader_guard_exit), unused)) struct loader_guard loader_guard = \
        loader_guard_enter(self, loader)

#endif
