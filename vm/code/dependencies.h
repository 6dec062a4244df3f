/* Dependencies: what compiled code takes for granted, each under a key. Whoever makes one of them untrue says so here,
 * and the code is invalidated before that call returns.
 *
 * The compiler adds a dependency and then checks that it still holds, with no safepoint in between. The other side
 * makes its change and then looks for dependents. One lock orders the two, so one of them sees the other. */
#ifndef VM_CODE_DEPENDENCIES_H
#define VM_CODE_DEPENDENCIES_H

#include "vm/code/code.h"
#include "vm/thread/thread.h"

/* A method is its own key, for not being overridden. A call site's is this, for keeping its target. Sites that share a
 * hash only cost each other an invalidation. */
static inline const void *call_site_key(int32_t identity_hash) {
    return (const void *)((uintptr_t)(uint32_t)identity_hash << 1 | 1);
}

void dependency_add(const void *key, const struct code *code);
void dependency_remove(const void *key, const struct code *code);

void dependencies_break(struct thread *self, const void *key);
/* Before the class can have an instance: for each method that it overrides. */
void dependencies_break_for_class(struct thread *self, const struct class *class);

/* Called with the world stopped, perhaps more than once for one code. The compiler sets this. */
extern void (*dependent_invalidate)(const struct code *code);

#endif
