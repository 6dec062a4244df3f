/* One promise that a collector makes, and the code that tests it in a fresh process. */
#ifndef TESTS_CONTRACT_SCENARIO_H
#define TESTS_CONTRACT_SCENARIO_H

#include "tests/contract/fake_vm.h"

enum scenario_trait {
    NEEDS_RECLAIMING = 1 << 0, /* left out if the collector `never_collects` */
    NEEDS_TRACING = 1 << 1,    /* left out too if it `leaks_cycles` */
    WITHOUT_VERIFYING = 1 << 2,
    WITHOUT_BUFFERS = 1 << 3,
    WITH_STRESS = 1 << 4, /* -XX:GCStress=STRESS_INTERVAL */
    SMALL_START = 1 << 5, /* the heap has to grow */
};

enum { STRESS_INTERVAL = 50 };

/* A table ends with a row whose name is NULL. */
struct scenario {
    const char *name, *promise;
    void (*run)(struct thread *self);
    unsigned traits;
};

extern const struct scenario object_scenarios[], reference_scenarios[], memory_scenarios[], thread_scenarios[],
    concurrent_scenarios[];

/* Requires that the object is the leaf, pair or guest that was given this value. */
void require_valued(struct object *object, uint32_t value, const char *what);
/* Enough collections of every kind for an object to reach its last space, with freed memory overwritten. */
void shake_heap(struct thread *self);
/* Allocates until that fails, keeping all of it in the handle; returns how many bytes. */
size_t fill_heap(struct thread *self, struct handle hoard, uint32_t length);

#endif
